"""A notebook over a grid of parameters, resumed where it stopped."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lexlib.batch import grids, schedule
from lexlib.batch.sweep import cells, cluster, gather
from lexlib.cache import locations
from lexlib.errors import InputError
from lexlib.results import folder, profiles


def sweep(
    study: str,
    axes: Sequence[str],
    profile: str = "offline",
    typed: Mapping[str, str] = {},
    out: Path | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
) -> int:
    """Run the cells that are not yet finished, and gather all. Return 1 if any failed.

    Each of `axes` is ``NAME=A,B,C``, and `typed` holds the parameters that all cells share.
    """
    grid = grids.read(study, axes)
    if twice := set(grid) & set(typed):
        raise InputError(f"{min(twice)} is set by both --grid and -p")
    shared = {name: profiles.parse(study, name, text) for name, text in typed.items()}
    base = profiles.resolve(study, profile, shared)
    if not out:
        fixed = {name: value for name, value in base.items() if name not in grid}
        out = locations.root() / "results" / "sweeps" / folder.hashed_name(study, fixed)
    out = out.resolve()
    gather.check(out)
    jobs = cells.plan(study, base, grid, out / "cells")
    waiting = [job for job in jobs if cells.unfinished(job)]
    print(f"{len(jobs)} cells, {len(jobs) - len(waiting)} already finished", file=sys.stderr)
    outcomes = []
    if waiting:
        outcomes = (
            cluster.run_all(waiting, scheduler) if scheduler else schedule.run_all(waiting, cores)
        )
    errors = {o.job.target: o.error or cells.unfinished(o.job) for o in outcomes}
    for note in gather.write(out, grid, jobs, errors):
        print(f"{schedule.place(out)}: {note}", file=sys.stderr)
    failed = [outcome for outcome in outcomes if errors[outcome.job.target]]
    for outcome in failed:
        print(schedule.failure(replace(outcome, error=errors[outcome.job.target])), file=sys.stderr)
    print(f"{len(jobs) - len(failed)} of {len(jobs)} cells are gathered in {schedule.place(out)}")
    return int(bool(failed))
