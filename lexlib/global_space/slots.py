"""Words as vectors: spelling and sound, side by side in left-aligned slots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexlib.errors import InputError
from lexlib.global_space import features
from lexlib.words import listed as as_list

_PARTS = {"onset": 8, "nucleus": 6, "coda": 8}  # bits a phoneme


@dataclass(frozen=True)
class Slots:
    """How much room a vector has.

    Attributes
    ----------
    onset, nucleus, coda
        The phonemes that each part of a syllable can hold.
    accents
        The accents that have a column in each letter slot, after the 14 segments. A letter with
        any other accent is read as its base letter.
    """

    letters: int = 7
    syllables: int = 2
    onset: int = 3
    nucleus: int = 2
    coda: int = 2
    accents: str = ""

    @classmethod
    def fit(cls, words: Sequence[str], pronunciations: Sequence[str]) -> "Slots":
        """Just enough room for a lexicon, and at least seven letters."""
        spelt = [features.letters(word) for word in words]
        spoken = [_syllables(*entry) for entry in zip(words, pronunciations, strict=True)]
        sizes = np.max([[len(part) for part in s] for word in spoken for s in word], axis=0)
        accents = "".join(sorted({mark for word in spelt for _, marks in word for mark in marks}))
        onset, nucleus, coda = sizes.tolist()
        return cls(max(7, *map(len, spelt)), max(map(len, spoken)), onset, nucleus, coda, accents)

    @property
    def spelling_columns(self) -> int:
        """How many of a vector's columns, from the first, hold the spelling."""
        return self.letters * (len(features.SEGMENTS) + len(self.accents))

    def encode(
        self, words: Iterable[str], pronunciations: Iterable[str] | None = None
    ) -> np.ndarray:
        """A row of 0s and 1s for each word: its spelling, then its sound if that is given."""
        words = listed(words)
        width = self.spelling_columns
        if pronunciations is None:
            rows = [self._spelling(word) for word in words]
        else:
            pairs = zip(words, listed(pronunciations, len(words)), strict=True)
            rows = [self._spelling(word) + self._sound(word, sound) for word, sound in pairs]
            width += self.syllables * sum(getattr(self, part) * n for part, n in _PARTS.items())
        return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), width).astype(float)

    def _spelling(self, word: str) -> bytes:
        letters = features.letters(word)
        if len(letters) > self.letters:
            raise InputError(f"{word!r} has {len(letters)} letters, for {self.letters} slots")
        slots = [
            [*features.LETTERS[c], *(a in marks for a in self.accents)] for c, marks in letters
        ]
        return b"".join(map(bytes, slots)).ljust(self.spelling_columns, b"\0")

    def _sound(self, word: str, pronunciation: str) -> bytes:
        syllables = _syllables(word, pronunciation)
        if len(syllables) > self.syllables:
            raise InputError(f"{word!r} has {len(syllables)} syllables, for {self.syllables} slots")
        row = b""
        for syllable in (*syllables, *[("", "", "")] * (self.syllables - len(syllables))):
            for (part, bits), phonemes in zip(_PARTS.items(), syllable, strict=True):
                room = getattr(self, part)
                if len(phonemes) > room:
                    raise InputError(f"{word!r} has the {part} /{phonemes}/, for {room} slots")
                coded = b"".join(bytes(features.PHONEMES[phoneme]) for phoneme in phonemes)
                row += coded.ljust(room * bits, b"\0")
        return row


def listed(texts: Iterable[str], length: int | None = None) -> list[str]:
    """Words as a list; or, given how many words there are, their pronunciations."""
    items = as_list(texts)
    if length is not None and len(items) != length:
        raise InputError(f"there are {length:,} words but {len(items):,} pronunciations")
    return items


def _syllables(word: str, pronunciation: str) -> tuple[features.Syllable, ...]:
    try:
        return features.syllables(pronunciation)
    except InputError as error:
        raise InputError(f"{word!r}: {error}") from None


def reasons(
    words: Iterable[str], pronunciations: Iterable[str] | None = None, slots: Slots | None = None
) -> list[str]:
    """Why each word cannot be encoded, or "" if it can. Without `slots`, any size will do."""
    words = listed(words)
    sounds = None if pronunciations is None else listed(pronunciations, len(words))
    found = [""] * len(words)
    for i, word in enumerate(words):
        try:
            if slots:
                slots.encode([word], sounds and [sounds[i]])
            elif features.letters(word) and sounds:
                _syllables(word, sounds[i])
        except InputError as error:
            found[i] = str(error)
    return found
