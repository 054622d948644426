"""From the outputs of the cells that ran to a finished folder."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lexlib.cache import locations
from lexlib.errors import InputError
from lexlib.results import claims, code, folder, profiles, provenance, show
from lexlib.results.live.journal import Step
from lexlib.results.live.review import Review

FILES = {
    "figure": ("figures/{}.png", "figures/{}.pdf", "tables/{}.csv"),
    "table": ("tables/{}.csv",),
    "fit": ("fits/{}.json", "fits/{}.txt"),
}
"""The files of each kind of output."""


def saved(steps: Iterable[Step]) -> dict[tuple[str, str], dict[str, Any]]:
    """What some cells gave the run, by kind and name."""
    return {key: found for step in steps for key, found in step.saved.items()}


def claims_of(steps: Iterable[Step]) -> pd.DataFrame:
    """The claims of some cells, in order."""
    rows = {name: found["row"] for (kind, name), found in saved(steps).items() if kind == "claim"}
    return pd.DataFrame([rows[n] for n in sorted(rows, key=claims.order)], columns=claims.COLUMNS)


def record(
    study: str, parameters: Mapping[str, Any], ran: Review, clock: provenance.Clock
) -> dict[str, Any]:
    """The provenance of the cells that ran."""
    given = saved(ran.cells.values())
    finding = given.get(("finding", ""))
    if finding and ("figure", finding["figure"]) not in given:
        raise InputError(f"nothing was saved: the finding's figure {finding['figure']!r} is gone")
    read = {name: sha for step in ran.cells.values() for name, sha in step.inputs.items()}
    return provenance.describe(study, parameters, ran.code, read) | {
        **clock.read(),
        "interactive": bool(ran.lapse),
        "finding": finding and {name: finding[name] for name in ("text", "figure")},
        "outputs": [found for (kind, _), found in given.items() if kind in FILES],
    }


def gather(scratch: Path, draft: Path, ran: Review, record: Mapping[str, Any]) -> None:
    """Fill `draft` with the claims, the provenance, and the outputs' files from `scratch`."""
    draft.mkdir(parents=True, exist_ok=True)
    for output in record["outputs"]:
        for name in (form.format(output["name"]) for form in FILES[output["kind"]]):
            (draft / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(scratch / name, draft / name)
    folder.write_table(claims_of(ran.cells.values()), draft / "claims.csv")
    folder.write_json(record, draft / folder.PROVENANCE)


def publish(
    scratch: Path, parameters: Mapping[str, Any], ran: Review, record: Mapping[str, Any], here: Path
) -> None:
    """Put the run in its folder, with the notebook as it ran, and link to the files from `here`."""
    study = record["study"]
    target = _target(study, parameters, ran)
    with tempfile.TemporaryDirectory(dir=scratch) as passing:
        gather(scratch, draft := Path(passing), ran, record)
        if ran.book:
            from lexlib.results import scrub  # nbformat is slow to import
            from lexlib.results.live import executed

            notebook = executed.notebook(ran.book, ran.cells)
            scrub.save(notebook, record["parameters"], draft / f"{study}.ipynb", target)
        names, notes = folder.listing(draft), folder.publish(draft, target)
    if ran.lapse:
        notes.append(f"Saved apart, as interactive, since {ran.lapse}. Run All saves in place.")
    inside = target.is_relative_to(locations.root())
    place = target.relative_to(locations.root() if inside else target.parents[1]).as_posix()
    show.written(Path(os.path.relpath(target, here)), names, place, notes)


def _target(study: str, parameters: Mapping[str, Any], ran: Review) -> Path:
    """The run's folder. An edited copy of a study's notebook does not take the study's."""
    home, source = locations.root() / "results", profiles.notebook(study).resolve()
    if ran.lapse:
        return folder.vacant(home / "interactive" / study)
    copy = ran.book.path if ran.book and source.is_file() else source
    if copy != source and code.own(ran.code) != code.own(code.cells(study)):
        return home / "custom" / (copy.stem + folder.hashed_name(study, parameters)[len(study) :])
    return folder.destination(study, parameters)
