"""One parameter's value: its type, which is that of its default, and its limits."""

import contextlib
import json
import math
import operator
from collections.abc import Mapping
from typing import Any

from lexlib.errors import InputError

_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}
_BOUNDS = {
    "min": (operator.ge, "at least"),
    "above": (operator.gt, "above"),
    "max": (operator.le, "at most"),
    "below": (operator.lt, "below"),
}


def checked(name: str, value: Any, example: Any, limits: Mapping[str, Any] = {}) -> Any:
    """`value` as the type of `example`, or an error that gives what is allowed."""
    if unknown := set(limits) - {*_BOUNDS, "choices", "items"}:
        raise InputError(f"profiles.yml gives {name} an unknown limit, {min(unknown)!r}")
    if example == [] and isinstance(value, dict):  # `columns`, as the readers also take it
        value = [f"{role}={header}" for role, header in value.items()]
    if not isinstance(example, list):
        return _single(name, value, example, limits)
    if not isinstance(value, list | tuple | range):
        like = f", such as {example}" * bool(example)
        raise InputError(f"{name} must be a list{like}, not {value!r}")
    if len(value) < (least := limits.get("items", 0)):
        raise InputError(f"{name} must list at least {least}, such as {example}, not {value!r}")
    member = example[0] if example else None
    return [_single(f"each of {name}", part, member, limits) for part in value]


def _single(name: str, value: Any, example: Any, limits: Mapping[str, Any]) -> Any:
    if hasattr(value, "__fspath__"):
        value = str(value)
    elif type(value).__module__ == "numpy":
        value = value.tolist()
    if type(example) is float and type(value) is int:
        value = float(value)
    if type(example) in _KINDS and type(value) is not type(example):
        raise InputError(f"{name} must be {_KINDS[type(example)]}, not {value!r}")
    if not isinstance(value, (*_KINDS, list, dict, type(None))):
        raise InputError(f"{name} must be a number, text or a list, not {value!r}")
    if value not in limits.get("choices", [value]):
        choices = ", ".join(map(str, limits["choices"]))
        raise InputError(f"{name} must be one of {choices}, not {value!r}")
    if isinstance(value, int | float) and not isinstance(value, bool):
        bounds = {kind: float(limits[kind]) for kind in _BOUNDS if kind in limits}
        if type(example) in (int, float) and example >= 0 and not {"min", "above"} & set(bounds):
            bounds = {"min": 0.0} | bounds
        if not abs(value) < math.inf:
            raise InputError(f"{name} must be finite, not {value!r}")
        if not all(_BOUNDS[kind][0](value, bound) for kind, bound in bounds.items()):
            allowed = " and ".join(f"{_BOUNDS[k][1]} {bound:,.12g}" for k, bound in bounds.items())
            raise InputError(f"{name} must be {allowed}, not {value!r}")
    return value


def read(text: str, example: Any) -> Any:
    """Text from the command line, as the type of `example` if it can be. A list is ``A,B,C``."""
    if isinstance(example, list):
        with contextlib.suppress(ValueError):  # JSON, whose members may hold commas
            if isinstance(members := json.loads(text), list):
                return [read(str(part), example[0]) if example else part for part in members]
        parts = [part.strip(" '\"") for part in text.strip("[] ").split(",")]
        return [read(part, example[0]) if example else part for part in parts if part]
    if example is None:
        return None if text.lower() in ("", "none", "null") else text
    if isinstance(example, bool):
        return {"true": True, "false": False}.get(text.lower(), text)
    try:
        return type(example)(text)
    except (TypeError, ValueError):
        return text


def typed(value: Any) -> str:
    """A value as it is typed on the command line."""
    if not isinstance(value, list):
        return str(value)
    plain = f"[{','.join(map(str, value))}]"
    same = read(plain, [""]) == [*map(str, value)]
    return plain if same else json.dumps(value, ensure_ascii=False)
