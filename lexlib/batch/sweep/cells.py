"""The cells of a grid: a job each, in a folder named after what it is made from."""

import functools
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from lexlib import cache
from lexlib.batch import saved
from lexlib.batch.execute import Job
from lexlib.errors import InputError
from lexlib.results import folder, profiles

Grid = dict[str, list[Any]]
LARGEST = 10_000


def grid(study: str, axes: Sequence[str]) -> Grid:
    """The values of each ``NAME=A,B,C``. A list is ``[A,B]``, and ``0..4`` is five numbers."""
    found: Grid = {}
    for axis in axes:
        name, _, listed = (part.strip() for part in axis.partition("="))
        texts = [text.strip() for text in re.findall(r"\s*\[[^\]]*\]|[^,]+", listed)]
        texts = [each for text in texts if text for each in _spread(text)]
        if not texts:
            raise InputError(f"write a grid as NAME=A,B,C, not {axis!r}")
        if name in found:
            raise InputError(f"the grid names {name} twice")
        values = [profiles.parse(study, name, text) for text in texts]
        found[name] = list({saved.typed(value): value for value in values}.values())
    if (size := math.prod(map(len, found.values()))) > LARGEST:
        raise InputError(f"the grid has {size:,} cells, and the limit is {LARGEST:,}")
    return found


def _spread(text: str) -> list[str]:
    if not (ends := re.fullmatch(r"(\d+)\.\.(\d+)", text)):
        return [text]
    if not 0 <= int(ends[2]) - int(ends[1]) < LARGEST:
        raise InputError(f"the range {text} must rise, through at most {LARGEST:,} values")
    return [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]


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
