"""The cells of a grid: a job each, in a folder named after what it is made from."""

import functools
import itertools
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from lexlib import cache
from lexlib.batch import saved
from lexlib.batch.grids import Grid
from lexlib.batch.jobs import Job
from lexlib.errors import InputError
from lexlib.results import folder, profiles


def plan(study: str, base: Mapping[str, Any], grid: Grid, place: Path) -> list[Job]:
    """A checked job for each combination of values."""
    files = {}
    for name, values in ({n: [value] for n, value in base.items()} | grid).items():
        for value in values if isinstance(values[0], str) else ():
            for path in profiles.files(study, {name: value}).values():
                files[name, value] = cache.fingerprint(path)
    jobs = []
    for chosen in itertools.product(*grid.values()):
        point = dict(zip(grid, chosen, strict=True))
        parameters = {**base, **point}
        contents = [content for (name, v), content in files.items() if parameters[name] == v]
        key = cache.fingerprint([study, sorted(parameters.items()), sorted(contents)])
        shown = {n: Path(v).name if (n, str(v)) in files else v for n, v in point.items()}
        label = "_".join(f"{name}={saved.typed(shown[name])}" for name in sorted(shown))
        label = re.sub(r"[^\w=.,-]+", "", label, flags=re.ASCII)[:80]
        jobs.append(Job(study, parameters, place / f"{label}-{key[:8]}"))
        jobs[-1].check()
    return jobs


def unfinished(job: Job) -> str:
    """Why a cell's folder cannot be used, or nothing if it is whole and was made by this code."""
    if not (job.target / folder.PROVENANCE).exists():
        return "its results are missing"
    try:
        one = saved.load(job.target)
    except InputError as error:
        return str(error)
    own = profiles.files(job.study, job.parameters)
    then = one.record["parameters"]
    changed = [n for n, value in job.parameters.items() if n not in own and then.get(n) != value]
    changed += [name for name in one.stale(own) if name != "notebooks/profiles.yml"]
    changed += [name for name, then in one.record["packages"].items() if _version(name) != then]
    if changed:
        return f"it was made with another {saved.few(changed)}"
    return f"{saved.few(altered)} was altered" if (altered := one.altered()) else ""


@functools.cache
def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
