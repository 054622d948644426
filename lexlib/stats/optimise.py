"""The minimum of the criterion, and the curvature there that Satterthwaite's method needs."""

from typing import NamedTuple

import numpy as np
from scipy import optimize

from lexlib.stats.criterion import Criterion, Point
from lexlib.stats.laplace import Laplace

_LIMIT = 14.0  # on asinh(theta): past it, the residual variance is lost in rounding
_STEP = 1e-4
_FLAT = 1e-6
_ROUNDS = 12


class Optimum(NamedTuple):
    """The best parameters found.

    `sensitivity` has a matrix for each principal direction of the criterion's Hessian: the
    derivative of the covariance of beta along it, over the root of the curvature.
    """

    theta: np.ndarray
    point: Point
    sensitivity: np.ndarray
    converged: bool
    covariance: np.ndarray  # of theta


def minimise(criterion: Criterion | Laplace) -> Optimum:
    """Search by L-BFGS, then finish with Newton's method.

    The signs of the parameters are left free, since a bound at zero would trap the search. It
    runs on ``x = asinh(theta) * sqrt(2 * levels)``, whose curvature is near 1 in any design.
    """
    scale = np.sqrt(2.0 * criterion.levels)
    seen: dict[bytes, Point] = {}

    def at(x: np.ndarray) -> Point:
        if (key := x.tobytes()) not in seen:
            if len(seen) > 8:
                del seen[next(iter(seen))]
            point = criterion(np.sinh(x / scale))
            seen[key] = point._replace(gradient=point.gradient * np.cosh(x / scale) / scale)
        return seen[key]

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        try:
            return at(x)[:2]
        except np.linalg.LinAlgError:
            return origin + 1e3, np.zeros_like(x)

    def search(x: np.ndarray, tolerance: float) -> np.ndarray:
        options = {"gtol": tolerance, "ftol": 0.0, "maxcor": 40, "maxfun": 300 + 50 * len(x)}
        bounds = optimize.Bounds(-_LIMIT * scale, _LIMIT * scale)
        return optimize.minimize(
            objective, x, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x

    def descend(x: np.ndarray, step: np.ndarray) -> np.ndarray | None:
        ceiling = at(x).criterion + 1e-12 * criterion.df * np.cosh(x / scale).max()
        for length in 0.25 ** np.arange(6):
            trial = np.clip(x + length * step, -_LIMIT * scale, _LIMIT * scale)
            if objective(trial)[0] <= ceiling:
                return trial
        return None

    x = np.arcsinh(criterion.start) * scale
    origin = at(x).criterion
    x, converged = search(x, 2e-3), False
    for theta in criterion.restarts(np.sinh(x / scale)):
        best, other = objective(x)[0], search(np.arcsinh(theta) * scale, 2e-3)
        if objective(other)[0] < best - 1e-5:
            x = other
    sensitivity = np.zeros((0, *at(x).covariance.shape))
    spread = np.full((len(x), 1), np.nan)
    for _ in range(_ROUNDS):
        here, hessian, changes = at(x), [], []
        gradient = here.gradient
        try:
            for step in np.diag(_STEP * scale):
                above, below = at(x + step), at(x - step) if criterion.central else here
                width = (1 + criterion.central) * step.sum()
                hessian.append((above.gradient - below.gradient) / width)
                changes.append((above.covariance - below.covariance) / width)
        except np.linalg.LinAlgError:
            break
        curvatures, axes = np.linalg.eigh(np.add(hessian, np.transpose(hessian)) / 2)
        curved = curvatures > _FLAT
        sensitivity = np.tensordot((axes[:, curved] / curvatures[curved] ** 0.5).T, changes, 1)
        spread = axes * np.sqrt(2 / np.maximum(np.abs(curvatures), _FLAT))
        step = -axes @ (axes.T @ gradient / np.maximum(np.abs(curvatures), _FLAT))
        saddle = curvatures[0] < -1e-3
        converged = not saddle and -gradient @ step < 1e-4
        settled = converged and np.abs(axes[:, curved].T @ (step / scale)).max(initial=0) < 3e-5
        if saddle:
            step = axes[:, 0] * (-1 if axes[:, 0] @ gradient > 0 else 1)
        moved = descend(x, step)
        if moved is None:
            break
        x = moved if converged else search(moved, 1e-5)
        if settled:
            break
    inside = np.abs(x / scale).max() < _LIMIT - 1
    spread *= (np.cosh(x / scale) / scale)[:, None]
    converged = bool(converged and inside)
    return Optimum(np.sinh(x / scale), at(x), sensitivity, converged, spread @ spread.T)
