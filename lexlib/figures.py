"""The shared look of the figures, and the plots that several notebooks draw."""

from collections.abc import Iterable, Mapping, Sequence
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

from lexlib import stats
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
) -> Axes:
    """Draw ``estimate``, ``low`` and ``high`` against `x`, in a colour for each level of `by`.

    A numeric `x` gives lines in bands. A categorical one gives points with bars, which `join`
    connects and `horizontal` turns on their side. A categorical `by` keeps its levels' colours.
    """
    ax = ax or plt.gca()
    levels = _levels(table[by]) if by else [None]
    numeric = pd.api.types.is_numeric_dtype(table[x]) and table[x].dtype != bool
    places = [] if numeric else [level for level in _levels(table[x]) if (table[x] == level).any()]
    for i, level in enumerate(levels):
        rows = table[table[by] == level] if by else table
        if rows.empty:
            continue
        look: dict[str, Any] = {"color": COLOURS[i % 8], "label": str(level) if by else None}
        marker, dashes = MARKERS[i % 8], DASHES[i % 4]
        if numeric:
            rows = rows.sort_values(x)
            ax.fill_between(rows[x], rows.low, rows.high, color=look["color"], alpha=0.2, lw=0)
            ax.plot(rows[x], rows.estimate, ls=dashes, marker=marker * (len(rows) < 16), **look)
            continue
        shift = (i - (len(levels) - 1) / 2) * min(0.06 if join else 0.18, 0.7 / len(levels))
        at = np.array([places.index(place) for place in rows[x]])
        rows, at = rows.iloc[at.argsort()], np.sort(at) + shift
        bars = np.maximum([rows.estimate - rows.low, rows.high - rows.estimate], 0)
        look |= {"ls": dashes if join else "", "marker": marker, "elinewidth": 0.9}
        if horizontal:
            ax.errorbar(rows.estimate, at, xerr=bars, **look)
        else:
            ax.errorbar(at, rows.estimate, yerr=bars, **look)
    if horizontal:
        ax.set_yticks(range(len(places)), map(str, places), parse_math=False)
        ax.set_ylim(len(places) - 0.5, -0.5)
    elif not numeric:
        ax.set_xticks(range(len(places)), map(str, places), parse_math=False)
        ax.set_xlim(-0.5, len(places) - 0.5)
    if not horizontal:
        ax.set_xlabel(x, parse_math=False)
    if by:
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
    return ax


def _levels(column: pd.Series) -> list[Any]:
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return list(column.cat.categories if categorical else column.unique())


def marginal(
    fit: stats.Fit,
    x: str,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
) -> pd.DataFrame:
    """Draw a fit's marginal predictions with their 95% bands, and return the numbers drawn.

    A fit that did not converge is flagged in the corner.
    """
    table = fit.marginal(x, by=by, at=at)
    ax = estimates(table, x, by, ax=ax, join=True)
    ax.set_ylabel(fit.formula.partition("~")[0].strip(), parse_math=False)
    flag = "unconverged fit"
    if not fit.converged and flag not in [text.get_text() for text in ax.texts]:
        ax.text(0.99, 0.01, flag, size=6, c=GREY, ha="right", va="bottom", transform=ax.transAxes)
    return table
