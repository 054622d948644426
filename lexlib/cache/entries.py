"""Trained models, kept by what they were made from: code, parameters and inputs."""

import contextlib
import functools
import hashlib
import inspect
import json
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from filelock import FileLock

from lexlib.cache import archive, inputs, keys, locations
from lexlib.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")
_LIBRARIES = ("numba", "numpy", "pandas", "scipy", "wordfreq")


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """A lexlib function that computes each result once and then reads it from disk.

    The key covers the code of the function's module and of the models that it imports, the
    numerical libraries' versions and every argument. A `Path` counts by its content, and an object
    with a ``checksum`` by that.
    """
    if not function.__module__.startswith("lexlib."):
        raise TypeError("only lexlib's functions can be cached: edits to others would go unseen")

    @functools.wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> R:
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        name = f"{function.__module__.removeprefix('lexlib.')}.{function.__qualname__}"
        entry = locations.cache() / name / f"{_key(function.__module__, call.arguments)}.zip"
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            with contextlib.suppress(InputError):  # absent or damaged
                return cast(R, archive.load(entry, object))
            for draft in entry.parent.glob(f".{entry.name}.*.part"):  # left by a killed run
                draft.unlink()
            archive.save(function(*args, **kwargs), entry)
            return cast(R, archive.load(entry, object))  # so a first run sees what later ones do

    return recall


def _key(module: str, arguments: dict[str, Any]) -> str:
    return fingerprint([keys.of(module), _versions(), dict(arguments)])


def fingerprint(value: Any) -> str:
    """A checksum of anything that can be stored, with each `Path` counted by its content."""
    arrays: list[np.ndarray] = []
    key = hashlib.sha256(json.dumps(archive.encode(value, arrays, _by_content)).encode())
    for array in arrays:
        key.update(f"{array.dtype}{array.shape}".encode())
        key.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return key.hexdigest()[:32]


def _by_content(value: Any) -> Any:
    if isinstance(value, Path):
        files = sorted(value.rglob("*")) if value.is_dir() else [value]
        return [(f.name, inputs.checksum(f)) for f in files if f.is_file()]
    checksum = getattr(value, "checksum", None)
    return checksum if isinstance(checksum, str) else value


@functools.cache
def _versions() -> list[str]:
    return [metadata.version(library) for library in _LIBRARIES]
