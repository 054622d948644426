"""The studies, their parameters and their profiles."""

import ast
import difflib
import functools
import json
import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml

from lexlib.cache import locations
from lexlib.errors import InputError

STUDIES = ("compounds", "global_space", "reading", "priming", "pseudowords")
"""The replications. `studies` has every notebook that can be run."""
Parameters = dict[str, Any]
_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}


def known(name: str, names: Collection[str], what: str) -> str:
    """`name` if it is among `names`; otherwise an error that gives the nearest."""
    if name in names:
        return name
    (nearest,) = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0)
    choices = ", ".join(names)
    raise InputError(f"unknown {what} {name!r}: did you mean {nearest!r}? (choose from {choices})")


def notebook(study: str) -> Path:
    """A study's source notebook."""
    return locations.notebooks() / f"{known(study, studies(), 'study')}.ipynb"


def cells(study: str) -> list[dict[str, Any]]:
    """The cells of a study's source notebook."""
    if not (file := notebook(study)).is_file():
        raise InputError(f"profiles.yml lists {study}, but there is no notebooks/{file.name}")
    return json.loads(file.read_text("utf-8"))["cells"]


def assignments(code: str) -> Parameters:
    """The ``name = literal`` lines of a parameter cell."""
    lines = [line for line in ast.parse(code).body if isinstance(line, ast.Assign)]
    try:
        return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in lines}
    except ValueError as error:
        raise InputError("a parameter must be a plain number, text, list, True or False") from error


def defaults(study: str) -> Parameters:
    """The values in the notebook's own parameter cell."""
    tagged = (cell for cell in cells(study) if "parameters" in cell["metadata"].get("tags", ()))
    return assignments("".join(next(tagged)["source"]))


def settings(study: str) -> dict[str, Parameters]:
    """Each profile in full. In ``profiles.yml`` the others list what they change in `offline`."""
    listed = _listed()[known(study, studies(), "study")] or {}
    offline = listed.get("offline") or defaults(study)
    named = {"offline": {}} | listed
    return {name: offline | (own or {}) for name, own in named.items() if name != "limits"}


def _listed() -> dict[str, Any]:
    files = sorted(locations.notebooks().glob("profiles*.yml"))
    return {k: v for file in files for k, v in _entries(file.read_text("utf-8")).items()}


@functools.cache
def _entries(text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"profiles.yml cannot be read: {' '.join(str(error).split())}") from error


def studies() -> list[str]:
    """Every study with an entry in ``profiles.yml``, the replications first."""
    listed = _listed()
    return [study for study in dict.fromkeys([*STUDIES, *listed]) if study in listed]


def usual(profile: str) -> list[str]:
    """The studies that a command takes when it names none."""
    wanted = (*STUDIES, "megastudies") if profile == "paper" else STUDIES
    return [study for study in studies() if study in wanted]


def _examples(study: str) -> Parameters:
    """A value of the right type for every parameter, those that a user has added included."""
    return defaults(study) | settings(study)["offline"]


def resolve(study: str, profile: str = "offline", changes: Mapping[str, Any] = {}) -> Parameters:
    """The checked parameters of a run: the notebook's own, then the profile's, then `changes`."""
    profiles = settings(study)
    chosen = profiles[known(profile, profiles, "profile")]
    listed = {
        name: value for name, value in chosen.items() if value != profiles["offline"].get(name)
    }
    return check(study, defaults(study) | listed | dict(changes))


def check(study: str, values: Mapping[str, Any]) -> Parameters:
    """Refuse an unknown name, a value of the wrong type or a missing file."""
    examples = _examples(study)
    checked = {
        name: _typed(name, value, examples[known(name, examples, f"{study} parameter")])
        for name, value in values.items()
    }
    files(study, checked)
    return checked


def _typed(name: str, value: Any, example: Any) -> Any:
    if isinstance(example, list):
        if not isinstance(value, list | tuple):
            raise InputError(f"{name} must be a list, such as {example}, not {value!r}")
        return [_typed(name, part, example[0]) if example else part for part in value]
    if type(example) is float and type(value) is int:
        value = float(value)
    if type(example) in _KINDS and type(value) is not type(example):
        raise InputError(f"{name} must be {_KINDS[type(example)]}, not {value!r}")
    if type(value) in (int, float) and (not math.isfinite(value) or value < 0 <= example):
        raise InputError(f"{name} must be finite and not negative, not {value!r}")
    return value


def parse(study: str, name: str, text: str) -> Any:
    """A value typed on the command line, as the parameter's own type. A list is ``A,B,C``."""
    examples = _examples(study)
    example = examples[known(name, examples, f"{study} parameter")]
    return _typed(name, _read(text, example), example)


def _read(text: str, example: Any) -> Any:
    if isinstance(example, list):
        parts = [part.strip(" '\"") for part in text.strip("[] ").split(",")]
        return [_read(part, example[0]) if example else part for part in parts if part]
    if example is None:
        return None if text.lower() in ("", "none", "null") else text
    if isinstance(example, bool):
        return {"true": True, "false": False}.get(text.lower(), text)
    try:
        return type(example)(text)
    except (TypeError, ValueError):
        return text


def given_paths(study: str, values: Mapping[str, Any]) -> dict[str, str]:
    """The paths among `values`, as typed. A parameter is a path if its default is empty text."""
    names = [name for name, example in _examples(study).items() if example == ""]
    return {name: values[name] for name in names if values.get(name)}


def files(study: str, values: Mapping[str, Any]) -> dict[str, Path]:
    """The user's files among `values`."""
    return {name: locations.locate(path) for name, path in given_paths(study, values).items()}


def shareable(study: str, values: Mapping[str, Any]) -> Parameters:
    """`values`, with each of the user's files under a name that gives away no folder."""
    return {**values, **{name: locations.shareable(f) for name, f in files(study, values).items()}}


def name_of(study: str, values: Mapping[str, Any]) -> str:
    """The profile that has exactly these values, or else ``custom``."""
    return next((name for name, own in settings(study).items() if own == values), "custom")
