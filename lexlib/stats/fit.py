"""A fitted model, and what can be asked of it."""

import difflib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from lexlib.compute import one_thread
from lexlib.errors import InputError
from lexlib.stats import report, summaries
from lexlib.stats.design import Design, RandomTerm, grouping
from lexlib.stats.families import Family
from lexlib.stats.hypotheses import pooled_df, type_three
from lexlib.stats.intervals import Interval, upper
from lexlib.stats.margins import adjusted, reference_grid
from lexlib.stats.structure import Effects
from lexlib.stats.variables import Variables, level_name, listed

_GAUSSIAN = Family()


class R2(NamedTuple):
    """The share of variance due to the fixed effects, and to fixed and random effects together."""

    marginal: float
    conditional: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `lmer`, `glmer` and `lm` return.

    Attributes
    ----------
    reml
        Whether the criterion is REML's.
    criterion
        -2 log-likelihood.
    sigma
        The residual standard deviation, or the root of the dispersion. NaN if the family has none.
    converged
        Whether the search ended at a minimum.
    identified
        Whether the design can tell the variances and covariances apart.
    separated
        Whether the predictors give some responses with certainty, so that an estimate is infinite.
    """

    reml: bool
    criterion: float
    sigma: float
    converged: bool
    identified: bool
    _design: Design
    _beta: np.ndarray
    _covariance: np.ndarray
    _sensitivity: np.ndarray
    _residual_df: float
    _effects: dict[str, Effects]
    _family: Family = _GAUSSIAN
    separated: bool = False

    @property
    def family(self) -> str:
        """The response's distribution."""
        return self._family.name

    @property
    def link(self) -> str:
        """The function of the response's mean that the coefficients predict."""
        return self._family.link

    @property
    def formula(self) -> str:
        """The formula, spaced as R prints it."""
        return self._design.formula.text

    @property
    def response(self) -> str:
        """The formula's left side."""
        return str(self._design.formula.response)

    @property
    def n(self) -> int:
        """The number of rows fitted."""
        return len(self._design.y)

    @property
    def dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self._design.dropped

    @property
    def aliased(self) -> list[str]:
        """The columns left out because earlier ones determine them."""
        return list(itertools.compress(self._design.names, ~self._design.kept))

    @property
    def groups(self) -> dict[str, int]:
        """The number of levels of each grouping factor."""
        return {term.group: len(term.levels) for term in self._design.random}

    @property
    def singular(self) -> bool:
        """Whether a random term has a direction of no variance, as when a correlation is 1."""
        return bool(self.singular_terms)

    @property
    def singular_terms(self) -> list[str]:
        """The random terms that are singular, named as in the ``group`` column of `variances`."""
        return [name for name, effects in self._effects.items() if effects.singular]

    @property
    def notes(self) -> list[str]:
        """What a reader should be told about this fit, a sentence each."""
        return report.notes(self.to_dict())

    @property
    def parameters(self) -> int:
        """The number of fixed effects, variances and covariances."""
        sizes = [len(term.effects) for term in self._design.random]
        return len(self._beta) + sum(k * (k + 1) // 2 for k in sizes) + self._family.dispersed

    @property
    def aic(self) -> float:
        """Akaike's criterion."""
        return self.criterion + 2 * self.parameters

    @property
    def bic(self) -> float:
        """Schwarz's criterion."""
        return self.criterion + float(np.log(self.n)) * self.parameters

    @property
    def fixed(self) -> pd.DataFrame:
        """A row a coefficient: ``estimate``, ``se``, Satterthwaite's ``df``, ``t`` and ``p``.

        A generalised fit has Wald's ``z`` in place of ``df`` and ``t``.
        """
        estimate, se, df = self._test(np.eye(len(self._beta)))
        t = estimate / se
        test = {"df": df, "t": t} if self._linear else {"z": t}
        p = 2 * special.stdtr(df, -np.abs(t))
        return self._table({"estimate": estimate, "se": se, **test, "p": p}, self._terms)

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients."""
        return self._table(self._covariance.copy(), self._terms, list(self._terms))

    @property
    def variances(self) -> pd.DataFrame:
        """The variance components, in the rows of R's ``as.data.frame(VarCorr(fit))``.

        A variance has a ``group``, ``term``, ``variance`` and ``sd``. A covariance also names the
        ``other`` term, and has a ``correlation`` in place of an ``sd``.
        """
        rows: list[tuple] = []
        for term in self._design.random:
            cov, names = self._effects[term.name].covariance, term.effects
            sd = np.sqrt(cov.diagonal())
            rows += [(term.name, x, None, cov[i, i], sd[i], np.nan) for i, x in enumerate(names)]
            for i, j in itertools.combinations(range(len(names)), 2):
                r = np.clip(cov[i, j] / (sd[i] * sd[j]), -1, 1) if sd[i] * sd[j] else np.nan
                rows.append((term.name, names[i], names[j], cov[i, j], np.nan, r))
        if self._family.dispersed:
            name = "Residual" if self._linear else "Dispersion"
            rows.append((name, None, None, self.sigma**2, self.sigma, np.nan))
        return self._table(rows, None, ["group", "term", "other", "variance", "sd", "correlation"])

    @property
    def modes(self) -> dict[str, pd.DataFrame]:
        """The conditional modes, as R's ``ranef``: for each group, a row a level."""
        return self._by_level("modes")

    @property
    def modes_se(self) -> dict[str, pd.DataFrame]:
        """The conditional standard deviations of `modes`."""
        return self._by_level("se")

    @property
    def data(self) -> pd.DataFrame:
        """The rows that were used: the formula's columns, and its left side under that name."""
        design = self._design
        return pd.DataFrame({**design.columns, self.response: design.y}, design.index)

    @property
    def fitted(self) -> pd.Series:
        """The mean of each row that was used, given the random effects."""
        modes = (_shift(t, self._effects[t.name].modes) for t in self._design.random)
        eta = self._design.x @ self._beta + sum(modes)
        return pd.Series(self._family.mean(eta), self._design.index, name="fitted")

    @property
    def residuals(self) -> pd.Series:
        """The response less `fitted`."""
        return (self._design.y - self.fitted).rename("residual")

    def scaled_residuals(self, kind: str = "quantile", seed: int = 0) -> pd.Series:
        """Residuals of the `kind` "pearson", "deviance" or "quantile", over any `sigma`.

        Quantile residuals (Dunn and Smyth, 1996) are normal if the model is right, in any family.
        Those of counts are randomised.
        """
        family, y, weights = self._family, self._design.y, self._design.weights
        mu, sigma = self.fitted.to_numpy(), self.sigma if family.dispersed else 1.0
        if kind == "pearson" or (kind == "quantile" and self._linear):
            values = (y - mu) * np.sqrt(weights / family.variance(mu).clip(1e-300)) / sigma
        elif kind == "deviance":
            values = np.sign(y - mu) * np.sqrt(weights * family.deviance(y, mu).clip(0)) / sigma
        elif kind == "quantile":
            low, high = family.cumulative(y, mu, sigma, weights)
            chance = low + (high - low) * np.random.default_rng(seed).random(len(y))
            values = special.ndtri(chance.clip(1e-16, 1 - 1e-16))
        else:
            raise InputError(f"kind must be pearson, deviance or quantile, not {kind!r}")
        return pd.Series(values, self._design.index, name="residual")

    @cached_property
    def r2(self) -> R2:
        """Nakagawa and Schielzeth's R², with Johnson's extension to slopes; for `lm`, plain R².

        It is on the scale of the link: the latent one if binomial, or else by the delta method.
        """
        design = self._design
        fitted = design.x @ self._beta
        if not design.random:
            y, weights = design.y, design.weights
            centre = np.average(y, weights=weights) if design.formula.fixed.intercept else 0.0
            share = 1 - weights @ (y - fitted) ** 2 / (weights @ (y - centre) ** 2)
            return R2(max(float(share), 0.0), max(float(share), 0.0))
        fixed = fitted.var(ddof=1)
        random = sum((t.z.T @ t.z * self._effects[t.name].covariance).sum() for t in design.random)
        if self._linear:
            residual = self.sigma**2 / design.weights.mean()
        elif self.family == "binomial":
            residual = np.pi**2 / 3 if self.link == "logit" else 1.0
        else:
            typical = self._family.linear(design.y.mean(keepdims=True))
            residual = np.nan_to_num(self.sigma**2, nan=1.0) / self._family.information(typical)[0]
        total = fixed + random / self.n + residual
        return R2(float(fixed / total), float(1 - residual / total))

    def interval(self, term: str, level: float = 0.95) -> Interval:
        """One coefficient, with its t or Wald interval."""
        return self.contrast({term: 1.0}, level)

    def contrast(self, weights: Mapping[str, float], level: float = 0.95) -> Interval:
        """A weighted sum of coefficients, with its interval."""
        terms = list(self._terms)
        row = np.zeros((1, len(terms)))
        for term, weight in weights.items():
            if term in self.aliased:
                raise InputError(f"{term} has no estimate: it is aliased with earlier terms")
            if term not in terms:
                close = difflib.get_close_matches(str(term), terms, 12, 0)
                raise InputError(f"the fit has no term {term!r}; the nearest: {', '.join(close)}")
            row[0, terms.index(term)] = weight
        return Interval(*(float(part[0]) for part in self._limits(row, level).values()))

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """A row a coefficient: ``estimate``, and the ``low`` and ``high`` of its interval."""
        return self._table(self._limits(np.eye(len(self._beta)), level), self._terms)

    @one_thread
    def anova(self) -> pd.DataFrame:
        """Type III F tests: ``sum_sq``, ``mean_sq``, ``num_df``, ``den_df``, ``F`` and ``p``.

        A generalised fit has Wald tests: ``chisq``, ``df`` and ``p``.
        """
        rows: dict[str, tuple] = {}
        for term, contrasts in type_three(self._design).items():
            if not len(contrasts):  # wholly aliased
                rows[term] = np.nan, np.nan, 0, np.nan, np.nan, np.nan
                continue
            axes = np.linalg.eigh(contrasts @ self._covariance @ contrasts.T)[1]
            estimate, se, df = self._test(axes.T @ contrasts)
            f, k = np.mean((estimate / se) ** 2), len(df)
            pooled = pooled_df(df) if self._linear else np.nan
            square = f * self.sigma**2
            rows[term] = square * k, square, k, pooled, f, special.fdtrc(k, pooled, f)
        columns = ["sum_sq", "mean_sq", "num_df", "den_df", "F", "p"]
        table = self._table(list(rows.values()), pd.Index(list(rows), name="term"), columns)
        if self._linear:
            return table
        chisq, k = table.F * table.num_df, table.num_df
        return self._table({"chisq": chisq, "df": k, "p": special.chdtrc(k, chisq)})

    @one_thread
    def predict(
        self,
        table: pd.DataFrame,
        level: float = 0.95,
        *,
        random: bool | str | Sequence[str] = False,
        scale: str = "response",
    ) -> pd.DataFrame:
        """For each row, the fixed effects' ``estimate``, with its confidence limits.

        A row with a missing predictor, or one that the data cannot determine, gets NaN.

        Parameters
        ----------
        random
            Add the conditional modes of every group, or of those named, and give no limits. A
            level that was not fitted adds nothing.
        scale
            "response" for the formula's left side, or "link".
        """
        design = self._design
        limits = self._limits(self._estimable(design.recode(table, design.coding)), level)
        groups = list(self.groups) * random if isinstance(random, bool) else listed(random)
        if unknown := set(groups) - set(self.groups):
            raise InputError(f"the fit has no group {min(unknown)!r}, only {list(self.groups)}")
        for term in (term for term in design.random if term.group in groups):
            frame = {node: Variables(table, design.learnt)(node) for node in term.variables}
            known = ~np.any([pd.isna(value) for value in frame.values()], axis=0)
            codes, levels = grouping(term.variables, {k: v[known] for k, v in frame.items()})
            places = term.levels.map(level_name).get_indexer(levels.map(level_name))[codes]
            modes = np.full((len(table), len(term.effects)), np.nan)
            modes[known] = self._effects[term.name].modes[places] * (places >= 0)[:, None]
            shift = (design.recode(table, term.coding) * modes).sum(axis=1)
            limits = {"estimate": limits["estimate"] + shift}
        return self._table(self._rescale(limits, scale), table.index)

    @one_thread
    def marginal(
        self,
        x: str,
        by: str | None = None,
        at: Mapping[str, Any] | None = None,
        level: float = 0.95,
        *,
        scale: str = "response",
    ) -> pd.DataFrame:
        """Predictions across one column of the data, with a confidence band.

        Other numeric columns are held at their mean, and other factors are averaged evenly.

        Parameters
        ----------
        x
            The column to vary: over its levels, or else over 50 points in its range.
        by
            A column to draw a curve for each value of. If it is numeric with more than five
            values, its 10th, 50th and 90th percentiles are used.
        at
            For any column, a value or a list of values to use instead.
        scale
            "response" for the formula's left side, or "link".

        Returns
        -------
        A table with the columns `x`, `by`, ``estimate``, ``low`` and ``high``.
        """
        grid, rows = reference_grid(self._design, [x], listed(by), at or {})
        limits = self._rescale(self._limits(self._estimable(rows), level), scale)
        return self._table(pd.concat([grid, pd.DataFrame(limits)], axis=1))

    def observed(
        self, x: str, by: str | None = None, bins: int = 8, *, adjusted: bool = False
    ) -> pd.DataFrame:
        """The data behind `marginal`: the response's mean at each value of `x`, or in `bins`.

        A row has `x`, `by`, ``estimate``, ``low``, ``high`` and ``n``. Intervals are clustered on
        the fit's groups. If `adjusted`, a linear fit's other fixed effects are first taken out.
        """
        return summaries.observed(self, x, by, bins, adjusted)

    @one_thread
    def means(
        self,
        x: str | Sequence[str],
        by: str | Sequence[str] | None = None,
        at: Mapping[str, Any] | None = None,
        level: float = 0.95,
        *,
        scale: str = "link",
    ) -> pd.DataFrame:
        """Estimated marginal means, as R's ``emmeans(fit, ~ x | by)``.

        A row for each cell of `x` and `by`: ``estimate``, ``se``, ``df``, ``low`` and ``high``.
        Other factors are averaged evenly, and covariates are held at their mean or `at` a value.
        """
        grid, rows = reference_grid(self._design, listed(x), listed(by), at or {}, True)
        eta, se, df = self._test(rows := self._estimable(rows))
        estimate, low, high = self._rescale(self._limits(rows, level), scale).values()
        if scale == "response":  # the delta method
            se = se * np.sqrt(self._family.information(eta) * self._family.variance(estimate))
        found = {"estimate": estimate, "se": se, "df": df, "low": low, "high": high}
        return self._table(pd.concat([grid, pd.DataFrame(found)], axis=1))

    @one_thread
    def pairwise(
        self,
        x: str | Sequence[str],
        by: str | Sequence[str] | None = None,
        at: Mapping[str, Any] | None = None,
        level: float = 0.95,
        *,
        adjust: str = "tukey",
    ) -> pd.DataFrame:
        """Each difference between the `means` of `x`, as R's ``pairs``, on the scale of the link.

        A row has the ``contrast``, `by`, ``estimate``, ``se``, ``df``, ``t`` or ``z``, ``p``,
        ``low`` and ``high``. Tests and limits are adjusted within each level of `by`, by "tukey",
        "holm", "bonferroni" or "none".
        """
        xs, bys = listed(x), listed(by)
        grid, rows = reference_grid(self._design, xs, bys, at or {}, True)
        cells = [" ".join(map(level_name, cell)) for cell in grid[xs].drop_duplicates().to_numpy()]
        if not 2 <= len(cells) <= 50:
            raise InputError(f"pairs need from 2 to 50 means, and there are {len(cells)}")
        first, second = np.triu_indices(len(cells), 1)
        names = [f"{cells[i]} - {cells[j]}" for i, j in zip(first, second, strict=True)]
        families = []
        for start in range(0, len(grid), len(cells)):
            differences = self._estimable(rows[start + first] - rows[start + second])
            estimate, se, df = self._test(differences)
            known = np.isfinite(estimate)
            count = len({*first[known], *second[known]})
            p, critical = adjusted(estimate / se, df, count, adjust, level)
            found = {"estimate": estimate, "se": se, "df": df, "zt"[self._linear]: estimate / se}
            found |= {"p": p, "low": estimate - critical * se, "high": estimate + critical * se}
            labels = grid[bys].iloc[start + first].reset_index(drop=True)
            parts = [pd.Series(names, name="contrast"), labels, pd.DataFrame(found)]
            families.append(pd.concat(parts, axis=1))
        return self._table(pd.concat(families, ignore_index=True))

    def simulate(self, n: int = 1, seed: int = 0, *, conditional: bool = False) -> pd.DataFrame:
        """`n` columns of new responses for the rows that were used, on the formula's left side.

        Random effects are drawn anew, unless `conditional`. Binomial responses are successes.
        """
        rng, design = np.random.default_rng(seed), self._design
        trials = design.weights if self.family == "binomial" else 1.0
        draws = [self._draw(design, self._beta, rng, conditional) * trials for _ in range(n)]
        table = pd.DataFrame(np.reshape(draws, (-1, self.n)).T, design.index)
        return table if self._family.dispersed else table.round().astype(int)

    def summary(self) -> str:
        """The fit as text, laid out like lmerTest's summary."""
        return report.text(self)

    def to_dict(self) -> dict[str, Any]:
        """The fit as plain values for JSON, with nothing about single rows or levels."""
        return report.record(self)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return report.html(self)

    @property
    def _linear(self) -> bool:
        return self._family == _GAUSSIAN

    @property
    def _terms(self) -> pd.Index:
        return pd.Index(itertools.compress(self._design.names, self._design.kept), name="term")

    def _table(self, data: Any, index: Any = None, columns: Any = None) -> pd.DataFrame:
        table = pd.DataFrame(data, index, columns)
        table.attrs = {"singular": self.singular, "converged": self.converged}
        flags = {"unconverged": not self.converged, "singular": self.singular}
        flags["separated"] = self.separated
        if any(flags.values()):  # shown in the table's corner
            table.columns = table.columns.rename(" ".join([*filter(flags.get, flags), "fit"]))
        return table

    def _by_level(self, what: str) -> dict[str, pd.DataFrame]:
        tables = {}
        for group in self.groups:
            terms = [term for term in self._design.random if term.group == group]
            values = np.hstack([getattr(self._effects[term.name], what) for term in terms])
            names = [name for term in terms for name in term.effects]
            tables[group] = self._table(values, terms[0].levels.rename(group), names)
        return tables

    def _test(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The estimate, standard error and Satterthwaite's df of each row's contrast."""
        variance = ((rows @ self._covariance) * rows).sum(axis=1)
        divisor = np.where(variance > 0, variance, np.inf)
        spread = np.zeros(len(rows))
        for change in self._sensitivity:
            spread += (((rows @ change) * rows).sum(axis=1) / divisor) ** 2
        df = (
            self._residual_df / (1 + self._residual_df * spread)
            if self._linear
            else spread + np.inf
        )
        return rows @ self._beta, np.sqrt(variance.clip(0)), df

    def _limits(self, rows: np.ndarray, level: float) -> dict[str, np.ndarray]:
        estimate, se, df = self._test(rows)
        half = special.stdtrit(df, upper(level)) * se
        return {"estimate": estimate, "low": estimate - half, "high": estimate + half}

    def _estimable(self, rows: np.ndarray) -> np.ndarray:
        """Rows without their aliased columns. One that the data cannot determine is NaN."""
        design = self._design
        rows = np.where(np.isfinite(rows), rows, np.nan)
        kept, aliases = rows[:, design.kept], design.aliases[:, ~design.kept]
        sizes = np.linalg.norm(design.r @ aliases, axis=0) / np.sqrt(self.n)
        gaps = np.abs(rows[:, ~design.kept] - kept @ aliases)
        kept[~(gaps <= 1e-5 * sizes).all(axis=1)] = np.nan
        return kept

    def _rescale(self, limits: dict[str, np.ndarray], scale: str) -> dict[str, np.ndarray]:
        if scale not in ("response", "link"):
            raise InputError(f"scale must be 'response' or 'link', not {scale!r}")
        if scale == "link":
            return limits
        names = ["estimate", "high", "low"] if self.link == "inverse" else list(limits)
        means = dict(zip(names, map(self._family.mean, limits.values()), strict=False))
        return {name: means[name] for name in limits}

    def _draw(
        self, design: Design, beta: np.ndarray, rng: np.random.Generator, conditional: bool = False
    ) -> np.ndarray:
        """A response for each row of a design that has this fit's terms."""
        eta = design.x @ beta
        for term in design.random:
            covariance, modes = self._effects[term.name][:2]
            values, axes = np.linalg.eigh(covariance)
            new = rng.normal(size=(len(term.levels), len(values))) * np.sqrt(values.clip(0))
            eta += _shift(term, modes if conditional else new @ axes.T)
        return self._family.draw(self._family.mean(eta), self.sigma, design.weights, rng)


def _shift(term: RandomTerm, effects: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", term.z, effects[term.codes])
