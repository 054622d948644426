"""Reference grids: the rows of the model matrix behind marginal predictions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import interpolate, special

from lexlib.errors import InputError
from lexlib.stats.design import Design
from lexlib.stats.formula import Term
from lexlib.stats.intervals import upper

_POINTS = 50
_FEW = 5


def reference_grid(
    design: Design, xs: list[str], bys: list[str], at: Mapping[str, Any], cells: bool = False
) -> tuple[pd.DataFrame, np.ndarray]:
    """The values of `xs` and `bys` to predict at, and an averaged row of the matrix for each.

    For `cells`, as in emmeans, a number that takes two values is a factor, and any other is held
    at its mean, unless it is shown and takes few.
    """
    terms = [term for term, _ in design.coding]
    predictors = _columns(design, sum(terms, ()))
    shown = [*xs, *bys]
    for name in [*shown, *at]:
        if name not in predictors:
            known = ", ".join(predictors) or "none"
            raise InputError(f"{name!r} is not a column in the fixed effects, which use {known}")
    if twice := [name for name in shown if shown.count(name) > 1]:
        raise InputError(f"x and by are both {twice[0]!r}")
    coded = [
        node
        for term in terms
        for node in term
        if node.value in ("factor", "as.factor", "ordered", "relevel") and node.kind == "call"
    ]
    discrete = _columns(design, tuple(coded))

    few = shown if cells else bys
    values: dict[str, Any] = {}
    for name in predictors:
        seen = design.columns[name]
        if name in at:
            values[name] = [at[name]] if np.ndim(at[name]) == 0 else list(at[name])
            if not values[name]:
                raise InputError(f"at gives no value for {name}")
        elif isinstance(seen, pd.Categorical):
            values[name] = pd.Categorical(seen.categories, seen.categories)
        elif name in discrete or len(np.unique(seen)) <= (_FEW if name in few else 2 * cells):
            values[name] = np.unique(seen)
        elif cells and name in xs:
            raise InputError(
                f"{name} is continuous: give its values, as in at={{{name!r}: [0, 1]}}"
            )
        elif name in xs:
            distinct = np.unique(seen)
            two = len(distinct) <= 2
            values[name] = distinct if two else np.linspace(seen.min(), seen.max(), _POINTS)
        elif name in bys and not cells:
            values[name] = np.unique(np.quantile(seen, [0.1, 0.5, 0.9], method="nearest"))
        else:
            values[name] = [seen.mean()]

    def crossing(names: list[str]) -> pd.DataFrame:
        return pd.MultiIndex.from_product([values[n] for n in names], names=names).to_frame(False)

    grid, blocks = crossing(shown[::-1]), []
    for term, contrasts in design.coding:  # a term at a time, to cross only the factors in it
        others = [name for name in _columns(design, term) if name not in shown]
        rows = design.recode(crossing(shown[::-1] + others), [(term, contrasts)])
        blocks.append(rows.reshape(len(grid), -1, rows.shape[1]).mean(axis=1))
    return grid[shown], np.hstack(blocks)


def _columns(design: Design, variables: Term) -> list[str]:
    names = (node.value for v in variables for node in v.walk() if node.kind == "name")
    return [name for name in dict.fromkeys(names) if name in design.columns]


def adjusted(
    t: np.ndarray, df: np.ndarray, means: int, method: str, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """The p-values and critical values of one family: the differences among some `means`.

    As in emmeans, Holm's method takes Bonferroni's critical values.
    """
    if method not in ("tukey", "holm", "bonferroni", "none"):
        raise InputError(f"adjust must be tukey, holm, bonferroni or none, not {method!r}")
    p, known = 2 * special.stdtr(df, -np.abs(t)), np.isfinite(t)
    tests = 1 if method == "none" else max(known.sum(), 1)
    critical = special.stdtrit(df, share := 1 - (1 - upper(level)) / tests)
    if method == "tukey" and means > 2:
        from scipy.stats import studentized_range  # slow to import

        p[known] = studentized_range.sf(np.abs(t[known]) * 2**0.5, means, df[known])
        # Each quantile takes 0.1 s. Its ratio to Bonferroni's is smooth in 1 / df, so a few do.
        nodes = np.unique(inverse := (1 / df[known]).round(9))
        if len(nodes) > _FEW:
            nodes = nodes[0] + np.ptp(nodes) * (1 + np.polynomial.chebyshev.chebpts2(_FEW)) / 2
        free = 1 / nodes.clip(1e-12)
        ratios = studentized_range.ppf(level, means, free) / special.stdtrit(free, share) / 2**0.5
        critical[known] *= interpolate.krogh_interpolate(nodes, ratios, inverse)
    elif method == "holm":
        p[known] = holm(p[known])
    else:
        p *= tests
    return np.minimum(p, 1), critical


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment of a family of p-values."""
    order = np.argsort(p)
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[order.argsort()]
