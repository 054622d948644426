"""One run of a study notebook, from its parameters to its folder of results."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure

from lexlib import compute, figures, stats
from lexlib.cache import inputs, locations
from lexlib.errors import InputError
from lexlib.results import claims, folder, profiles, provenance, show


def start(study: str, namespace: dict[str, Any]) -> "Run":
    """Begin a run, with the parameters in the notebook's ``globals()``.

    This checks the parameters, sets the figure style and holds BLAS to one thread.
    """
    study = os.environ.get(folder.STUDY, study)
    values = {name: namespace[name] for name in profiles.defaults(study) if name in namespace}
    for cell in namespace.get("In", ()):
        if cell.startswith("# Parameters\n"):  # papermill's, which lets a misspelt name through
            profiles.check(study, profiles.assignments(cell))
    parameters = profiles.check(study, values)
    compute.limit_threads()
    figures.use_style()
    inputs.seen.clear()
    return Run(study, parameters)


class _Finished(Exception):
    """Ends a notebook early. papermill knows a clean exit by its name and its status."""

    def _render_traceback_(self) -> list[str]:
        return ["Finished. The cells below were not run."]


_Finished.__name__ = "SystemExit"


class Run:
    """Collects a study's outputs in a draft folder, which `finish` publishes."""

    def __init__(self, study: str, parameters: dict[str, Any]) -> None:
        self.study = study
        self.parameters = parameters
        self._began = time.monotonic()
        self._scratch = tempfile.TemporaryDirectory(prefix="lexlib-")
        self._draft = Path(os.environ.get(folder.DRAFT) or Path(self._scratch.name, study))
        self._claims: dict[str, dict[str, Any]] = {}
        self._outputs: dict[tuple[str, str], dict[str, Any]] = {}
        self._finding: dict[str, str] | None = None

    def figure(
        self, name: str, figure: Figure, table: pd.DataFrame, caption: str, *, key: bool = False
    ) -> None:
        """Save and show a figure, with its numbers. The scoreboard shows the `key` one."""
        png = self._file("figures", name, "png")
        figures.save(figure, png, png.with_suffix(".pdf"))
        plt.close(figure)
        self._write(name, table)
        self._note("figure", name, caption, key=key)
        show.figure(name, caption, png.read_bytes(), figure.get_figwidth())

    def table(self, name: str, table: pd.DataFrame, caption: str, *, rows: int = 12) -> None:
        """Save a table, and show its first `rows`. A named index becomes a column."""
        flat = self._write(name, table)
        self._note("table", name, caption)
        if rows:
            show.table(name, caption, flat, rows)

    def fit(self, name: str, fit: stats.Fit, caption: str, *, shown: bool = True) -> stats.Fit:
        """Save and show a fitted model, and hand it back."""
        folder.write_json(fit.to_dict(), self._file("fits", name, "json"))
        self._file("fits", name, "txt").write_text(f"{fit.summary()}\n", "utf-8", newline="\n")
        self._note("fit", name, caption)
        if shown:
            show.captioned("fit", name, caption, fit._repr_html_(), fit.summary())
        return fit

    def stored(self, name: str, make: Callable[[], pd.DataFrame], redo: bool) -> pd.DataFrame:
        """The table of a search or grid that is run once: from ``data/stored/``, or made anew."""
        if redo:
            self.table(name, make(), f"Made anew, in place of data/stored/{self.study}/{name}.csv.")
            return folder.read_table(self._file("tables", name, "csv"))
        relative = f"stored/{self.study}/{name}.csv"
        inputs.record(f"bundled/{relative}", inputs.checksum(locations.BUNDLED / relative))
        return folder.read_table(locations.BUNDLED / relative)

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
        self._claims[number] = row | {"note": f"{note} {row['note']}".strip()}
        show.claim(self._claims[number])

    def say(self, markdown: str) -> None:
        """Show a paragraph whose numbers were computed."""
        show.prose(markdown)

    def finding(self, text: str, *, figure: str) -> None:
        """Say what held and what did not, and name the saved figure that shows it."""
        if ("figure", figure) not in self._outputs:
            raise InputError(f"no figure {figure!r} is saved: run the cell that draws it")
        self._finding = {"text": " ".join(text.split()), "figure": figure}
        self.say(self._finding["text"])

    @property
    def claims(self) -> pd.DataFrame:
        """The claims so far: the source's in order, then our own."""
        order = sorted(self._claims, key=claims.order)
        return pd.DataFrame([self._claims[n] for n in order], columns=claims.COLUMNS)

    def verdicts(self) -> None:
        """Count the verdicts on the source's predictions, and show every claim."""
        sourced = self.claims.query("kind == 'prediction'")
        numbers = (
            sourced.id.map(lambda id: id.partition(".")[2]).groupby(sourced.verdict).agg(", ".join)
        )
        found = [f"**{v.capitalize()}:** {numbers[v]}." for v in claims.VERDICTS if v in numbers]
        self.say(" ".join([f"We test {len(sourced)} of the source's predictions.", *found]))
        show.verdicts(self.claims)

    def finish_early(self) -> None:
        """Finish, and stop before the cells below. papermill counts that as success."""
        self.finish()
        shell = get_ipython()
        if not hasattr(shell, "kernel"):
            raise SystemExit(0)
        if shell.kernel.get_parent()["content"].get("allow_stdin"):  # a person, not papermill
            shell.set_custom_exc((_Finished,), lambda *_, **__: [])
        raise _Finished(0)

    def finish(self) -> None:
        """Write the claims and provenance, publish the folder, and say what it holds."""
        self._draft.mkdir(parents=True, exist_ok=True)
        folder.write_table(self.claims, self._draft / "claims.csv")
        record = provenance.describe(self.study, self.parameters) | {
            "seconds": round(time.monotonic() - self._began, 1),
            "finding": self._finding,
            "outputs": list(self._outputs.values()),
        }
        folder.write_json(record, self._draft / folder.PROVENANCE)
        place = "beside this notebook"
        if not os.environ.get(folder.DRAFT):
            target = folder.destination(self.study, self.parameters)
            folder.publish(self._draft, target)
            temporary = record["profile"] == "smoke"
            place = f"in `{target.parent.name if temporary else locations.shareable(target)}`"
            place += ", under the system's temporary folder" * temporary
        count = Counter(kind for kind, _ in self._outputs)
        self.say(
            f"Files written {place}: `figures/` ({count['figure']}), "
            f"`tables/` ({count['figure'] + count['table']}), `fits/` ({count['fit']}), "
            "`claims.csv` and `provenance.json`."
        )

    def _file(self, kind: str, name: str, suffix: str) -> Path:
        if not re.fullmatch(r"[\w-]+", name):
            raise ValueError(f"{name!r} cannot name a file: use letters, digits, _ and -")
        (self._draft / kind).mkdir(parents=True, exist_ok=True)
        return self._draft / kind / f"{name}.{suffix}"

    def _write(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        flat = table.reset_index() if any(table.index.names) else table
        folder.write_table(flat, self._file("tables", name, "csv"))
        return flat

    def _note(self, kind: str, name: str, caption: str, **more: Any) -> None:
        twin = {"figure": "table", "table": "figure"}.get(kind)
        if (twin, name) in self._outputs:
            raise ValueError(f"a {twin} is already called {name!r}, and they would share a file")
        self._outputs[kind, name] = {"kind": kind, "name": name, "caption": caption, **more}
