"""Generalised models against glmmTMB and lme4 (workflow/make.R), and a plain likelihood."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy import stats as laws

from lexlib import stats
from lexlib.errors import InputError
from lexlib.stats import families
from lexlib.stats.design import build
from lexlib.stats.formula import read
from lexlib.stats.laplace import Laplace

HERE = Path(__file__).with_name("workflow")
TRIALS = pd.read_csv(HERE / "trials.csv")
CASES = json.loads((HERE / "glmm.json").read_text())
RESPONSES = {"binomial": "correct", "poisson": "count", "gamma": "rt", "inverse_gaussian": "rt"}
PAIRS = [(family, link) for family, links in families.LINKS.items() for link in links]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['link']} {case['formula']}")
def test_against_glmmtmb_and_lme4(case):
    fit = stats.glmer(
        case["formula"], TRIALS, case["family"], case["link"], weights=case["weights"]
    )
    theirs = pd.DataFrame(case["fixed"]).set_index("term")
    assert fit.converged and not fit.separated
    assert (fit.criterion, fit.aic) == pytest.approx((case["criterion"], case["aic"]), abs=1e-3)
    assert ((fit.fixed.estimate - theirs.estimate).abs() < 0.002 * theirs.se).all()
    assert_allclose(fit.fixed.se, theirs.se, 0.005)
    sd = fit.variances.dropna(subset="sd").query("group != 'Dispersion'").sd
    assert_allclose(sorted(sd), sorted(case["sd"]), 0.01, 0.002)
    assert np.nan_to_num(fit.sigma, nan=1) == pytest.approx(case["sigma"], rel=1e-3)
    assert_allclose(fit.fitted[:5], case["fitted"], 1e-3)
    if case["lme4"] and case["link"] != "probit":  # lme4 takes the expected curvature
        assert fit.criterion == pytest.approx(case["lme4"]["criterion"], abs=0.01)
        peer = pd.DataFrame(case["lme4"]["fixed"]).set_index("term")
        assert ((fit.fixed.estimate - peer.estimate).abs() < 0.01 * peer.se).all()
        assert_allclose(fit.fixed.se, peer.se, 0.02)
    if case["emmeans"]:
        ours, pairs = fit.pairwise("prime", "group"), pd.DataFrame(case["emmeans"]["pairs"])
        assert_allclose(ours[["estimate", "se"]], pairs[["estimate", "SE"]], 0.005, 1e-3)
        assert_allclose(ours.p, pairs["p.value"], atol=0.002)  # theirs are on finite df


@pytest.mark.parametrize("link", ["log", "identity", "inverse"])
def test_inverse_gaussian_maximises_the_plain_laplace_likelihood(link):
    table = TRIALS[TRIALS.subject > 22]
    fit = stats.glmer("rt ~ x + (1 | subject)", table, "inverse_gaussian", link)
    mean = {"log": np.exp, "identity": lambda eta: eta, "inverse": np.reciprocal}[link]

    def criterion(intercept, slope, sd, sigma):
        total = 0.0
        for _, rows in table.groupby("subject"):
            y, x = rows.rt.to_numpy(), rows.x.to_numpy()

            def loss(u, y=y, x=x):
                mu = mean(intercept + slope * x + sd * u)
                log = -np.log(2 * np.pi * sigma**2 * y**3) - (y - mu) ** 2 / (sigma**2 * mu**2 * y)
                return u**2 - log.sum()

            u, h = optimize.minimize_scalar(loss, (-1, 1)).x, 1e-2
            total += loss(u) + np.log((loss(u + h) - 2 * loss(u) + loss(u - h)) / (2 * h * h))
        return total

    best = np.array([*fit.fixed.estimate, *fit.variances.sd])
    assert criterion(*best) == pytest.approx(fit.criterion, abs=1e-4)
    for step in np.diag([*fit.fixed.se, *fit.variances.sd * [0.3, 0.05]]) / 10:
        assert min(criterion(*best + step), criterion(*best - step)) > fit.criterion


@pytest.mark.parametrize(("family", "link"), PAIRS)
def test_the_gradient_is_the_criterions(family, link):
    formula = read(f"{RESPONSES[family]} ~ x + (x | subject) + (1 | item) + (1 | pair)")
    criterion = Laplace(build(formula, TRIALS), families.named(family, link))
    rng = np.random.default_rng(0)
    at, way = criterion.start + rng.normal(0, 0.005, len(criterion.start)), rng.normal(size=8)
    way = 1e-5 * np.resize(way, len(at))
    change = (criterion(at + way).criterion - criterion(at - way).criterion) / 2
    assert criterion(at).gradient @ way == pytest.approx(change, rel=1e-3)


@pytest.mark.parametrize("family", RESPONSES)
def test_a_fits_own_simulation_has_normal_residuals(family):
    fit = stats.glmer(f"{RESPONSES[family]} ~ x + (1 | subject)", TRIALS, family)
    again = stats.glmer("y ~ x + (1 | subject)", TRIALS.assign(y=fit.simulate()[0]), family)
    assert laws.kstest(again.scaled_residuals(seed=1), "norm").pvalue > 0.01
    assert again.interval("x").low < fit.fixed.estimate["x"] < again.interval("x").high


def test_counts_and_single_trials_give_the_same_estimates():
    cells = TRIALS.groupby(["subject", "prime"], as_index=False).correct.agg(
        ["sum", "size", "mean"]
    )
    single = stats.glmer("correct ~ prime + (1 | subject)", TRIALS)
    paired = stats.glmer("cbind(sum, size - sum) ~ prime + (1 | subject)", cells)
    shares = stats.glmer("mean ~ prime + (1 | subject)", cells, weights="size")
    for fit in (paired, shares):
        assert_allclose(fit.fixed, single.fixed, 1e-3)
        assert_allclose(fit.observed("prime").estimate, TRIALS.groupby("prime").correct.mean())


def test_wald_and_likelihood_ratio_tests_agree():
    small, large = (
        stats.glmer(f"correct ~ {x} + (1 | subject)", TRIALS) for x in ("x", "x + prime")
    )
    test = stats.compare(large, small).iloc[1]
    assert test.chisq == pytest.approx(small.criterion - large.criterion) and test.df == 2
    assert large.anova().chisq["prime"] == pytest.approx(test.chisq, rel=0.1)


def test_separation_and_singularity_are_flagged_and_saved():
    certain = TRIALS.assign(correct=TRIALS.correct.mask(TRIALS.prime == "none", 1))
    fit = stats.glmer("correct ~ prime + (1 | subject)", certain)
    assert fit.separated and "Separation" in fit.summary()
    saved = json.loads(json.dumps(fit.to_dict(), allow_nan=False))
    assert saved["format"] == 2 and "Separation" in stats.describe(saved)[2]
    assert stats.glmer("I(subject > 9) ~ x + (1 | subject)", TRIALS).separated
    alike = pd.DataFrame({"y": [0, 1, 1] * 20, "group": np.repeat(range(10), 6)})
    fit = stats.glmer("y ~ 1 + (1 | group)", alike)
    assert fit.singular and fit.converged and not fit.separated
    assert fit.fixed.estimate.iloc[0] == pytest.approx(np.log(2))


def test_margins_are_probabilities():
    fit = stats.glmer("correct ~ x + (1 | subject)", TRIALS)
    curve = fit.marginal("x", at={"x": [-30, 0, 30]})
    assert ((curve.low > 0) & (curve.low < curve.estimate) & (curve.high <= 1)).all()
    assert curve.estimate[1] == pytest.approx(laws.logistic.cdf(fit.fixed.estimate.iloc[0]))


@pytest.mark.parametrize(
    ("response", "options", "message"),
    [
        ("rt", {}, "needs 0 or 1"),
        ("x", {"family": "gamma"}, "above 0"),
        ("rt", {"family": "poisson"}, "needs counts"),
        ("rt", {"family": "gaussian"}, "use stats.lmer"),
        ("correct", {"link": "log"}, "logit or probit"),
        ("cbind(hits, misses)", {"family": "poisson"}, "binomial family only"),
    ],
)
def test_refusals(response, options, message):
    with pytest.raises(InputError, match=message):
        stats.glmer(f"{response} ~ z + (1 | subject)", TRIALS, **options)
