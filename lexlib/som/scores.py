"""Nearest units, and how well a map fits its vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lexlib import compute
from lexlib.errors import InputError

_CELLS = 2**21


def matrix(values: ArrayLike, what: str = "vectors") -> np.ndarray:
    """A table of finite numbers, or an error that says where it is not."""
    try:
        table = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be rows of numbers, all of one length ({error})") from error
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"{what} must be rows by columns, not of shape {table.shape}")
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        value = "NaN" if np.isnan(table[row, column]) else table[row, column]
        raise InputError(f"row {row} of the {what} has {value} in column {column}")
    return table


@compute.one_thread
def nearest(
    vectors: ArrayLike, weights: ArrayLike, k: int = 1, scale: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's `k` nearest rows of `weights`, and their distances: both vectors by `k`."""
    x, w = matrix(vectors), matrix(weights, "weights")
    if x.shape[1] != w.shape[1]:
        raise InputError(f"the vectors have {x.shape[1]} columns, and the weights {w.shape[1]}")
    if scale is not None:
        x, w = x / scale, w / scale
    centre = w.mean(0)
    centred = w - centre
    half_norms = np.einsum("ij,ij->i", centred, centred) / 2
    units, distances = np.empty((len(x), k), int), np.empty((len(x), k))
    step = max(16, _CELLS // max(w.shape))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        scores = half_norms - (x[rows] - centre) @ centred.T
        for rank in range(k):
            best = units[rows, rank] = scores.argmin(1)
            distances[rows, rank] = np.linalg.norm(x[rows] - w[best], axis=1)
            scores[np.arange(len(best)), best] = np.inf
    return units, distances


def _grid(weights: ArrayLike, shape: Sequence[int]) -> np.ndarray:
    units = matrix(weights, "weights")
    if np.shape(shape) != (2,) or min(shape) < 1 or shape[0] * shape[1] != len(units):
        raise InputError(f"the shape {shape} does not fit weights of {len(units):,} units")
    return units.reshape(*shape, -1)


def errors(
    vectors: ArrayLike,
    weights: ArrayLike,
    shape: Sequence[int],
    counts: ArrayLike | None = None,
    scale: np.ndarray | None = None,
) -> tuple[float, float]:
    """The quantisation and topographic errors, with each vector counted `counts` times.

    The first is the mean distance to the best unit. The second is the share of vectors whose two
    best units do not touch, even at a corner. For a standardised map, pass its `scale`.
    """
    _grid(weights, shape)
    units, distances = nearest(vectors, weights, 2, scale)
    apart = np.ptp(np.divmod(units, shape[1]), axis=2).max(0) > 1
    times = None if counts is None else np.asarray(counts, float)
    return float(np.average(distances[:, 0], weights=times)), float(np.average(apart, None, times))


def u_matrix(weights: ArrayLike, shape: Sequence[int]) -> np.ndarray:
    """Each unit's mean distance to the units above, below and beside it, laid out as the grid."""
    grid = _grid(weights, shape)
    total, count = np.zeros(shape), np.zeros(shape)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        gaps = np.linalg.norm(grid[after] - grid[before], axis=2)
        for side in (before, after):
            total[side] += gaps
            count[side] += 1
    return total / np.maximum(count, 1)
