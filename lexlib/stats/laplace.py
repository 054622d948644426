"""The Laplace approximation to a generalised mixed model's likelihood, and its gradient.

With ``b = Lambda u``, the criterion is ``-2 log p(y | u) + |u|^2 + log |H|`` at the mode of ``u``,
where ``H = Lambda' Z' W Z Lambda + I`` and ``W`` holds the rows' observed curvatures.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from lexlib.compute import kernel
from lexlib.errors import InputError
from lexlib.stats.criterion import Point
from lexlib.stats.design import Design
from lexlib.stats.families import Family
from lexlib.stats.structure import Effects, Structure

_STEPS = 60
_SETTLED = 1e-7  # the largest change in a spherical random effect
_REACH = 100.0  # a fixed effect's parameter is its distance from the start, in this many SEs


class _Rows(NamedTuple):
    """The weighted `Family.terms`, at some random effects."""

    loss: float
    score: np.ndarray
    curvature: np.ndarray
    third: np.ndarray
    eta: np.ndarray


class Laplace:
    """The criterion as a function of covariance factors, fixed effects and log dispersion."""

    central = False

    def __init__(self, design: Design, family: Family) -> None:
        self.family, self.y, self.weights = family, design.y, design.weights
        self.df, self.constant = len(self.y), family.constant(self.y, self.weights)
        self.unscale = linalg.solve_triangular(design.r, np.eye(len(design.r)))
        self.x = np.asfortranarray(design.x @ self.unscale)
        self.origin, self.separated = _fixed_only(self.x, self.y, self.weights, family)
        eta, self.dispersion = self.x @ self.origin, 1.0
        if family.dispersed:
            self.dispersion = np.average(family.terms(self.y, eta)[0], weights=self.weights)
            if self.dispersion * family.variance(self.y.mean()) < 1e-14 * self.y.mean() ** 2:
                raise InputError(f"the fixed effects predict {design.formula.response} exactly")
        typical = family.information(family.linear(np.array([self.y.mean()])))[0]
        self.unit = np.sqrt(self.dispersion / typical / self.weights.mean())

        self.structure = structure = Structure(design.random, 1)
        factors, self.matrix = structure.factors, structure.matrix
        self.z = np.ascontiguousarray(self.unit * np.vstack([f.z for f in factors]).T)
        index = np.hstack([f.index[f.codes] for f in factors])
        self.index = index.astype(np.uint32)
        pairs = np.transpose(np.tril_indices(index.shape[1]))
        self.places = np.empty((len(index), len(pairs)), np.uint32)
        for column, (a, b) in enumerate(pairs):
            self.places[:, column] = self.matrix.locate(index[:, a], index[:, b])
        self.free = linalg.block_diag(*(f.free for f in factors)) > 0
        self.u = np.zeros(len(structure.diagonal) + 1)  # the border needs a row, so one is idle

        theta = 0.7 * structure.start
        self.axes = self._approach(theta)
        extra = [_REACH**2 / 2] * len(self.origin) + [self.weights.sum() / 2] * family.dispersed
        self.levels = np.concatenate([structure.levels, extra])
        self.start = np.concatenate([theta, np.zeros(len(extra))])

    def __call__(self, parameters: np.ndarray) -> Point:
        t, beta, dispersion = self._unpack(parameters)
        rows, logdet, step = self._mode(t, self.x @ beta, dispersion)
        factor = self.matrix.values.copy()
        self.matrix.differentiate(np.ones(1))
        inverse = _apply(self.matrix.values, self.places, t)
        self.matrix.values[:] = factor
        leverage = np.einsum("ij,ij->i", inverse, t)

        # The determinant depends on the mode, whose own movement is found by one more solution.
        pull = self._scatter(t, leverage * rows.third)
        v = self.matrix.solve(pull)
        moved = _gather(self.index, t, v)
        by_eta = leverage * rows.third - 2 * rows.score - rows.curvature * moved
        inverse *= 2 * rows.curvature[:, None]
        inverse += by_eta[:, None] * self.u[self.index] + rows.score[:, None] * v[self.index]
        gradient = [(self.z.T @ inverse)[self.free], by_eta @ self.x @ self.axes]
        criterion = rows.loss + self.u @ self.u + logdet + pull @ step + self.constant
        if self.family.dispersed:
            value, slope = self.weights.sum() * np.array(self.family.normaliser(dispersion))
            criterion += value
            gradient.append([slope - rows.loss - leverage @ rows.curvature - moved @ rows.score])
        sigma = np.sqrt(dispersion) if self.family.dispersed else np.nan
        return Point(
            float(criterion), np.concatenate(gradient), self.unscale @ beta, np.zeros(0), sigma
        )

    def restarts(self, parameters: np.ndarray) -> list[np.ndarray]:
        """Other places to search from, as for a linear model."""
        theta, rest = np.split(parameters, [len(self.structure.start)])
        return [np.concatenate([start, rest]) for start in self.structure.restarts(theta)[1:]]

    def covariance(self, parameters: np.ndarray) -> np.ndarray:
        """The covariance of the fixed effects, from that of the parameters."""
        own = len(self.structure.start) + np.arange(len(self.origin))
        axes = self.unscale @ self.axes
        return axes @ parameters[np.ix_(own, own)] @ axes.T

    def effects(self, parameters: np.ndarray) -> dict[str, Effects]:
        """Each random term's covariance, conditional modes and their standard errors."""
        t, beta, dispersion = self._unpack(parameters)
        self._mode(t, self.x @ beta, dispersion)
        self.matrix.differentiate(np.ones(1))
        return self.structure.effects(parameters, self.unit, self.u, 0.0)

    def _unpack(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Each row's part of ``Z Lambda``, the fixed effects and the dispersion."""
        ends = np.cumsum([len(self.structure.start), len(self.origin)])
        theta, fixed, rest = np.split(parameters, ends)
        with np.errstate(over="ignore"):
            dispersion = self.dispersion * np.exp(rest.sum())
        return self._rows_of(theta), self.origin + self.axes @ fixed, dispersion

    def _rows_of(self, theta: np.ndarray) -> np.ndarray:
        factor = np.zeros(self.free.shape)
        factor[self.free] = theta
        return self.z @ factor

    def _scatter(self, t: np.ndarray, values: np.ndarray) -> np.ndarray:
        return _scatter(self.index, t, values, np.zeros(len(self.u)))

    def _factorise(self, t: np.ndarray, curvature: np.ndarray) -> float:
        values = self.matrix.values
        values.fill(0.0)
        values[self.structure.diagonal] = values[-1] = 1.0
        _accumulate(values, self.places, t, curvature)
        return 2 * np.log(self.matrix.factor()).sum()

    @np.errstate(all="ignore")
    def _mode(
        self, t: np.ndarray, fixed: np.ndarray, dispersion: float
    ) -> tuple[_Rows, float, np.ndarray]:
        """Move `u` to its mode by Newton's method. Also gives log |H| and the step not taken."""
        weights = self.weights / dispersion

        def at(u: np.ndarray) -> _Rows:
            eta = fixed + _gather(self.index, t, u)
            loss, *slopes = self.family.terms(self.y, eta)
            score, curvature, third = (np.multiply(x, weights, out=x) for x in slopes)
            return _Rows(loss @ weights, score, curvature, third, eta)

        u = self.u
        if not np.isfinite((rows := at(u)).loss):
            rows = at(u := np.zeros_like(u))
        for _ in range(_STEPS):
            try:
                logdet = self._factorise(t, rows.curvature)
            except np.linalg.LinAlgError:  # far from the mode, a curvature can be negative
                logdet = np.nan * self._factorise(t, self.family.information(rows.eta) * weights)
            step = self.matrix.solve(self._scatter(t, rows.score) - u)
            if np.abs(step).max() < _SETTLED and np.isfinite(logdet + rows.loss):
                self.u = u
                return rows, logdet, step
            ceiling = (rows.loss + u @ u) * (1 + 1e-11)
            for length in 0.4 ** np.arange(20):
                trial = u + length * step
                if (rows := at(trial)).loss + trial @ trial <= ceiling:
                    break
            else:
                break
            u = trial
        raise np.linalg.LinAlgError("the random effects have no mode")

    def _approach(self, theta: np.ndarray) -> np.ndarray:
        """Bring the fixed effects near their best for `theta`, and give axes of one SE each."""
        t = self._rows_of(theta)
        for _ in range(2):
            rows = self._mode(t, self.x @ self.origin, self.dispersion)[0]
            curvature = self.family.information(rows.eta) * self.weights / self.dispersion
            self._factorise(t, curvature)
            weighted = self.x.T * curvature
            shared = np.array([self._scatter(t, values) for values in weighted])
            hessian = weighted @ self.x - shared @ np.transpose([*map(self.matrix.solve, shared)])
            hessian += np.eye(len(hessian)) * 1e-2 / self.df / self.unit**2  # against separation
            step = np.linalg.solve(hessian, rows.score @ self.x)
            if np.isfinite(self.family.terms(self.y, self.x @ (self.origin + step))[0]).all():
                self.origin = self.origin + step
            if self.family.dispersed:
                self.dispersion *= (rows.loss + self.u @ self.u) / self.weights.sum()
        return _REACH * np.linalg.inv(np.linalg.cholesky(2 * hessian)).T


@np.errstate(all="ignore")
def _fixed_only(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, family: Family
) -> tuple[np.ndarray, bool]:
    """The fit without random effects to orthonormal columns, and whether it runs to infinity."""
    beta = x.sum(axis=0) * family.linear(np.average(y, weights=weights))
    eta = x @ beta
    loss, score = family.terms(y, eta)[:2]
    if not np.isfinite(loss).all():
        raise InputError(f"the {family.link} link needs means above 0: give the model an intercept")
    for _ in range(25):
        curvature = family.information(eta) * weights
        step = np.linalg.lstsq((x.T * curvature) @ x, (score * weights) @ x)[0]
        before, change = loss @ weights, x @ step
        if np.abs(change).max() < 1e-3 * (np.abs(eta).max() if family.dispersed else 1):
            return beta, False
        for length in 0.5 ** np.arange(30):
            loss, score = family.terms(y, eta + length * change)[:2]
            if loss @ weights <= before:
                beta, eta = beta + length * step, eta + length * change
                break
        if before - loss @ weights < 1e-7:
            break
    return beta, not family.dispersed and bool(np.abs(change).max() > 0.1)


@kernel
def _gather(index: np.ndarray, t: np.ndarray, u: np.ndarray) -> np.ndarray:
    """``Z Lambda u``."""
    out = np.empty(len(t))
    for i in range(len(t)):
        total = 0.0
        for a in range(t.shape[1]):
            total += t[i, a] * u[index[i, a]]
        out[i] = total
    return out


@kernel
def _scatter(index: np.ndarray, t: np.ndarray, values: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Add ``Lambda' Z' values`` to `out`."""
    for i in range(len(t)):
        for a in range(t.shape[1]):
            out[index[i, a]] += t[i, a] * values[i]
    return out


@kernel
def _accumulate(values: np.ndarray, places: np.ndarray, t: np.ndarray, weights: np.ndarray) -> None:
    """Add each row's weighted outer product to a stored matrix."""
    for i in range(len(t)):
        pair = np.uint64(0)
        for a in range(t.shape[1]):
            scaled = weights[i] * t[i, a]
            for b in range(a + 1):
                values[places[i, pair]] += scaled * t[i, b]
                pair += np.uint64(1)


@kernel
def _apply(values: np.ndarray, places: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Multiply each row by the block of a stored matrix that belongs to its effects."""
    out = np.empty_like(t)
    for i in range(len(t)):
        pair = np.uint64(0)
        for a in range(t.shape[1]):
            total = 0.0
            for b in range(a):
                entry = values[places[i, pair]]
                total += entry * t[i, b]
                out[i, b] += entry * t[i, a]
                pair += np.uint64(1)
            out[i, a] = total + values[places[i, pair]] * t[i, a]
            pair += np.uint64(1)
    return out
