"""Every model against people, on one footing: out of sample, on common items, under a ceiling."""

import zlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from lexlib import cache, stats, words
from lexlib.errors import InputError
from lexlib.stats import boosting

Sets = Mapping[str, Sequence[str]]
"""Each model's name, with its columns."""
COMMON = 0.5
"""A model that covers less than this share of a task is scored apart, on its own items."""
FEW, FEWEST = 5000, 200
"""A task under `FEW` rows has linear terms and is cross-validated. One under `FEWEST` is left."""
_COLUMNS = ["task", "model", "r2", "low", "high", "baseline", "ceiling", "n", "coverage", "common"]
_COLUMNS += ["gain", "gain_low", "gain_high", "beyond", "beyond_low", "beyond_high"]
_COLUMNS += ["closed", "closed_low", "closed_high", "r2_in_sample", "plain_baseline"]


def set_aside(spellings: Iterable[str]) -> np.ndarray:
    """Whether each spelling is in the fifth that is kept for the final score, by its CRC-32."""
    return np.array([zlib.crc32(w.lower().encode()) % 5 == 0 for w in words.listed(spellings)])


def ceiling(table: pd.DataFrame, response: str) -> float:
    """The R² that the true means would reach, from each mean's ``sd`` and ``n``; or else NaN."""
    if "sd" not in table or table["sd"].isna().all():
        return np.nan
    return float(1 - (table["sd"] ** 2 / table["n"]).mean() / table[response].var())


def sets(table: pd.DataFrame, models: Iterable[str], without: Iterable[str] = ()) -> Sets:
    """Each model's numeric columns in a table of `predict.words`, if they suit these items.

    A column suits if it varies, and has a value for most of the rows that the model scores.
    """
    numeric = table.select_dtypes("number").drop(columns=list(without), errors="ignore")
    found = {}
    for model in models:
        own = numeric.filter(regex=f"^{model}_(?!.*trained_on)")
        counts = own.count()
        found[model] = own.columns[(counts >= 0.9 * counts.max()) & (own.nunique() > 1)].tolist()
    return {model: columns for model, columns in found.items() if columns}


def terms(table: pd.DataFrame, columns: Iterable[str], df: int = 3) -> list[str]:
    """A natural spline for each column that has the values for one, and a plain term otherwise."""

    def bends(values: pd.Series) -> bool:
        numeric = pd.api.types.is_float_dtype(values) or pd.api.types.is_integer_dtype(values)
        return numeric and values.quantile(np.linspace(0, 1, df + 1)).nunique() > df

    return [f"ns(`{c}`, {df})" if df > 1 and bends(table[c]) else c for c in columns]


def score(
    task: str,
    table: pd.DataFrame,
    response: str,
    baseline: Sequence[str],
    models: Sets,
    *,
    apart: Sets = {},
    final: bool = True,
    by: str = "word",
    intercepts: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """A task's rows of the leaderboard: the baseline, each model, and all of them together.

    Parameters
    ----------
    baseline
        Plain covariates. They enter as splines, and through gradient boosting.
    models
        Compared on the items that all of them cover, but for those under `COMMON`.
    apart
        Controls and entrants: scored on those same items where they can be, and never in "all".
    final
        Fit to four fifths of the spellings, and score the fifth that is `set_aside`. Otherwise
        that fifth is dropped, and the rest are cross-validated.
    """
    table = table.replace([np.inf, -np.inf], np.nan).dropna(subset=[response, *baseline])
    table = table if final else table[~set_aside(table[by])]
    every = {**models, **apart}
    covered = {name: table[list(own)].notna().all(axis=1) for name, own in every.items()}
    wide = {name: own for name, own in models.items() if covered[name].mean() >= COMMON}
    common = table[np.all([np.ones(len(table), bool), *map(covered.get, wide)], axis=0)]
    whole = {n: own for n, own in every.items() if n not in wide and covered[n][common.index].all()}
    if len(common) < FEWEST or not wide:
        raise InputError(f"{task}: too few items have every predictor ({len(common)})")
    held = final and len(table) >= FEW
    options = {"by": by, "intercepts": intercepts, "seed": seed}
    parts = [_contest(common, response, baseline, wide, whole, held, options).assign(common=True)]
    for name in (name for name in every if name not in wide and name not in whole):
        if len(rows := common[covered[name][common.index]]) >= FEWEST:
            found = _contest(rows, response, baseline, wide, {name: every[name]}, held, options)
            parts.append(found[found["model"] == name].assign(common=False))
    board = pd.concat(parts, ignore_index=True).assign(task=task)
    shares = {name: rows.mean() for name, rows in covered.items()}
    return board.assign(coverage=board["model"].map(shares).fillna(len(common) / len(table)))[
        _COLUMNS
    ]


def _contest(
    rows: pd.DataFrame,
    response: str,
    baseline: Sequence[str],
    models: Sets,
    extra: Sets,
    held: bool,
    options: dict,
) -> pd.DataFrame:
    df, by = (3 if len(rows) >= FEW else 1), options["by"]
    test = set_aside(rows[by]) if held else None
    spelt = {name: terms(rows, own, df) for name, own in {**models, **extra}.items()}
    together = [term for name in models for term in spelt[name]]
    tried = spelt | {"all": together}
    tried |= {f"-{m}": [t for t in together if t not in spelt[m]] for m in models}
    tried |= {f"+{name}": together + spelt[name] for name in extra}
    plain = terms(rows, baseline, df + 2)
    base = list(plain)
    if not options["intercepts"]:
        fold = stats.folds(rows[by], 5 if held else 10, options["seed"])
        fold = fold if test is None else np.where(test, -1, fold)
        columns = [column for own in models.values() for column in own]
        boost = cache.cached(boosting.held_out)
        rows = rows.assign(
            boosted_baseline=boost(rows[list(baseline)], rows[response].to_numpy(), fold),
            boosted_all=boost(rows[[*baseline, *columns]], rows[response].to_numpy(), fold),
        )
        base.append("boosted_baseline")
        tried["all_boosted"] = [*together, "boosted_all"]
    gains = stats.gains(rows, response, base, tried, test=test, **options)
    unboosted = stats.gains(rows, response, plain, {"": []}, test=test, resamples=0, **options)
    top = ceiling(rows.loc[gains.residuals.index], response)
    closed, found = gains.closed(top) if top == top else None, []
    for name, row in gains.table.iterrows():
        if str(name)[0] in "+-":
            continue
        beyond = (
            gains.interval("all", less=f"-{name}")
            if name in models
            else gains.interval(f"+{name}", less="all")
            if name in extra
            else (np.nan,) * 3
        )
        share = (np.nan,) * 3 if closed is None else closed.loc[name]
        r2 = row[["r2", "r2_low", "r2_high"]]
        found.append((name, *r2, *gains.interval(str(name)), *beyond, *share, row["r2_in_sample"]))
    first = ("baseline", *gains.baseline, *[np.nan] * 9, gains.baseline_in_sample)
    board = pd.DataFrame([first, *found], columns=_COLUMNS[1:5] + _COLUMNS[10:20])
    levels = {"baseline": gains.baseline.estimate, "plain_baseline": unboosted.baseline.estimate}
    return board.assign(**levels, ceiling=top, n=len(gains.residuals))


def best(
    table: pd.DataFrame, response: str, baseline: Sequence[str], models: Sets, count: int = 3
) -> list[str]:
    """The columns that add most, chosen one at a time on the four fifths for development."""
    rows = table[~set_aside(table["word"])]
    left = [c for own in models.values() for c in own if rows[c].notna().mean() >= COMMON]
    chosen: list[str] = []
    rows, base = rows.dropna(subset=left), terms(rows, baseline)
    for _ in range(min(count, len(left))):
        gains = stats.gains(rows, response, base + chosen, left, by="word", resamples=0)
        chosen.append(left.pop(int(gains.table["estimate"].argmax())))
    return chosen
