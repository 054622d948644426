"""The studies, their parameters and their profiles. Nothing here is slow to import."""

import ast
import difflib
import functools
import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from lexlib.cache import locations
from lexlib.errors import InputError
from lexlib.results import values as rules

STUDIES = ("compounds", "global_space", "reading", "priming", "pseudowords")
"""The replications. `studies` has every notebook that can be run."""
Parameters = dict[str, Any]


def known(name: str, names: Collection[str], what: str) -> str:
    """`name` if it is among `names`; otherwise an error that gives the nearest."""
    if name in names:
        return name
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0)
    hint = f": did you mean {nearest[0]!r}? (choose from {', '.join(names)})" if nearest else ""
    hint += "; a new one needs an entry in notebooks/profiles.yml" * (what == "study")
    raise InputError(f"unknown {what} {name!r}{hint}")


def notebook(study: str) -> Path:
    """A study's source notebook."""
    return locations.notebooks() / f"{known(study, studies(), 'study')}.ipynb"


def cells(study: str) -> list[dict[str, Any]]:
    """The cells of a study's source notebook."""
    if not (file := notebook(study)).is_file():
        raise InputError(f"profiles.yml lists {study}, but there is no notebooks/{file.name}")
    try:
        return _cells(file.read_text("utf-8"))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"notebooks/{file.name} is damaged ({error})") from error


@functools.lru_cache(16)
def _cells(text: str) -> list[dict[str, Any]]:
    return list(json.loads(text)["cells"])


def _code(study: str) -> tuple[str, str]:
    """The parameter cell of a study's notebook, and the rest of its code."""
    parts = ["", ""]
    for cell in cells(study):
        if cell["cell_type"] == "code":
            parts["parameters" not in cell["metadata"].get("tags", ())] += (
                "".join(cell["source"]) + "\n"
            )
    return parts[0], parts[1]


@functools.lru_cache(16)
def _evaluated(cell: str) -> tuple[Parameters, str]:
    """What a parameter cell assigns, and its first error."""
    try:
        lines = ast.parse(cell).body
    except SyntaxError as error:
        return {}, f"`{(error.text or '').strip()}` is not Python"
    found: Parameters = {}
    errors = []
    for line in (line for line in lines if isinstance(line, ast.Assign | ast.AnnAssign)):
        try:
            exec(ast.unparse(line), {}, found)
        except Exception as error:
            errors.append(f"`{ast.unparse(line)}` fails: {error}")
    found.pop("__annotations__", None)
    return found, "".join(errors[:1])


def defaults(study: str) -> Parameters:
    """The values in the notebook's own parameter cell."""
    found, error = _evaluated(_code(study)[0])
    if error:
        raise InputError(f"in the parameter cell of notebooks/{study}.ipynb, {error}")
    return dict(found)


def _entry(study: str) -> dict[str, Parameters]:
    entry = _listed()[known(study, studies(), "study")] or {}
    if not (isinstance(entry, dict) and all(isinstance(v or {}, dict) for v in entry.values())):
        raise InputError(f"in profiles.yml, {study} must list profiles, each with NAME: VALUE")
    return {"offline": {}} | {name: own or {} for name, own in entry.items()}


def _unlisted(study: str) -> Parameters:
    """The parameters that ``profiles.yml`` leaves out. One that no cell uses is a slip."""
    if not notebook(study).is_file():
        return {}
    (own, rest), listed = _code(study), _entry(study)["offline"]
    added = {name: value for name, value in _evaluated(own)[0].items() if name not in listed}
    if not added:
        return {}
    theirs = {name for other in _listed() for name in _entry(other)["offline"]}  # in a copy
    return {n: v for n, v in added.items() if n in theirs or re.search(rf"\b{n}\b", rest)}


def settings(study: str) -> dict[str, Parameters]:
    """Each profile in full. In ``profiles.yml`` the others list what they change in `offline`."""
    entry = _entry(study)
    offline = entry["offline"] | _unlisted(study)
    return {name: offline | own for name, own in entry.items() if name != "limits"}


def _listed() -> dict[str, Any]:
    return _entries((locations.notebooks() / "profiles.yml").read_text("utf-8"))


@functools.cache
def _entries(text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text) or {})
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


def resolve(study: str, profile: str = "offline", changes: Mapping[str, Any] = {}) -> Parameters:
    """The checked parameters of a run: the notebook's own, then the profile's, then `changes`.

    An `offline` entry that lists every parameter only records the defaults. A shorter one sets.
    """
    entry = _entry(study)
    chosen = entry[known(profile, settings(study), "profile")] if profile != "offline" else {}
    base = entry["offline"] if _unlisted(study) else {}
    return check(study, defaults(study) | base | chosen | dict(changes))


def choose(studies: Sequence[str], profile: str, typed: Mapping[str, str]) -> dict[str, Parameters]:
    """The checked parameters of a command's studies. Each typed one goes to all that have it."""
    names = {study: settings(study)["offline"] for study in studies or usual(profile)}
    for name in typed:
        known(name, sorted(set().union(*names.values())), "parameter")
    return {
        study: resolve(study, profile, {n: parse(study, n, typed[n]) for n in typed if n in own})
        for study, own in names.items()
    }


def check(study: str, values: Mapping[str, Any], added: Mapping[str, Any] = {}) -> Parameters:
    """Refuse an unknown name, a value of the wrong type or out of range, or a missing file.

    `added` are parameters that only a copy of the study's notebook has.
    """
    examples, limits = {**added, **settings(study)["offline"]}, _entry(study).get("limits", {})
    checked = {}
    for name, value in values.items():
        example = examples[known(name, examples, f"{study} parameter")]
        checked[name] = rules.checked(name, value, example, limits.get(name) or {})
    files(study, checked)
    return checked


def parse(study: str, name: str, text: str) -> Any:
    """A value typed on the command line, as the parameter's own type, and checked."""
    examples = settings(study)["offline"]
    example = examples[known(name, examples, f"{study} parameter")]
    limits = _entry(study).get("limits", {}).get(name) or {}
    return rules.checked(name, rules.read(text, example), example, limits)


def given_paths(study: str, values: Mapping[str, Any]) -> dict[str, str]:
    """The paths among `values`, as typed. A parameter is a path if its default is empty text."""
    names = [name for name, example in settings(study)["offline"].items() if example == ""]
    return {name: values[name] for name in names if values.get(name)}


def files(study: str, values: Mapping[str, Any]) -> dict[str, Path]:
    """The user's files among `values`."""
    found = {}
    for name, path in given_paths(study, values).items():
        try:
            found[name] = locations.locate(path)
        except InputError as error:
            raise InputError(f"{name} = {error}") from None
    return found


def shareable(study: str, values: Mapping[str, Any]) -> Parameters:
    """`values`, with each of the user's files under a name that gives away no folder."""
    whole = {n: v for n, v in values.items() if isinstance(v, str) and Path(v).is_absolute()}
    paths = whole | files(study, values)
    return {**values, **{name: locations.shareable(path) for name, path in paths.items()}}


def name_of(study: str, values: Mapping[str, Any]) -> str:
    """The profile that has exactly these values, or else ``custom``."""
    return next((name for name, own in settings(study).items() if own == values), "custom")
