"""The model: a lexicon, and the linear mappings between its forms and meanings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lexlib import words
from lexlib.cache import archive
from lexlib.cache.locations import PathLike
from lexlib.compute import one_thread
from lexlib.errors import InputError
from lexlib.ldl import mappings
from lexlib.ldl.cues import Cues, Form, cue_matrix, split_by, spoken

RIDGE = 0.02
MOST_NUMBERS = 500_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `fit` returns. The fields after the first three record its arguments.

    Attributes
    ----------
    forms
        Each word's segments, joined by `separator`.
    meanings
        S, a row a word.
    comprehension
        F, a row a cue. The other mappings are worked out when they are first needed.
    ridge
        0 for the pseudoinverse.
    """

    forms: list[str]
    meanings: np.ndarray
    comprehension: np.ndarray
    n: int = 3
    separator: str = ""
    boundary: str = "#"
    ridge: float = RIDGE
    frequencies: np.ndarray | None = None
    events: np.ndarray | None = None
    rate: float = 0.01
    spellings: list[str] | None = None
    spelling_n: int = 3
    language: str | None = None

    @cached_property
    def cues(self) -> Cues:
        """The words' cues. Their ``matrix`` is C."""
        return split_by(self.forms, self.separator, self.n, self.boundary)

    @cached_property
    def letters(self) -> Cues:
        """The cues of the words' spellings."""
        if self.spellings is None:
            raise InputError("the indirect route and DRC need spellings= in ldl.fit")
        return split_by(self.spellings, "", self.spelling_n, self.boundary)

    def align(self, forms: Iterable[Form] | Cues | None, notation: str | None = None) -> Cues:
        """The cues of these forms, over the words' columns. With no forms, the words' own."""
        if forms is None:
            return self.cues
        if isinstance(forms, Cues):
            return forms if forms.columns is self.cues.columns else self.align(forms.forms)
        return self.cues.align(spoken(forms, self.language, notation) if self.language else forms)

    @property
    def words(self) -> list[str]:
        """What each word is called: its spelling, or else its form."""
        return self.spellings or self.forms

    @cached_property
    def production(self) -> np.ndarray:
        """G, from meanings to cues: a row a dimension and a column a cue."""
        c, s = self.cues.matrix, self.meanings
        return self.learn(s, c, c.nnz / np.vdot(s, s))

    @cached_property
    def indirect(self) -> np.ndarray:
        """From a spelling's cues, through the form's cues, to meaning: the product KF."""
        return self.learn(self.letters.matrix, self.cues.matrix @ self.comprehension)

    @cached_property
    @one_thread
    def positional(self) -> np.ndarray:
        """From a meaning to the support for each of ``cues.positions``, a row a position and cue.

        Path learning maps Ĉ = SG to each position's cue by a ridge regression M, from cues to
        cues. This is GM, which needs one solve for all positions and no matrix of cues by cues.
        """
        c, seen = self.cues.matrix, self.cues.positions
        rows, positions, columns = self.cues.steps
        nodes = seen.cumsum().reshape(seen.shape)[positions, columns] - 1
        members = sparse.csr_array((np.ones(len(nodes)), (nodes, rows)))
        return members @ (c @ mappings.inverse(c, self.ridge or RIDGE)(self.production.T))

    @cached_property
    @one_thread
    def precision(self) -> np.ndarray:
        """The inverse of S'S, which gives a meaning's leverage."""
        return mappings.inverse(self.meanings, self.ridge)(np.eye(self.meanings.shape[1]))

    @property
    def weights(self) -> np.ndarray | None:
        """Each word's frequency over the highest."""
        return None if self.frequencies is None else self.frequencies / self.frequencies.max()

    @one_thread
    def learn(self, x: mappings.Matrix, y: mappings.Matrix, pace: float = 1.0) -> np.ndarray:
        """Map the words' rows of `x` to those of `y` by this model's method."""
        if self.events is None:
            return mappings.solve(x, y, self.ridge, self.weights)
        return mappings.widrow_hoff(x, y, self.events, self.rate * pace)

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `ldl.load` opens."""
        archive.save(self, path)

    def __repr__(self) -> str:
        cues, dimensions = self.comprehension.shape
        return f"<LDL: {len(self.forms):,} words, {cues:,} cues, {dimensions:,} dimensions>"


def load(path: PathLike) -> Model:
    """Open a saved model."""
    return archive.load(path, Model)


def fit(
    forms: Iterable[Form],
    meanings: ArrayLike,
    solver: str = "ridge",
    *,
    n: int = 3,
    ridge: float = RIDGE,
    frequencies: ArrayLike | None = None,
    spellings: Iterable[str] | None = None,
    spelling_n: int = 3,
    boundary: str = "#",
    separator: str | None = None,
    language: str | None = None,
    notation: str | None = None,
    rate: float = 0.01,
    epochs: int = 1,
    events: ArrayLike | None = None,
    seed: int = 0,
) -> Model:
    """Learn to map forms to meanings, and back.

    Parameters
    ----------
    forms, n, boundary, separator
        As in `cue_matrix`. Homophones are separate rows.
    meanings
        A row for each form.
    solver
        "ridge" (JudiLing's), "pinv" (WpmWithLdl's least-norm solution) or "incremental"
        (Widrow-Hoff).
    frequencies
        Weigh each word by its frequency. Incremental learning draws its events by them.
    spellings, spelling_n
        Each word's spelling, for the indirect route and to name neighbours; and its cues' size.
    language, notation
        With a language the forms are pronunciations, here and in later calls, and the same sounds
        give the same numbers in every notation. `notation` is as in `phones.parse`.
    rate, epochs, events, seed
        For incremental learning. An epoch is as many events as words, in random order. `events`
        gives the rows to learn instead.
    """
    if solver not in ("ridge", "pinv", "incremental"):
        raise InputError(f"solver must be 'ridge', 'pinv' or 'incremental', not {solver!r}")
    if not (0 < ridge < np.inf and rate > 0 and epochs >= 1):
        raise InputError("ridge, rate and epochs must be above 0; for no ridge use solver='pinv'")
    if events is not None and solver != "incremental":
        raise InputError("events are for solver='incremental'")
    code = words.language(language) if language or notation else None
    if code:
        forms, separator = spoken(forms, code, notation), " "
    cues = cue_matrix(forms, n, boundary, separator)
    if not cues.forms:
        raise InputError("there are no words to learn")
    vectors = checked_meanings(meanings, cues.forms)
    check_size(len(cues.columns), vectors.shape[1])
    written = None
    if spellings is not None:
        written = split_by(spellings, "", spelling_n, boundary).forms
        match_rows(len(written), "spellings", cues.forms)
    counts = None if frequencies is None else words.frequencies(cues.forms, frequencies).copy()
    order = _events(events, counts, len(vectors), epochs, seed) if solver == "incremental" else None
    blank = Model(
        forms=cues.forms,
        meanings=vectors,
        comprehension=np.empty((0, 0)),
        n=cues.n,
        separator=cues.separator,
        boundary=boundary,
        ridge=0.0 if solver == "pinv" else ridge,
        frequencies=counts,
        events=order,
        rate=rate,
        spellings=written,
        spelling_n=spelling_n,
        language=code,
    )
    model = replace(blank, comprehension=blank.learn(cues.matrix, vectors))
    vars(model)["cues"] = cues  # spares building them again
    return model


def check_size(cues: int, dimensions: int) -> None:
    """Refuse a mapping that would not fit in memory."""
    if cues * dimensions > MOST_NUMBERS:
        raise InputError(
            f"{cues:,} cues by {dimensions:,} dimensions are over the limit "
            f"of {MOST_NUMBERS:,} weights"
        )


def match_rows(count: int, what: str, forms: list[str]) -> None:
    """Refuse `count` rows of `what` unless there is one for each form."""
    if count < len(forms):
        raise InputError(
            f"{len(forms):,} forms but {count:,} {what}: form {count + 1}, {forms[count]!r}, "
            "has none"
        )
    if count > len(forms):
        last = f": the last is {forms[-1]!r}" if forms else ""
        raise InputError(f"{count:,} {what} but only {len(forms):,} forms{last}")


def checked_meanings(meanings: ArrayLike, forms: list[str] | None) -> np.ndarray:
    """A float64 copy of the meanings, which must be a row of finite numbers for each form."""
    try:
        vectors = np.array(meanings, float, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"meanings must be a table of numbers: {error}") from None
    if vectors.ndim != 2 or vectors.shape[1] < 2:
        raise InputError(f"meanings need a row a form and 2 or more columns, not {vectors.shape}")
    if forms is not None:
        match_rows(len(vectors), "meanings", forms)
    for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))[:1]:
        name = f", of {forms[row]!r}," if forms else ""
        raise InputError(f"meaning {row + 1}{name} holds NaN or infinity")
    return vectors


def _events(
    events: ArrayLike | None, counts: np.ndarray | None, size: int, epochs: int, seed: int
) -> np.ndarray:
    rng = np.random.default_rng(seed)
    if events is not None:
        rows = np.array(events)
        whole = rows.ndim == 1 and rows.dtype.kind in "iu"
        if not (whole and rows.size and rows.min() >= 0 and rows.max() < size):
            raise InputError(f"events must be a list of row numbers from 0 to {size - 1}")
        return rows
    if counts is not None:
        return rng.choice(size, size * epochs, p=counts / counts.sum())
    return np.concatenate([rng.permutation(size) for _ in range(epochs)])
