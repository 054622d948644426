"""Out-of-sample gains, against regressions refitted fold by fold."""

import numpy as np
import pandas as pd
import pytest

from lexlib import stats
from lexlib.errors import InputError


def made(seed, items=150, noise=6):
    rng = np.random.default_rng(seed)
    names = ["zipf", "good", *(f"n{i}" for i in range(noise))]
    table = pd.DataFrame(rng.normal(size=(items, len(names))), columns=names)
    table["onset"], table["word"] = rng.choice(list("ptk"), items), np.arange(items)
    table["y"] = table.zipf**2 + table.good + (table.onset == "p") + rng.normal(size=items)
    table = pd.concat([table, table], ignore_index=True)
    return table.assign(y=table.y + rng.normal(size=len(table)) / 2)


def r2(y, errors):
    return 1 - (errors**2).sum() / ((y - y.mean()) ** 2).sum()


def test_gains_are_those_of_refitted_regressions():
    table = made(0)
    table.loc[::7, "n1"] = np.nan
    sets = {"one": "good", "both": ["good", "n0 * n1"], "again": "zipf"}
    found = stats.gains(table, "y", ["poly(zipf, 2)", "onset"], sets, by="word", resamples=20)
    rows, base = table.dropna(), "y ~ poly(zipf, 2) + onset"
    fold = stats.folds(rows.word)
    assert pd.Series(fold).groupby(rows.word.to_numpy()).nunique().max() == 1
    for name, formula in {"baseline": base, "both": f"{base} + good + n0 * n1"}.items():
        fits = (stats.lm(formula, rows[fold != f]).predict(rows[fold == f]) for f in range(10))
        errors = (rows.y - pd.concat(fits).estimate)[rows.index]
        assert found.residuals[name].to_numpy() == pytest.approx(errors.to_numpy())
    scored = found.residuals.assign(
        y=rows.y, word=np.sort(rows.word.unique()).searchsorted(rows.word)
    )
    both, scored = found.table.loc["both"], scored.sort_values("word")
    expected = stats.bootstrap(scored, lambda t: r2(t.y, t.both), by="word", n=20)
    assert (both.r2, both.r2_low, both.r2_high) == pytest.approx(expected)
    assert both.estimate == pytest.approx(100 * (both.r2 - found.baseline.estimate))
    assert both.r2_in_sample == pytest.approx(stats.lm(formula, rows).r2.marginal)
    assert list(found.table["columns"]) == [1, 4, 0] and found.table.estimate["again"] == 0
    assert found.closed(1.0).estimate["both"] == pytest.approx(
        both.estimate / 100 / (1 - found.baseline.estimate)
    )


def test_a_test_set_is_scored_by_one_fit_to_the_rest():
    table = made(1)
    held = table.word % 5 == 0
    found = stats.gains(table, "y", "ns(zipf, 3)", ["good"], by="word", test=held)
    fit = stats.lm("y ~ ns(zipf, 3) + good", table.assign(y=table.y.mask(held)))
    errors = (table.y - fit.predict(table).estimate)[held]
    assert found.table.r2["good"] == pytest.approx(r2(table.y[held], errors))
    assert found.table.slope["good"] == pytest.approx(fit.fixed.estimate["good"])
    with pytest.raises(InputError, match="whole items"):
        stats.gains(table, "y", [], ["good"], by="word", test=table.index < 50)


@pytest.mark.parametrize("fixed", [False, True])
def test_intervals_cover_zero_for_noise(fixed):
    sets = {"one": "n0", "many": [f"n{i}" for i in range(6)], "good": "good"}
    covered = []
    for seed in range(60):
        table = made(seed, 400)
        test = table.word % 4 == 0 if fixed else None
        found = stats.gains(table, "y", "ns(zipf)", sets, by="word", test=test, resamples=200)
        covered.append((found.table.low <= 0) & (found.table.high >= 0))
    one, many, good = np.mean(covered, axis=0)
    assert min(one, many) >= 0.93 and good < 0.1


@pytest.mark.parametrize("dtype", ["int64", "Int64", "uint64", object])
def test_long_ids_stay_apart(dtype):
    table = made(2).assign(subject=lambda t: t.word % 20)
    long = table.assign(subject=(table.subject + 123456789012345678).astype(dtype))
    fit = stats.lmer("y ~ good + (1 | subject)", long)
    assert fit.criterion == pytest.approx(stats.lmer("y ~ good + (1 | subject)", table).criterion)
    assert fit.modes["subject"].index[1] == 123456789012345679
    assert len(stats.lm("y ~ factor(subject)", long).fixed) == 20
    assert stats.mean_over(long, "y", "subject") == stats.mean_over(table, "y", "subject")
    with pytest.raises(InputError, match="read them as text"):
        stats.lmer("y ~ good + (1 | subject)", long.astype({"subject": float}))
