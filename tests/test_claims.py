"""The rules of docs/verdicts.md, and the intervals that they are applied to."""

import numpy as np
import pandas as pd
import pytest

from lexlib import stats
from lexlib.results import above, claims, differs, matches, reaches, weigh


@pytest.mark.parametrize(
    ("rule", "estimate", "verdict"),
    [
        (differs(0), (-1, -2, -0.1), "reproduced"),
        (differs(0), (0, -0.001, 0.001), "inconclusive"),
        (matches(10), (8, 6, 9.5), "reproduced"),
        (matches(10), (7, 6, 8.9), "not reproduced"),
        (matches(10), (14, 12, 16), "not reproduced"),
        (matches(10), (6, -1, 13), "inconclusive"),
        (reaches(0.8, null=0.5), (0.95, 0.9, 0.99), "reproduced"),
        (reaches(0.8, null=0.5), (0.7, 0.65, 0.75), "not reproduced"),
        (reaches(-10), (-14, -16, -12), "reproduced"),
    ],
)
def test_each_rule(rule, estimate, verdict):
    assert rule.verdict(estimate) == verdict


def test_the_published_value_passes_and_no_effect_does_not():
    rng = np.random.default_rng(0)
    for published, null in rng.normal(size=(50, 2)):
        half = abs(published - null) / 20
        for rule in matches(published, null), reaches(published, null):
            assert rule.verdict((published, published - half, published + half)) == "reproduced"
            assert rule.verdict((null, null - half, null + half)) == "not reproduced"


def test_only_predictions_are_reproduced_or_totalled():
    rows = pd.DataFrame([weigh({"a": ((2, 1, 3), above(0))}, kind) for kind in claims.KINDS])
    assert rows.verdict.tolist() == ["reproduced", "passed", "supported"]
    assert sum(claims.totals(rows).values()) == 1


def test_an_interval_over_seeds_and_items_covers_the_true_mean():
    rng = np.random.default_rng(0)
    design = pd.MultiIndex.from_product([range(6), range(30)], names=["seed", "item"]).to_frame()
    covered = 0
    for _ in range(300):
        y = rng.normal(size=(6, 1)) / 2 + rng.normal(size=30) + rng.normal(size=(6, 30))
        found = stats.mean_over(design.assign(y=y.ravel()), "y", ["seed", "item"])
        covered += found.low < 0 < found.high
    assert 0.91 < covered / 300 < 0.99
