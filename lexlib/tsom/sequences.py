"""Words as streams of symbol numbers, each between a start mark and an end mark."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from lexlib.errors import InputError
from lexlib.words import listed, lower

Word = str | Sequence[str]
Spelt = list[tuple[str, ...]]
START, END, UNSEEN = 0, 1, -1
MARKS = ["<#>", "<$>"]
"""The names of the two marks, bracketed so that # and $ stay free for phonetic codes."""


def name(word: Sequence[str]) -> str:
    """A word as text, with spaces between its symbols if any has several characters."""
    joined = "".join(word)
    return joined if len(joined) == len(word) else " ".join(word)


def spell(words: Iterable[Word]) -> Spelt:
    """Each word as a tuple of symbols. A string's symbols are its composed characters."""
    spelt = []
    for number, word in enumerate(listed(words), 1):
        if not isinstance(word, str | list | tuple | np.ndarray) or not len(word):
            raise InputError(f"word {number} is {word!r}, not a string or a list of symbols")
        text = isinstance(word, str)
        spelt.append(tuple(unicodedata.normalize("NFC", str(word)) if text else map(str, word)))
    if not spelt:
        raise InputError("the list of words is empty")
    return spelt


def alphabet(words: Spelt) -> list[str]:
    """The two marks, then the words' symbols in order."""
    return MARKS + sorted(set().union(*words).difference(MARKS))


def _numbers(words: Spelt, symbols: list[str]) -> dict[str, int]:
    """Each symbol's number. In an alphabet with no capitals, a capital is its small letter."""
    numbers = {symbol: n for n, symbol in enumerate(symbols) if symbol not in MARKS}
    if all(symbol == symbol.lower() for symbol in numbers):
        small = {symbol: lower(symbol) for symbol in set().union(*words).difference(numbers)}
        numbers |= {symbol: numbers[s] for symbol, s in small.items() if s in numbers}
    return numbers


def reasons(words: Spelt, symbols: list[str]) -> list[str]:
    """For each word, why a map of these symbols cannot read it, or else ""."""
    known = set(_numbers(words, symbols))

    def reason(word: tuple[str, ...]) -> str:
        return "the map never saw " + ", ".join(map(repr, sorted(set(word) - known)))

    return ["" if known.issuperset(word) else reason(word) for word in words]


def encode(words: Spelt, symbols: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """One stream of all the words, and the offsets at which they start and the last one ends."""
    starts = np.cumsum([0, *(len(word) + 2 for word in words)])
    stream = np.full(starts[-1], UNSEEN, np.int32)
    stream[starts[:-1]], stream[starts[1:] - 1] = START, END
    found = map(_numbers(words, symbols).get, chain.from_iterable(words), repeat(UNSEEN))
    stream[stream == UNSEEN] = np.fromiter(found, np.int32)
    return stream, starts


def letters(stream: np.ndarray) -> np.ndarray:
    """The positions in a stream that are not marks."""
    return np.flatnonzero((stream != START) & (stream != END))


def spans(starts: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The positions in a stream of the words in `order`, end to end."""
    lengths = np.diff(starts)[order]
    shifts = np.repeat(starts[order] + lengths - np.cumsum(lengths), lengths)
    return shifts + np.arange(lengths.sum())
