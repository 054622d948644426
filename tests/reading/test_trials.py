"""Networks as participants, and the intervals that the study puts on their scores."""

import numpy as np
import pandas as pd
import pytest

from lexlib import reading, recipes, stats
from lexlib.reading import probes, stimuli, trials


def test_sm89_alone_is_scored_leniently(small, settled):
    young = reading.train(small, "sm89", epochs=15)
    rows = trials.read([young, settled], small[::-1])
    assert rows.word.tolist() == 2 * small.word[::-1].tolist()
    assert (rows.exact == (rows.response == rows.pronunciation)).all()
    lenient, strict = (group for _, group in rows.groupby("network"))
    assert lenient.right.tolist() == young.accepts(lenient.word, lenient.pronunciation).tolist()
    assert lenient.right.sum() > lenient.exact.sum() and strict.right.equals(strict.exact)


def test_an_examination_is_marked_by_hand():
    words = pd.DataFrame({"word": ["dust", "have", "pint", "gave"]})
    words["pronunciation"], words["band"] = ["d^st", "h@v", "pInt", "gAv"], ["low", "high"] * 2
    words["consistency"] = ["regular consistent", "exception", "exception", "regular inconsistent"]
    nonwords = pd.DataFrame({"word": ["bint", "nazz"], "kind": ["inconsistent", "control"]})
    ruled = {"dust": "d^st", "have": "hAv", "pint": "pint", "bint": "bint"}
    exam = trials.examination(words, nonwords.assign(accepted=["bInt bint", "n@z"]), ruled.get)
    said = pd.DataFrame({"word": list(ruled), "response": ["d^st", "hAv", "pent", "bInt"]})
    marked = trials.examine(said, exam)
    assert marked[["word", "test", "hit"]].to_numpy().tolist() == [
        ["dust", "Rare regular words", True],
        ["have", "Common exceptions", False],
        ["pint", "Rare exceptions", False],
        ["bint", "Nonwords", True],
        ["have", "Errors regularised", True],
        ["pint", "Errors regularised", False],
    ]
    assert trials.examine(said[:1], exam).hit.tolist() == [True]


def test_each_lesion_of_each_network_is_its_own(settled, small):
    grid = {"severities": [0, 0.4], "projections": ["GH"], "instances": 2}
    rows = recipes.reading.lesioned([settled, settled], [*small.word, "the"], **grid)
    assert rows.groupby("lesion").size().tolist() == [len(small)] * 8
    times = rows.pivot(index="word", columns=["severity", "lesion"], values="latency")
    intact = reading.measures(settled, times.index).latency.to_numpy()
    np.testing.assert_allclose(times[0.0].T, [intact] * 4)
    assert not times[0.4].T.duplicated().any()


def test_agreement_is_the_correlation_over_resampled_pairs():
    rng = np.random.default_rng(0)
    a, b = np.corrcoef(rng.random((9, 6))), np.corrcoef(rng.random((9, 6)))
    drawn = rng.integers(9, size=9)
    pairs = [(i, j) for n, i in enumerate(drawn) for j in drawn[:n] if i != j]
    plain = np.corrcoef([a[pair] for pair in pairs], [b[pair] for pair in pairs])[0, 1]
    assert probes.agreement(a, b, np.bincount(drawn, minlength=9)[None]) == pytest.approx([plain])


def test_the_first_row_of_agreements_is_observed(settled, small):
    triples = small[:30].assign(kind=list(stimuli.KINDS) * 10)
    draws = probes.agreements([settled], triples, resamples=20)["Hidden and spelling", "regular"]
    layers, upper = probes.similarities(settled, list(small.word[1:30:3])), np.triu_indices(10, 1)
    observed = np.corrcoef(layers["Hidden"][upper], layers["Orth"][upper])[0, 1]
    assert draws[0] == pytest.approx(observed, abs=1e-6) and draws.nunique() == 21


def test_a_contrast_of_paired_means_is_the_paired_t_interval():
    x = np.random.default_rng(0).normal([0, 1, 9], [1, 3, 1], (12, 3))
    table = pd.DataFrame(x, columns=list("abc")).reset_index(names="word").melt("word")
    found = stats.contrast_over(table, "value", "variable", {"b": 1, "a": -1}, "word")
    assert found == pytest.approx(stats.mean(x[:, 1] - x[:, 0]))
    assert np.isnan(stats.contrast_over(table, "value", "variable", {"a": 1, "d": -1})).all()


def test_a_contrast_covers_the_truth_over_networks_and_words():
    rng, covered = np.random.default_rng(0), []
    table = pd.DataFrame(np.ndindex(5, 40), columns=["network", "word"])
    table["hard"] = table.word < 15
    for _ in range(200):
        noise = rng.normal(size=40)[table.word] + rng.normal(size=200)
        table["y"] = noise * (1 + table.hard) + table.hard * rng.normal(1, 0.5, 5)[table.network]
        found = stats.contrast_over(table, "y", "hard", {True: 1, False: -1}, ["network", "word"])
        covered.append(found.low < 1 < found.high)
    assert 0.9 <= np.mean(covered) <= 0.99
