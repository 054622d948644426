"""Edit distances and neighbourhood measures, for spellings or sequences of phones.

>>> coltheart(["cat", "cap"], ["cat", "cot", "bat", "cart"]).tolist()
[2, 1]
>>> distances([("K", "AE", "T")], [("K", "AA", "T"), ("AE", "T")]).tolist()
[[1, 1]]
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from lexlib import compute
from lexlib.words import listed as as_list

Word = Sequence[str]
"""A string, or a sequence of symbols such as phones."""
_CELLS = 2**24


def _text(*lists: Iterable[Word]) -> list[list[str]]:
    """Every word as a string with one character a symbol, which rapidfuzz compares fastest."""
    listed = [as_list(words) for words in lists]
    if all(isinstance(word, str) for words in listed for word in words):
        return [[str(word) for word in words] for words in listed]
    codes: dict[str, str] = {}
    return [
        ["".join([codes.setdefault(s, chr(len(codes))) for s in word]) for word in words]
        for words in listed
    ]


def _by_blocks(
    words: list[str], others: list[str], scorer: Any, reduce: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """What `reduce` makes of each word's row of distances, without holding all the rows."""
    if not words:
        return reduce(np.zeros((0, len(others)), np.uint8))
    step = max(64, _CELLS // max(len(others), 1))
    small = max(map(len, [*words, *others])) < 256
    order = np.argsort([len(word) for word in words], kind="stable")  # like lengths share registers

    def block(start: int) -> np.ndarray:
        rows = [words[i] for i in order[start : start + step]]
        kind = np.uint8 if small else np.int32
        return reduce(process.cdist(rows, others, scorer=scorer, dtype=kind, workers=1))

    return np.concatenate(compute.each(block, range(0, len(words), step)))[order.argsort()]


@compute.kernel
def _mean_nearest(block: np.ndarray, n: int) -> np.ndarray:
    """The mean of each row's `n` smallest values above 0, or NaN if it has fewer."""
    means = np.full(len(block), np.nan)
    for row in range(len(block)):
        left, total, seen, distance = n, 0, 0, 0
        while left and seen < block.shape[1]:
            count, value = 0, block.dtype.type(distance)
            for other in block[row]:
                count += other == value
            taken = min(count, left) if distance else 0
            left, total, seen = left - taken, total + taken * distance, seen + count
            distance += 1
        if not left:
            means[row] = total / n
    return means


def distances(words: Iterable[Word], others: Iterable[Word]) -> np.ndarray:
    """The Levenshtein distance from each word (rows) to each of the others (columns)."""
    left, right = _text(words, others)
    return process.cdist(left, right, scorer=Levenshtein.distance, dtype=np.int32, workers=1)


def paired(words: Iterable[Word], others: Iterable[Word], *, normalise: bool = False) -> np.ndarray:
    """The Levenshtein distance within each pair; if normalised, over the longer word's length."""
    left, right = _text(words, others)
    scorer, dtype = (
        (Levenshtein.normalized_distance, np.float64) if normalise else (Levenshtein.distance, None)
    )
    return process.cpdist(left, right, scorer=scorer, dtype=dtype or np.int32, workers=1)


def nearest(words: Iterable[Word], lexicon: Iterable[Word]) -> np.ndarray:
    """The position of each word's nearest entry by Levenshtein distance; on a tie, the first."""
    left, right = _text(words, lexicon)
    return _by_blocks(left, right, Levenshtein.distance, lambda block: block.argmin(1))


def old20(words: Iterable[Word], lexicon: Iterable[Word], n: int = 20) -> np.ndarray:
    """The mean Levenshtein distance to the `n` nearest entries (Yarkoni, Balota and Yap, 2008).

    An entry counts once, and a word is not its own neighbour. With under `n` others it is NaN.
    """
    left, right = _text(words, lexicon)
    entries = list(dict.fromkeys(right))
    return _by_blocks(left, entries, Levenshtein.distance, lambda block: _mean_nearest(block, n))


def coltheart(words: Iterable[Word], lexicon: Iterable[Word]) -> np.ndarray:
    """Coltheart's N: how many distinct entries differ from each word by one substitution."""
    left, right = _text(words, lexicon)

    def frames(word: str) -> list[tuple[str, str]]:
        return [(word[:i], word[i + 1 :]) for i in range(len(word))]

    entries, lengths = set(right), set(map(len, left))
    fits = Counter(frame for entry in entries if len(entry) in lengths for frame in frames(entry))
    found = [sum(fits[f] for f in frames(word)) - len(word) * (word in entries) for word in left]
    return np.array(found, int)


def bigram_frequency(words: Iterable[Word], lexicon: Iterable[Word], n: int = 2) -> np.ndarray:
    """The mean of log10(1 + the entries that have it), over a word's runs of `n` with edges."""
    left, right = _text(words, lexicon)

    def runs(word: str) -> list[tuple[str, ...]]:
        edged = ["", *word, ""]
        return list(zip(*(edged[start:] for start in range(n)), strict=False))

    counts = Counter(run for entry in set(right) for run in set(runs(entry)))
    logs = {run: math.log10(1 + count) for run, count in counts.items()}
    return np.array(
        [sum(logs.get(r, 0) for r in own) / max(len(own), 1) for own in map(runs, left)]
    )
