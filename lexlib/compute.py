"""How work uses the machine: each fit on one thread, and whole fits side by side."""

import functools
import os
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar

import joblib
import numba
import pandas as pd
import scipy.linalg  # noqa: F401 (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from lexlib.cache import compiled  # noqa: F401 (tells Numba where to keep kernels)

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

kernel: Any = functools.partial(numba.njit, cache=True, nogil=True, error_model="numpy")
"""``numba.njit``, kept compiled on disk and free of the GIL, so that `each` runs it in parallel."""

_blas = functools.cache(ThreadpoolController)


def limit_threads() -> Any:
    """Hold BLAS to one thread: for good, or for the length of a ``with`` block."""
    return _blas().limit(limits=1)


def one_thread(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function run BLAS on one thread, so that its digits do not depend on the cores."""

    @functools.wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> R:
        with limit_threads():
            return function(*args, **kwargs)

    return limited


def cores() -> int:
    """How many fits may run at once: ``$LEXLIB_JOBS``, or else one a core."""
    return int(os.environ.get("LEXLIB_JOBS") or joblib.cpu_count())


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """The items, with a progress bar that appears after two seconds and leaves no trace."""
    return tqdm(items, desc=what, total=total, delay=2, leave=False)


@one_thread
def each(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """``[function(item) for item in items]``, with the calls side by side in threads."""
    pool = joblib.Parallel(n_jobs=cores(), backend="threading", batch_size=1)
    return pool(joblib.delayed(function)(item) for item in items)


def stack(function: Callable[[T], pd.DataFrame], items: Iterable[T], by: str) -> pd.DataFrame:
    """The tables that `function` makes of the items, one under another, numbered in column `by`."""
    tables = pd.concat(dict(enumerate(each(function, items))), names=[by, None])
    return tables.reset_index(0).reset_index(drop=True)
