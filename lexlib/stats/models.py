"""Fitting linear and generalised models, and comparing them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg, special

from lexlib.compute import one_thread
from lexlib.errors import InputError
from lexlib.stats import families
from lexlib.stats.criterion import Criterion
from lexlib.stats.design import Design, build
from lexlib.stats.fit import Fit
from lexlib.stats.formula import read
from lexlib.stats.laplace import Laplace
from lexlib.stats.optimise import minimise

Weights = str | ArrayLike | None
Contrasts = str | Mapping[str, Any] | None


@one_thread
def lmer(
    formula: str,
    table: pd.DataFrame,
    reml: bool = True,
    *,
    weights: Weights = None,
    contrasts: Contrasts = None,
) -> Fit:
    """Fit a linear mixed model, as R's ``lmerTest::lmer`` does.

    Parameters
    ----------
    formula
        In lme4's notation, such as ``"log(rt) ~ related + (related | subject) + (1 | item)"``.
    table
        A row an observation. Rows that lack one of the model's values are dropped and counted.
    reml
        Use restricted maximum likelihood or, if false, maximum likelihood.
    weights
        A column, or a number for each row. A row's residual variance is divided by its weight.
    contrasts
        "treatment", "sum", "helmert", "sdif" or "poly", for every factor; or a dict that gives
        some factors one of these, or a matrix with a row a level.
    """
    parsed = read(formula)
    if not parsed.random:
        raise InputError(f"{parsed.text} has no random term such as (1 | item); use stats.lm")
    return _mixed(build(parsed, table, weights, contrasts), bool(reml))


@one_thread
def glmer(
    formula: str,
    table: pd.DataFrame,
    family: str = "binomial",
    link: str | None = None,
    *,
    weights: Weights = None,
    contrasts: Contrasts = None,
) -> Fit:
    """Fit a generalised linear mixed model by the Laplace approximation, as R's glmmTMB does.

    Parameters
    ----------
    formula, table, contrasts
        As for `lmer`. A binomial response is 0 or 1, or ``cbind(successes, failures)``.
    family
        "binomial", "poisson", "gamma" or "inverse_gaussian".
    link
        For binomial, "logit" (the default) or "probit". Otherwise "log" (the default) or, for
        gamma and inverse Gaussian, "identity" or "inverse".
    weights
        The number of trials behind a binomial proportion. In other families, how many times each
        row counts.
    """
    parsed, chosen = read(formula), families.named(family, link)
    if not parsed.random:
        raise InputError(f"{parsed.text} has no random term such as (1 | item)")
    if parsed.response.value == "cbind" and parsed.response.args and chosen.name != "binomial":
        raise InputError(f"{parsed.response} is a response for the binomial family only")
    design = build(parsed, table, weights, contrasts, dispersed=chosen.dispersed)
    chosen.check(design.y, design.weights, str(parsed.response))
    return _generalised(design, chosen)


@one_thread
def lm(
    formula: str, table: pd.DataFrame, *, weights: Weights = None, contrasts: Contrasts = None
) -> Fit:
    """Fit a formula with no random terms by least squares. The result is used like `lmer`'s."""
    parsed = read(formula)
    if parsed.random:
        raise InputError(f"{parsed.text} has a random term; use stats.lmer")
    return _least_squares(build(parsed, table, weights, contrasts))


def refit(fit: Fit, design: Design) -> Fit:
    """Fit another design in the same way."""
    if fit.family != "gaussian":
        return _generalised(design, fit._family)
    return _mixed(design, fit.reml) if design.random else _least_squares(design)


def _least_squares(design: Design) -> Fit:
    from statsmodels.regression.linear_model import WLS  # slow to import

    n, p = design.x.shape
    norms = np.linalg.norm(design.r, axis=0)
    ols = WLS(design.y, design.x / norms, design.weights, hasconst=False).fit(method="qr")
    if np.sqrt(ols.ssr) <= 1e-12 * np.sqrt(design.weights @ design.y**2):
        raise InputError(f"the fixed effects predict {design.formula.response} exactly")
    return Fit(
        reml=False,
        criterion=float(-2 * ols.llf),
        sigma=float(np.sqrt(ols.scale)),
        converged=True,
        identified=True,
        _design=design,
        _beta=ols.params / norms,
        _covariance=ols.cov_params() / np.outer(norms, norms),
        _sensitivity=np.zeros((0, p, p)),
        _residual_df=n - p,
        _effects={},
    )


@one_thread
def compare(a: Fit, b: Fit) -> pd.DataFrame:
    """A likelihood-ratio test of two fits to the same rows, as R's ``anova(a, b)``.

    REML fits are refitted by maximum likelihood.

    Returns
    -------
    A row a model, the smaller first: ``parameters``, ``aic``, ``bic``, ``criterion``, ``chisq``,
    ``df``, ``p``, ``singular`` and ``converged``. The test is in the second row, and is NaN
    unless the smaller model is a special case of the larger.
    """
    if a.n != b.n:
        raise InputError(f"the fits are to different rows ({a.n} and {b.n}); drop missing values")
    if not np.allclose(a._design.y, b._design.y, rtol=1e-12, atol=0):
        raise InputError("the fits are to different responses or rows, so they cannot be compared")
    if not np.array_equal(a._design.weights, b._design.weights):
        raise InputError("the fits have different weights, so they cannot be compared")
    if a._family.dispersed != b._family.dispersed:
        raise InputError(f"the likelihoods of {a.family} and {b.family} fits cannot be compared")
    fits = [_mixed(fit._design, False) if fit.reml else fit for fit in (a, b)]
    small, large = fits = sorted(fits, key=lambda fit: fit.parameters)
    chisq = df = np.nan
    alike = a._family == b._family
    if alike and small.parameters < large.parameters and _nested(small._design, large._design):
        chisq = max(small.criterion - large.criterion, 0.0)
        df = large.parameters - small.parameters
    test = {"chisq": chisq, "df": df, "p": special.chdtrc(df, chisq)}
    columns = {k: [getattr(f, k) for f in fits] for k in ("parameters", "aic", "bic", "criterion")}
    columns |= {name: [np.nan, value] for name, value in test.items()}
    columns |= {k: [getattr(f, k) for f in fits] for k in ("singular", "converged")}
    return pd.DataFrame(columns, pd.Index([fit.formula for fit in fits], name="formula"))


def _mixed(design: Design, reml: bool) -> Fit:
    criterion = Criterion(design, reml)
    theta, point, sensitivity, converged, _ = minimise(criterion)
    effects = criterion.effects(theta)
    interior = converged and not any(term.singular for term in effects.values())
    flat = interior and len(sensitivity) < len(theta)
    return Fit(
        reml=reml,
        criterion=point.criterion,
        sigma=point.sigma,
        converged=converged,
        identified=criterion.structure.identified() and not flat,
        _design=design,
        _beta=point.beta,
        _covariance=point.covariance,
        _sensitivity=sensitivity,
        _residual_df=criterion.df,
        _effects=effects,
    )


def _generalised(design: Design, family: families.Family) -> Fit:
    try:
        criterion = Laplace(design, family)
        parameters, point, _, converged, covariance = minimise(criterion)
        effects = criterion.effects(parameters)
    except np.linalg.LinAlgError as error:
        raise InputError(f"cannot fit this model with the {family.link} link: {error}") from None
    return Fit(
        reml=False,
        criterion=point.criterion,
        sigma=float(point.sigma),
        converged=converged,
        identified=criterion.structure.identified(),
        separated=criterion.separated or (family.name == "binomial" and _unanimous(design)),
        _design=design,
        _beta=point.beta,
        _covariance=criterion.covariance(covariance),
        _sensitivity=np.zeros(0),
        _residual_df=np.inf,
        _effects=effects,
        _family=family,
    )


def _unanimous(design: Design) -> bool:
    """Whether some group's levels each give one response only, so that its variance is infinite."""
    for term in design.random:
        trials = np.bincount(term.codes, design.weights)
        shares = np.bincount(term.codes, design.weights * design.y) / trials
        if trials.mean() >= 2 and np.isin(shares.round(12), [0, 1]).all():
            return True
    return False


def _nested(small: Design, large: Design) -> bool:
    """Whether the larger model spans the fixed effects and each random term of the smaller."""

    def spans(wide: np.ndarray, narrow: np.ndarray) -> bool:
        basis = linalg.orth(wide / np.linalg.norm(wide, axis=0).clip(1e-300))
        rest = np.linalg.norm(narrow - basis @ (basis.T @ narrow), axis=0)
        return bool((rest <= 1e-6 * np.linalg.norm(narrow, axis=0)).all())

    def same(a: np.ndarray, b: np.ndarray) -> bool:
        return np.array_equal(pd.factorize(a)[0], pd.factorize(b)[0])

    def implied(codes: np.ndarray, z: np.ndarray) -> bool:
        """Whether some term of the larger model can give rows this covariance."""
        for term in large.random:
            cells = pd.factorize(term.z @ np.sqrt(np.arange(2, term.z.shape[1] + 2)))[0]
            if same(term.codes, codes) and spans(term.z, z):
                return True
            if same(term.codes * (cells.max() + 1) + cells, codes):  # (1 | g:f) within (f | g)
                dummies = cells[:, None] == np.arange(min(cells.max(), term.z.shape[1]) + 1)
                if spans(term.z, (z[:, :, None] * dummies[:, None]).reshape(len(z), -1)):
                    return True
        return False

    return spans(large.x, small.x) and all(implied(t.codes, t.z) for t in small.random)
