"""Checksums of the code that a model depends on, blind to comments, docstrings and plumbing."""

import ast
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from lexlib.cache import locations

PLUMBING = ("lexlib/cache/", "lexlib/compute.py", "lexlib/errors.py", "lexlib/data/downloads.py")
"""Code that moves a model's numbers about, and cannot change them."""
_UNRUN = {"annotation", "returns", "type_comment", "ctx", "kind"}


def digest(text: str) -> str:
    """A short checksum of some text."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def on_disk() -> dict[str, str]:
    """The text of each of lexlib's source files, by its name."""
    top = locations.PACKAGE
    return {
        f"lexlib/{f.relative_to(top).as_posix()}": f.read_text("utf-8") for f in top.rglob("*.py")
    }


AT_START = on_disk()
"""The source when this process began: a live kernel still runs that code after an edit."""


def _bare(node: Any) -> Any:
    """A syntax tree as lists, without what never runs, and the same in each version of Python."""
    if isinstance(node, list):
        return [_bare(part) for part in node if not _is_docstring(part)]
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return node
    fields = {name: _bare(value) for name, value in ast.iter_fields(node) if name not in _UNRUN}
    return [type(node).__name__, {name: value for name, value in fields.items() if value}]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@functools.cache
def read(code: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    """The checksum of what some code does, and each (module, member) that it imports."""
    tree = ast.parse(code)
    imported: list[tuple[str, str]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported += [(node.module or "", alias.name) for alias in node.names]
    return digest(json.dumps(_bare(tree))), tuple(imported)


def _file(module: str, source: Mapping[str, str]) -> str | None:
    base = module.replace(".", "/")
    return next((name for name in (f"{base}/__init__.py", f"{base}.py") if name in source), None)


def checksums(modules: Iterable[str], source: Mapping[str, str] = AT_START) -> dict[str, str]:
    """The checksum of each module, and of every lexlib file that those import in turn."""
    found: dict[str, str] = {}
    waiting = [_file(module, source) for module in modules]
    while waiting:
        name = waiting.pop()
        if name and name not in found and not name.startswith(PLUMBING):
            found[name], imported = read(source[name])
            waiting += [
                _file(f"{m}.{member}", source) or _file(m, source) for m, member in imported
            ]
    return dict(sorted(found.items()))


def of(module: str) -> str:
    """One key for a module and all that it imports.

    It covers the code when this process began and the code now, since either may be running.
    """
    return digest(json.dumps([checksums([module]), checksums([module], on_disk())]))
