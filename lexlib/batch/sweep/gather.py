"""The cells' claims and fixed effects, each as one tidy table, and a plot across the grid."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lexlib.batch import saved, schedule
from lexlib.batch.grids import Grid
from lexlib.batch.jobs import Job
from lexlib.batch.sweep import plot
from lexlib.cache import inputs, locations
from lexlib.errors import InputError
from lexlib.results import claims, folder, profiles

_FILES = ["cells.csv", "claims.csv", "fixed.csv", "sweep.pdf", "sweep.png", folder.PROVENANCE]
_CELLS = ["status", "error", "folder"]
_FIXED = ["fit", "term", "estimate", "se", "df", "t", "z", "p", "converged", "singular"]


def check(out: Path) -> None:
    """Refuse a folder in which the tables would replace anything but an earlier sweep's."""
    folder.refuse_clashes(out, _FILES)
    folder.refuse_unwritable(out / "cells")
    if (out / folder.PROVENANCE).exists() and "grid" not in folder.read_provenance(out):
        raise InputError(f"{schedule.place(out)} holds a run, not a sweep: choose another --out")


def write(out: Path, grid: Grid, jobs: Sequence[Job], errors: Mapping[Path, str]) -> list[str]:
    """Write the tables and the plot, and say which edited ones were kept.

    A cell with an error is listed, and gives no other rows.
    """
    taken = {*_CELLS, *_FIXED, *claims.COLUMNS}
    axes = {name: f"grid_{name}" if name in taken else name for name in grid}
    cells, judged, fixed = [], [], []
    for job in jobs:
        error = errors.get(job.target, "")
        one = None if error else saved.load(job.target)
        point = {column: _value(job, name) for name, column in axes.items()}
        status = {"status": "failed" if error else "done", "error": error}
        cells.append(point | status | {"folder": f"cells/{job.target.name}" * (not error)})
        if one:
            judged += [point | row for row in one.claims.to_dict("records")]
            fixed += [point | row for row in _effects(one)]
    columns = list(axes.values())
    tables = {
        "cells": pd.DataFrame(cells),
        "claims": pd.DataFrame(judged, columns=[*columns, *claims.COLUMNS]),
        "fixed": pd.DataFrame(fixed, columns=[*columns, *_FIXED]),
    }
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".lexlib-", dir=out) as scratch:
        draft = Path(scratch)
        for name, table in tables.items():
            folder.write_table(table, draft / f"{name}.csv")
        plot.draw(tables["claims"], tables["fixed"], columns, draft / "sweep.png")
        files = {name: inputs.checksum(draft / name) for name in folder.listing(draft)}
        values = {name: list(dict.fromkeys(tables["cells"][axes[name]].tolist())) for name in grid}
        record = {"format": 1, "study": jobs[0].study, "grid": values, "files": files}
        folder.write_json(record, draft / folder.PROVENANCE)
        check(out)
        notes = folder.keep_edits(out, out)
        for name in reversed(_FILES):  # the provenance first, so that it owns what follows
            if (draft / name).exists():
                (draft / name).replace(out / name)
            else:
                (out / name).unlink(missing_ok=True)
    return notes


def _value(job: Job, name: str) -> Any:
    value = job.parameters[name]
    if isinstance(value, str) and (own := profiles.files(job.study, {name: value})):
        return locations.shareable(own[name]) if Path(value).is_absolute() else value
    return saved.typed(value) if isinstance(value, list) else value


def _effects(one: saved.Saved) -> list[dict[str, Any]]:
    rows = []
    for name in (output["name"] for output in one.record["outputs"] if output["kind"] == "fit"):
        fit = json.loads((one.path / "fits" / f"{name}.json").read_text("utf-8"))
        flags = {"converged": fit["converged"], "singular": fit["singular"]}
        rows += [{"fit": name, **row, **flags} for row in fit["fixed"]]
    return rows
