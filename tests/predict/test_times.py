import numpy as np
import pandas as pd
import pytest

from lexlib.errors import InputError
from lexlib.predict import times as own


def test_the_users_rows_and_columns_survive_a_clash_of_names():
    items = pd.DataFrame({"word": ["b", "a"], "reason": ["x", "y"]}, index=[7, 3])
    table = own.join(items, pd.DataFrame({"score": [1, 2], "reason": ["", "too long"]}))
    assert table.columns.tolist() == ["word", "reason", "score", "model_reason"]
    assert table.values.tolist() == [["b", "x", 1, ""], ["a", "y", 2, "too long"]]


@pytest.mark.parametrize(
    ("subjects", "formula"),
    [(1, "log(rt) ~ score"), (6, "log(rt) ~ score + (1 | subject) + (1 | word)")],
)
def test_times_are_fitted_by_item_or_by_trial(subjects, formula):
    rng = np.random.default_rng(0)
    subject, word = np.indices((subjects, 30)).reshape(2, -1)
    trials = pd.DataFrame({"subject": subject, "word": word, "score": rng.normal(size=30)[word]})
    trials["rt"] = np.exp(6 + 0.2 * trials.score + rng.normal(0, 0.02, len(trials)))
    fit = own.fit_times(trials, "score", ["word"])
    assert fit.formula == formula
    assert fit.interval("score").estimate == pytest.approx(0.2, abs=0.02)
    with pytest.raises(InputError, match="fewer than three"):
        own.fit_times(trials.assign(score=1.0), "score", ["word"])
