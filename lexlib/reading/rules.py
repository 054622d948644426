"""A dual-route reader: grapheme-phoneme rules learned from a lexicon, and a lexical look-up."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexlib.cache import archive, locations
from lexlib.reading import codes, counts

_EXTRA = ("qu kn wr", "igh", "mb")  # graphemes that the networks spell with several units
_GRAPHEME = [
    re.compile("|".join([*sorted([*units, *extra.split()], key=len, reverse=True), "."]))
    for cluster, extra in enumerate(_EXTRA)
    for units in [[unit for c, unit in codes.GRAPHEMES if c == cluster]]
]
SUPPORT = 5
"""A rule for a special context needs this many words, and a majority of them."""

Grapheme = tuple[str, ...]
"""The names of the rules that could apply to a grapheme, the most specific first."""


@dataclass(frozen=True, eq=False, repr=False)
class DualRoute:
    """A rule route and a lexical route.

    Attributes
    ----------
    rules
        The sound of each grapheme, as in ``"vowel a_e": "A"``. A rule that applies only in some
        context names it after a slash: ``"onset c / _e": "s"``.
    lexicon
        The pronunciation of each known word; for a homograph, its commonest.
    """

    rules: dict[str, str]
    lexicon: dict[str, str]

    def __repr__(self) -> str:
        return f"<dual-route reader with {len(self.rules)} rules and {len(self.lexicon):,} words>"

    def by_rule(self, word: str) -> str:
        """What the rule route alone says: for an exception word, its regularisation."""
        clusters = (
            "".join(next((self.rules[r] for r in names if r in self.rules), "") for names in part)
            for part in segment(word)
        )
        onset, vowel, coda = (re.sub(r"(.)\1", r"\1", sounds) for sounds in clusters)
        return onset + (vowel or "^") + coda

    def respond(self, words: Sequence[str], known: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Each response, and the conflict: 1 if the two routes disagree, and otherwise 0."""
        ruled = [self.by_rule(word) for word in words]
        said = [self.lexicon.get(word, sounds) for word, sounds in zip(words, ruled, strict=True)]
        return said, np.array([a != b for a, b in zip(said, ruled, strict=True)], float)

    def save(self, path: locations.PathLike) -> None:
        """Write the reader to one file."""
        archive.save(self, path)


def segment(word: str) -> list[list[Grapheme]]:
    """The longest graphemes of each cluster, with split vowels (A_E) and soft C and G."""
    onset, vowel, coda = codes.split_spelling(word)
    if len(vowel) > 1 and vowel[0] == "u" and onset.endswith(("q", "g")) and vowel != "uy":
        onset, vowel = onset + "u", vowel[1:]
    if vowel.endswith("i") and coda.startswith("gh"):
        vowel, coda = vowel + "gh", coda[2:]
    first, last = _GRAPHEME[0].findall(onset), _GRAPHEME[2].findall(coda)
    split = (
        len(last) == 2 and last[1][0] == "e" and last[0] not in ("ck", "dg", "ll", "ss", "ff", "x")
    )
    name = f"vowel {vowel}_e" if split or coda == "e" else f"vowel {vowel}"
    after = re.match("r|l[ld]|$", coda)
    nucleus = (f"{name} / _{after[0] or '#'}",) if after else ()

    def consonants(cluster: str, graphemes: list[str], following: str) -> list[Grapheme]:
        found = []
        for i, grapheme in enumerate(graphemes):
            ahead, plain = [*graphemes, following][i + 1][0], f"{cluster} {grapheme}"
            if (grapheme, ahead) == ("s", "#"):
                plain = "coda -s"  # mostly an ending, and no guide to any other S
            if cluster == "coda" and i and grapheme in ("s", "es", "ed") and ahead == "#":
                contexts = [f"{plain} / {graphemes[i - 1]}_#"]  # endings take on its voicing
            else:
                contexts = [f"{plain} / _{'e' if ahead in 'eiy' else ahead}"]
                contexts *= grapheme in ("c", "g", "ng", "n")
            found.append((*contexts, plain, f"{cluster} {grapheme[0]}"))
        return found

    middle = [(*nucleus, name, f"vowel {vowel}", f"vowel {vowel[:2]}", f"vowel {vowel[0]}")]
    return [consonants("onset", first, vowel), middle, consonants("coda", last, "#")]


@functools.lru_cache(maxsize=2**12)
def _alignments(graphemes: int, sounds: str) -> list[tuple[str, ...]]:
    """Each way to deal out the sounds, from none to two a grapheme."""
    if not graphemes:
        return [] if sounds else [()]
    sizes = range(min(2, len(sounds)) + 1)
    return [(sounds[:n], *rest) for n in sizes for rest in _alignments(graphemes - 1, sounds[n:])]


def _clusters(lexicon: pd.DataFrame) -> Iterator[tuple[tuple[Grapheme, ...], str]]:
    for word, sounds in zip(lexicon["word"], lexicon["pronunciation"], strict=True):
        yield from zip(map(tuple, segment(word)), codes.split_sounds(sounds), strict=True)


def train(lexicon: pd.DataFrame, *, seed: int = 0) -> DualRoute:
    """Learn each grapheme's commonest sound, counting each word once. Nothing here is random.

    Graphemes are aligned with sounds, cluster by cluster, by expectation maximisation.
    """
    order = np.argsort(counts.frequencies(lexicon), kind="stable")
    clusters = Counter(_clusters(lexicon))
    tallies: dict[str, Counter[str]] = {}
    for _ in range(8):
        shares = {(r, s): n / c.total() for r, c in tallies.items() for s, n in c.items()}
        tallies = defaultdict(Counter)
        for (graphemes, sounds), words in clusters.items():
            options = _alignments(len(graphemes), sounds)
            own = [g[-4] if g[-1].startswith("vowel") else g[-2] for g in graphemes]
            odds = [
                np.prod(
                    [shares.get(p, 0.1 ** abs(len(p[1]) - 1)) for p in zip(own, o, strict=True)]
                )
                for o in options
            ]
            for option, odd in zip(options, odds, strict=True):
                for names, rule, sound in zip(graphemes, own, option, strict=True):
                    for name in names[: names.index(rule) + 1]:
                        tallies[name][sound] += words * odd / (sum(odds) or 1)  # type: ignore[assignment]
    rules = {}
    for name, sounds_of in sorted(tallies.items()):
        ((sound, n),) = sounds_of.most_common(1)
        if "/" not in name or (round(n) >= SUPPORT and 2 * n > sounds_of.total()):
            rules[name] = sound
    known = lexicon.iloc[order]
    return DualRoute(rules, dict(zip(known["word"], known["pronunciation"], strict=True)))
