"""Estimates with confidence intervals, and a Bayes factor for regression."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from lexlib.errors import InputError
from lexlib.stats.variables import column


class Interval(NamedTuple):
    """An estimate and its limits. It prints as ``0.54 [0.30, 0.78]``, and can be scaled."""

    estimate: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        if not spec:
            width = self.high - self.low
            size = width if 0 < width < np.inf else abs(self.estimate)
            digits = 1 - int(np.floor(np.log10(size))) if 0 < size < np.inf else 2
            spec = f".{max(digits, 1)}f" if digits < 8 else ".3g"
        return f"{self.estimate:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)

    def __mul__(self, factor: Any) -> "Interval":  # type: ignore[override]
        low, high = (self.low, self.high) if factor >= 0 else (self.high, self.low)
        return Interval(self.estimate * factor, low * factor, high * factor)

    def __rmul__(self, factor: Any) -> "Interval":  # type: ignore[override]
        return self * factor

    def __neg__(self) -> "Interval":
        return self * -1


_UNKNOWN = Interval(np.nan, np.nan, np.nan)


def upper(level: float) -> float:
    """The probability below the upper limit of a two-sided interval."""
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    return (1 + level) / 2


def mean(values: ArrayLike, *, level: float = 0.95) -> Interval:
    """The mean and its t interval. Missing values are left out; one value gives no limits."""
    x = _vector(values)
    x = x[~np.isnan(x)]
    if len(x) < 2:
        return _UNKNOWN._replace(estimate=float(x[0])) if len(x) else _UNKNOWN
    half = special.stdtrit(len(x) - 1, upper(level)) * x.std(ddof=1) / np.sqrt(len(x))
    return Interval(float(x.mean()), float(x.mean() - half), float(x.mean() + half))


def proportion(hits: float, n: float, *, level: float = 0.95) -> Interval:
    """A proportion and Wilson's score interval."""
    if not 0 <= hits <= n:
        raise InputError(f"cannot have {hits} hits in {n} trials")
    if n == 0:
        return _UNKNOWN
    z = special.ndtri(upper(level))
    centre = (hits + z * z / 2) / (n + z * z)
    half = z * np.sqrt(hits * (1 - hits / n) + z * z / 4) / (n + z * z)
    low, high = centre - half if hits else 0, centre + half if hits < n else 1
    return Interval(float(hits / n), float(low), float(high))


def correlation(
    x: ArrayLike, y: ArrayLike, method: str = "pearson", *, level: float = 0.95
) -> Interval:
    """A correlation and its Fisher interval, from the pairs with no missing value.

    Values are paired by position. For ``method="spearman"``, the variance of Fisher's z is
    Bonett and Wright's (2000), ``(1 + r**2 / 2) / (n - 3)``.
    """
    if method not in ("pearson", "spearman"):
        raise InputError(f"method must be 'pearson' or 'spearman', not {method!r}")
    a, b = _vector(x), _vector(y)
    if len(a) != len(b):
        raise InputError(f"cannot pair {len(a)} values with {len(b)}")
    both = ~(np.isnan(a) | np.isnan(b))
    a, b = a[both], b[both]
    if len(a) < 2 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return _UNKNOWN
    if method == "spearman":
        a, b = pd.Series(a).rank().to_numpy(), pd.Series(b).rank().to_numpy()
    r = float(np.corrcoef(a, b)[0, 1])
    if len(a) < 4:
        return _UNKNOWN._replace(estimate=r)
    variance = (1 + r * r / 2 if method == "spearman" else 1) / (len(a) - 3)
    half = float(np.tanh(special.ndtri(upper(level)) * np.sqrt(variance)))
    return Interval(r, (r - half) / (1 - r * half), (r + half) / (1 + r * half))


def bootstrap(
    data: Any,
    statistic: Callable[[Any], Any] = mean,
    *,
    by: Any = None,
    n: int = 2000,
    seed: int = 0,
    level: float = 0.95,
) -> Interval:
    """A statistic and its percentile bootstrap interval.

    Parameters
    ----------
    data
        A table or an array, whose rows are resampled.
    statistic
        Takes a resample, of the same type as `data`, and returns a number or an `Interval`.
        The default is the mean of one column, without its missing values.
    by
        Resample whole clusters: the name of a column, or a label for each row.
    n
        The number of resamples. Those whose statistic is undefined (NaN) are left out.
    """
    if n < 1:
        raise InputError(f"n must be at least 1, not {n}")
    tabular = isinstance(data, pd.DataFrame | pd.Series)
    data = data if tabular else np.asarray(data)
    codes = _clusters(data, by)
    if not len(codes):
        return _UNKNOWN
    sizes = np.bincount(codes)
    rng, k = np.random.default_rng(seed), len(sizes)

    if statistic is mean or (statistic is np.mean and data.ndim == 1):
        x = _vector(data.drop(columns=by) if isinstance(by, str) else data)
        known = ~np.isnan(x) if statistic is mean or tabular else np.ones(len(x), bool)
        sums = np.column_stack([np.bincount(codes[known], x[known], k), np.bincount(codes, known)])
        with np.errstate(invalid="ignore"):
            estimate = float(np.divide(*sums.sum(axis=0)))
            draws = np.divide(*resampled_sums(sums, n, seed).T)
    else:
        members, ends = np.argsort(codes, kind="stable"), np.cumsum(sizes)

        def measure(rows: np.ndarray) -> float:
            value = statistic(data.take(rows, axis=0))
            return float(value.estimate if isinstance(value, Interval) else value)

        def resample() -> np.ndarray:
            picks = rng.integers(k, size=k)
            if by is None:
                return picks
            shifts = np.repeat(ends[picks] - np.cumsum(sizes[picks]), sizes[picks])
            return members[shifts + np.arange(len(shifts))]

        estimate = measure(np.arange(len(codes)))
        draws = np.array([measure(resample()) for _ in range(n)])
    return percentiles(estimate, draws if k > 1 else [], level)


def resampled_sums(values: np.ndarray, n: int, seed: int) -> np.ndarray:
    """The column sums of `n` resamples of a matrix's rows: all that a ratio of sums needs."""
    rng, k = np.random.default_rng(seed), len(values)
    sums, batch = np.empty((n, values.shape[1])), max(16, 2**16 // k)
    for done in range(0, n, batch):
        picks = rng.integers(k, size=(min(batch, n - done), k))
        counts = np.array([np.bincount(pick, minlength=k) for pick in picks], float)
        sums[done : done + batch] = counts @ values
    return sums


def percentiles(estimate: float, draws: ArrayLike, level: float = 0.95) -> Interval:
    """An estimate, with limits from those of its resampled values that are defined."""
    draws = np.asarray(draws, float)
    if not len(draws := draws[np.isfinite(draws)]):
        return _UNKNOWN._replace(estimate=float(estimate))
    return Interval(float(estimate), *np.quantile(draws, [1 - upper(level), upper(level)]).tolist())


def log_bayes_factor(r2: float, n: int, predictors: int) -> float:
    """The natural log of the JZS Bayes factor for a regression, against the intercept alone.

    The prior on g is inverse-gamma(1/2, n r^2 / 2), with r = sqrt(2) / 4 (Liang et al., 2008;
    Rouder and Morey, 2012). Subtract two values to compare two models of the same rows.
    """
    if not (0 <= r2 < 1 and 0 <= predictors < n - 1):
        raise InputError(
            f"a Bayes factor needs 0 <= R2 < 1 and more rows than coefficients, not R2 = {r2}"
            f" with {n} rows and {predictors} predictors"
        )
    rate, step = n / 16, 0.01
    log_g = np.log(rate) + np.arange(-20, 100, step)  # the trapezoid rule, exact to rounding here
    g = np.exp(log_g)
    likelihood = (n - 1 - predictors) / 2 * np.log1p(g) - (n - 1) / 2 * np.log1p(g * (1 - r2))
    prior = (np.log(rate / np.pi) - log_g) / 2 - rate / g
    return float(special.logsumexp(likelihood + prior) + np.log(step))


def _vector(values: Any) -> np.ndarray:
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = np.ravel(values)
    if np.ndim(values) > 1:
        raise InputError(f"expected one column of numbers, not the shape {np.shape(values)}")
    try:
        x = pd.Series(values).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected numbers: {error}") from None
    if np.isinf(x).any():
        raise InputError(f"{np.isinf(x).sum()} of the {len(x)} values are infinite")
    return x


def _clusters(data: Any, by: Any) -> np.ndarray:
    if by is None:
        return np.arange(len(data))
    if isinstance(by, str) and not isinstance(data, pd.DataFrame):
        raise InputError(f"by={by!r} names a column, but the data is not a table")
    codes = pd.factorize(column(data, by) if isinstance(by, str) else pd.Series(by))[0]
    if len(codes) != len(data) or (codes < 0).any():
        raise InputError(f"by must give a cluster for each of the {len(data)} rows")
    return codes
