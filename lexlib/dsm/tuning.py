"""Bayesian optimisation of a model's settings, by Optuna's tree-structured Parzen estimator."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lexlib.compute import progress
from lexlib.data.texts import Corpus
from lexlib.dsm.scores import similarity
from lexlib.dsm.space import Space
from lexlib.dsm.training import train_variants


def tune(
    corpus: Corpus,
    model: str,
    ranges: Mapping[str, Any],
    score: Callable[[Space], float],
    *,
    trials: int = 12,
    min_count: int = 5,
    words: Iterable[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Search for the settings that maximise `score`. The first third of the trials are random.

    Parameters
    ----------
    ranges
        For each setting: a list of choices, a tuple of two bounds, or one fixed value. Bounds are
        searched on a log scale unless the lower is zero, and in whole numbers if both are whole.

    Returns
    -------
    DataFrame
        ``model``, ``trial``, ``settings`` (as JSON) and ``score``. A trial has a row for each kind
        of vector that the model gives, and counts as the best of them.
    """
    import optuna  # slow to import

    def suggest(trial: optuna.Trial, name: str, options: Any) -> Any:
        if isinstance(options, list):
            return trial.suggest_categorical(name, options)
        if not isinstance(options, tuple):
            return options
        low, high = options
        if isinstance(low + high, int):
            return trial.suggest_int(name, low, high, log=low > 0)
        return float(f"{trial.suggest_float(name, low, high, log=low > 0):.2g}")

    verbosity, kept = optuna.logging.get_verbosity(), None if words is None else list(words)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(n_startup_trials=max(2, trials // 3), seed=seed)
    study, rows = optuna.create_study(direction="maximize", sampler=sampler), []
    optuna.logging.set_verbosity(verbosity)
    for number in progress(range(trials), f"Tuning {model}"):
        trial = study.ask()
        settings = {name: suggest(trial, name, options) for name, options in ranges.items()}
        spaces = train_variants(
            corpus, model, min_count=min_count, words=kept, seed=seed, **settings
        )
        scores = {kind: score(space) for kind, space in spaces.items()}
        study.tell(trial, max(scores.values()))
        for kind, value in scores.items():
            chosen = settings | ({"vector": kind} if kind else {})
            rows.append((model, number, json.dumps(chosen), value))
    return pd.DataFrame(rows, columns=["model", "trial", "settings", "score"])


def priming_score(
    pairs: pd.DataFrame, response: str, baseline: Sequence[str]
) -> Callable[[Space], float]:
    """A `score`: how closely a space's cosines follow the speed of response, within each target.

    It is their correlation, in a table of ``prime`` and ``target``, with what the `baseline`
    columns and an intercept for each target leave of `response`, with its sign turned.
    """

    def score(space: Space) -> float:
        cosines = similarity(space, pairs["prime"], pairs["target"])
        rows = pairs[[*baseline, response]].assign(cosine=cosines).dropna()
        within = (rows - rows.groupby(pairs["target"]).transform("mean")).to_numpy(float)
        known, both = within[:, :-2], within[:, -2:]
        left = both - known @ np.linalg.lstsq(known, both)[0]
        return round(float(-np.corrcoef(left.T)[0, 1]), 5)

    return score
