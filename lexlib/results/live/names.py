"""The global names that a cell reads and writes."""

import ast
import dis
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lexlib.results import code

_BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.Match)


def _accesses(compiled: CodeType, top: bool = True) -> Iterator[tuple[bool, str]]:
    """Each use of a global name in order, with whether it is a write."""
    for step in dis.get_instructions(compiled):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield False, step.argval
        elif step.opname == "STORE_GLOBAL" or (top and step.opname == "STORE_NAME"):
            yield True, step.argval
        elif isinstance(step.argval, CodeType):
            yield from _accesses(step.argval, top=False)


def _uses(statement: ast.stmt) -> list[tuple[bool, str]]:
    try:
        module = ast.Module([statement], [])
        return list(_accesses(compile(module, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)))
    except SyntaxError:
        return []


def bound(cell: str) -> set[str]:
    """The names that a cell can bind."""
    return {name for line in code.statements(cell) for write, name in _uses(line) if write}


def assigned(cell: str) -> list[str]:
    """The names that a cell sets with a plain ``=``."""
    lines = [s for s in code.statements(cell) if isinstance(s, ast.Assign | ast.AnnAssign)]
    return list(dict.fromkeys(name for line in lines for write, name in _uses(line) if write))


def reads(cell: str, namespace: Mapping[str, Any]) -> set[str]:
    """The names whose earlier values a cell uses, itself or through the notebook's functions."""
    written: set[str] = set()
    waiting: list[str] = []
    for statement in code.statements(cell):
        for write, name in _uses(statement):
            if write:
                written.add(name)
            elif name not in written:
                waiting.append(name)
    found: set[str] = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            value = namespace.get(name)
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                inner = {used for _, used in _accesses(value.__code__, top=False)}
                waiting += inner - written
    return found.intersection(namespace)


def writes(cell: str, before: Mapping[str, Any], after: Mapping[str, Any], shown: bool) -> set[str]:
    """The names that a cell bound, or whose values it may have changed in place.

    `shown` says that its last line gave a value, and so was there to show one.
    """
    statements = code.statements(cell)
    found = set()
    for statement in statements:
        for write, name in _uses(statement):
            sure = not isinstance(statement, _BRANCHING)
            if write and name in after and (sure or before.get(name, after) is not after[name]):
                found.add(name)
    for statement in statements[: -1 if shown else None]:
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            changed = {name for node in ast.walk(statement) for name in _changed(node)}
            found |= {n for n in changed if n in after and not isinstance(after[n], ModuleType)}
    return found


def _changed(node: ast.AST) -> Iterator[str]:
    """The `x` of ``x[...] = ``, ``x.y = `` or a bare ``x.method()``."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target))):
            pass
        case ast.Attribute(target, _, ast.Store() | ast.Del()):
            pass
        case ast.Subscript(target, _, ast.Store() | ast.Del()):
            pass
        case _:
            return
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
