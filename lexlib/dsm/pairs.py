"""Constructed priming lists, and the mutual information of pairs of words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexlib.data.texts import LONGEST_SENTENCE, Corpus
from lexlib.dsm import counts
from lexlib.dsm.scores import look_up
from lexlib.errors import InputError


def mediated_triples(norms: pd.DataFrame, strength: float = 0.2) -> pd.DataFrame:
    """Chains of ``prime``, ``mediator`` and ``target`` in association norms, one for each target.

    Each step goes to a cue's top associate, with a ``forward`` strength of at least `strength`.
    The target is a cue too, and neither it nor the prime ever evokes the other. Of the chains that
    end at one target, the strongest is kept.
    """
    top = norms.sort_values(["forward", "target"], ascending=[False, True]).drop_duplicates("cue")
    top = top.loc[top["forward"] >= strength, ["cue", "target", "forward"]]
    chains = top.set_axis(["prime", "mediator", "first"], axis=1).merge(
        top.set_axis(["mediator", "target", "second"], axis=1)
    )
    chains = chains[chains["target"].isin(norms["cue"]) & (chains["prime"] != chains["target"])]
    chains = chains[~linked(norms, chains["prime"], chains["target"])]
    chains = chains.assign(weakness=-chains["first"] * chains["second"])
    best = chains.sort_values(["target", "weakness", "prime"]).drop_duplicates("target")
    return best[["prime", "mediator", "target"]].reset_index(drop=True)


def linked(norms: pd.DataFrame, primes: Iterable[str], targets: Iterable[str]) -> np.ndarray:
    """Whether either word of each pair evokes the other."""
    links = set(zip(norms["cue"].tolist(), norms["target"].tolist(), strict=True))
    pairs = zip(primes, targets, strict=True)
    return np.array([(a, b) in links or (b, a) in links for a, b in pairs], bool)


def re_pair(
    primes: Iterable[str], targets: Iterable[str], links: pd.DataFrame, seed: int = 0
) -> list[str]:
    """The same primes in a new order, so that none meets its own target or a word linked to it.

    `links` has the related pairs to avoid, as ``cue`` and ``target``.
    """
    dealt, goals = list(primes), list(targets)
    barred = set(zip(links["cue"].tolist(), links["target"].tolist(), strict=True))
    barred |= set(zip(dealt, goals, strict=True))

    def fits(prime: str, target: str) -> bool:
        return prime != target and not {(prime, target), (target, prime)} & barred

    rng = np.random.default_rng(seed)
    for i, target in enumerate(goals):
        if not fits(dealt[i], target):
            others = rng.permutation(len(goals))
            j = next((j for j in others if fits(dealt[j], target) and fits(dealt[i], goals[j])), -1)
            if j < 0:
                raise InputError(f"the list has no unrelated prime for {target!r}")
            dealt[i], dealt[j] = dealt[j], dealt[i]
    return dealt


def collocates(corpus: Corpus, targets: Iterable[str], links: pd.DataFrame) -> pd.DataFrame:
    """Two primes for each ``target`` that meet it within three words more often than by chance.

    The ``high`` one has the highest t score, and the ``low`` one the median. Both are cues in
    `links` that are not linked to the target, nor among the corpus's 200 commonest words. A target
    with under three such words is left out.
    """
    goals = sorted(set(targets).intersection(corpus.words))
    cues = sorted(set(links["cue"]).intersection(corpus.words[200:]))
    a, b = look_up(corpus, cues), look_up(corpus, goals)
    ids = np.union1d(a, b)
    met = counts.in_windows(corpus, ids, np.ones(3), symmetric=True)
    met = met[ids.searchsorted(a)][:, ids.searchsorted(b)].tocoo()
    chance = corpus.counts[a[met.row]] / len(corpus.tokens) * corpus.counts[b[met.col]]
    found = pd.DataFrame({"prime": np.take(cues, met.row), "target": np.take(goals, met.col)})
    found["t"] = (met.data - chance * _width(corpus, 3)) / np.sqrt(met.data)
    found = found[(found["t"] > 0) & (found["prime"] != found["target"])]
    found = found[~linked(links, found["prime"], found["target"])]
    ranked = found.sort_values(["t", "prime"]).groupby("target")["prime"].agg(list)
    rows = [(goal, own[-1], own[len(own) // 2]) for goal, own in ranked.items() if len(own) > 2]
    return pd.DataFrame(rows, columns=["target", "high", "low"])


def _width(corpus: Corpus, reach: int) -> float:
    """The mean number of other words in a window, which stops at the ends of a sentence."""
    lengths = np.diff(corpus.sentences)
    furthest = np.minimum(lengths - 1, reach)
    return float((furthest * (2 * lengths - furthest - 1)).sum() / len(corpus.tokens))


def cooccurrence(
    corpus: Corpus, primes: Iterable[str], targets: Iterable[str], window: int | None = 3
) -> pd.DataFrame:
    """How often each pair of words meets within `window` words, or if None within a sentence.

    Returns
    -------
    DataFrame
        A row a pair, which is NaN if the corpus lacks either word.

        - ``count``: the meetings.
        - ``mi``: ``log2(count * N / (n(a) * n(b)))`` for a corpus of ``N`` tokens, or 0 for a pair
          that never meets. A wider window raises it by construction.
        - ``pmi``: the same, less the log of the mean number of words in a window.
        - ``t``: the count less that expected by chance, over the square root of the count.
        - ``expected``: the count by chance.
    """
    a, b = look_up(corpus, primes), look_up(corpus, targets)
    if len(a) != len(b):
        raise InputError(f"cannot pair {len(a)} primes with {len(b)} targets")
    known = np.flatnonzero((a >= 0) & (b >= 0))
    ids, places = np.unique([a[known], b[known]], return_inverse=True)
    reach, met = window or LONGEST_SENTENCE, np.zeros(0)
    if len(known):
        matrix = counts.in_windows(corpus, ids, np.ones(reach), symmetric=True)
        met = matrix[tuple(places.reshape(2, -1))].astype(float)
    width, total = _width(corpus, reach), len(corpus.tokens)
    chance = corpus.counts[a[known]] / total * corpus.counts[b[known]]
    some = np.maximum(met, 1)
    table = {
        "count": met,
        "mi": np.where(met > 0, np.log2(some / chance), 0),
        "pmi": np.where(met > 0, np.log2(some / (chance * (width or 1))), 0),
        "t": np.where(met > 0, (met - chance * width) / np.sqrt(some), 0),
    }
    table["expected"] = chance * width
    return pd.DataFrame(table, known).reindex(range(len(a)))


def association(corpus: Corpus, primes: Iterable[str], targets: Iterable[str]) -> np.ndarray:
    """log2 of a pair's meetings in a sentence over those expected, with 1 added to each."""
    found = cooccurrence(corpus, primes, targets, None)
    return np.log2((found["count"] + 1) / (found["expected"] + 1)).to_numpy()
