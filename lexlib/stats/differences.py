"""Contrasts between means, with intervals that allow for whatever recurs."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from lexlib.stats.intervals import Interval
from lexlib.stats.summaries import mean_over
from lexlib.stats.variables import column


def contrast_over(
    table: pd.DataFrame,
    value: str,
    by: str,
    weights: Mapping[Hashable, float],
    over: str | Sequence[str] = (),
) -> Interval:
    """A weighted sum of the means at some levels of `by`, clustered as in `mean_over`.

    The levels may differ in variance. The result is NaN if one of them has no value.

    >>> table = pd.DataFrame({"group": list("aabb"), "score": [3, 5, 1, 2]})
    >>> contrast_over(table, "score", "group", {"a": 1, "b": -1}).estimate
    2.5
    """
    values, levels = pd.Series(column(table, value)).astype(float), pd.Series(column(table, by))
    kept = (levels.isin(list(weights)) & values.notna()).to_numpy()
    x, cell = values.to_numpy()[kept], pd.Index(list(weights)).get_indexer(levels[kept])
    sizes, signs = np.bincount(cell, minlength=len(weights)), np.array(list(weights.values()))
    if not sizes.all():
        return Interval(np.nan, np.nan, np.nan)
    means = np.bincount(cell, x) / sizes
    influence = (len(x) * signs / sizes)[cell] * (x - means[cell])
    spread = mean_over(table[kept].assign(**{value: influence}), value, over)
    estimate, half = float(signs @ means), spread.high - spread.estimate
    return Interval(estimate, estimate - half, estimate + half)
