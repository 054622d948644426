"""Means whose intervals allow for whatever recurs, such as seeds and items."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from lexlib.stats import intervals
from lexlib.stats.intervals import Interval
from lexlib.stats.variables import column, listed


def mean_over(
    table: pd.DataFrame, value: str, over: str | Sequence[str] = (), *, level: float = 0.95
) -> Interval:
    """The mean of a column, with an interval over each of the crossed groupings in `over`.

    The variance is clustered on each grouping, less the rows' own share where that is counted
    twice, and its degrees of freedom are Satterthwaite's. True and False get Wilson's interval at
    the effective sample size, and values that are never negative get no limit below 0.
    """
    given = pd.Series(column(table, value))
    kept = given.notna().to_numpy()
    x = given[kept].to_numpy(float)
    if len(x) < 2:
        return intervals.mean(x)
    groups = [pd.factorize(pd.Series(column(table, name))[kept])[0] for name in listed(over)]
    groups = [codes for codes in groups if codes.max() > 0] or [np.arange(len(x))]
    free = np.array([codes.max() for codes in groups])
    centred = (x - x.mean()) / len(x)
    parts = np.array([(np.bincount(codes, centred) ** 2).sum() for codes in groups]) * (
        1 + 1 / free
    )
    variance = max(parts.sum() - (len(groups) - 1) * (centred**2).sum(), parts.max())
    df = parts.sum() ** 2 / (parts**2 / free).sum() if variance else free.max()
    t, mean = special.stdtrit(df, intervals.upper(level)), float(x.mean())
    if pd.api.types.infer_dtype(table[value]) == "boolean":
        n = min(mean * (1 - mean) / variance, len(x)) if variance else free.max() + 1
        n *= (special.ndtri(intervals.upper(level)) / t) ** 2
        return intervals.proportion(mean * n, n, level=level)._replace(estimate=mean)
    half = float(t * np.sqrt(variance))
    return Interval(mean, max(mean - half, 0.0) if x.min() >= 0 else mean - half, mean + half)


def means(
    table: pd.DataFrame,
    value: str,
    by: str | Sequence[str],
    over: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """`mean_over` in each `by` cell, as ``estimate``, ``low``, ``high`` and the rows' ``n``."""
    keys = listed(by)
    cells = table.groupby(keys, observed=True, sort=False)
    rows = [(*key, *mean_over(cell, value, over or ()), cell[value].count()) for key, cell in cells]
    summary = pd.DataFrame(rows, columns=[*keys, "estimate", "low", "high", "n"])
    return summary.astype(table.dtypes[keys].to_dict())
