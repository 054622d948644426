"""Gradient boosting, as the best that a set of predictors can do with any interactions."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits


def held_out(predictors: pd.DataFrame, response: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each row's prediction from the other folds. Fold -1 is never fitted, and gets their mean."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    x = pd.get_dummies(predictors).to_numpy(float)
    found, folds = np.zeros(len(x)), np.unique(fold[fold >= 0])
    settings = {"learning_rate": 0.08, "max_iter": 300, "min_samples_leaf": 40, "max_features": 0.4}
    with threadpool_limits(1):
        for one in folds:
            rows = (fold >= 0) & (fold != one)
            model = HistGradientBoostingRegressor(**settings, early_stopping=True, random_state=0)
            model.fit(x[rows], response[rows])
            predicted = model.predict(x[~rows])
            found[~rows] += predicted / np.where(fold[~rows] < 0, len(folds), 1)
    return found
