"""`stats.gains`, with the statistics that the literature on priming reports beside it."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lexlib import stats
from lexlib.stats import Gains as Gains


def gains(
    table: pd.DataFrame,
    response: str,
    baseline: Sequence[str],
    predictors: Sequence[str],
    *,
    by: str,
    intercepts: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> Gains:
    """Add each of `predictors` in turn to a regression on `baseline`, as `stats.gains` does.

    The table has the out-of-sample gain's ``estimate``, ``low`` and ``high``. The rest is of the
    fit to all ``n`` rows: its gain ``in_sample``, ``slope``, ``r2`` and ``aic``; and against the
    baseline, ``aic_change`` and ``log10_bf``, the JZS Bayes factor. With `intercepts`, the Bayes
    factor leaves them out of its prior.
    """
    found = stats.gains(
        table.reset_index(drop=True),
        response,
        baseline,
        predictors,
        by=by,
        intercepts=intercepts,
        resamples=resamples,
        seed=seed,
    )
    rows, own = table.iloc[found.residuals.index], found.table
    y, n, terms = rows[response].to_numpy(float), len(rows), found.baseline_columns
    groups = pd.factorize(rows[by])[0] if intercepts else np.zeros(n, int)
    within = ((y - (np.bincount(groups, y) / np.bincount(groups))[groups]) ** 2).sum()
    rss, left = (n * y.var() * (1 - r2) for r2 in (own.r2_in_sample, found.baseline_in_sample))

    def evidence(residual: float, added: int) -> float:
        r2 = float(np.clip(1 - residual / within, 0, 1 - 1e-12))
        return stats.log_bayes_factor(r2, n - groups.max(), terms + added) / np.log(10)

    added = own["columns"].clip(lower=1)
    summary = own[["estimate", "low", "high", "slope"]].assign(
        r2=own.r2_in_sample,
        aic=n * np.log(2 * np.pi * rss / n) + n + 2 * (groups.max() + terms + added + 2),
        aic_change=n * np.log(rss / left) + 2 * added,
        log10_bf=np.array(list(map(evidence, rss, added))) - evidence(left, 0),
        n=n,
        in_sample=own.in_sample,
    )
    residuals = found.residuals.set_axis(rows.index)
    return dataclasses.replace(found, table=summary, residuals=residuals)
