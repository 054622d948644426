"""A model for each predictor, all on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lexlib import compute, stats
from lexlib.errors import InputError
from lexlib.predict.times.trials import COVARIATES, item_columns, kinds
from lexlib.stats.syntax import Node, parse
from lexlib.stats.variables import Variables, column, listed

FEWEST_ITEMS, FEWEST_ERRORS, MOST_CONDITIONS = 5, 10, 12
_FEWEST_FOLDED = 40  # items, for cross-validation


@dataclass(eq=False, repr=False)
class Analysis:
    """The models of one outcome, for one kind of item.

    Attributes
    ----------
    kind, outcome
        Such as "words", and "time" or "accuracy".
    rows
        The trials that the models share, out of the `offered` that could have been used.
    baseline, fits
        The model without predictors, and one with each.
    apart
        Fits of the predictors that cover too few items to be compared, each on its own rows.
    sloped
        Whether by-participant slopes were tried.
    gains
        What each predictor adds to the baseline, for the mean times of held-out items.
    skipped, unfitted, omitted
        Why a predictor has no model, why none has, and why a covariate that varies was left out.
    """

    kind: str
    outcome: str
    response: str
    item: list[str]
    rows: pd.DataFrame
    offered: int
    covariates: list[str] = field(default_factory=list)
    condition: str | None = None
    baseline: stats.Fit | None = None
    fits: dict[str, stats.Fit] = field(default_factory=dict)
    apart: dict[str, stats.Fit] = field(default_factory=dict)
    sloped: bool = False
    gains: stats.Gains | None = None
    skipped: dict[str, str] = field(default_factory=dict)
    unfitted: str = ""
    omitted: dict[str, str] = field(default_factory=dict)

    @property
    def fixed(self) -> list[str]:
        """The baseline's fixed terms."""
        name = self.condition
        numeric = name and pd.api.types.is_numeric_dtype(self.rows[name])
        condition = [f"factor({quoted(name)})" if numeric else quoted(name)] if name else []
        return [*map(quoted, self.covariates), *condition]

    def __repr__(self) -> str:
        lines = [f"{self.kind}, {self.outcome}: {self.unfitted or f'{len(self.rows):,} rows'}"]
        lines += [f"  {fit.formula}" for fit in (self.fits | self.apart).values()]
        return "\n".join(lines + [f"  no model of {x}: {why}" for x, why in self.skipped.items()])


def fit(
    trials: pd.DataFrame,
    predictors: str | Sequence[str] | Mapping[str, str],
    response: str = "log(rt)",
    *,
    covariates: Sequence[str] = COVARIATES,
    condition: str | None = "condition",
    slopes: bool = True,
    coverage: float = 0.5,
) -> Analysis:
    """Add each predictor in turn to a mixed model of the covariates and the condition.

    Parameters
    ----------
    trials
        One part of `split`.
    response
        A formula's left side, such as ``"I(-1000/rt)"``, fitted to the trials that `screen` kept.
        Or ``"correct"``, fitted to all trials by a binomial model.
    covariates, condition
        Columns. One that does not vary is left out, and so is frequency for nonwords.
    slopes
        Let a predictor's effect differ among participants, as far as `simplified` allows.
    coverage
        The shared rows keep at least this share of the items. A predictor that would cost more
        is fitted apart.
    """
    names, item, present = listed(predictors), item_columns(trials), kinds(trials).unique()
    if len(present) > 1:
        raise InputError("the trials mix words and nonwords: fit each part of times.split(trials)")
    accuracy, kind = response == "correct", str(present[0]) if len(present) else "items"
    rows = trials.reset_index(drop=True)
    for name in [*names, *covariates, *(x for x in listed(condition) if x != "condition")]:
        values = column(rows, name)
        if name in names and isinstance(values, pd.Categorical) and rows[name].dtype != bool:
            if len(values.categories):
                raise InputError(f"the predictor {name} must hold numbers")
            values = np.full(len(rows), np.nan)
        if name in names or not isinstance(values, pd.Categorical):
            numbers = np.asarray(values, float)
            rows[name] = np.where(np.isfinite(numbers), numbers, np.nan)
    if accuracy:
        rows = rows[rows["correct"].notna()] if "correct" in rows else rows[:0]
    elif "screened" in rows:
        rows = rows[rows["screened"] == "kept"]
    found = Analysis(kind, "accuracy" if accuracy else "time", response, item, rows, len(rows))
    if accuracy and "correct" not in rows:
        found.unfitted = "the file does not say which responses were correct"
        return found

    wanted = [x for x in covariates if rows[x].nunique() > 1 and (x, kind) != ("zipf", "nonwords")]
    if condition in rows and 1 < rows[condition].nunique() <= MOST_CONDITIONS:
        found.condition = condition
    elif condition and condition in rows and rows[condition].nunique() > 1:
        found.omitted[condition] = f"it has more than {MOST_CONDITIONS} levels"
    usable = rows.dropna(
        subset=[*wanted, *listed(found.condition), *rows.columns.intersection(["subject"])]
    )
    found.rows, shared = _common(usable, names, item, coverage)
    levels = found.rows[found.condition].nunique() if found.condition else 1
    found.condition = found.condition if levels > 1 else None
    room = len(found.rows.drop_duplicates(item[0])) - FEWEST_ITEMS - (levels - 1) * (len(item) < 2)
    wanted = [x for x in wanted if found.rows[x].nunique() > 1]
    found.covariates = wanted[: max(room, 0)]
    found.omitted |= dict.fromkeys(wanted[max(room, 0) :], "there were too few items")
    try:
        found.baseline = _model(found, found.rows, None, slopes)
    except InputError as error:
        found.unfitted = str(error)
        return found

    def attempt(name: str) -> stats.Fit | InputError:
        try:
            own = found.rows if name in shared else usable.dropna(subset=name)
            return _model(found, own, name, slopes)
        except InputError as error:
            return error

    for name, result in zip(names, compute.each(attempt, names), strict=True):
        if isinstance(result, InputError):
            found.skipped[name] = str(result)
        else:
            (found.fits if name in shared else found.apart)[name] = result
    found.sloped = slopes and any(_slope(found.rows, name) for name in found.fits)
    if found.fits and not accuracy and found.rows[item[0]].nunique() >= _FEWEST_FOLDED:
        found.gains = _gains(found)
    return found


def simplified(
    fixed: str,
    groups: Sequence[str],
    rows: pd.DataFrame,
    slope: str | None = None,
    optional: Sequence[str] = (),
) -> stats.Fit:
    """Fit the fullest random effects that the data support.

    Each of `groups` and `optional` has an intercept, and the first group a correlated `slope`. If
    that term is singular or the fit fails to converge, the correlation goes. Then the slope and
    the `optional` terms go if their variance is zero, which changes no estimate.
    """

    def attempt(terms: list[str]) -> stats.Fit:
        formula = " + ".join([fixed, *(f"({term})" for term in terms)])
        if fixed.startswith("correct ~"):
            return stats.glmer(formula, rows)
        return (stats.lmer if terms else stats.lm)(formula, rows)

    terms = [f"1 | {group}" for group in [*groups, *optional]]
    spare = set(terms[len(groups) :])
    if slope:
        terms[0] = f"{slope} | {groups[0]}"
    model = attempt(terms)
    if slope and (groups[0] in model.singular_terms or not model.converged):
        terms[:1] = f"1 | {groups[0]}", f"0 + {slope} | {groups[0]}"
        model, spare = attempt(terms), spare | {terms[1]}
    zero = model.variances.loc[lambda table: table.group.isin(model.singular_terms)]
    vanished = {
        f"1 | {group}" if term == "(Intercept)" else f"0 + {term} | {groups[0]}"
        for group, term in zip(zero.group, zero.term, strict=True)
    }
    gone = spare & vanished if model.converged else spare
    return attempt([term for term in terms if term not in gone]) if gone else model


def quoted(name: str) -> str:
    """A column's name as a formula writes it."""
    return str(Node("name", name))


def _common(
    rows: pd.DataFrame, names: list[str], item: list[str], coverage: float
) -> tuple[pd.DataFrame, list[str]]:
    """The rows that the best-covering predictors all have, and those predictors."""
    covered = rows[names].notna().groupby([rows[x] for x in item], observed=True).any()
    order = covered.sum().sort_values(ascending=False, kind="stable").index
    shared: list[str] = []
    for name in (name for name in order if rows[name].nunique() > 1):
        left = covered[[*shared, name]].all(axis=1).sum()
        if left >= max(coverage * covered[[*shared, name][0]].sum(), FEWEST_ITEMS):
            shared.append(name)
    return rows.dropna(subset=shared), shared


def _model(plan: Analysis, rows: pd.DataFrame, predictor: str | None, slopes: bool) -> stats.Fit:
    if len(rows.drop_duplicates(plan.item)) < FEWEST_ITEMS:
        raise InputError(f"fewer than {FEWEST_ITEMS} items have {'it' if predictor else 'data'}")
    if predictor and rows[predictor].nunique() < 2:
        raise InputError("it is the same for every item")
    groups, optional = _groups(rows, plan.item, plan.condition if slopes else None)
    if plan.outcome == "accuracy":
        if not FEWEST_ERRORS <= rows["correct"].sum() <= len(rows) - FEWEST_ERRORS:
            raise InputError(f"there are fewer than {FEWEST_ERRORS} errors, or correct responses")
        if not groups:
            raise InputError("neither participants nor items recur")
    term = quoted(predictor or "")
    slope = _slope(rows, predictor) if predictor and slopes and "subject" in groups else None
    fixed = " + ".join([x for x in plan.fixed if x != term] + [term] * bool(predictor)) or "1"
    model = simplified(f"{plan.response} ~ {fixed}", groups, rows, slope, optional)
    if term in model.aliased:
        raise InputError("the covariates and the condition determine it")
    return model


def _slope(rows: pd.DataFrame, predictor: str) -> str | None:
    """The predictor's by-participant slope, if it varies within participants."""
    if "subject" not in rows:
        return None
    within = rows.groupby("subject", observed=True)[predictor].nunique()
    enough = len(within) > 1 and within.median() > 1 and len(rows) >= 3 * len(within)
    return f"scale({quoted(predictor)})" if enough else None


def _gains(plan: Analysis) -> stats.Gains | None:
    """Cross-validation on each item's mean in each condition, less its participants' means."""
    rows, names = plan.rows, list(plan.fits)
    y = pd.Series(Variables(rows)(parse(plan.response)), rows.index)
    if "subject" in rows and rows["subject"].duplicated().any():
        y -= y.groupby(rows["subject"], observed=True).transform("mean")
    columns = list(dict.fromkeys([*plan.covariates, *names]))
    keys = list(dict.fromkeys([*plan.item, *listed(plan.condition), *columns]))
    means = y.groupby([rows[key] for key in keys], observed=True).mean().rename("mean time")
    try:
        return stats.gains(means.reset_index(), "mean time", plan.fixed, names, by=plan.item[0])
    except InputError:  # too few items for so many columns
        return None


def _groups(
    rows: pd.DataFrame, item: list[str], condition: str | None
) -> tuple[list[str], list[str]]:
    """The groupings that recur: participants and items, then their cells. None comes twice."""
    main = [[name] for name in ["subject", *item] if name in rows]
    cells = [item, *([*group, condition] for group in (["subject"], item) if condition)]
    seen: list[np.ndarray] = []

    def fresh(names: list[str]) -> bool:
        if not set(names) <= set(rows):
            return False
        codes = rows.groupby(names, sort=False, observed=True).ngroup().to_numpy()
        new = 1 < codes.max() + 1 < len(rows) and not any(np.array_equal(codes, x) for x in seen)
        seen.append(codes)
        return new

    if condition:
        fresh([condition])  # it is a fixed effect
    first, second = ([":".join(map(quoted, x)) for x in side if fresh(x)] for side in (main, cells))
    return first, second
