"""One run of a study notebook, from its parameters to its folder of results."""

import logging
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure

from lexlib import compute, figures
from lexlib.cache import inputs, locations
from lexlib.data import brought
from lexlib.errors import InputError
from lexlib.results import claims, code, folder, profiles, provenance, saving, show, stored
from lexlib.results.live import review, setting
from lexlib.results.live.journal import Journal, Step
from lexlib.running import bar

if TYPE_CHECKING:
    from lexlib import stats

_begun: list["Run"] = []


def start(study: str, namespace: dict[str, Any]) -> "Run":
    """Begin a run, with the parameters in the notebook's ``globals()``.

    This checks the parameters, sets the figure style and holds BLAS to one thread. A copy of a
    notebook that has its own entry in ``profiles.yml`` runs under its own name.
    """
    own = review.session()
    study = os.environ.get(folder.STUDY) or (
        own.stem if own and own.stem in profiles.studies() else study
    )
    if shell := bar.live_shell():
        shell.kernel.stop_on_error_timeout = 0.3  # Run All's later cells may still be on their way
    earlier = _begun[0] if _begun else None
    if earlier:
        earlier.end("the setup cell has run again since this run began: choose Run All")
    try:
        _begun[:] = [Run(study, namespace)]
    except InputError as error:
        if earlier:
            earlier.end(str(error))
        raise
    brought.tables.clear()
    compute.limit_threads()
    figures.use_style()
    reading = logging.getLogger("lexlib.data")
    reading.addHandler(show.READING)
    reading.setLevel(logging.INFO)
    return _begun[0]


class _Finished(Exception):
    """Ends a notebook early. papermill knows a clean exit by its name and its status."""

    def _render_traceback_(self) -> list[str]:
        return ["Finished. The cells below were not run."]


_Finished.__name__ = "SystemExit"


class Run:
    """Collects a study's outputs in a scratch folder, and publishes them at `finish`."""

    def __init__(self, study: str, namespace: dict[str, Any]) -> None:
        self.study = study
        self._namespace, self._here = namespace, Path.cwd()
        self._draft = os.environ.get(folder.DRAFT)
        shell = get_ipython()
        self._shell = shell if hasattr(shell, "kernel") and not self._draft else None
        self.parameters = self._first = self._read_parameters()
        if not self._draft and profiles.name_of(study, self.parameters) != "smoke":
            folder.refuse_unwritable(folder.destination(study, self.parameters))
        self._clock = provenance.Clock()
        self._scratch = tempfile.TemporaryDirectory(prefix="lexlib-")
        self._refusal, self._finished = "", False
        self.journal = Journal(self._shell, list(self.parameters), self, self._after_cell)

    def figure(self, name: str, figure: Figure, table: pd.DataFrame, caption: str) -> None:
        """Save and show a figure, with its numbers."""
        try:
            png, pdf, csv = self._files("figure", name)
            figures.save(figure, png, pdf)
        finally:
            plt.close(figure)
        folder.write_table(flat := _flat(table), csv)
        self._note("figure", name, caption=caption, **_own(flat))
        show.figure(name, caption, png.read_bytes(), figure.get_figwidth())

    def table(self, name: str, table: pd.DataFrame, caption: str, *, rows: int = 12) -> None:
        """Save a table, and show its first `rows`. A named index becomes a column."""
        folder.write_table(flat := _flat(table), *self._files("table", name))
        self._note("table", name, caption=caption, **_own(flat))
        if rows:
            show.table(name, caption, flat, rows)

    def fit(self, name: str, fit: "stats.Fit", caption: str, *, shown: bool = True) -> "stats.Fit":
        """Save and show a fitted model, and hand it back."""
        data, summary = self._files("fit", name)
        folder.write_json(fit.to_dict(), data)
        summary.write_text(f"{fit.summary()}\n", "utf-8", newline="\n")
        self._note("fit", name, caption=caption)
        if shown:
            show.captioned("fit", name, caption, fit._repr_html_(), fit.summary())
        return fit

    def stored(self, name: str, make: Callable[[], pd.DataFrame], redo: bool) -> pd.DataFrame:
        """The table of a search or grid that is run once: from ``data/stored/``, or made anew."""
        if redo:
            self.table(name, make(), f"Made anew, in place of data/stored/{self.study}/{name}.csv.")
            return folder.read_table(*self._files("table", name))
        file = stored.find(self.study, name)
        relative = file.relative_to(locations.BUNDLED).as_posix()
        inputs.record(f"bundled/{relative}", inputs.checksum(file))
        if changed := stored.outdated(file):
            self.say(
                f"**The stored table `data/{relative}` is older than {', '.join(changed)}.** "
                "Its `redo_` parameter makes it again."
            )
        return folder.read_table(file)

    def claim(
        self,
        number: int | str,
        claim: str,
        published: str,
        parts: claims.Parts,
        note: str = "",
        *,
        kind: str | None = None,
    ) -> None:
        """Judge a claim, and show its verdict.

        Parameters
        ----------
        number
            Such as 3 or ``"3a"`` for the source's, and ``"x1"`` for our own.
        parts
            The quantity's name and unit, with its estimate and rule, as in
            ``{"Slope (ms a letter)": (fit.interval("x"), above(0))}``. None means no data.
        kind
            "prediction", "check" or "question". By default a number with an x is a question, and
            any other a prediction.
        """
        claims.order(number := str(number))
        row = {"id": f"{self.study}.{number}", "claim": claim, "published": published}
        row |= claims.weigh(parts, kind or claims.kind_of(number))
        row["note"] = f"{note} {row['note']}".strip()
        self._note("claim", number, row=row)
        self.journal.step.writes.add(f"claim {number}")
        show.claim(row)

    def say(self, markdown: str) -> None:
        """Show a paragraph whose numbers were computed."""
        show.prose(markdown)

    def finding(self, text: str, *, figure: str) -> None:
        """Say what held and what did not, and name the saved figure that shows it."""
        if ("figure", figure) not in saving.saved(self._standing()):
            raise InputError(f"no figure {figure!r} is saved: run the cell that draws it")
        self._note("finding", "", text=" ".join(text.split()), figure=figure)
        self.say(text)

    @property
    def claims(self) -> pd.DataFrame:
        """The claims so far: the source's in order, then our own."""
        latest, step = self.journal.latest, self.journal.step
        step.reads |= {name: latest[name] for name in latest if name.startswith("claim ")}
        return saving.claims_of(self._standing())

    def verdicts(self) -> None:
        """Count the verdicts on the source's predictions, and show every claim."""
        sourced = self.claims.query("kind == 'prediction'")
        numbers = {
            verdict: ", ".join(name.rpartition(".")[2] for name in rows.id)
            for verdict, rows in sourced.groupby("verdict")
        }
        found = [f"**{v.capitalize()}:** {numbers[v]}." for v in claims.VERDICTS if v in numbers]
        if found:
            self.say(" ".join([f"We test {len(sourced)} of the source's predictions.", *found]))
        if len(self.claims):
            show.verdicts(self.claims)

    def finish_early(self) -> None:
        """Finish, and stop before the cells below. papermill counts that as success."""
        self._finish(early=True)
        if not hasattr(get_ipython(), "kernel"):
            raise SystemExit(0)
        if shell := bar.live_shell():
            shell.set_custom_exc((_Finished,), lambda *_, **__: [])
        raise _Finished(0)

    def finish(self) -> None:
        """Write the claims and provenance, publish the folder, and link to its files.

        Only a whole run, in order and without an error, replaces a finished folder. Other cells
        that agree with each other are saved in ``results/interactive/``, and the rest are refused.
        """
        self._finish(early=False)

    def end(self, why: str) -> None:
        """Refuse all further outputs."""
        self._refusal = why
        self.journal.close()
        self._scratch.cleanup()

    def _finish(self, early: bool) -> None:
        self.journal.step.finishes = True
        self._refuse()
        self.journal.note_inputs()
        if self._shell:
            book = review.find(self.study, self._here, self.journal.steps)
            ran = review.review(self.journal.steps, book, self._texts, early)
            ran.lapse = ran.lapse or "a parameter was changed" * (self.parameters != self._first)
        else:
            ran = review.Review({(0, 0): self.journal.step}, "", code.cells(self.study), None)
        record = saving.record(self.study, self.parameters, ran, self._clock)
        scratch = Path(self._scratch.name)
        if self._draft:
            saving.gather(scratch, Path(self._draft), ran, record)
            show.written(Path(), [f"{self.study}.ipynb", *folder.listing(Path(self._draft))], "")
        else:
            saving.publish(scratch, self.parameters, ran, record, self._here)
            self._finished = True

    def _read_parameters(self) -> dict[str, Any]:
        cells = []
        if self._shell:
            setup = Step(self._shell.kernel.get_parent()["content"]["code"])
            steps = self.journal.steps if hasattr(self, "journal") else [setup]
            book = review.find(self.study, self._here, steps)
            cells = list(book.code.values()) if book else []
        found = setting.current(self.study, self._namespace, cells)
        self._texts = {name: repr(self._namespace[name]) for name in found}
        return found

    def _after_cell(self, step: Step, sets_parameters: bool) -> None:
        if sets_parameters:
            try:
                self.parameters, self._refusal = self._read_parameters(), ""
            except InputError as error:
                self._refusal = str(error)
                show.notice(f"InputError: {error}")
        elif self._finished and step.saved and not (step.failed or step.finishes):
            show.notice("Not saved yet. Run All replaces the results; the last cell saves apart.")

    def _refuse(self) -> None:
        if self._refusal:
            raise InputError(self._refusal)

    def _standing(self) -> list[Step]:
        """The last execution of each cell, as far as the kernel can tell cells apart."""
        return list({step.id or step.source: step for step in self.journal.steps}.values())

    def _files(self, kind: str, name: str) -> list[Path]:
        self._refuse()
        if not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"{name!r} cannot name a file: use letters, digits, _ and -")
        twin = {"figure": "table", "table": "figure"}.get(kind)
        if (twin, name) in saving.saved(self._standing()):
            raise InputError(f"a {twin} is already called {name!r}, and they would share a file")
        files = [Path(self._scratch.name, form.format(name)) for form in saving.FILES[kind]]
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
        return files

    def _note(self, kind: str, name: str, **more: Any) -> None:
        self._refuse()
        self.journal.step.saved[kind, name] = {"kind": kind, "name": name, **more}
        self.journal.step.writes.add(f"{kind} {name}")


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    return table.reset_index() if any(table.index.names) else table


def _own(table: pd.DataFrame) -> dict[str, Any]:
    """The columns that come from a user's file, which a supplement leaves out."""
    columns = brought.columns(table)
    return {"own": columns} if columns else {}
