"""The cells that ran, set against their notebook: may they be saved, and as what?"""

import contextlib
import difflib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexlib.errors import InputError
from lexlib.results import profiles
from lexlib.results.live import names
from lexlib.results.live.journal import Step

Place = tuple[int, int]
"""A cell's index in its notebook, then 0, or a rank among the unsaved cells that follow it."""
_ALIKE = 0.6


@dataclass
class Book:
    """A notebook as it was last saved, which may be behind what the kernel ran."""

    path: Path
    content: dict[str, Any]

    @property
    def cells(self) -> list[dict[str, Any]]:
        """All its cells."""
        return self.content["cells"]

    @property
    def code(self) -> dict[int, str]:
        """The code cells by index, without the parameters and those that are blank."""
        return {
            index: source
            for index, cell in enumerate(self.cells)
            if cell["cell_type"] == "code" and (source := "".join(cell["source"]).strip())
            if not {"parameters", "injected-parameters"} & set(cell["metadata"].get("tags", ()))
        }

    def places(self, steps: Sequence[Step], guess: bool = True) -> list[int | None]:
        """Each step's cell: by its id, its code or, where the client sends no ids, its likeness."""
        code, found, last = self.code, [], -1
        ids = {self.cells[index].get("id"): index for index in code if self.cells[index].get("id")}
        guess = guess and not any(step.id in ids for step in steps)
        for step in steps:
            source, index = step.source.strip(), ids.get(step.id)
            if index is None:
                order = sorted(code, key=lambda n: (n <= last, n))  # the next cell first
                index = next((n for n in order if code[n] == source), None)
            if index is None and guess:
                alike = difflib.get_close_matches(source, code.values(), 1, _ALIKE)
                index = next((n for n in order if [code[n]] == alike), None)
            found.append(index)
            last = last if index is None else index
        return found


def session() -> Path | None:
    """The notebook that JupyterLab started this kernel for, unless it was renamed since."""
    name = Path(os.environ.get("JPY_SESSION_NAME", ""))
    return next((file for file in (name, Path(name.name)) if file.is_file()), None)


def find(study: str, here: Path, steps: Sequence[Step]) -> Book | None:
    """The notebook that these steps come from: the kernel's own, or else the one most like them."""
    own, source = session(), profiles.notebook(study)
    files = [own] if own else [source, *here.glob("*.ipynb"), *source.parent.glob("*.ipynb")]
    books = list(_open(list(dict.fromkeys(files))))

    def likeness(book: Book) -> tuple[int, bool]:
        matched = set(book.places(steps, guess=False)) - {None}
        return len(matched), matched == set(book.code)

    return max(books, key=likeness, default=None)


def _open(files: Sequence[Path]) -> Iterator[Book]:
    for file in files:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            book = Book(file.resolve(), json.loads(file.read_text("utf-8")))
            if book.code:
                yield book


@dataclass
class Review:
    """The last execution of each cell, in the notebook's order.

    `lapse` says why they are not one whole run from top to bottom, and is empty if they are.
    `code` is theirs, within that of the notebook's cells before the setup and after the finish.
    """

    cells: dict[Place, Step]
    lapse: str
    code: list[str]
    book: Book | None


def review(
    steps: Sequence[Step], book: Book | None, parameters: Mapping[str, str], early: bool
) -> Review:
    """Judge the steps, the last of which is finishing. Refuse any whose results would disagree.

    `parameters` holds the text of each parameter's present value.
    """
    code = book.code if book else {}
    placed = _placed(steps, book.places(steps) if book else [None] * len(steps))
    cells = dict(sorted(dict(placed).items()))
    if failed := [step for step in cells.values() if step.failed]:
        raise _refusal(f"{_named(failed[0].source)} stopped before its end")
    order = [place for place, _ in placed]
    (first, _), (last, extra) = order[0], order[-1]
    left = [n for n in code if n > first and (n, 0) not in cells]
    if early and not extra and code.get(last) == steps[-1].source.strip():
        left = [n for n in left if n < last]  # the notebook itself ends the run here
    left = [n for n in left if n < last or re.search(r"\brun\b", code[n])]
    lapse = ""
    if not book:
        lapse = "this notebook's file was not found"
    elif left:
        lapse = f"{_named(code[left[0]])} did not run"
    elif order != sorted(set(order)):
        lapse = "cells were run again, or out of order"
    if lapse or _stale_parameters(cells, parameters):
        _refuse_stale(cells, parameters, [cell for n, cell in code.items() if n > first])
    if not any(step.saved for step in cells.values()):
        raise _refusal("no table, figure or claim has been made since the setup cell ran")
    above = [cell for n, cell in code.items() if (n, 0) < min(cells)]
    below = [cell for n, cell in code.items() if (n, 0) > max(cells) and n not in left]
    return Review(cells, lapse, above + [step.source for step in cells.values()] + below, book)


def _placed(steps: Sequence[Step], indices: Sequence[int | None]) -> list[tuple[Place, Step]]:
    """The steps that count, each with its place. A look at a value does not count."""
    used = {id(writer) for step in steps for writer in step.reads.values()}
    placed: list[tuple[Place, Step]] = []
    unsaved: dict[str, Place] = {}
    for rank, (step, index) in enumerate(zip(steps, indices, strict=True)):
        ends = step is steps[0] or step is steps[-1]
        if not ends and step.finishes and not (step.saved or step.writes):
            continue
        if index is not None:
            placed.append(((index, 0), step))
        elif ends or step.saved or id(step) in used or (step.id or step.source) in unsaved:
            after = (placed[-1][0][0] if placed else -1, rank + 1)
            placed.append((unsaved.setdefault(step.id or step.source, after), step))
    return placed


def _stale_parameters(cells: Mapping[Place, Step], parameters: Mapping[str, str]) -> bool:
    seen = (pair for step in cells.values() for pair in step.reads.items())
    return any(isinstance(then, str) and then != parameters.get(name) for name, then in seen)


def _refuse_stale(
    cells: Mapping[Place, Step], parameters: Mapping[str, str], code: Sequence[str]
) -> None:
    """Each cell must have used what the cells above it hold now, and nothing of an earlier run."""
    expected: dict[str, Any] = {name: "unset" for cell in code for name in names.bound(cell)}
    expected |= parameters
    for step in cells.values():
        for name, writer in sorted(step.reads.items()):
            while isinstance(writer, Step) and writer.source == step.source:  # it ran twice
                writer = writer.reads.get(name, expected.get(name))
            if writer != expected.get(name):
                raise _refusal(f"{_named(step.source)} used another `{name}` than is set above it")
        expected |= dict.fromkeys(step.writes, step)


def _named(source: str) -> str:
    line = source.strip().partition("\n")[0]
    return f"the cell that begins `{line if len(line) < 50 else line[:46] + ' ...'}`"


def _refusal(why: str) -> InputError:
    return InputError(f"nothing was saved, because {why}. Choose Run All: models are cached.")
