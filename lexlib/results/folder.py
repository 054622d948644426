"""A run's folder: where it goes, and how it appears whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from lexlib import cache
from lexlib.cache import inputs, keys, locations
from lexlib.errors import InputError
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


def _ours(folder: Path) -> set[str]:
    """The files here that an earlier run wrote."""
    try:
        return {*read_provenance(folder)["files"], PROVENANCE}
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def refuse_clashes(target: Path, names: list[str]) -> None:
    """Stop if writing `names` under `target` would replace something that lexlib did not write."""
    blocked = [p for p in (target, *target.parents) if p.exists() and not p.is_dir()]
    ours = _ours(target)
    blocked += [target / n for n in names if n not in ours and os.path.lexists(target / n)]
    if blocked:
        raise InputError(f"{blocked[0]} is in the way, and lexlib did not write it: move it")


def publish(draft: Path, target: Path) -> None:
    """Put a finished draft in `target`'s place, keeping every file there that is not lexlib's."""
    names = [name for name in listing(draft) if name != PROVENANCE]
    files = {name: inputs.checksum(draft / name) for name in names}
    write_json(read_provenance(draft) | {"files": files}, draft / PROVENANCE)
    target = target.resolve()
    new, old = (target.with_name(f".{target.name}.lexlib-{age}") for age in ("new", "old"))
    locations.cache().mkdir(parents=True, exist_ok=True)
    with FileLock(locations.cache() / f"{keys.digest(str(target))}.lock"):
        if old.exists() and not target.exists():  # a run was killed between its two renames
            old.rename(target)
        refuse_clashes(target, [*names, PROVENANCE])
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        if target.exists():
            ours = {target / name for name in _ours(target)}
            shutil.copytree(
                target,
                new,
                symlinks=True,
                ignore=lambda here, found: [name for name in found if Path(here, name) in ours],
            )
        shutil.copytree(draft, new, dirs_exist_ok=True)
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
        shutil.rmtree(old, ignore_errors=True)
