"""Test lists: the published ones in one layout, or their like derived from any lexicon.

A word's *body* is its spelling from the vowel on, and its *rime* is the sound of that. Other words
with the same body are its *friends* if they have its rime, and its *enemies* if not.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexlib.errors import InputError
from lexlib.reading import codes, counts

CLASSES = ("regular consistent", "regular inconsistent", "ambiguous", "exception")
BANDS = ("high", "low")
NONWORDS = ("consistent", "inconsistent", "control")
KINDS = ("nonword", "regular", "exception")
_ALSO = {"dold": "dald", "pold": "pald", "domb": "damb", "pomb": "pamb", "tave": "tav"}
"""Readings that Plaut et al. accept although no word has the rime (model-labelled from a scan)."""


@dataclass(frozen=True, eq=False)
class Lists:
    """What the networks are tested on. Each table has ``word`` and ``pronunciation``.

    Attributes
    ----------
    words
        The cells of frequency (``band``) by ``consistency``.
    nonwords
        By ``kind``, with the regular pronunciation and all those ``accepted``, between spaces.
    triples
        Runs of a nonword, a regular word and an exception that share a body, by ``kind``.
    """

    words: pd.DataFrame
    nonwords: pd.DataFrame
    triples: pd.DataFrame


def _parts(table: pd.DataFrame) -> pd.DataFrame:
    """A table with each item's head and body, and their sounds. The U of QU is in the head."""
    rows = []
    for word, pronunciation in zip(table["word"], table["pronunciation"], strict=True):
        head, vowel, _ = codes.split_spelling(word)
        head += "u" * (head.endswith("q") and vowel[0] == "u" and len(vowel) > 1)
        onset = codes.split_sounds(pronunciation)[0]
        rows.append((head, word[len(head) :], onset, pronunciation[len(onset) :]))
    return table.assign(**pd.DataFrame(rows, table.index, ["head", "body", "onset", "rime"]))


def classify(lexicon: pd.DataFrame, by_rule: Callable[[str], str]) -> pd.DataFrame:
    """A lexicon with each word's ``friends``, ``enemies`` and ``consistency``.

    A word is *regular* if `by_rule` reads it. With two friends or more, a regular word is
    *consistent* if it has no enemies, and *inconsistent* if they are under a third of its body's
    words. An *ambiguous* word has friends, and its rime has from a third to two thirds of them.
    An *exception* is irregular, with a rime that has at most a third. Other words have no class.
    """
    table = _parts(lexicon)
    same = table.groupby(["body", "rime"])["word"].transform("size")
    everyone = table.groupby("body")["word"].transform("size")
    regular = table["word"].map(by_rule) == table["pronunciation"]
    tests = [
        regular & (same > 2) & (same == everyone),
        regular & (same > 2) & (3 * same > 2 * everyone),
        (same > 1) & (3 * same > everyone) & (3 * same <= 2 * everyone),
        ~regular & (3 * same <= everyone),
    ]
    found = np.where(counts.unambiguous(lexicon), np.select(tests, range(4), -1), -1)
    classes = pd.Categorical.from_codes(found, CLASSES)
    return table.assign(friends=same - 1, enemies=everyone - same, consistency=classes)


def _accepted(nonwords: pd.DataFrame, lexicon: pd.DataFrame) -> pd.DataFrame:
    """Add the readings that give a nonword the rime of some word with its body."""
    rimes = _parts(lexicon).groupby("body")["rime"].agg(set)
    accepted = []
    for item in _parts(nonwords).itertuples():
        readings = {item.onset + rime for rime in rimes.get(item.body, ())} | {item.pronunciation}
        accepted.append(" ".join(sorted(readings | set(_ALSO.get(item.word, "").split()))))
    table = nonwords.assign(accepted=accepted, kind=pd.Categorical(nonwords["kind"], NONWORDS))
    return table[["word", "pronunciation", "kind", "accepted"]].reset_index(drop=True)


def published(
    lexicon: pd.DataFrame,
    taraban: pd.DataFrame,
    glushko: pd.DataFrame,
    besner: pd.DataFrame,
    triples: pd.DataFrame,
) -> Lists:
    """The lists of Plaut et al., from the tables of ``data.published.pmsp``."""
    band, _, tag = (column for _, column in taraban["tag"].str.partition("-").items())
    words = taraban[["word", "pronunciation"]].assign(
        band=pd.Categorical.from_codes(band.map("HL".index), BANDS),
        consistency=pd.Categorical.from_codes(tag.map(["R", "RI", "AMB", "E"].index), CLASSES),
    )
    nonwords = pd.concat([glushko, besner], ignore_index=True)
    nonwords["kind"] = nonwords["tag"].map(dict(zip(("GPR", "GPE", "ctrl"), NONWORDS, strict=True)))
    kinds = pd.Categorical.from_codes(np.arange(len(triples)) % 3, KINDS)
    matched = triples[["word", "pronunciation"]].assign(kind=kinds)
    return Lists(words, _accepted(nonwords.dropna(subset="kind"), lexicon), matched)


def surface(table: pd.DataFrame) -> pd.DataFrame:
    """The table ``data.published.pmsp("surface")``, by frequency (``band``) and ``regularity``."""
    bands = {"H": "high", "M": "medium", "L": "low"}
    return table[["word", "pronunciation"]].assign(
        band=pd.Categorical(table["tag"].str[-2].map(bands), list(bands.values())),
        regularity=table["tag"].str[-1].map({"R": "regular", "E": "exception"}),
    )


def derive(
    lexicon: pd.DataFrame,
    by_rule: Callable[[str], str],
    *,
    cell: int = 24,
    real: Iterable[str] = (),
    seed: int = 0,
) -> Lists:
    """Lists like the published ones, with up to `cell` words in each cell.

    The exceptions are drawn from the top and bottom thirds of their frequencies, and the other
    classes are matched to them in frequency, word by word. Nonwords join a common head to a body
    of the lexicon: a consistent one, an inconsistent one or, for controls, a rare one. Their
    pronunciations come from `by_rule`. None is in the lexicon or among the `real` words.
    """
    rng = np.random.default_rng(seed)
    table = classify(lexicon, by_rule).assign(level=np.log(counts.frequencies(lexicon) + 2))
    taken, sounds = {*real, *table["word"]}, set(table["pronunciation"])
    table = table.iloc[rng.permutation(len(table))].reset_index(drop=True)
    table = table[table["word"].str.len() > 3]  # many shorter entries are abbreviations
    pools = {name: table[table["consistency"] == name] for name in CLASSES}
    scarce = min(pools, key=lambda name: len(pools[name]))
    size = min(cell, len(pools["exception"]) // 3, len(pools[scarce]) // 2)
    if size < 3:
        raise InputError(
            f"the lexicon is too small for test lists: it has {len(pools[scarce])} {scarce} words"
        )
    ranked = pools["exception"].sort_values("level", kind="stable")
    third = len(ranked) // 3
    anchors = pd.concat(
        [ranked.tail(third).sort_index()[:size], ranked[:third].sort_index()[:size]]
    )
    cells = []
    for name, pool in pools.items():
        levels = pool["level"]
        chosen: list[int] = []
        for level in anchors["level"] if name != "exception" else ():
            chosen.append((levels.drop(chosen) - level).abs().idxmin())
        cells.append(pool.loc[chosen or anchors.index].assign(band=np.repeat(BANDS, size)))
    words = pd.concat(cells, ignore_index=True).astype({"band": pd.CategoricalDtype(BANDS)})

    heads = table["head"].value_counts().drop(["", "y"], errors="ignore").head(35).index

    def coin(bodies: Iterable[str], kind: str) -> pd.DataFrame:
        rows = []
        for body in bodies:
            for word in (head + body for head in rng.permutation(heads)):
                fresh = word not in taken and not codes.fault(word)
                if fresh and (said := by_rule(word)) not in sounds and not codes.fault(word, said):
                    taken.add(word)
                    rows.append((word, said, body, kind))
                    break
        return pd.DataFrame(rows, columns=["word", "pronunciation", "body", "kind"])

    regular = table[table["word"].map(by_rule) == table["pronunciation"]]
    rare = regular[regular["friends"] + regular["enemies"] < 2]
    sources = pools[CLASSES[0]], regular[regular["body"].isin(pools["exception"]["body"])], rare
    nonwords = pd.concat(
        coin(source["body"].unique()[: round(cell * n / 24)], kind)
        for source, kind, n in zip(sources, NONWORDS, (43, 43, 80), strict=True)
    )
    members = [coin(sources[1]["body"].unique()[: 2 * cell], "nonword")]
    members += [
        source.drop_duplicates("body").merge(members[0][["body"]]).assign(kind=kind)
        for source, kind in ((sources[1], "regular"), (pools["exception"], "exception"))
    ]
    triples = pd.concat(members).sort_values("body", kind="stable", ignore_index=True)
    triples = triples.astype({"kind": pd.CategoricalDtype(KINDS)})
    return Lists(
        words[["word", "pronunciation", "band", "consistency"]],
        _accepted(nonwords.reset_index(drop=True), lexicon),
        triples[["word", "pronunciation", "kind"]],
    )
