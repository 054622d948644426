"""Searches and grids in ``data/stored/``, each with a stamp of the models' code that made it.

``python -m lexlib.results.stored STUDY`` stamps a study's tables as made by today's code.
"""

import ast
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lexlib.cache import keys, locations, syntax
from lexlib.errors import InputError
from lexlib.results import code, profiles

_NOT_MODELS = ("cache", "data", "figures", "results", "stats")


def find(study: str, name: str) -> Path:
    """A study's stored table. A copy has that of the study with most of its parameters."""
    own = set(profiles.settings(study)["offline"])

    def likeness(file: Path) -> tuple[bool, int]:
        home = file.parent.name
        theirs = profiles.settings(home)["offline"] if home in profiles.studies() else {}
        return home == study, len(own.intersection(theirs))

    if not (files := sorted(locations.BUNDLED.glob(f"stored/*/{name}.csv"))):
        raise InputError(f"there is no data/stored/{study}/{name}.csv: set its redo_ parameter")
    return max(files, key=likeness)


def stamp(cells: Sequence[str], name: str) -> dict[str, Any]:
    """What the notebook's ``run.stored(name, make, ...)`` uses of lexlib, and its checksums."""
    body = list(_flat([statement for cell in cells for statement in code.statements(cell)]))
    notebook = syntax.Module("\n".join(map(ast.unparse, body)))
    calls = [node for top in body for node in ast.walk(top) if isinstance(node, ast.Call)]
    calls = [call for call in calls if ast.unparse(call.func).endswith(".stored") and call.args]
    named = [call for call in calls if ast.unparse(call.args[0]) == repr(name)]
    waiting = [chain for call in named or calls for chain in syntax.chains(call)]
    seen, uses = {"run"}, set()
    while waiting:
        first, *rest = waiting.pop()
        for home, member in notebook.imports.get(first, ()):
            uses.add(f"{home}:{'.'.join([*member, *rest])}")
        if first in notebook.defined and first not in seen:
            seen.add(first)
            waiting += notebook.summary(first)[1]
    names = sorted(one for one in uses if one.startswith("lexlib") and _is_model(one))
    return {"uses": names, "code": _checksums(names)}


def outdated(table: Path) -> list[str]:
    """The models' files that have changed since a stored table was made."""
    try:
        then = json.loads(table.with_suffix(".json").read_text("utf-8"))
        return code.changed(then["code"], _checksums(then["uses"]))
    except (OSError, ValueError, KeyError, TypeError):
        return ["its stamp, which is missing"]


def _flat(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A notebook's statements, with those under ``if`` and ``for`` brought to the top."""
    for node in body:
        if isinstance(node, ast.If | ast.For):
            yield from _flat(node.body + node.orelse)
        else:
            yield node


def _is_model(name: str) -> bool:
    return not name[len("lexlib.") :].startswith(_NOT_MODELS)


def _checksums(names: Sequence[str]) -> dict[str, str]:
    parts = (name.partition(":") for name in names)
    found = keys.checksums((home, tuple(filter(None, rest.split(".")))) for home, _, rest in parts)
    return {file: checksum for file, checksum in found.items() if _is_model(file)}


if __name__ == "__main__":
    from lexlib.results import folder

    for table in (locations.BUNDLED / "stored" / sys.argv[1]).glob("*.csv"):
        folder.write_json(stamp(code.cells(sys.argv[1]), table.stem), table.with_suffix(".json"))
        print(f"Stamped {locations.shareable(table)}")
