"""Where Numba keeps a compiled kernel: under the key of all the code that it can call."""

import functools
from collections.abc import Callable
from typing import Any

from numba.core import caching

from lexlib.cache import keys, locations

_key = functools.cache(keys.of)


class Locator(caching.UserWideCacheLocator):
    """Numba's own stamp covers one file, so it misses an edit to a function in another."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._key = _key(function.__module__)
        self._cache_path = str(locations.kernels() / f"{function.__module__}-{self._key}")

    def get_source_stamp(self) -> str:
        """What the compiled code must have been made from."""
        return self._key

    def get_disambiguator(self) -> str:
        """Nothing but the name, so that a moved line compiles nothing again."""
        return "0"

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "Locator | None":
        """A locator for lexlib's kernels alone."""
        return cls(function, file) if function.__module__.startswith("lexlib.") else None


caching.CacheImpl._locator_classes.insert(0, Locator)
