"""Matched sets, against a list of every assignment."""

import itertools

import numpy as np
import pandas as pd
import pytest

from lexlib import stimuli
from lexlib.errors import InputError


def pool(seed, sizes=(4, 6)):
    rng = np.random.default_rng(seed)
    group = np.repeat(list("abc")[: len(sizes)], sizes)
    columns = {"group": group, "x": rng.normal(size=len(group)) + (group != "a")}
    columns |= {"y": 50 * rng.normal(size=len(group)), "kind": rng.integers(2, size=len(group))}
    return pd.DataFrame(columns).sample(frac=1, random_state=seed)


@pytest.mark.parametrize(("seed", "n"), [(0, 4), (1, 4), (2, 2), (3, 3)])
def test_the_assignment_is_the_best_of_all(seed, n):
    table = pool(seed)
    z = (table[["x", "y"]] / table[["x", "y"]].std() * [1, 2]).sort_index().to_numpy()
    best = min(
        ((z[list(first)] - z[list(second)]) ** 2).sum()
        for first in itertools.combinations(range(4), n)
        for second in itertools.permutations(range(4, 10), n)
    )
    rows = stimuli.match(table, "group", {"x": 1, "y": 4}, n=n).items.index
    assert ((z[rows[::2]] - z[rows[1::2]]) ** 2).sum() == pytest.approx(best)


@pytest.mark.parametrize("seed", range(4))
def test_sets_keep_their_constraints(seed):
    table = pool(seed, (15, 60, 60))
    items = stimuli.match(table, "group", ["x", "y"], exact="kind", caliper=0.7).items
    assert items.index.is_unique
    pd.testing.assert_frame_equal(items.drop(columns="set"), table.loc[items.index])
    for _, rows in items.groupby("set"):
        assert sorted(rows.group) == list("abc") and rows.kind.nunique() == 1
        gaps = (rows[["x", "y"]] - rows[["x", "y"]].iloc[0]).abs() / table[["x", "y"]].std()
        assert gaps.max(axis=None) <= 0.7


@pytest.mark.parametrize("labels", [("a", "b"), (True, False), (1, 0)])
def test_the_balance_is_that_of_the_items(labels):
    table = pool(0, (20, 300))
    table["group"] = np.where(table.group == "a", *labels)
    items, balance = stimuli.match(table, "group", "x")
    means = [items.x[items.group == label].mean() for label in labels]
    assert balance.group.tolist() == list(labels) and balance.n.tolist() == [20, 20]
    assert balance["mean"].tolist() == pytest.approx(means)
    unit = np.sqrt(table.groupby("group").x.var().mean())
    assert balance.after[1] == pytest.approx((means[1] - means[0]) / unit)
    assert abs(balance.after[1]) < 0.1 < 0.5 < balance.before[1]


def test_rows_with_gaps_are_left_out():
    table = pd.DataFrame({"group": list("aabbb"), "x": [1, np.nan, np.inf, 5, 1.5]})
    assert stimuli.match(table, "group", "x").items.x.tolist() == [1, 1.5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"on": "z"}, "no column 'z'"),
        ({"on": "group"}, "not numeric"),
        ({"on": []}, "at least one"),
        ({"on": "x", "n": 5}, "gives 4 matched sets, not 5"),
        ({"on": "x", "caliper": 0}, "gives 0"),
    ],
)
def test_a_bad_call_says_why(call, message):
    with pytest.raises(InputError, match=message):
        stimuli.match(pool(0), "group", **call)
