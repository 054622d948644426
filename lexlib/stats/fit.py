"""A fitted model, and what can be asked of it."""

import difflib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from lexlib.compute import one_thread
from lexlib.errors import InputError
from lexlib.stats import report
from lexlib.stats.criterion import Effects
from lexlib.stats.design import Design
from lexlib.stats.hypotheses import pooled_df, type_three
from lexlib.stats.intervals import Interval, upper
from lexlib.stats.margins import reference_grid


class R2(NamedTuple):
    """The share of variance due to the fixed effects, and to fixed and random effects together."""

    marginal: float
    conditional: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `lmer` and `lm` return.

    Attributes
    ----------
    reml
        Whether the criterion is REML's.
    criterion
        -2 log-likelihood.
    sigma
        The residual standard deviation.
    converged
        Whether the search ended at a minimum.
    identified
        Whether the design can tell the variances and covariances apart.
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
    _residual_df: int
    _effects: dict[str, Effects]

    @property
    def formula(self) -> str:
        """The formula, spaced as R prints it."""
        return self._design.formula.text

    @property
    def response(self) -> str:
        """The formula's left side. Estimates and predictions are on its scale."""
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
        return any(effects.singular for effects in self._effects.values())

    @property
    def notes(self) -> list[str]:
        """What a reader should be told about this fit, a sentence each."""
        return report.notes(self.to_dict())

    @property
    def parameters(self) -> int:
        """The number of fixed effects, variances and covariances."""
        sizes = [len(term.effects) for term in self._design.random]
        return len(self._beta) + sum(k * (k + 1) // 2 for k in sizes) + 1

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
        """A row a coefficient: ``estimate``, ``se``, Satterthwaite's ``df``, ``t`` and ``p``."""
        estimate, se, df = self._test(np.eye(len(self._beta)))
        t = estimate / se
        p = 2 * special.stdtr(df, -np.abs(t))
        return self._table({"estimate": estimate, "se": se, "df": df, "t": t, "p": p}, self._terms)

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
        rows.append(("Residual", None, None, self.sigma**2, self.sigma, np.nan))
        return self._table(rows, None, ["group", "term", "other", "variance", "sd", "correlation"])

    @property
    def modes(self) -> dict[str, pd.DataFrame]:
        """The conditional modes, as R's ``ranef``: for each group, a row a level."""
        return self._by_level("modes")

    @property
    def modes_se(self) -> dict[str, pd.DataFrame]:
        """The conditional standard deviations of `modes`."""
        return self._by_level("se")

    @cached_property
    def r2(self) -> R2:
        """Nakagawa and Schielzeth's R², with Johnson's extension to slopes; for `lm`, plain R²."""
        design = self._design
        fitted = design.x @ self._beta
        if not design.random:
            centre = design.y.mean() if design.formula.fixed.intercept else 0.0
            share = 1 - ((design.y - fitted) ** 2).sum() / ((design.y - centre) ** 2).sum()
            return R2(max(float(share), 0.0), max(float(share), 0.0))
        fixed = fitted.var(ddof=1)
        random = sum((t.z.T @ t.z * self._effects[t.name].covariance).sum() for t in design.random)
        total = fixed + random / self.n + self.sigma**2
        return R2(float(fixed / total), float(1 - self.sigma**2 / total))

    def interval(self, term: str, level: float = 0.95) -> Interval:
        """One coefficient, with its t interval."""
        return self.contrast({term: 1.0}, level)

    def contrast(self, weights: Mapping[str, float], level: float = 0.95) -> Interval:
        """A weighted sum of coefficients, with its t interval."""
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
        """A row a coefficient: ``estimate``, and the ``low`` and ``high`` of its t interval."""
        return self._table(self._limits(np.eye(len(self._beta)), level), self._terms)

    @one_thread
    def anova(self) -> pd.DataFrame:
        """Type III F tests: ``sum_sq``, ``mean_sq``, ``num_df``, ``den_df``, ``F`` and ``p``."""
        rows: dict[str, tuple] = {}
        for term, contrasts in type_three(self._design).items():
            if not len(contrasts):  # wholly aliased
                rows[term] = np.nan, np.nan, 0, np.nan, np.nan, np.nan
                continue
            axes = np.linalg.eigh(contrasts @ self._covariance @ contrasts.T)[1]
            estimate, se, df = self._test(axes.T @ contrasts)
            f, k, pooled = np.mean((estimate / se) ** 2), len(df), pooled_df(df)
            square = f * self.sigma**2
            rows[term] = square * k, square, k, pooled, f, special.fdtrc(k, pooled, f)
        columns = ["sum_sq", "mean_sq", "num_df", "den_df", "F", "p"]
        return self._table(list(rows.values()), pd.Index(list(rows), name="term"), columns)

    @one_thread
    def predict(self, table: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
        """For each row, the fixed effects' ``estimate``, with its confidence limits.

        A row with a missing predictor, or one that the data cannot determine, gets NaN.
        """
        rows = self._design.recode(table, self._design.coding)
        return self._table(self._predict(rows, level), table.index)

    @one_thread
    def marginal(
        self,
        x: str,
        by: str | None = None,
        at: Mapping[str, Any] | None = None,
        level: float = 0.95,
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

        Returns
        -------
        A table with the columns `x`, `by`, ``estimate``, ``low`` and ``high``.
        """
        grid, rows = reference_grid(self._design, x, by, at or {})
        return self._table(pd.concat([grid, pd.DataFrame(self._predict(rows, level))], axis=1))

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
    def _terms(self) -> pd.Index:
        return pd.Index(itertools.compress(self._design.names, self._design.kept), name="term")

    def _table(self, data: Any, index: Any = None, columns: Any = None) -> pd.DataFrame:
        table = pd.DataFrame(data, index, columns)
        table.attrs = {"singular": self.singular, "converged": self.converged}
        flags = {"unconverged": not self.converged, "singular": self.singular}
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
        df = self._residual_df / (1 + self._residual_df * spread)
        return rows @ self._beta, np.sqrt(variance.clip(0)), df

    def _limits(self, rows: np.ndarray, level: float) -> dict[str, np.ndarray]:
        estimate, se, df = self._test(rows)
        half = special.stdtrit(df, upper(level)) * se
        return {"estimate": estimate, "low": estimate - half, "high": estimate + half}

    def _predict(self, rows: np.ndarray, level: float) -> dict[str, np.ndarray]:
        design = self._design
        rows = np.where(np.isfinite(rows), rows, np.nan)
        kept, aliases = rows[:, design.kept], design.aliases[:, ~design.kept]
        sizes = np.linalg.norm(design.r @ aliases, axis=0) / np.sqrt(self.n)
        gaps = np.abs(rows[:, ~design.kept] - kept @ aliases)
        kept[~(gaps <= 1e-5 * sizes).all(axis=1)] = np.nan
        return self._limits(kept, level)
