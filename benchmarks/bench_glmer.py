"""Logistic mixed models, from a table to estimates with standard errors.

The peers are lme4's glmer, glmmTMB and GPBoost. On Debian: ``apt install r-cran-glmmtmb``.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from bench_lmer import Load, in_r, trials
from harness import Case, Missing, Peer, Timing, timed


class Result(NamedTuple):
    """What the two sides must agree on."""

    criterion: float
    estimates: np.ndarray
    se: np.ndarray


def decisions() -> pd.DataFrame:
    """158,602 lexical decisions to 374 words, by 432 people, at full or degraded contrast."""
    from lexlib.data.published.files import read_r
    from lexlib.errors import InputError

    try:
        table = read_r("armstrong2016/ld.RT.w.Rdata")
    except InputError as error:
        raise Missing(str(error)) from None
    return table[["acc", "cont", "subj", "string"]].assign(frequency=table["log10subtl"])


def errors(items: int = 200) -> pd.DataFrame:
    """Items x 50 participants, with priming effects on accuracy that differ in both."""
    table, rng = trials(items), np.random.default_rng(7)
    odds = 2 + 0.4 * table.freq + 0.3 * table.related
    for group in ("subject", "item"):
        codes, levels = pd.factorize(table[group])
        own = rng.multivariate_normal([0, 0], [[0.6, 0.2], [0.2, 0.4]], len(levels))[codes]
        odds += own[:, 0] + own[:, 1] * table.related
    return table.assign(acc=1 * (rng.logistic(size=len(table)) < odds))


def ours(formula: str, load: Load) -> Timing:
    from lexlib import stats

    def fit(formula: str, table: pd.DataFrame) -> Result:
        model = stats.glmer(formula, table)
        assert model.converged
        return Result(model.criterion, *model.fixed[["estimate", "se"]].to_numpy().T)

    return timed(partial(fit, formula, load()), partial(fit, SLOPES, errors(20)))


def from_r(package: str, formula: str, load: Load) -> Timing:
    version, (seconds, criterion, *rest) = in_r("glmer.R", package, load(), formula)
    return Timing(seconds, Result(criterion, *np.reshape(rest, (2, -1))), version)


def gpboost() -> Timing:
    import gpboost as peer

    def fit(table: pd.DataFrame) -> Result:
        full = 1.0 * (table.cont == "full")
        x = np.column_stack([np.ones(len(table)), table.frequency, full, table.frequency * full])
        groups = table[["subj", "string"]].to_numpy(str)
        model = peer.GPModel(
            group_data=groups, likelihood="bernoulli_logit", num_parallel_threads=1
        )
        model.fit(table.acc.to_numpy(), x)
        found = np.asarray(model.get_coef(std_err=True))
        return Result(2 * model.get_current_neg_log_likelihood(), *found)

    table = decisions()
    return timed(partial(fit, table), partial(fit, table.sample(500, random_state=0)))


def check(criterion: float, estimates: float, se: float, ours: Result, theirs: Result) -> str:
    np.testing.assert_allclose(ours.criterion, theirs.criterion, atol=criterion, rtol=0)
    np.testing.assert_allclose((ours.estimates - theirs.estimates) / ours.se, 0, atol=estimates)
    np.testing.assert_allclose(ours.se, theirs.se, rtol=se)
    return f"criterion agrees to {criterion:g}, estimates to {estimates:g} SE and SEs to {se:.0%}"


def case(name: str, formula: str, load: Load, *others: Peer, headline: str = "") -> Case:
    peers = [
        Peer(
            "glmmTMB", partial(from_r, "glmmTMB", formula, load), partial(check, 0.01, 0.01, 0.02)
        ),
        Peer("lme4", partial(from_r, "lme4", formula, load), LOOSE),
    ]
    return Case(
        f"glmer: {name}", partial(ours, formula, load), [*peers, *others], formula, headline
    )


LOOSE = partial(check, 20, 0.5, 0.25)  # lme4 stops its inner search early; GPBoost's is stochastic
SLOPES = "acc ~ related * freq + (related | subject) + (related | item)"
CASES = [
    case(
        "158,602 lexical decisions",
        "acc ~ frequency * cont + (1 | subj) + (1 | string)",
        decisions,
        Peer("GPBoost 1.8.0", gpboost, LOOSE),
        headline="A logistic mixed model of 158,602 trials",
    ),
    case("200 x 50 with correlated slopes", SLOPES, errors),
]
