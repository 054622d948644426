"""Sets of items that differ in one respect and are alike in others."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from lexlib import words
from lexlib.errors import InputError

MOST_PAIRS = 50_000_000
_BARRED = 1e9


class Matched(NamedTuple):
    """Matched ``items``, numbered in the column ``set``, and the ``balance`` that they reach."""

    items: pd.DataFrame
    balance: pd.DataFrame


def match(
    pool: pd.DataFrame,
    by: str,
    on: str | Iterable[str] | Mapping[str, float],
    *,
    n: int | None = None,
    exact: str | Iterable[str] = (),
    caliper: float | None = None,
) -> Matched:
    """Give each item of the smallest group a partner from every other group.

    Partners are chosen by optimal assignment: the sum of their squared distances, in standard
    deviations of the pool, is the least possible. A row with a gap in these columns is left out.

    Parameters
    ----------
    by
        The column that names each row's group.
    on
        The numeric columns to match on, or a weight for each.
    n
        Keep only this many sets, the closest.
    exact
        Columns of any type in which partners must be equal.
    caliper
        The most by which partners may differ on any of `on`, in standard deviations.

    Returns
    -------
    Matched
        ``items`` holds rows of the pool, with their index, the closest set first. ``balance`` has a
        row for each variable and group: ``n``, ``mean``, ``sd``, and the standardised difference
        from the smallest group ``before`` and ``after`` matching.

    Examples
    --------
    >>> pool = pd.DataFrame({"type": list("aabbb"), "zipf": [2.0, 4.0, 4.1, 6.0, 2.3]})
    >>> match(pool, "type", "zipf").items.zipf.tolist()
    [4.0, 4.1, 2.0, 2.3]
    """
    weights = dict(on) if isinstance(on, Mapping) else dict.fromkeys(words.listed(on), 1.0)
    names, equal = list(weights), words.listed(exact)
    table = _usable(pool, by, weights, equal)
    if n is not None and n < 1 or caliper is not None and caliper < 0:
        raise InputError("n must be 1 or more, and caliper 0 or more")
    values = table[names].to_numpy(float)
    scaled = values / np.where(values.std(0) > 0, values.std(0, ddof=1), 1)
    weighted = scaled * np.sqrt(list(weights.values()))
    strata = table.groupby(equal).ngroup().to_numpy() if equal else np.zeros(len(table))
    groups = table.groupby(by, sort=False, observed=True).indices
    if len(groups) < 2:
        raise InputError(f"{by!r} must name two or more groups with complete rows")
    first, *others = sorted(groups.values(), key=len)
    if len(first) * len(others[-1]) > MOST_PAIRS:
        raise InputError(
            f"groups of {len(first):,} and {len(others[-1]):,} give over {MOST_PAIRS:,} pairs: "
            "match a sample of the pool"
        )
    costs = []
    for rows in others:
        cost = cdist(weighted[first], weighted[rows], "sqeuclidean")
        cost[strata[first, None] != strata[rows]] = _BARRED
        if caliper is not None:
            cost[cdist(scaled[first], scaled[rows], "chebyshev") > caliper] = _BARRED
        costs.append(cost)
    anchors, partners = _sets(costs, min(n or len(first), len(first)))
    if len(anchors) < (n or 1):
        raise InputError(f"the pool gives {len(anchors):,} matched sets, not {n or 'one'}")
    sets = np.column_stack([first[anchors], *map(np.take, others, partners)])
    items = table.iloc[sets.ravel()].assign(set=np.arange(len(sets)).repeat(len(groups)) + 1)
    return Matched(items, _balance(table, items, by, names))


def _usable(
    pool: pd.DataFrame, by: str, weights: dict[str, float], equal: list[str]
) -> pd.DataFrame:
    """The rows that have every value."""
    if not weights or min(weights.values()) < 0:
        raise InputError("give at least one column to match on, and no weight under 0")
    for name in (by, *weights, *equal):
        if name not in pool:
            raise InputError(f"the pool has no column {name!r}, only {', '.join(map(str, pool))}")
        if name in weights and not pd.api.types.is_numeric_dtype(pool[name]):
            raise InputError(f"{name!r} is not numeric: give it as `exact`")
    if "set" in pool:
        raise InputError("the pool has a column 'set', which would be overwritten: rename it")
    table = pool.dropna(subset=[by, *weights, *equal])
    return table[np.isfinite(table[list(weights)].to_numpy(float)).all(1)]


def _assign(cost: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The `n` rows and columns of least total cost. Dummy columns take up the other rows."""
    spare = np.full((len(cost), len(cost) - n), -1.0)
    rows, columns = linear_sum_assignment(np.hstack([cost, spare]))
    real = columns < cost.shape[1]
    return rows[real], columns[real]


def _sets(costs: list[np.ndarray], n: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `n` rows, closest first, and the column that each takes in each matrix."""
    rows = np.arange(len(costs[0]))
    if len(costs) == 1:
        rows = _assign(costs[0], n)[0]
    while True:
        columns = np.array([_assign(cost[rows], len(rows))[1] for cost in costs])
        total = np.sum([c[rows, at] for c, at in zip(costs, columns, strict=True)], axis=0)
        kept = np.argsort(total, kind="stable")[: min(n, (total < _BARRED).sum())]
        if len(kept) == len(rows):
            return rows[kept], columns[:, kept]
        rows = rows[kept]  # those that remain may now have better partners


def _balance(pool: pd.DataFrame, items: pd.DataFrame, by: str, names: list[str]) -> pd.DataFrame:
    """Differences are in the pool's within-group SD, so that before and after share a unit."""
    groups, tables = items[by].unique().tolist(), []
    for name in names:
        before, after = (
            t[name]
            .astype(float)
            .groupby(t[by].to_numpy())
            .agg(["size", "mean", "std"])
            .reindex(groups)
            for t in (pool, items)
        )
        unit = np.sqrt((before["std"] ** 2).mean()) or 1
        table = after.set_axis(["n", "mean", "sd"], axis=1).assign(
            before=(before["mean"] - before["mean"].iloc[0]) / unit,
            after=(after["mean"] - after["mean"].iloc[0]) / unit,
        )
        tables.append(table)
    return pd.concat(tables, keys=names, names=["variable", "group"]).reset_index()
