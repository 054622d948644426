"""A fit as text, as HTML and as plain values."""

import math
from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from lexlib.stats.fit import Fit

Rows = list[list[str]]
Section = tuple[str, int, Rows]  # a title, how many columns hold text, and the cells


def notes(saved: Mapping[str, Any]) -> list[str]:
    """The flags and omissions in a fit's saved form that a reader needs to know."""
    found = []
    if not saved["converged"]:
        found.append("The fit did not converge: do not rely on these estimates.")
    if saved.get("separated"):
        found.append(
            "Separation: the predictors give some responses with certainty, so an estimate is"
            " infinite and its Wald test is void. Use a likelihood-ratio test."
        )
    if saved["singular"]:
        found.append("Singular fit: a variance is zero, or random effects are fully correlated.")
    if not saved.get("identified", True):
        found.append(
            "The variance components are not unique: a random effect repeats another effect, or a"
            " slope does not vary within its groups."
        )
    if saved["dropped"]:
        found.append(f"Rows dropped for missing values: {saved['dropped']:,}.")
    if saved["aliased"]:
        found.append(f"Aliased columns dropped: {', '.join(saved['aliased'])}.")
    return found


def text(fit: "Fit") -> str:
    """The summary, in columns of fixed width."""
    lines = _heading(fit)
    for title, left, rows in _sections(fit):
        sizes = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines += ["", f"{title}:"]
        for row in rows:
            cells = (f"{c:{'<' if i < left else '>'}{sizes[i]}}" for i, c in enumerate(row))
            lines.append(" " + "  ".join(cells).rstrip())
    return "\n".join([*lines, "", *_footing(fit), *fit.notes])


def html(fit: "Fit") -> str:
    """The summary for Jupyter. The classes keep MathJax away from dollar signs in names."""
    parts = ["<p>" + "<br>".join(map(escape, _heading(fit))) + "</p>"]
    parts += [f"<p><strong>{escape(note)}</strong></p>" for note in fit.notes]
    for title, left, rows in _sections(fit):
        parts.append(f'<table><caption style="text-align:left">{title}</caption>')
        for number, row in enumerate(rows):
            tag = "td" if number else "th"
            cells = (
                f'<{tag} style="text-align:{"left" if i < left else "right"}">{escape(c)}</{tag}>'
                for i, c in enumerate(row)
            )
            parts.append(f"<tr>{''.join(cells)}</tr>")
        parts.append("</table>")
    parts.append("<p>" + "<br>".join(map(escape, _footing(fit))) + "</p>")
    return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(parts) + "</div>"


def record(fit: "Fit") -> dict[str, Any]:
    """The saved form of a fit. A value that is missing or not finite is None."""

    def plain(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def rows(table: pd.DataFrame) -> list[dict[str, Any]]:
        return [{k: plain(v) for k, v in row.items()} for row in table.to_dict("records")]

    generalised = {"format": 2, "family": fit.family, "link": fit.link, "separated": fit.separated}
    return {
        **({"format": 1} if fit.family == "gaussian" else generalised),
        "formula": fit.formula,
        "reml": fit.reml,
        "fixed": rows(fit.fixed.reset_index()),
        "variances": rows(fit.variances),
        "criterion": plain(fit.criterion),
        "aic": plain(fit.aic),
        "bic": plain(fit.bic),
        "r2": {name: plain(value) for name, value in fit.r2._asdict().items()},
        "n": fit.n,
        "groups": fit.groups,
        "dropped": fit.dropped,
        "aliased": fit.aliased,
        "singular": fit.singular,
        "converged": fit.converged,
        "identified": fit.identified,
    }


def _heading(fit: "Fit") -> list[str]:
    method = "REML" if fit.reml else "maximum likelihood"
    title = f"Linear mixed model fit by {method}. t-tests use Satterthwaite's method"
    if fit.family != "gaussian":
        title = (
            f"Generalised linear mixed model ({fit.family}, {fit.link} link), Laplace approximation"
        )
    criterion = f"-2 log-likelihood: {fit.criterion:.1f}, AIC: {fit.aic:.1f}, BIC: {fit.bic:.1f}"
    return [
        title if fit.groups else "Linear model fit by least squares",
        f"Formula: {fit.formula}",
        f"REML criterion: {fit.criterion:.1f}" if fit.reml else criterion,
    ]


def _footing(fit: "Fit") -> list[str]:
    if not fit.groups:
        residual = f"Residual standard error: {fit.sigma:.4g}"
        return [f"Number of obs: {fit.n}", residual, f"R²: {fit.r2.marginal:.3f}"]
    groups = "; ".join(f"{name}, {levels}" for name, levels in fit.groups.items())
    return [
        f"Number of obs: {fit.n}, groups: {groups}",
        f"R²: marginal {fit.r2.marginal:.3f}, conditional {fit.r2.conditional:.3f}",
    ]


def _sections(fit: "Fit") -> list[Section]:
    linear = fit.family == "gaussian"
    tests = ["df", "t value", "Pr(>|t|)"] if linear else ["z value", "Pr(>|z|)"]
    fixed = [["", "Estimate", "Std. Error", *tests, ""]]
    for term, estimate, se, *df, t, p in fit.fixed.itertuples():
        shown = "<2e-16" if p < 2e-16 else f"{p:#.3g}"
        stars = "*" * sum(p < limit for limit in (0.05, 0.01, 0.001))
        cells = [_figure(estimate), _figure(se), *(f"{x:.1f}" for x in df), f"{t:.3f}", shown]
        fixed.append([term, *cells, stars.ljust(3)])
    if not fit.groups:
        return [("Coefficients", 1, fixed)]

    variances = fit.variances.fillna({"term": "", "other": ""})
    pairs, last = variances[variances.other != ""], None
    random = [["Groups", "Name", "Variance", "Std.Dev.", "Corr" if len(pairs) else ""]]
    for group, term, _, variance, sd, _ in variances[variances.other == ""].to_numpy():
        earlier = pairs.correlation[(pairs.group == group) & (pairs.other == term)]
        correlations = " ".join(f"{r:5.2f}" for r in earlier)
        random.append([group * (group != last), term, _figure(variance), _figure(sd), correlations])
        last = group
    width = max(len(row[-1]) for row in random)
    random = [[*row[:-1], row[-1].ljust(width)] for row in random]
    return [("Random effects", 2, random), ("Fixed effects", 1, fixed)]


def _figure(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:#.5g}"
