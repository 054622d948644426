"""A run's folder: where it goes, and how it appears whole or not at all."""

import itertools
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexlib import cache
from lexlib.cache import inputs, keys, locations, store
from lexlib.errors import InputError, reason
from lexlib.results import profiles
from lexlib.results.csvs import read_table as read_table
from lexlib.results.csvs import write_table as write_table

PROVENANCE = "provenance.json"
DRAFT = "LEXLIB_DRAFT"
"""The variable by which `lexlib run` names a folder that it will publish itself."""
STUDY = "LEXLIB_STUDY"
"""The variable by which it names the study, which a copied notebook may not have changed."""


def destination(study: str, parameters: Mapping[str, Any]) -> Path:
    """The profile's folder, or one named after changed parameters and the user's files."""
    profile = profiles.name_of(study, parameters)
    if profile == "smoke":
        return Path(tempfile.mkdtemp(prefix="lexlib-smoke-")) / study
    if profile != "custom":
        return locations.root() / "results" / profile / study
    return locations.root() / "results" / "custom" / hashed_name(study, parameters)


def hashed_name(study: str, parameters: Mapping[str, Any]) -> str:
    """``STUDY-HASH``, where the hash covers the parameters and the content of the user's files."""
    key = cache.fingerprint(sorted({**parameters, **profiles.files(study, parameters)}.items()))
    return f"{study}-{key[:8]}"


def vacant(path: Path) -> Path:
    """The first of ``PATH-1``, ``PATH-2`` and so on that does not exist."""
    numbered = (path.with_name(f"{path.name}-{number}") for number in itertools.count(1))
    return next(place for place in numbered if not os.path.lexists(place))


def write_json(value: Any, path: Path) -> None:
    """Write readable JSON, the same on every system."""
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")


def read_provenance(folder: Path) -> dict[str, Any]:
    """A run's ``provenance.json``."""
    return json.loads((folder / PROVENANCE).read_text("utf-8"))


def listing(folder: Path) -> list[str]:
    """Every file and link under a folder, by its relative name."""
    found = (p for p in folder.rglob("*") if p.is_symlink() or not p.is_dir())
    return sorted(p.relative_to(folder).as_posix() for p in found)


def _record(folder: Path) -> dict[str, Any]:
    """The provenance of the run that is here, or nothing."""
    try:
        record = read_provenance(folder)
        return record | {"files": dict(record["files"])}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def refuse_clashes(target: Path, names: list[str]) -> None:
    """Stop if writing `names` under `target` would replace something that lexlib did not write."""
    blocked = [p for p in (target, *target.parents) if p.exists() and not p.is_dir()]
    record = _record(target)
    ours = {*record["files"], PROVENANCE} if record else set()
    blocked += [target / n for n in names if n not in ours and os.path.lexists(target / n)]
    if blocked:
        raise InputError(f"{blocked[0]} is in the way, and lexlib did not write it: move it")


def refuse_unwritable(target: Path) -> None:
    """Stop now, and not after the training, if a folder could not be put at `target`."""
    place = next(parent for parent in target.resolve().parents if parent.exists())
    try:
        with tempfile.TemporaryFile(dir=place, buffering=0) as probe:
            probe.write(bytes(4096))
    except OSError as error:
        raise InputError(f"results cannot be written in {place}: {reason(error)}") from error


def keep_edits(folder: Path, into: Path) -> list[str]:
    """Copy a run's files that were edited since, each as ``NAME.edited-N``, and say so."""
    kept = []
    for name, checksum in _record(folder).get("files", {}).items():
        file = folder / name
        if ".." not in Path(name).parts and file.is_file() and inputs.checksum(file) != checksum:
            names = (
                Path(name).with_suffix(f".edited-{n}{file.suffix}") for n in itertools.count(1)
            )
            copy = next(one for one in names if not os.path.lexists(folder / one))
            (into / copy).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, into / copy)
            kept.append(f"You had edited {name}: it is kept as {copy.as_posix()}.")
    return kept


def _same_run(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Whether `new` is `old` made again: a study's same profile, or its same settings and files."""

    def identity(record: Mapping[str, Any]) -> list[Any]:
        own = {n: sha for n, sha in record.get("inputs", {}).items() if n.startswith("own/")}
        custom = [record.get("parameters"), own] * (record.get("profile") == "custom")
        return [record.get("study"), record.get("profile"), record.get("interactive") or 0, *custom]

    return identity(old) == identity(new)


def publish(draft: Path, target: Path) -> list[str]:
    """Put a finished draft in `target`'s place, and say what was kept of the folder that was there.

    Files that are not lexlib's stay. So do those that were edited, under new names. A run with
    other parameters or files moves whole to ``earlier/``, beside `target`.
    """
    names = [name for name in listing(draft) if name != PROVENANCE]
    record = read_provenance(draft) | {"files": {n: inputs.checksum(draft / n) for n in names}}
    write_json(record, draft / PROVENANCE)
    target = target.resolve()
    new, old = (target.with_name(f".{target.name}.lexlib-{age}") for age in ("new", "old"))
    with store.alone(locations.cache() / f"{keys.digest(str(target))}.lock"):
        if old.exists() and not target.exists():  # a run was killed between its two renames
            old.rename(target)
        refuse_clashes(target, [*names, PROVENANCE])
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        earlier, notes = _record(target), []
        try:
            if target.exists():
                ours = {target / name for name in (*earlier.get("files", ()), PROVENANCE)}
                shutil.copytree(
                    target,
                    new,
                    symlinks=True,
                    ignore=lambda here, found: [n for n in found if Path(here, n) in ours],
                )
            if earlier and not _same_run(earlier, record):
                old = vacant(target.parent / "earlier" / target.name)
                old.parent.mkdir(exist_ok=True)
                notes = [f"Another run was there, and is now beside it, in earlier/{old.name}."]
            else:
                notes = keep_edits(target, new)
            for name in (*names, PROVENANCE):
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(draft / name, new / name)
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(new, ignore_errors=True)
        if old.parent == target.parent:
            shutil.rmtree(old, ignore_errors=True)
    return notes
