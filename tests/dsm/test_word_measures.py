from itertools import combinations

import numpy as np
import pytest
from dsm import plain

from lexlib import dsm
from lexlib.neighbours import unit


@pytest.fixture(scope="module")
def space():
    return dsm.Space([f"w{n}" for n in range(40)], np.random.default_rng(0).normal(size=(40, 5)))


def test_diversity_is_one_less_the_mean_cosine_of_a_words_passages(space):
    text = plain.random_corpus(0, types=200)
    parts = np.split(text.tokens, range(100, len(text.tokens), 100))
    counts = np.array([np.bincount(part, minlength=len(text.words)) for part in parts]).T
    own = counts[dsm.look_up(text, space.words)]
    shares = own / own.sum(axis=1, keepdims=True)
    weights = 1 + (shares * np.log(shares + 1e-300)).sum(axis=1) / np.log(len(parts))
    passages = unit((np.log1p(own) * weights[:, None]).T @ space.vectors)
    passages = unit(passages - passages.mean(axis=0))
    expected = [
        1 - np.mean([a @ b for a, b in combinations(passages[row > 0], 2)] or [np.nan])
        for row in counts
    ]
    found = dsm.usage(text, space, 100)
    np.testing.assert_array_equal(found.contexts, (counts > 0).sum(axis=1))
    np.testing.assert_allclose(found.diversity, expected, atol=1e-4)
    assert dsm.usage(text, space, 1000).diversity.isna().all()


def test_a_word_is_left_out_of_the_regression_that_predicts_it(space):
    values = np.random.default_rng(1).normal(3, size=30)
    x, y = unit(space.vectors) - unit(space.vectors[:30]).mean(axis=0), values - values.mean()

    def expected(row):
        rest = np.setdiff1d(range(30), row)
        weights = np.linalg.solve(x[rest].T @ x[rest] + np.eye(5), x[rest].T @ y[rest])
        return values.mean() + x[row] @ weights

    found = dsm.project(space, values, ["w4", "w35", "yak"])
    np.testing.assert_allclose(found, [expected(4), expected(35), np.nan])


def test_a_scale_runs_between_its_two_ends(space):
    to_w9 = dsm.similarity(space, ["w1", "w2", "w3"], ["w9"] * 3)
    found = dsm.scale(space, ["w1", "w2", "gnu"], ["w3"], ["w9", "yak"])
    np.testing.assert_allclose(found, [to_w9 @ [0.5, 0.5, -1], np.nan])
    assert np.isnan(dsm.scale(space, ["w1", "gnu", "yak"], ["w3"], ["w9"])).all()


def test_consistency_is_the_weighted_cosine_with_words_that_begin_alike(space):
    frequencies, family = np.arange(40.0, 0, -1), [1, *range(10, 15)]
    cosines = dsm.similarity(space, ["w1"] * 6, [f"w{n}" for n in family])
    expected = [np.average(cosines, weights=frequencies[family]), 1, 1, np.nan]
    found = dsm.consistency(space, frequencies, ["w1", "w2", "w39", "yak"], among=15)
    np.testing.assert_allclose(found, expected)
