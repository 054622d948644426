"""Forms, their segments and their n-gram cues."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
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
    steps
        For each cue of each form, in order: the form's row, the cue's position, and its column, or
        -1 if it has none.
    """

    forms: list[str]
    matrix: sparse.csr_array
    columns: dict[Cue, int]
    steps: tuple[np.ndarray, np.ndarray, np.ndarray]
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
        rows, _, columns = self.steps
        return np.bincount(rows, columns < 0) / self.lengths

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of cues along each form."""
        return np.bincount(self.steps[0])

    @cached_property
    def paths(self) -> list[list[int]]:
        """Each form's columns in order."""
        columns, ends = self.steps[2].tolist(), self.lengths.cumsum().tolist()
        return [columns[start:end] for start, end in pairwise([0, *ends])]

    @cached_property
    def positions(self) -> np.ndarray:
        """Whether any form has each cue (a column) at each position (a row)."""
        _, positions, columns = self.steps
        seen = np.zeros((self.lengths.max(), len(self.columns)), bool)
        seen[positions[columns >= 0], columns[columns >= 0]] = True
        return seen

    def align(self, forms: Iterable[Form]) -> "Cues":
        """Other forms' cues over these same columns. A cue without a column is dropped."""
        parts = [segments(form, self.separator) for form in _checked(forms)]
        return _build(parts, self.columns, self.n, self.separator, self.boundary)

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
    return _build(parts, None, int(n), separator, boundary)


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
    forms: list[Cue], columns: dict[Cue, int] | None, n: int, separator: str, boundary: str
) -> Cues:
    """The forms' cues over these columns, or else over new ones."""
    texts = [separator.join(parts) for parts in forms]
    sizes = np.fromiter(map(len, forms), np.int64, len(forms))
    if boundary in "".join(texts) or ((sizes == 0) | (sizes > MOST_SEGMENTS)).any():
        row, problem = next(p for p in enumerate(_fault(f, boundary) for f in forms) if p[1])
        raise InputError(f"form {row + 1}, {texts[row][:60]!r}, {problem}")
    rows, positions, kinds, grams = _grams(forms, sizes, min(n, MOST_SEGMENTS + 2), boundary)
    if columns is None:
        columns, flat = dict(zip(grams, range(len(grams)), strict=True)), kinds
    else:
        flat = np.array([columns.get(gram, -1) for gram in grams], np.int64)[kinds]
    known = flat >= 0
    entries = np.ones(known.sum()), (rows[known], flat[known])
    matrix = sparse.csr_array(entries, shape=(len(forms), len(columns)))
    matrix.data[:] = 1
    return Cues(texts, matrix, columns, (rows, positions, flat), n, separator, boundary)


def _grams(
    forms: list[Cue], sizes: np.ndarray, n: int, boundary: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[Cue]]:
    """Each window's form, position and kind; and the kinds, in order of first appearance."""
    widths = np.maximum(sizes + 2, n)  # a form that is shorter than a window is filled out with ""
    starts, line = widths.cumsum() - widths, np.full(widths.sum(), "", object)
    owners, places = _places(sizes)
    line[starts] = line[starts + sizes + 1] = boundary
    line[starts[owners] + places + 1] = np.fromiter(chain.from_iterable(forms), object, len(owners))
    rows, positions = _places(widths - n + 1)
    numbers: dict[str, int] = {segment: i for i, segment in enumerate(set(line.tolist()))}
    codes = np.fromiter(map(numbers.__getitem__, line.tolist()), np.int64, len(line))
    at, kinds = starts[rows] + positions, np.zeros(len(rows), np.int64)
    for offset in range(n):
        kinds = pd.factorize(kinds * len(numbers) + codes[at + offset])[0]
    firsts = at[np.diff(np.maximum.accumulate(kinds), prepend=-1) > 0]
    grams = zip(*(line[firsts + offset].tolist() for offset in range(n)), strict=True)
    return rows, positions, kinds, [gram if gram[-1] else gram[: gram.index("")] for gram in grams]


def _places(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each element's run, and its place in it."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return rows, np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows]


def flatten(paths: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each step of each path: the path's number, the step's position, and its column."""
    rows, positions = _places(np.fromiter(map(len, paths), np.int64, len(paths)))
    return rows, positions, np.fromiter(chain.from_iterable(paths), np.int64, len(rows))
