"""The Cholesky factor of a sparse matrix with a dense border, and derivatives through it.

The rows fall into three runs. The *head* is sparse. The *tail* is dense, but sparsely linked to
the head. The *border* is densely linked to everything. One flat array holds the lower triangle:
the head's columns, then the border's links to head and tail, then the tail and border as a square.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from lexlib.compute import kernel
from lexlib.errors import InputError

_MOST_DENSE = 16_000  # 2 GB


class Cholesky:
    """Storage for matrices of one pattern, which are factored in place.

    Parameters
    ----------
    pattern
        A row for each head column of the factor, listing its head and tail rows from the diagonal
        down.
    border
        The number of rows in the border.
    """

    def __init__(self, pattern: sparse.csr_array, border: int) -> None:
        pattern.sort_indices()
        self.head, self.inner = pattern.shape
        self.starts, self.rows = pattern.indptr.astype(np.uint64), pattern.indices.astype(np.uint32)
        self.tail = self.inner - self.head
        size = self.tail + border
        if size > _MOST_DENSE:
            raise InputError(f"the model is too large: {size} of its effects are all interlinked")
        self.offsets = pattern.nnz, pattern.nnz + self.inner * border
        self.values = np.zeros(self.offsets[1] + size * size)
        _, links, square = np.split(self.values, self.offsets)
        self.links = links.reshape(self.inner, border)
        self.square = square.reshape(size, size).T  # by columns, so that LAPACK works in place
        columns = np.repeat(np.arange(self.head), np.diff(pattern.indptr))
        self._keys = columns * self.inner + pattern.indices

    def locate(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Where in `values` the entries (i, j) of the symmetric matrix are."""
        row, column = np.maximum(i, j), np.minimum(i, j)
        places = np.where(
            (row >= self.inner) & (column < self.inner),
            self.offsets[0] + column * self.links.shape[1] + (row - self.inner),
            self.offsets[1] + (column - self.head) * len(self.square) + (row - self.head),
        )
        scattered = (column < self.head) & (row < self.inner)
        places[scattered] = self._keys.searchsorted(column[scattered] * self.inner + row[scattered])
        return places

    def factor(self) -> np.ndarray:
        """Replace the matrix by its factor, and return the factor's diagonal."""
        head, tail, square = self.head, self.tail, self.square
        _factor_head(self.starts, self.rows, self.values, self.links, square.T)
        square[tail:, :tail] = self.links[head:].T
        square[tail:, tail:] -= self.links[:head].T @ self.links[:head]
        failed = lapack.dpotrf(square, lower=True, clean=False, overwrite_a=True)[1]
        diagonal = np.concatenate([self.values[self.starts[:-1]], square.diagonal()])
        if failed or not np.isfinite(diagonal).all():
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        return diagonal

    def solve(self, values: np.ndarray) -> np.ndarray:
        """The inverse of the factored matrix, times a vector."""
        x, head, links = values.copy(), self.head, self.links[: self.head]
        _solve_head(self.starts, self.rows, self.values, x, False)
        x[self.inner :] -= x[:head] @ links
        x[head:] = lapack.dpotrs(self.square, x[head:], lower=True)[0]
        x[:head] -= links @ x[self.inner :]
        _solve_head(self.starts, self.rows, self.values, x, True)
        return x

    def differentiate(self, weights: np.ndarray) -> None:
        """Replace the factor by the derivative of ``sum(w * log(diagonal**2))`` by the matrix.

        `weights` are the last of `w`, within the border; the others are 1. If all are 1 this is the
        inverse, on the factor's pattern (Takahashi's recurrence).
        """
        head, tail, square = self.head, self.tail, self.square
        lapack.dtrtri(square, lower=True, overwrite_c=True)
        square[-len(weights) :] *= np.sqrt(weights)[:, None]
        lapack.dlauum(square, lower=True, overwrite_c=True)
        corner = np.tril(square[tail:, tail:])
        factor = self.links[:head].copy()
        np.matmul(factor, corner + np.tril(corner, -1).T, out=self.links[:head])
        self.links[head:] = square[tail:, :tail].T
        work = np.empty(self.inner + 1)
        _invert_head(self.starts, self.rows, self.values, self.links, square.T, factor, work)


# Indices are unsigned, which spares Numba a test for negative ones in the inner loops.
_ONE = np.uint64(1)


@kernel(fastmath={"reassoc", "contract"})
def _factor_head(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, links: np.ndarray, square: np.ndarray
) -> None:
    head, border = np.uint64(len(starts) - 1), links.shape[1]
    for j in range(head):
        start, end = starts[j], starts[j + _ONE]
        values[start] = np.sqrt(values[start])
        scale = 1 / values[start]
        for a in range(start + _ONE, end):
            values[a] *= scale
        for c in range(border):
            links[j, c] *= scale
        for a in range(start + _ONE, end):
            k, entry = rows[a], values[a]
            for c in range(border):
                links[k, c] -= entry * links[j, c]
            if k >= head:
                for b in range(a, end):
                    square[k - head, rows[b] - head] -= entry * values[b]
            else:
                place = starts[k]
                for b in range(a, end):
                    while rows[place] != rows[b]:
                        place += _ONE
                    values[place] -= entry * values[b]


@kernel(fastmath={"reassoc", "contract"})
def _invert_head(
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    links: np.ndarray,
    square: np.ndarray,
    factor: np.ndarray,
    work: np.ndarray,
) -> None:
    head, border = np.uint64(len(starts) - 1), links.shape[1]
    for step in range(head):
        j = head - _ONE - step
        start, end = starts[j], starts[j + _ONE]
        for a in range(start, end):
            work[a - start] = 0.0
        for a in range(start + _ONE, end):
            k, entry, total = rows[a], values[a], 0.0
            for c in range(border):
                total += links[k, c] * factor[j, c]
                links[j, c] += entry * links[k, c]
            if k >= head:
                total += square[k - head, k - head] * entry
                for b in range(a + _ONE, end):
                    known = square[k - head, rows[b] - head]
                    total += known * values[b]
                    work[b - start] += known * entry
            else:
                place = starts[k]
                total += values[place] * entry
                for b in range(a + _ONE, end):
                    while rows[place] != rows[b]:
                        place += _ONE
                    total += values[place] * values[b]
                    work[b - start] += values[place] * entry
            work[a - start] += total
        scale, total = 1 / values[start], 1.0
        for a in range(start + _ONE, end):
            total += work[a - start] * values[a]
            values[a] = -scale * work[a - start]
        for c in range(border):
            total += links[j, c] * factor[j, c]
            links[j, c] *= -scale
        values[start] = total * scale * scale


@kernel
def _solve_head(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, x: np.ndarray, back: bool
) -> None:
    head = np.uint64(len(starts) - 1)
    for step in range(head):
        j = head - _ONE - step if back else np.uint64(step)
        start, end = starts[j], starts[j + _ONE]
        if back:
            for a in range(start + _ONE, end):
                x[j] -= values[a] * x[rows[a]]
        x[j] /= values[start]
        if not back:
            for a in range(start + _ONE, end):
                x[rows[a]] -= values[a] * x[j]
