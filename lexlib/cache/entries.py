"""Trained models, kept by what they were made from: code, parameters and inputs."""

import contextlib
import errno
import functools
import hashlib
import inspect
import json
import warnings
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from lexlib.cache import archive, inputs, keys, locations, store
from lexlib.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")
_LIBRARIES = ("numba", "numpy", "pandas", "scipy", "wordfreq")


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """A lexlib function that computes each result once and then reads it from disk.

    The key covers the code that the function and its arguments' classes can reach, the numerical
    libraries' versions and every argument. A `Path` counts by its content, and an object with a
    ``checksum`` by that. If the cache cannot be written, the result is made and not kept.
    """
    if not function.__module__.startswith("lexlib."):
        raise TypeError("only lexlib's functions can be cached: edits to others would go unseen")

    @functools.wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> R:
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        name = f"{function.__module__.removeprefix('lexlib.')}.{function.__qualname__}"
        entry = locations.cache() / name / f"{_key(function, call.arguments)}.zip"
        most = store.limit()
        with contextlib.suppress(InputError):  # absent or damaged
            return _read(entry)
        with store.alone(entry.with_suffix(".lock")):
            with contextlib.suppress(InputError):  # someone else made it meanwhile
                return _read(entry)
            made = function(*args, **kwargs)
            try:
                archive.save(made, entry)
                made = _read(entry)  # so that a first run sees what later ones do
            except (OSError, InputError) as error:
                if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                    warnings.warn(
                        "the disk of lexlib's cache is full: models are not kept", None, 1
                    )
                return archive.copy(made)
            store.share(entry)
        store.trim(most, keep=entry)
        return made

    return recall


def _read(entry: Path) -> Any:
    value = archive.load(entry, object)
    store.used(entry)
    return value


def _key(function: Callable[..., Any], arguments: dict[str, Any]) -> str:
    classes: set[type] = set()

    def noting(value: Any) -> Any:
        if type(value).__module__.startswith("lexlib."):
            classes.add(type(value))
        return _by_content(value)

    given = fingerprint(dict(arguments), noting)
    return fingerprint([keys.of(function, *classes), _versions(), given])


def fingerprint(value: Any, hook: Callable[[Any], Any] | None = None) -> str:
    """A checksum of anything that can be stored, with each `Path` counted by its content."""
    arrays: list[np.ndarray] = []
    key = hashlib.sha256(json.dumps(archive.encode(value, arrays, hook or _by_content)).encode())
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
