"""The profiled ML or REML criterion of a linear mixed model, and its gradient.

As in Bates et al. (2015), the random effects are ``b = Lambda u`` with spherical ``u``. The
criterion is a weighted sum of the logs of the diagonal of one Cholesky factor: that of
``[Z Lambda, X, y]' [Z Lambda, X, y]``, with 1 added on the diagonal of the random part.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from lexlib.errors import InputError
from lexlib.stats.design import Design
from lexlib.stats.structure import Effects, Structure


class Point(NamedTuple):
    """The model at one value of its covariance parameters."""

    criterion: float
    gradient: np.ndarray
    beta: np.ndarray
    covariance: np.ndarray  # of beta
    sigma: float


class _Block(NamedTuple):
    """The cross-products of two factors: a row for each pair of levels that meet."""

    left: int
    right: int
    products: np.ndarray
    places: np.ndarray


class Criterion:
    """A design's criterion, as a function of its `Structure`'s parameters."""

    central = True

    def __init__(self, design: Design, reml: bool) -> None:
        n, p = design.x.shape
        self.reml, self.df = reml, n - p if reml else n
        roots = np.sqrt(design.weights)
        x, y, r = design.x, design.y * roots, design.r
        if (roots != 1).any():
            r = np.asarray(np.linalg.qr(x := x * roots[:, None], mode="r"))
        self.unscale = linalg.solve_triangular(r, np.eye(p))
        fixed = np.empty((n, p + 1))  # an orthonormal basis for X and y, against cancellation
        basis = np.matmul(x, self.unscale, out=fixed[:, :p])
        self.ols = basis.T @ y
        residual = y - basis @ self.ols
        self.spread = float(np.linalg.norm(residual))
        if self.spread <= 1e-12 * np.linalg.norm(y):
            raise InputError(f"the fixed effects predict {design.formula.response} exactly")
        fixed[:, p] = residual / self.spread
        self.weights = np.append(np.full(p, float(reml)), self.df)
        self.constant = self.df * (1 + np.log(2 * np.pi * self.spread**2 / self.df))
        self.constant += 2 * reml * np.log(np.abs(r.diagonal())).sum() - 2 * np.log(roots).sum()

        self.structure = structure = Structure(design.random, p + 1, roots)
        self.factors, self.matrix = factors, matrix = structure.factors, structure.matrix
        self.levels, self.start = structure.levels, structure.start
        self.restarts = structure.restarts
        random = np.arange(len(structure.diagonal))
        last = len(random) + np.arange(p + 1)
        self.corner, self.response = fixed.T @ fixed, matrix.locate(random, last[-1:])

        self.blocks = []
        for (a, b), (i, j, products) in structure.meetings.items():
            places = matrix.locate(factors[a].index[i, :, None], factors[b].index[j, None, :])
            self.blocks.append(_Block(a, b, products, places.reshape(products.shape)))
        for a, f in enumerate(factors):  # each fixed column is like a level whose factor is 1
            spread = (sparse.csc_array((z, f.codes, np.arange(n + 1))) for z in f.z)
            products = np.stack([z @ fixed for z in spread], axis=-1).reshape(-1, f.size)
            places = matrix.locate(f.index[:, None, :], last[:, None])
            self.blocks.append(_Block(a, len(factors), products, places.reshape(products.shape)))

    def __call__(self, theta: np.ndarray) -> Point:
        lambdas = self.structure.lambdas(theta)
        logs = 2 * np.log(self._factorise(lambdas))
        p = len(self.ols)
        criterion = logs[: -p - 1].sum() + logs[-p - 1 :] @ self.weights + self.constant
        corner = self.matrix.square[-p - 1 :, -p - 1 :]
        inverse = linalg.lapack.dtrtri(np.tril(corner[:p, :p]), lower=True)[0]
        beta = self.unscale @ (self.ols + self.spread * corner[p, :p] @ inverse)
        sigma = self.spread * corner[p, p] / np.sqrt(self.df)
        root = sigma * self.unscale @ inverse.T

        self.matrix.differentiate(self.weights)
        slopes = [np.zeros_like(factor) for factor in lambdas]
        for a, b, products, places in self.blocks:
            moments = (products.T @ self.matrix.values.take(places)) * (1 if a == b else 2)
            moments = moments.reshape((len(lambdas[a]), len(lambdas[b])) * 2)
            slopes[a] += np.einsum("ijkl,jl->ik", moments, lambdas[b])
            slopes[b] += np.einsum("ijkl,ik->jl", moments, lambdas[a])
        gradient = np.concatenate([slopes[a][f.free] for a, f in enumerate(self.factors)])
        return Point(float(criterion), gradient, beta, root @ root.T, float(sigma))

    def effects(self, theta: np.ndarray) -> dict[str, Effects]:
        """Each random term's covariance, conditional modes and their standard errors."""
        residual = self._factorise(self.structure.lambdas(theta))[-1]
        self.matrix.differentiate(np.append(np.zeros(len(self.ols)), 1.0))
        u = -self.matrix.values[self.response] * residual * np.sqrt(self.df)
        sigma = self.spread * residual / np.sqrt(self.df)
        return self.structure.effects(theta, sigma, u, 1 / self.df)

    def _factorise(self, lambdas: list[np.ndarray]) -> np.ndarray:
        values, size = self.matrix.values, len(self.corner)
        values.fill(0.0)
        for a, b, products, places in self.blocks:
            both = lambdas[a][:, None, :, None] * lambdas[b][None, :, None, :]
            both = both.reshape(products.shape[1], -1)
            values[places] = products @ both if len(both) > 1 else products * both[0, 0]
        values[self.structure.diagonal] += 1.0
        self.matrix.square[-size:, -size:] = self.corner
        return self.matrix.factor()
