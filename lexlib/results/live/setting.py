"""A run's parameters as the kernel holds them, whatever the saved notebook says."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lexlib.errors import InputError
from lexlib.results import profiles
from lexlib.results.live import names


def current(study: str, namespace: Mapping[str, Any], code: Sequence[str]) -> dict[str, Any]:
    """The checked parameters in a notebook's ``globals()``. `code` is the rest of its cells."""
    listed = profiles.settings(study)["offline"]
    typed = _typed(namespace.get("In", ()), set(listed))
    added = {
        name: namespace[name]
        for name in typed
        if name in namespace and any(re.search(rf"\b{name}\b", cell) for cell in code)
    }
    for name in typed:
        profiles.known(name, listed | added, f"{study} parameter")
    if absent := [name for name in listed if name not in namespace]:
        raise InputError(f"the parameter {absent[0]} is not set: run the parameter cell first")
    return profiles.check(study, {name: namespace[name] for name in listed | added}, added)


def _typed(history: Sequence[str], listed: set[str]) -> list[str]:
    """The names in the parameter cell as it last ran, and in any that papermill put after it."""
    found: list[str] = []
    for cell in reversed(history):
        if not (cell.startswith("# Parameters\n") or "=" in cell):
            continue
        assigned = [name for name in names.assigned(cell) if not name.startswith("_")]
        if 2 * len(listed.intersection(assigned)) > len(listed):
            found += assigned
            if not cell.startswith("# Parameters\n"):
                break
        elif cell.startswith("# Parameters\n"):
            found += assigned
    return found
