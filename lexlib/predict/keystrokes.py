"""What a typist meets at each letter of an English word, apart from any model."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lexlib import data
from lexlib.predict import lexical
from lexlib.recipes import Resources

_LEFT = set("qwertasdfgzxcvb")
_ONSET = "(?:s?[ptc]h?r|s?[pc]l|[bfg][lr]|[dw]r|[cstwp]h|s[ptckmnw]|qu|[^aeiouyx])"
_NUCLEUS = re.compile("(?<!q)[aeiouy][aeiouyw]*(?![aeiou])|(?<!q)[aeiouy]+|(?<=qu)[aeioy]+")


def syllable_starts(word: str) -> list[int]:
    """Where each later syllable of a spelling begins, by the longest possible onset.

    >>> syllable_starts("basket"), syllable_starts("cake"), syllable_starts("candle")
    ([2], [], [3])
    """
    spoken = word if re.search("[^aeiou]les?$", word) else re.sub("(?<=[^aeiou])es?$", "", word)
    nuclei = [found.start() for found in _NUCLEUS.finditer(spoken)]
    onsets = (re.search(f"(?:{_ONSET}|[dtkz]l(?=$))?$", spoken[:at]) for at in nuclei[1:])
    return [onset.start() for onset in onsets if onset]


def letters(words: Iterable[str], boundaries: Mapping[str, int]) -> pd.DataFrame:
    """A row for each letter after a word's first. `boundaries` has each compound's first length.

    The columns are ``word``, ``position`` (from 0), the ``digraph`` that ends here and its log
    frequency, whether the hand changes, whether a syllable or a second constituent begins here,
    ``length`` and ``zipf``.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for word, zipf in lexical.vocabulary(Resources("en")).items():
        for pair in itertools.pairwise(str(word)):
            counts[pair] += round(10**zipf)
    rows = []
    for word in dict.fromkeys(words):
        cut = boundaries.get(word, 0)
        starts = {
            *syllable_starts(word[:cut]),
            cut,
            *(cut + n for n in syllable_starts(word[cut:])),
        }
        for at, (a, b) in enumerate(itertools.pairwise(word), 1):
            flags = (a in _LEFT) != (b in _LEFT), at in starts, at == cut
            rows.append((word, at, a + b, np.log10(1 + counts[a, b]), *map(int, flags), len(word)))
    names = ["word", "position", "digraph", "digraph_frequency", "hand_change", "syllable"]
    table = pd.DataFrame(rows, columns=[*names, "boundary", "length"])
    return table.assign(zipf=data.zipf(table["word"]))
