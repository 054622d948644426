import numpy as np
import pandas as pd
import pytest
from dsm import plain

from lexlib import data, dsm, stats
from lexlib.errors import InputError


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(160, 3)), columns=["base", "good", "noise"])
    table["target"] = np.repeat([f"t{n}" for n in range(40)], 4)
    table["length"], shift = np.repeat(rng.normal(size=(2, 40)), 4, axis=1)
    table["y"] = table.base + table.length - 0.5 * table.good + shift + rng.normal(size=160)
    table.loc[::9, "noise"] = np.nan
    return table


@pytest.mark.parametrize("intercepts", [False, True])
def test_gains_are_those_of_two_regressions(rows, intercepts):
    def fits(table):
        base = "y ~ base + " + ("target" if intercepts else "length")
        return stats.lm(base, table), stats.lm(f"{base} + good", table)

    def gain(table):
        small, large = fits(table)
        return 100 * (large.r2.marginal - small.r2.marginal)

    options = {"by": "target", "intercepts": intercepts, "resamples": 12}
    found = dsm.gains(rows, "y", ["base", "length"], ["good", "noise"], **options)
    good, (small, large) = found.table.loc["good"], fits(rows.dropna())
    assert (good.n, good.r2, good.aic) == pytest.approx((large.n, large.r2.marginal, large.aic))
    assert good.aic_change == pytest.approx(large.aic - small.aic)
    assert good.slope == pytest.approx(large.fixed.estimate["good"])
    assert good.in_sample == pytest.approx(gain(rows.dropna()))
    assert found.interval("good") == pytest.approx((good.estimate, good.low, good.high))
    assert found.interval(["good", "noise"], less="good").high < 0
    assert good.log10_bf > 1 and found.table.log10_bf["noise"] < 0.5


def test_the_bayes_factor_is_against_the_baseline(rows):
    small, large = (stats.lm(f, rows).r2.marginal for f in ("y ~ base", "y ~ base + good"))
    expected = stats.log_bayes_factor(large, 160, 2) - stats.log_bayes_factor(small, 160, 1)
    found = dsm.gains(rows, "y", ["base"], ["good", "base"], by="target", resamples=0).table
    assert found.log10_bf["good"] == pytest.approx(expected / np.log(10))
    assert found.estimate["base"] == 0
    with pytest.raises(InputError, match="too few"):
        dsm.gains(rows[:3], "y", ["base"], ["good"], by="target")


def test_mediated_triples_have_no_short_cut():
    links = "lion tiger .5,lion mane .3,tiger stripes .4,stripes zebra .1,cat dog .6,dog bone .5"
    links += ",bone cat .05,war peace .5,peace quiet .5"
    norms = pd.DataFrame(map(str.split, links.split(",")), columns=["cue", "target", "forward"])
    found = dsm.pairs.mediated_triples(norms.astype({"forward": float}))
    assert found.to_numpy().tolist() == [["lion", "tiger", "stripes"]]


@pytest.mark.parametrize("seed", range(3))
def test_controls_are_the_same_primes_and_unrelated(seed):
    triples = data.bundled.table("priming_triples.tsv")
    assert len(triples) >= 96 and triples.target.is_unique
    links = triples.rename(columns={"prime": "cue"})
    controls = dsm.pairs.re_pair(triples.mediator, triples.target, links, seed)
    assert sorted(controls) == sorted(triples.mediator)
    assert not ((triples.mediator == controls) | (triples.target == controls)).any()
    assert not dsm.pairs.linked(links, controls, triples.target).any()
    with pytest.raises(InputError, match="no unrelated prime for 'b'"):
        dsm.pairs.re_pair(["a"], ["b"], links)


@pytest.mark.parametrize("window", [3, None])
def test_mutual_information_follows_its_formula(window):
    corpus = plain.random_corpus(0)
    n, total = len(corpus.words), len(corpus.tokens)
    h = plain.before(corpus, n, np.ones(window or 20))
    met, (a, b) = h + h.T, np.triu_indices(n, 1)
    words, chance = np.array(corpus.words), corpus.counts[a] * corpus.counts[b] / total
    found = dsm.pairs.cooccurrence(corpus, [*words[a], "yak"], [*words[b], "w1"], window)
    assert found.iloc[-1].isna().all()
    np.testing.assert_array_equal(found["count"][:-1], met[a, b])
    seen, width = met[a, b] > 0, met.sum() / total
    count, chance = met[a, b][seen], chance[seen]
    expected = np.log2(count / chance), np.log2(count / chance / width)
    expected += ((count - chance * width) / count**0.5,)
    np.testing.assert_allclose(found[:-1][seen][["mi", "pmi", "t"]].T, expected)
    assert (found.mi[:-1][~seen] == 0).all()


def test_collocates_have_the_highest_and_the_median_t():
    corpus = plain.random_corpus(0, types=260, sentences=3000)
    links = pd.DataFrame({"cue": corpus.words, "target": "none"})
    cues = corpus.words[200:]
    t = dsm.pairs.cooccurrence(corpus, cues, ["w3"] * len(cues)).t.set_axis(cues)
    ranked = t[t > 0].sort_index().sort_values(kind="stable").index
    found = dsm.pairs.collocates(corpus, ["w3", "yak"], links)
    assert found.to_numpy().tolist() == [["w3", ranked[-1], ranked[len(ranked) // 2]]]
    links.loc[links.cue == ranked[-1], "target"] = "w3"
    assert dsm.pairs.collocates(corpus, ["w3"], links).high.tolist() == [ranked[-2]]


def test_the_priming_score_is_a_partial_correlation_within_targets(rows):
    rng, table = np.random.default_rng(1), rows.assign(prime=[f"p{n}" for n in range(160)])
    space = dsm.Space([*table.prime, *table.target.unique()], rng.normal(size=(200, 4)))
    table["cosine"] = dsm.similarity(space, table.prime, table.target)
    left = [stats.lm(f"{name} ~ base + target", table).residuals for name in ("y", "cosine")]
    score = dsm.priming_score(table, "y", ["base"])(space)
    assert score == pytest.approx(-np.corrcoef(left)[0, 1], abs=1e-5)


def test_dz_is_the_mean_over_the_sd_and_its_interval_is_as_wide_as_theory_says():
    table = pd.DataFrame(np.random.default_rng(0).normal([1, 0.2], 1, (400, 2)), columns=["a", "b"])
    table.loc[:50, "b"] = np.nan
    sizes, found = table.mean() / table.std(), stats.dz(table, {"a": 1})
    assert stats.dz(table, {"a": 1, "b": -1}).estimate == pytest.approx(sizes.a - sizes.b)
    assert found.high - found.low == pytest.approx(3.92 * np.sqrt(1.5 / 400), rel=0.15)


def test_seeds_that_differ_widen_an_interval():
    assert stats.over_seeds([]) is None
    assert stats.over_seeds([(1, 0, 3)] * 3) == pytest.approx((1, 0, 3))
    assert stats.over_seeds([(x, x, x) for x in (1, 2, 4)]) == pytest.approx(stats.mean([1, 2, 4]))
    table = pd.DataFrame({"model": "a", "estimate": [1, 2], "low": [0, 1], "high": [2, 3], "n": 5})
    pooled = stats.pool_seeds(table, "model").iloc[0]
    assert (pooled.n, pooled.high) == pytest.approx((5, 1.5 + np.hypot(1, 12.7062 / 2)))
