"""Stems, affixes and morphological families, found in a list of spellings with no other knowledge.

An affix is an ending or a beginning that turns many words into other, rarer words. So this finds
the parts that a reader could see, as in *corn-er*, and not only the true ones.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lexlib import words as spelt

SHORTEST, LONGEST_AFFIX = 3, 6
"""The fewest letters in a stem, and the most in an affix."""
SHARE = 0.001
"""The share of the words that must show an affix."""


@dataclass(frozen=True, eq=False, repr=False)
class Families:
    """Each word's Zipf value, each affix's words, and each stem's words and their frequency.

    An affix is written ``un-`` or ``-ness``, and ``e-ing`` is an ending that replaces a letter.
    """

    zipf: dict[str, float]
    affixes: dict[str, int]
    sizes: dict[str, int]
    totals: dict[str, float]


def _cuts(word: str, zipf: dict[str, float], dropped: str) -> Iterable[tuple[str, str]]:
    """Each (base, affix) that would give the word from a more frequent one."""
    own = zipf.get(word, -1)
    for size in range(1, min(LONGEST_AFFIX, len(word) - SHORTEST) + 1):
        start, end = word[:-size], word[-size:]
        options = [(start, f"-{end}"), *((start + c, f"{c}-{end}") for c in dropped if c != end[0])]
        if start[-1] == start[-2]:
            options.append((start[:-1], f"-{end}"))
        if size > 1:
            options.append((word[size:], f"{word[:size]}-"))
        yield from ((b, a) for b, a in options if len(b) <= len(word) and zipf.get(b, -2) > own)


def _dropped(affixes: Iterable[str]) -> str:
    return "".join(sorted({affix[0] for affix in affixes if affix[1] == "-"}))


def _parse(word: str, zipf: dict[str, float], affixes: dict[str, int], dropped: str) -> list[str]:
    """The stem, then the pieces that were taken off."""
    pieces: list[str] = []
    while True:
        cuts = [(affixes[a], zipf[b], b, a) for b, a in _cuts(word, zipf, dropped) if a in affixes]
        if not cuts:  # a compound: two words, each more frequent than the whole
            halves = ((word[:at], word[at:]) for at in range(SHORTEST, len(word) - SHORTEST + 1))
            least = max(zipf.get(word, 0), 3.5)
            pairs = [pair for pair in halves if min(zipf.get(half, 0) for half in pair) > least]
            ranked = (sorted(pair, key=zipf.__getitem__) for pair in pairs)
            cuts = [(0, zipf[rarer], rarer, other) for rarer, other in ranked]
        if not cuts:
            return [word, *pieces]
        _, _, word, piece = max(cuts, key=lambda cut: math.log10(1 + cut[0]) + cut[1])
        pieces.append(piece)


def train(words: Iterable[str], zipf: ArrayLike) -> Families:
    """Find the affixes of a list of distinct words, and sort the words into families."""
    known = dict(zip(spelt.listed(words), np.asarray(zipf, float).tolist(), strict=True))
    endings = "".join(c for c, _ in Counter(word[-1] for word in known).most_common(8))
    counts = Counter(affix for word in known for _, affix in _cuts(word, known, endings))
    least = max(3, SHARE * len(known))
    # Short pieces fit by chance more often, so they must be commoner.
    affixes = {
        a: n
        for a, n in counts.items()
        if n >= least * (1, 8, 2, 1)[min(len(a.partition("-")[2] or a[:-1]), 3)]
    }
    sizes: Counter[str] = Counter()
    totals: dict[str, float] = {}
    dropped = _dropped(affixes)
    for word, value in known.items():
        stem, *pieces = _parse(word, known, affixes, dropped)
        for head in {stem, *(piece for piece in pieces if piece not in affixes)}:
            sizes[head] += 1
            totals[head] = totals.get(head, 0) + 10**value
    return Families(known, affixes, dict(sizes), totals)


def measures(model: Families, words: Iterable[str]) -> pd.DataFrame:
    """A row for each word or nonword. An item never counts towards its own family."""
    rows, dropped = [], _dropped(model.affixes)
    for word in spelt.listed(words):
        stem, *pieces = _parse(word, model.zipf, model.affixes, dropped)
        listed = word in model.zipf
        others = model.sizes.get(stem, 0) - listed
        total = model.totals.get(stem, 0) - (10 ** model.zipf[word] if listed else 0)
        rarest = min((model.affixes[p] for p in pieces if p in model.affixes), default=1)
        family = math.log1p(others), math.log10(max(total, 1)) if others else 0.0
        rows.append(
            (stem, 1 + len(pieces), model.zipf.get(stem, 0.0), *family, math.log(rarest), listed)
        )
    names = ["stem", "parts", "stem_zipf", "family_size", "family_zipf", "affix_size", "trained_on"]
    return pd.DataFrame(rows, columns=names)
