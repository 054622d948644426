"""The close of every notebook: a user's items beside a model's predictions for them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lexlib import figures, stats
from lexlib.errors import InputError
from lexlib.results import Run


def join(items: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """The user's rows and columns, then the predictions. On a clash ours gain ``model_``."""
    if len(items) != len(predictions):
        raise ValueError(f"{len(predictions)} predictions for {len(items)} items")
    table = items.reset_index(drop=True)
    for name, column in predictions.reset_index(drop=True).items():
        while name in table:
            name = f"model_{name}"
        table[name] = column
    return table


def fit_times(trials: pd.DataFrame, predictor: str, item: Sequence[str]) -> stats.Fit:
    """Regress log ``rt`` on a prediction, with an intercept for each grouping that repeats."""
    used = trials.dropna(subset=["rt", predictor])
    if used[predictor].nunique() < 3:
        raise InputError("fewer than three different predictions have a response time")
    groups = [g for g in ("subject", *item) if g in used and 1 < used[g].nunique() < len(used)]
    formula = " + ".join([f"log(rt) ~ {predictor}", *(f"(1 | {group})" for group in groups)])
    return (stats.lmer if groups else stats.lm)(formula, trials)


def report(
    run: Run,
    items: pd.DataFrame,
    predictions: pd.DataFrame,
    predictors: Mapping[str, str],
    item: Sequence[str] = ("word",),
) -> None:
    """Save the table ``own_items``. If it has response times, fit and draw them.

    Parameters
    ----------
    items
        The user's table.
    predictions
        A row for each of the user's, with a ``reason`` wherever the model could not take one.
    predictors
        The predictions to set against ``rt``, each in a model of its own, with their axis labels.
    item
        The columns of `items` that identify an item.
    """
    table = join(items, predictions)
    scored = int((predictions["reason"].fillna("") == "").sum())
    run.table("own_items", table, f"{scored:,} of {len(table):,} items scored.")
    if "rt" not in items:
        return
    design = items.filter(["rt", "subject", *item]).reset_index(drop=True)
    trials = design.join(predictions[list(predictors)].astype(float).reset_index(drop=True))
    fits = {}
    for name, label in predictors.items():
        try:
            fit = fit_times(trials.replace([np.inf, -np.inf], np.nan), name, item)
        except InputError as error:
            print(f"No model of rt on {name}: {error}")
            continue
        fits[name] = run.fit(f"own_{name}", fit, f"Your response times against: {label}.")
    if fits:
        _draw(run, fits, predictors)


def _draw(run: Run, fits: Mapping[str, stats.Fit], labels: Mapping[str, str]) -> None:
    columns = min(len(fits), 3)
    fig, axes = figures.new(columns, -(-len(fits) // columns), sharey=True, squeeze=False)
    drawn = []
    for ax, (name, fit) in zip(axes.flat, fits.items(), strict=False):
        curve = figures.marginal(fit, name, ax=ax).rename(columns={name: "value"})
        drawn.append(curve.assign(predictor=name))
        ax.set(
            xlabel=labels[name], ylabel="Log response time" * ax.get_subplotspec().is_first_col()
        )
    for ax in axes.flat[len(fits) :]:
        ax.remove()
    caption = "Your response times against each prediction: marginal fits with 95% bands."
    run.figure("own_times", fig, pd.concat(drawn), caption)
