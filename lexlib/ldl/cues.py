"""Forms, their segments and their n-gram cues."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lexlib import phones, words
from lexlib.errors import InputError

Form = str | Sequence[str]
"""A string, or a list of phones."""
Cue = tuple[str, ...]
MOST_SEGMENTS = 100
_TIES, _STRESS = "\u035c\u0361", "ˈˌ"


@dataclass(frozen=True, eq=False, repr=False)
class Cues:
    """What `cue_matrix` returns.

    Attributes
    ----------
    forms
        Each form as text.
    matrix
        A row a form and a column a cue: 1 if the form has the cue, however often.
    columns
        The column of each cue, which is a tuple of segments.
    paths
        Each form's columns in order, with -1 for a cue that has none.
    """

    forms: list[str]
    matrix: sparse.csr_array
    columns: dict[Cue, int]
    paths: list[list[int]]
    n: int
    separator: str
    boundary: str

    @property
    def names(self) -> list[str]:
        """The columns' cues as text."""
        return [self.separator.join(cue) for cue in self.columns]

    @property
    def unseen(self) -> np.ndarray:
        """The share of each form's cues that have no column."""
        return np.array([path.count(-1) / len(path) for path in self.paths], float)

    @cached_property
    def positions(self) -> np.ndarray:
        """Whether any form has each cue (a column) at each position (a row)."""
        _, positions, columns = flatten(self.paths)
        seen = np.zeros((max(map(len, self.paths)), len(self.columns)), bool)
        seen[positions[columns >= 0], columns[columns >= 0]] = True
        return seen

    def align(self, forms: Iterable[Form]) -> "Cues":
        """Other forms' cues over these same columns. A cue without a column is dropped."""
        parts = [segments(form, self.separator) for form in _checked(forms)]
        return _build(parts, self.columns, False, self.n, self.separator, self.boundary)

    def spell(self, path: Sequence[int], cues: Sequence[Cue]) -> Cue:
        """The segments along a path of columns, given ``cues = list(self.columns)``."""
        return (cues[path[0]][1:] + tuple([cues[column][-1] for column in path[1:]]))[:-1]

    def __repr__(self) -> str:
        return f"<Cues: {len(self.forms):,} forms x {len(self.columns):,} {self.n}-grams>"


def cue_matrix(
    forms: Iterable[Form], n: int = 3, boundary: str = "#", separator: str | None = None
) -> Cues:
    """The n-grams of each form, with columns in order of first appearance.

    Parameters
    ----------
    forms
        Lists of phones, or strings. If most strings are phones between spaces, those are the
        segments. Otherwise each character is one, with any IPA diacritic, length mark or tie. So
        is the space in a phrase.
    boundary
        The mark added to each end. DISC has a vowel ``#``, so it may need another.
    separator
        " " if spaces part the segments, whatever those are, and "" if they do not.
    """
    if separator not in (None, "", " "):
        raise InputError(f"the separator must be ' ' or '', not {separator!r}")
    given = _checked(forms)
    if separator is None:
        sample = given[:: 1 + len(given) // 500]
        separator = " " * (2 * sum(map(_is_spaced, sample)) > len(sample))
    return split_by(given, separator, n, boundary)


def _is_spaced(form: Form) -> bool:
    """Whether a form is phones that are set apart, and not a word or a phrase."""
    if not isinstance(form, str):
        return True
    parts = form.split()
    return len(parts) > 1 and 2 * sum(map(_is_phone, parts)) > len(parts)


@cache
def _is_phone(text: str) -> bool:
    read = (
        phones.convert([text], "en", notation)[0][0] for notation in ("ipa", "arpabet", "sampa")
    )
    return len(segments(text.strip("ˈˌ'012"), "")) < 2 or any(len(found) == 1 for found in read)


def spoken(forms: Iterable[Form], language: str, notation: str | None = None) -> list[Cue]:
    """Pronunciations in any notation as a language's phones, without stress."""
    given = _checked(forms)
    texts = [form if isinstance(form, str) else phones.write(form, language) for form in given]
    found, faults = phones.convert(texts, language, notation)
    for row, fault in enumerate(faults, 1):
        if fault:
            raise InputError(f"form {row}: {fault}")
    return [phones.plain(sounds, language) for sounds in found]


def split_by(forms: Iterable[Form], separator: str, n: int, boundary: str) -> Cues:
    """`cue_matrix`, for forms whose separator is known."""
    if not isinstance(n, int | np.integer) or n < 1:
        raise InputError(f"a cue must have at least 1 segment, not {n!r}")
    if len(boundary) != 1 or boundary.isspace():
        raise InputError(f"the boundary must be one visible character, not {boundary!r}")
    parts = [segments(form, separator) for form in _checked(forms)]
    return _build(parts, {}, True, int(n), separator, boundary)


def shared_cues(first: Cues, second: Cues) -> pd.DataFrame:
    """Each ``cue`` of both matrices, with its column in the ``first`` and ``second``, from 0."""
    rows = [
        (first.separator.join(cue), column, second.columns[cue])
        for cue, column in first.columns.items()
        if cue in second.columns
    ]
    return pd.DataFrame(sorted(rows), columns=["cue", "first", "second"])


def segments(form: Form, separator: str) -> Cue:
    """A form's phones or letters."""
    if not isinstance(form, str):
        return tuple([unicodedata.normalize("NFC", phone) for phone in form])
    text = unicodedata.normalize("NFC", form.strip())
    if separator:
        return tuple(text.split())
    if text.isascii():
        return tuple(text)
    parts: list[str] = []
    for mark in text:
        modifies = unicodedata.combining(mark) or ("\u02b0" <= mark <= "\u02e4")
        if parts and mark not in _STRESS and (modifies or parts[-1][-1] in _TIES):
            parts[-1] += mark
        else:
            parts.append(mark)
    return tuple(parts)


def unusable(form: Form, separator: str = "", boundary: str = "#") -> str:
    """Why a form would be refused, such as "is empty", or an empty string if it would not."""
    return _fault(segments(form, separator), boundary)


def _fault(parts: Cue, boundary: str) -> str:
    if not parts:
        return "is empty"
    if len(parts) > MOST_SEGMENTS:
        return f"has more than {MOST_SEGMENTS} segments"
    return f"holds the boundary mark {boundary}" if boundary in "".join(parts) else ""


def _checked(forms: Iterable[Any]) -> list[Form]:
    if isinstance(forms, str | pd.DataFrame):
        raise InputError(f"expected a list or a column of forms, not one {type(forms).__name__}")
    given = words.listed(forms)
    for row, form in enumerate(given, 1):
        if isinstance(form, str):
            continue
        try:
            plain = " ".join(form).split() == list(form)
        except TypeError:
            plain = False
        if not plain:
            raise InputError(f"form {row} is {form!r}, which is neither text nor a list of phones")
    return given


def _build(
    forms: list[Cue], columns: dict[Cue, int], grow: bool, n: int, separator: str, boundary: str
) -> Cues:
    paths = []
    for row, parts in enumerate(forms, 1):
        if problem := _fault(parts, boundary):
            raise InputError(f"form {row}, {separator.join(parts)[:60]!r}, {problem}")
        padded = (boundary, *parts, boundary)
        starts = range(max(len(padded) - n + 1, 1))
        if grow:
            paths.append([columns.setdefault(padded[i : i + n], len(columns)) for i in starts])
        else:
            paths.append([columns.get(padded[i : i + n], -1) for i in starts])
    rows, _, flat = flatten(paths)
    known = flat >= 0
    entries = np.ones(known.sum()), (rows[known], flat[known])
    matrix = sparse.csr_array(entries, shape=(len(paths), len(columns)))
    matrix.data[:] = 1
    texts = [separator.join(parts) for parts in forms]
    return Cues(texts, matrix, columns, paths, n, separator, boundary)


def flatten(paths: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each step of each path: the path's number, the step's position, and its column."""
    lengths = np.fromiter(map(len, paths), np.int64, len(paths))
    rows = np.repeat(np.arange(len(paths)), lengths)
    positions = np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows]
    return rows, positions, np.fromiter(chain.from_iterable(paths), np.int64, len(rows))
