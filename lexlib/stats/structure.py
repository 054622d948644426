"""A design's random effects: their parameters, and their places in a Cholesky factor."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from lexlib.stats.cholesky import Cholesky
from lexlib.stats.design import RandomTerm
from lexlib.stats.ordering import eliminate

_ZERO = 0.05  # a diagonal entry below this may be on its way to the boundary
_BORDER = 0.15  # a factor that meets this share of the largest factor's levels is stored densely


class Effects(NamedTuple):
    """The estimates for one random term."""

    covariance: np.ndarray
    modes: np.ndarray
    se: np.ndarray
    singular: bool


class _Factor:
    """All the random terms of one grouping factor, side by side."""

    def __init__(self, terms: list[RandomTerm], roots: np.ndarray | float) -> None:
        self.terms, self.names = terms, {name for term in terms for name in term.effects}
        self.codes, self.levels = self.terms[0].codes, len(self.terms[0].levels)
        ends = np.cumsum([term.z.shape[1] for term in self.terms])
        self.spans = [slice(a, b) for a, b in itertools.pairwise([0, *ends])]
        self.size = int(ends[-1])
        columns = [term.z.T * roots for term in self.terms]
        self.whitening = linalg.block_diag(*(_whitening(z.T, self.levels) for z in columns))
        self.z = self.whitening.T @ np.vstack(columns)
        triangles = (np.tri(term.z.shape[1]) for term in self.terms)
        self.free = linalg.block_diag(*triangles) > 0
        self.index = np.empty((self.levels, self.size), np.int64)  # rows in the Cholesky factor


class Structure:
    """Random terms, whose parameters `theta` are the lower triangles of their covariance factors.

    Each term's columns are first made orthonormal in an average level, so that neither the
    search nor the test of singularity depends on the predictors' units.

    Parameters
    ----------
    border
        The number of dense rows to leave at the end of the matrix.
    roots
        The square roots of the rows' weights.
    """

    def __init__(
        self, terms: list[RandomTerm], border: int, roots: np.ndarray | float = 1.0
    ) -> None:
        groups = dict.fromkeys(term.group for term in terms)
        factors = [_Factor([t for t in terms if t.group == group], roots) for group in groups]
        self.factors = factors = sorted(factors, key=lambda f: -f.levels * f.size)
        pairs = itertools.combinations_with_replacement(range(len(factors)), 2)
        self.meetings = {(a, b): _meetings(factors[a], factors[b]) for a, b in pairs}
        self.matrix = _arrange(factors, self.meetings, border)
        random = np.arange(sum(factor.index.size for factor in factors))
        self.diagonal = self.matrix.locate(random, random)
        self.levels = np.concatenate([np.full(f.free.sum(), f.levels) for f in factors])
        self.start = np.concatenate([np.eye(f.size)[f.free] for f in factors])
        self.start *= 0.5 * np.sqrt(len(terms[0].codes) / self.levels)

    def effects(
        self, theta: np.ndarray, unit: float, spherical: np.ndarray, excess: float
    ) -> dict[str, Effects]:
        """Each term's estimates, from the modes of the `spherical` effects.

        The matrix must hold their conditional covariance, plus `excess` times their outer product.
        """
        found = {}
        for f, factor in zip(self.factors, self.lambdas(theta), strict=False):
            u = spherical[f.index]
            inverse = self.matrix.values[self.matrix.locate(f.index[:, :, None], f.index[:, None])]
            inverse -= excess * u[:, :, None] * u[:, None, :]
            root = unit * f.whitening @ np.where(np.abs(factor) < 1e-6, 0.0, factor)
            modes = u @ root.T
            se = np.sqrt(((root @ inverse) * root).sum(axis=2).clip(0))
            for term, span in zip(f.terms, f.spans, strict=True):
                smallest = linalg.svdvals(factor[span, span])[-1] * np.sqrt(f.levels / len(f.codes))
                covariance = root[span] @ root[span].T
                singular = bool(smallest < 1e-4)  # lme4's tolerance
                found[term.name] = Effects(covariance, modes[:, span], se[:, span], singular)
        return found

    def restarts(self, theta: np.ndarray) -> list[np.ndarray]:
        """Other places to search from, if slopes have left `theta` where false minima lie.

        These are on the boundary. One effect may have taken another's variance, so one start
        gives all of them plenty. And a zero on the diagonal, unless it is the last, hides some
        directions of descent, so another start is the same covariance with its columns moved left.
        """
        pairs = list(zip(self.factors, self.lambdas(theta), strict=False))
        if not any(f.size > 1 and np.abs(m.diagonal()).min() < _ZERO for f, m in pairs):
            return []
        starts = [np.where(self.start, np.maximum(10 * self.start, np.abs(theta).max()), 0.0)]
        for block in (factor[span, span] for f, factor in pairs for span in f.spans):
            for j in np.flatnonzero(np.abs(block.diagonal()[:-1]) < _ZERO)[:1]:
                block[j + 1 :, j:-1] = np.transpose(np.linalg.qr(block[j + 1 :, j:].T, mode="r"))
                block[j, j] = block[-1, -1] = _ZERO
        moved = np.concatenate([factor[f.free] for f, factor in pairs])
        return starts if np.array_equal(moved, theta) else [*starts, moved]

    def identified(self) -> bool:
        """Whether the variances and covariances each bear on the data in a distinct way."""
        for (a, b), (_, _, products) in self.meetings.items():
            f, g = self.factors[a], self.factors[b]
            if f is g:
                i, j = f.free.nonzero()
                moments = (products.T @ products).reshape((f.size,) * 4)
                gram = moments[i[:, None], i, j[:, None], j] + moments[i[:, None], j, j[:, None], i]
                if np.linalg.matrix_rank(gram, rtol=1e-11, hermitian=True) < len(i):
                    return False
            elif len(products) == f.levels == g.levels and f.names & g.names:
                return False  # one grouping under two names
        return True

    def lambdas(self, theta: np.ndarray) -> list[np.ndarray]:
        """Each grouping's covariance factor, and a 1 for the fixed columns."""
        lambdas, used = [], 0
        for f in self.factors:
            lambdas.append(np.zeros(f.free.shape))
            count = int(np.count_nonzero(f.free))
            lambdas[-1][f.free] = theta[used : used + count]
            used += count
        return [*lambdas, np.ones((1, 1))]


def _whitening(z: np.ndarray, levels: int) -> np.ndarray:
    """The matrix that makes a term's columns orthonormal in an average level, if one does."""
    r = np.linalg.qr(z, mode="r") / np.sqrt(levels)
    norms = np.linalg.norm(r, axis=0)
    if (np.abs(r.diagonal()) > 1e-7 * norms).all():
        return linalg.solve_triangular(r, np.eye(len(r)))
    return np.diag(1 / np.where(norms > 0, norms, 1.0))


def _meetings(f: _Factor, g: _Factor) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs of levels that share rows, and the cross-products of their columns there."""
    if f is g:
        i = j = np.arange(f.levels)
        pair = f.codes
    else:
        pair, cells = pd.factorize(f.codes * g.levels + g.codes)
        i, j = np.divmod(cells, g.levels)
    return i, j, np.column_stack([np.bincount(pair, a * b) for a in f.z for b in g.z])


def _arrange(factors: list[_Factor], meetings: dict, fixed: int) -> Cholesky:
    """Give each random effect its row in the Cholesky factor, and lay out the factor."""
    inner = [0]
    for b in range(1, len(factors)):
        if len(meetings[0, b][0]) < _BORDER * factors[0].levels * factors[b].levels:
            inner.append(b)
    counts = [factors[a].levels for a in inner]
    first = dict(zip(inner, np.cumsum([0, *counts]), strict=False))
    if len(inner) == 1:
        order = np.arange(counts[0])
        pattern = sparse.eye_array(counts[0], format="csr")
    else:
        pairs = itertools.combinations_with_replacement(inner, 2)
        i, j = np.hstack([np.add(meetings[a, b][:2], [[first[a]], [first[b]]]) for a, b in pairs])
        links = sparse.csr_array((np.ones(len(i)), (i, j)))
        order, pattern = eliminate(links + links.T, counts[0])

    sizes = np.repeat([factors[a].size for a in inner], counts)[order]
    starts = np.concatenate([[0], np.cumsum(sizes)])
    used, rank = int(starts[-1]), np.argsort(order)
    if used > len(sizes):  # from a row a level to a row an effect
        owner = sparse.csr_array((np.ones(used), np.arange(used), starts))
        head = pattern.shape[0]
        pattern = sparse.triu(owner[:head, : starts[head]].T @ pattern @ owner, format="csr")
    for a, f in enumerate(factors):
        if a in first:
            f.index = starts[rank[first[a] : first[a] + f.levels], None] + np.arange(f.size)
        else:
            f.index = used + np.arange(f.index.size).reshape(f.index.shape)
            used += f.index.size
    return Cholesky(pattern, used - int(starts[-1]) + fixed)
