"""The shared look of the figures, and the plots that several notebooks draw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import Any, cast

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike
from scipy import special

from lexlib import stats
from lexlib.errors import InputError
from lexlib.stats import means as means

COLUMN, PAGE = 3.4, 7.0
"""A journal's column and page, in inches."""

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
"""Okabe and Ito's colour-blind safe palette, with grey in place of yellow."""
MARKERS = "osD^vPX*"
DASHES = ("-", "--", "-.", ":")
GREY = "#444444"
"""The colour of observed and published values."""


def use_style() -> None:
    """Print-sized type, thin lines, tick axes and safe colours."""
    plt.rcParams.update(
        {
            "axes.labelsize": 8,
            "axes.linewidth": 0.6,
            "axes.prop_cycle": mpl.rcsetup.cycler(color=COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 8,
            "figure.constrained_layout.use": True,
            "figure.labelsize": 8,
            "font.family": "DejaVu Sans",  # ships with matplotlib, and has IPA
            "font.size": 8,
            "image.cmap": "cividis",
            "legend.fontsize": 7,
            "legend.frameon": False,
            "legend.title_fontsize": 7,
            "lines.linewidth": 1.2,
            "lines.markersize": 3.5,
            "pdf.fonttype": 42,
            "xtick.labelsize": 7,
            "xtick.major.width": 0.6,
            "ytick.labelsize": 7,
            "ytick.major.width": 0.6,
        }
    )


def new(
    columns: int = 1, rows: int = 1, *, width: float | None = None, height: float = 2.4, **grid: Any
) -> tuple[Figure, Any]:
    """A column-wide figure for one panel, or a page-wide one. `height` is that of each row."""
    size = (width or (COLUMN if columns == 1 else PAGE), height * rows)
    return plt.subplots(rows, columns, figsize=size, **grid)


def titles(axes: Any, names: Sequence[str]) -> None:
    """Letter the panels and name them."""
    for letter, ax, name in zip(ascii_lowercase, np.ravel(axes), names, strict=False):
        ax.set_title(f"({letter}) {name}")


def legend(figure: Figure, columns: int | None = None, **options: Any) -> None:
    """Replace the panels' legends by one above them all."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
        if own := ax.get_legend():
            own.remove()
    options = {"loc": "outside upper center", "ncols": columns or len(entries), **options}
    figure.legend(entries.values(), entries.keys(), **options)


def save(figure: Figure, png: Path, pdf: Path) -> None:
    """Write a figure as a picture and as vectors, the same byte for byte on each run."""
    figure.savefig(png, dpi=200, metadata={"Software": None})
    figure.set_layout_engine("none")  # it is laid out now
    figure.savefig(pdf, dpi=300, metadata={"CreationDate": None})


def labels(ax: Axes, x: Iterable[float], y: Iterable[float], texts: Iterable[str]) -> None:
    """Label points, each at the nearest place that is clear. Call it when all else is drawn."""
    cast(Figure, ax.figure).draw_without_rendering()
    steps = [(dx, dy) for dx in range(-24, 25, 3) for dy in range(-24, 25, 2)]
    steps.sort(key=lambda step: step[0] ** 2 + (step[1] - 1) ** 2)
    points, scale = list(zip(x, y, strict=True)), ax.figure.dpi / 72
    taken = [Bbox([dot - scale, dot + scale]) for dot in ax.transData.transform(points)]
    look: dict[str, Any] = {"size": 7, "ha": "center", "va": "center", "parse_math": False}
    for point, text in zip(points, texts, strict=True):
        label = ax.annotate(text, point, (0, 0), textcoords="offset points", **look)
        boxes = ((s, label.get_window_extent().translated(*scale * np.array(s))) for s in steps)
        step, box = next((pair for pair in boxes if not pair[1].count_overlaps(taken)), ((0, 0), 0))
        label.xyann = step
        label.set_in_layout(False)
        taken += [box.padded(scale)] if isinstance(box, Bbox) else []


def published(ax: Axes, x: ArrayLike, y: ArrayLike, label: str = "Published") -> None:
    """Draw a source's values as open diamonds, with an entry in the legend."""
    ax.plot(x, y, "D", c=GREY, mfc="white", label=label, zorder=1)


def estimates(
    table: pd.DataFrame,
    x: str,
    by: str | None = None,
    *,
    ax: Axes | None = None,
    join: bool = False,
    horizontal: bool = False,
    labels: Mapping[Any, str] | None = None,
) -> Axes:
    """Draw ``estimate``, ``low`` and ``high`` against `x`, in a colour for each level of `by`.

    A numeric `x` gives lines in bands. A categorical one gives points with bars, which `join`
    connects and `horizontal` turns on their side. A categorical `by` keeps its levels' colours.
    `labels` says what to print for a column or a level.
    """
    ax, name = ax or plt.gca(), _namer(labels)
    levels = _levels(table[by]) if by else [None]
    numeric = pd.api.types.is_numeric_dtype(table[x]) and table[x].dtype != bool
    places = [] if numeric else [level for level in _levels(table[x]) if (table[x] == level).any()]
    for i, level in enumerate(levels):
        rows = table[table[by] == level] if by else table
        if rows.empty:
            continue
        look: dict[str, Any] = {"color": COLOURS[i % 8], "label": name(level) if by else None}
        marker, dashes = MARKERS[i % 8], DASHES[i % 4]
        if numeric:
            rows = rows.sort_values(x)
            ax.fill_between(rows[x], rows.low, rows.high, color=look["color"], alpha=0.2, lw=0)
            ax.plot(rows[x], rows.estimate, ls=dashes, marker=marker * (len(rows) < 16), **look)
            continue
        shift = _dodge(i, len(levels), join)
        at = np.array([places.index(place) for place in rows[x]])
        rows, at = rows.iloc[at.argsort()], np.sort(at) + shift
        bars = np.maximum([rows.estimate - rows.low, rows.high - rows.estimate], 0)
        look |= {"ls": dashes if join else "", "marker": marker, "elinewidth": 0.9}
        if horizontal:
            ax.errorbar(rows.estimate, at, xerr=bars, **look)
        else:
            ax.errorbar(at, rows.estimate, yerr=bars, **look)
    if horizontal:
        ax.set_yticks(range(len(places)), map(name, places), parse_math=False)
        ax.set_ylim(len(places) - 0.5, -0.5)
    elif not numeric:
        ax.set_xticks(range(len(places)), map(name, places), parse_math=False)
        ax.set_xlim(-0.5, len(places) - 0.5)
    if not horizontal:
        ax.set_xlabel(name(x), parse_math=False)
    if by:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax


def _levels(column: pd.Series) -> list[Any]:
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return list(column.cat.categories if categorical else column.unique())


def _namer(labels: Mapping[Any, str] | None) -> Callable[[Any], str]:
    def name(key: Any) -> str:
        plain = f"{key:g}" if isinstance(key, float) else str(key)
        return (labels or {}).get(key, plain)

    return name


def _dodge(place: int, levels: int, join: bool) -> float:
    return (place - (levels - 1) / 2) * min(0.06 if join else 0.18, 0.7 / levels)


def marginal(
    fit: stats.Fit,
    x: str,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
    observed: bool | str = False,
    labels: Mapping[Any, str] | None = None,
    transform: Callable[[Any], Any] | None = None,
    bounds: tuple[float, float] | None = None,
) -> pd.DataFrame:
    """Draw a fit's marginal predictions with their 95% bands, and return the numbers drawn.

    A fit that did not converge, or has separation, is flagged in the corner.

    Parameters
    ----------
    observed
        True draws `Fit.observed` as open marks: the means of the data, in bins if `x` has many
        values. "adjusted" takes the other fixed effects out of them first. The table then has a
        column ``shows``, which is "fit" or "data". "density" shades the single rows instead.
    labels
        What to print for a column, a level or the formula's left side.
    transform
        Such as ``np.exp``, to draw a model of ``log(rt)`` in milliseconds.
    bounds
        The least and the most that the response can be. By default nothing is drawn below 0 if
        no response is, nor above 1 if all are from 0 to 1.
    """
    if observed not in (False, True, "adjusted", "density"):
        raise InputError(f"observed must be True, False, 'adjusted' or 'density', not {observed!r}")
    table, y = fit.marginal(x, by=by, at=at), fit.data[fit.response]
    binned, values = observed in (True, "adjusted"), ["estimate", "low", "high"]
    if binned:
        data = fit.observed(x, by, adjusted=observed == "adjusted")
        table = pd.concat([table.assign(shows="fit"), data.assign(shows="data")], ignore_index=True)
    usual = (0, 1 if y.max() <= 1 else np.inf) if y.min() >= 0 else (-np.inf, np.inf)
    table[values] = table[values].clip(*bounds or usual)
    if transform:
        table[values] = transform(table[values])
        table[["low", "high"]] = np.sort(table[["low", "high"]])
    lines = table[table.shows == "fit"] if binned else table
    ax = ax or plt.gca()
    if observed == "density":
        rows = fit.data[x]
        if isinstance(rows.dtype, pd.CategoricalDtype):
            rows = rows.cat.set_categories(lines[x].unique().tolist()).cat.codes.replace(-1, np.nan)
        _density(ax, rows, transform(y) if transform else y)
    name = _namer(labels)
    if by and pd.api.types.is_float_dtype(lines[by]):  # a bare number would not say what it is
        titled = {level: f"{name(by)} = {level:.4g}" for level in lines[by].unique()}
        labels = {**titled, **(labels or {})}
    ax = estimates(lines, x, by, ax=ax, join=True, labels=labels)
    if binned:
        _observed(ax, lines, table[table.shows == "data"], x, by)
    undone = transform and fit.response not in (labels or {})  # the first column is the response's
    ax.set_ylabel(name(fit.data.columns[0] if undone else fit.response), parse_math=False)
    flag = "separation" if fit.separated else "unconverged fit" * (not fit.converged)
    if flag and flag not in [text.get_text() for text in ax.texts]:
        ax.text(0.99, 0.01, flag, size=6, c=GREY, ha="right", va="bottom", transform=ax.transAxes)
    return table


def _observed(ax: Axes, lines: pd.DataFrame, data: pd.DataFrame, x: str, by: str | None) -> None:
    """Open marks in the colours of the lines, with one entry in the legend."""
    levels = _levels(lines[by]) if by else [None]
    places = [] if pd.api.types.is_numeric_dtype(lines[x]) else list(lines[x].unique())
    look: dict[str, Any] = {"ls": "", "mfc": "white", "mew": 0.7, "ms": 3}
    for i, level in enumerate(levels):
        rows = data[data[by] == level] if by else data
        rows = rows[rows[x].isin(places)] if places else rows
        shift = _dodge(i, len(levels), True) + 0.06 * len(levels)
        where = [places.index(place) + shift for place in rows[x]] if places else rows[x]
        bars = np.maximum([rows.estimate - rows.low, rows.high - rows.estimate], 0)
        colour = COLOURS[i % 8] if by else GREY
        marker = MARKERS[i % 8]
        ax.errorbar(where, rows.estimate, bars, c=colour, marker=marker, elinewidth=0.5, **look)
    if "Observed" not in ax.get_legend_handles_labels()[1]:
        ax.plot([], [], c=GREY, marker="o", label="Observed", **look)
    for text in ax.legend().get_texts():
        text.set_parse_math(False)


def _density(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """Shade a grid by how many rows fall in each cell."""
    import seaborn as sns  # slow to import

    x, y = np.asarray(x, float), np.asarray(y, float)
    whole = not np.nansum(x % 1) and np.nanmax(x) - np.nanmin(x) < 40
    shades = sns.light_palette("#707070", as_cmap=True)
    sns.histplot(x=x, y=y, bins=40, discrete=(whole, False), cmap=shades, zorder=0, ax=ax)


def diagnostics(fit: stats.Fit, seed: int = 0) -> Figure:
    """Quantile residuals against the normal and against the fit, and each group's modes.

    If the model is right, in any family, the points follow the diagonals and the trend is flat.
    """
    residuals, fitted = fit.scaled_residuals(seed=seed).to_numpy(), fit.fitted.to_numpy()
    modes = {f"{g}: {term}": x for g, table in fit.modes.items() for term, x in table.items()}
    count = 3 + len(modes)
    fig, axes = new(3, -(-count // 3), height=2.1, squeeze=False)
    axes = axes.ravel()
    _normal(axes[0], residuals, 1.0)
    axes[0].set_ylabel("Quantile residual")
    cuts = pd.qcut(pd.Series(fitted).rank(method="first"), min(12, 1 + fit.n // 10), labels=False)
    for ax, y in zip(axes[1:3], (residuals, np.sqrt(np.abs(residuals))), strict=True):
        if fit.n > 2000:
            _density(ax, fitted, y)
        else:
            ax.plot(fitted, y, ".", c=GREY, ms=2, alpha=0.4)
        rows = pd.DataFrame({"x": pd.Series(fitted).groupby(cuts).transform("mean"), "y": y})
        estimates(means(rows, "y", "x"), "x", ax=ax).set_xlabel("Fitted value")
    axes[1].axhline(0, c=GREY, lw=0.6)
    axes[1].set_ylabel("Quantile residual")
    axes[2].set_ylabel("√|Quantile residual|")
    for ax, values in zip(axes[3:], modes.values(), strict=False):
        _normal(ax, values.to_numpy(), values.std())
        ax.set_ylabel("Conditional mode")
    titles(axes, ["Normality", "Trend", "Spread", *(x.replace("$", r"\$") for x in modes)])
    for ax in axes[count:]:
        ax.remove()
    return fig


def _normal(ax: Axes, values: np.ndarray, sd: float) -> None:
    """A normal quantile plot, with the pointwise 95% band of a normal sample of this size."""
    n = len(values)
    ranks = np.unique((1 + (n - 1) * special.ndtr(np.linspace(-5, 5, 1500))).round().astype(int))
    expected = special.ndtri((ranks - 0.5) / n)
    low, high = (special.ndtri(special.betaincinv(ranks, n + 1 - ranks, p)) for p in (0.025, 0.975))
    ax.fill_between(expected, sd * low, sd * high, color=COLOURS[0], alpha=0.2, lw=0)
    ax.plot(expected, sd * expected, c=COLOURS[0], lw=0.8)
    ax.plot(expected, np.sort(values)[ranks - 1], ".", c=GREY, ms=2)
    ax.set_xlabel("Normal quantile")
