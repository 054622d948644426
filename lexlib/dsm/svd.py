"""Truncated SVD of a sparse matrix, by randomised subspace iteration (Halko et al., 2011).

The iteration runs on the matrix's shorter side. Nothing dense is held for the longer one, so a
million paragraphs cost no more memory than a thousand.
"""

# mypy: disable-error-code="call-arg, var-annotated"
# Numba's stubs count an intrinsic's typing context among its arguments.

import numpy as np
from scipy import sparse

from lexlib.compute import kernel, progress
from lexlib.dsm import lanes
from lexlib.dsm.lanes import WIDTH, add_product, load, prefetch, repeat, store

_PASSES = 4
_SPARE = 40
_BLOCK = 2048
_ROWS = 8192


def reduce(matrix: sparse.csr_array, dimensions: int, exponent: float, seed: int) -> np.ndarray:
    """The rows of ``U S**exponent``, with fewer columns than `dimensions` if the rank is lower."""
    if not matrix.data.any():
        return np.zeros((matrix.shape[0], 0), np.float32)
    tall = matrix.shape[0] >= matrix.shape[1]
    axes, values = _right_vectors(matrix if tall else matrix.T.tocsr(), dimensions, seed)
    if tall:
        return _product(matrix, axes * (values ** (exponent - 1)).astype(np.float32), back=False)
    axes *= (values**exponent).astype(np.float32)
    return axes


def _right_vectors(a: sparse.csr_array, k: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    shape = (a.shape[1], min(k + _SPARE, a.shape[1]))
    start = np.random.default_rng(seed).random(shape, np.float32) - np.float32(0.5)
    image = _product(a, start, back=True)
    for _ in range(_PASSES - 1):
        basis = image @ _whitener(_inner(image, image), 1e-12)[0].astype(np.float32)
        image = _product(a, basis, back=True)
    # `image @ scaling` is a.T times an orthonormal basis of `a @ basis`. Its SVD is the answer.
    scaling = _whitener(_inner(basis, image), 1e-6)[0]
    rotation, values = _whitener(scaling.T @ _inner(image, image) @ scaling, 1e-12)
    return image @ (scaling @ rotation[:, :k]).astype(np.float32), values[:k]


def _inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """``a.T @ b``, in double precision."""
    total = np.zeros((a.shape[1], b.shape[1]))
    for start in range(0, len(a), _BLOCK):
        part = a[start : start + _BLOCK].astype(float)
        total += part.T @ (part if a is b else b[start : start + _BLOCK].astype(float))
    return total


def _whitener(gram: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvectors over the roots of their eigenvalues, largest first; and those roots."""
    values, vectors = np.linalg.eigh((gram + gram.T) / 2)
    kept = np.flatnonzero(values > tolerance * values[-1])[::-1]
    roots = np.sqrt(values[kept])
    return vectors[:, kept] / roots, roots


def _product(a: sparse.csr_array, x: np.ndarray, back: bool) -> np.ndarray:
    """``a @ x`` or, if `back`, ``a.T @ (a @ x)``."""
    width = x.shape[1]
    padded, row, out = (lanes.zeros(rows, width) for rows in (len(x), 1, a.shape[back]))
    padded[:, :width] = x
    for first in progress(range(0, a.shape[0], _ROWS), "Reducing"):
        ends = a.indptr[first : first + _ROWS + 1]
        _multiply(ends, a.indices, a.data, padded, back, row, out if back else out[first:])
    return out[:, :width]


@kernel()
def _multiply(
    ends: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    x: np.ndarray,
    back: bool,
    row: np.ndarray,
    out: np.ndarray,
) -> None:
    sums = row if back else out
    for i in range(len(ends) - 1):
        at, last = 0 if back else i, ends[i + 1] - 1
        for j in range(0, x.shape[1], WIDTH):
            store(sums, at, j, repeat(0))
        for k in range(ends[i], last + 1, 4):  # four rows at once, so that their fetches overlap
            a, p = columns[k], repeat(values[k])
            b, q = columns[min(k + 1, last)], repeat(values[k + 1] if k + 1 <= last else 0)
            c, r = columns[min(k + 2, last)], repeat(values[k + 2] if k + 2 <= last else 0)
            d, s = columns[min(k + 3, last)], repeat(values[k + 3] if k + 3 <= last else 0)
            for j in range(0, x.shape[1], WIDTH):
                part = add_product(load(sums, at, j), p, load(x, a, j))
                part = add_product(add_product(part, q, load(x, b, j)), r, load(x, c, j))
                store(sums, at, j, add_product(part, s, load(x, d, j)))
        if back:
            for k in range(ends[i], last + 1):
                a, p, soon = columns[k], repeat(values[k]), columns[min(k + 2, last)]
                for j in range(0, x.shape[1], WIDTH):
                    prefetch(out, soon, j)
                    store(out, a, j, add_product(load(out, a, j), p, load(row, 0, j)))
