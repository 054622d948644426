"""A semantic space: words and their vectors."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lexlib.cache import archive
from lexlib.cache.locations import PathLike
from lexlib.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Words and their vectors. ``Space(*data.read_vectors(path))`` holds pretrained ones.

    Attributes
    ----------
    words
        Each word once. A space trained on a corpus has the most frequent first.
    vectors
        A row a word, not scaled to unit length.
    language
        The ISO 639 code whose rule for case is used to look words up.
    """

    words: list[str]
    vectors: np.ndarray
    language: str = "en"

    def __post_init__(self) -> None:
        if np.ndim(self.vectors) != 2 or len(self.vectors) != len(self.words):
            raise InputError(
                f"{len(self.words):,} words need a row of numbers each, "
                f"not an array of shape {np.shape(self.vectors)}"
            )
        if len(set(self.words)) < len(self.words):
            raise InputError("a space cannot hold the same word twice")
        object.__setattr__(self, "words", list(self.words))
        object.__setattr__(self, "vectors", np.asarray(self.vectors, np.float32))

    def __repr__(self) -> str:
        return f"Space({len(self.words):,} words, {self.vectors.shape[1]:,} dimensions)"

    def only(self, words: Iterable[str]) -> "Space":
        """The space of those of `words` that this one has, in this one's order."""
        wanted = set(words)
        rows = [n for n, word in enumerate(self.words) if word in wanted]
        return Space([self.words[n] for n in rows], self.vectors[rows], self.language)

    def save(self, path: PathLike) -> None:
        """Write the space to a file that `dsm.load` opens."""
        archive.save(self, path)


def without_blanks(words: list[str], vectors: np.ndarray, language: str = "en") -> Space:
    """A space without the words whose vectors are all zero: nothing was learned about them."""
    known = vectors.any(axis=1)
    if known.all():
        return Space(words, vectors, language)
    return Space([words[n] for n in np.flatnonzero(known)], vectors[known], language)
