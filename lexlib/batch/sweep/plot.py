"""Each claim's estimate across a grid."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import special

from lexlib import figures
from lexlib.results import claims

_PANELS = 48
_LOOKS: dict[str, dict[str, Any]] = {
    claims.REPRODUCED: {"marker": "o"},
    claims.INCONCLUSIVE: {"marker": "o", "mfc": "white"},
    claims.NOT_REPRODUCED: {"marker": "X", "ms": 5},
    "": {"marker": "s"},
}
_KEYS = dict(zip(claims.VERDICTS, ("rule holds", "rule fails", "inconclusive"), strict=False))


def draw(judged: pd.DataFrame, fixed: pd.DataFrame, axes: Sequence[str], png: Path) -> None:
    """A panel for each claim or, if none has data, for each fixed effect.

    The first parameter runs across, the others are colours, and seeds stand side by side.
    """
    rows = _claims(judged)
    if rows.empty:
        rows = _effects(fixed)
    if rows.empty:
        return
    across, *others = [name for name in axes if name != "seed"] or ["seed"]
    rows["colour"] = [", ".join(f"{n} {row[n]}" for n in others) for _, row in rows.iterrows()]
    places, colours = list(rows[across].unique()), list(rows.colour.unique())
    slots = rows.groupby(["colour", *["seed"] * ("seed" in axes and across != "seed")], sort=False)
    shift = (slots.ngroup() - (slots.ngroups - 1) / 2) * min(0.15, 0.7 / slots.ngroups)
    rows["at"] = rows[across].map(places.index) + shift
    panels = list(rows.groupby(["order", "panel"]))[:_PANELS]
    columns = min(3, len(panels))
    with plt.rc_context({"text.parse_math": False}):
        figures.use_style()
        lines = -(-len(panels) // columns)
        figure = Figure((figures.PAGE if columns > 1 else figures.COLUMN, 1.8 * lines + 0.6))
        for number, ((_, title), points) in enumerate(panels, 1):
            ax = figure.add_subplot(lines, columns, number, xlabel=across)
            _panel(ax, points, colours)
            ax.set_title("\n".join(textwrap.fill(t, 31) for t in str(title).split("\n")), size=7)
            crowded = sum(len(str(place)) + 1 for place in places) > 28
            ax.set_xticks(range(len(places)), map(str, places), rotation=90 * crowded)
            ax.set_xlim(-0.5, len(places) - 0.5)
        figure.supylabel("Estimate and 95% interval")
        keys = [
            Line2D([], [], ls="", color=figures.GREY, label=_KEYS[verdict], **look)
            for verdict, look in _LOOKS.items()
            if verdict and (rows.verdict == verdict).any()
        ]
        keys += [Line2D([], [], color=_colour(c, colours), label=c) for c in colours if c]
        if keys:
            figure.legend(handles=keys, loc="outside upper center", ncols=columns + 1)
        figures.save(figure, png, png.with_suffix(".pdf"))


def _claims(judged: pd.DataFrame) -> pd.DataFrame:
    """A panel is a claim under one rule. Checks and questions take the marks of predictions."""
    rows = judged[judged.estimate.notna()]
    marks = {
        word: claims.VERDICTS[n] for pair in claims.KINDS.values() for n, word in enumerate(pair)
    }
    rows = rows.assign(verdict=rows.verdict.replace(marks))
    pairs = zip(rows.id, rows.rule, strict=True)
    titles = [f"{name}\n{rule.partition('; and ')[0]}" for name, rule in pairs]
    return rows.assign(panel=titles, order=pd.factorize(rows.id)[0])


def _effects(fixed: pd.DataFrame) -> pd.DataFrame:
    rows = fixed.astype(dict.fromkeys(("estimate", "se", "df"), float))
    half = special.stdtrit(rows.df.fillna(np.inf), 0.975) * rows.se
    titles = pd.Series([f"{row.fit}\n{row.term}" for row in rows.itertuples()], dtype=str)
    ends = {"low": rows.estimate - half, "high": rows.estimate + half}
    return rows.assign(**ends, panel=titles, order=pd.factorize(titles)[0], verdict="")


def _colour(label: str, colours: list[str]) -> str:
    if len(colours) <= len(figures.COLOURS):
        return figures.COLOURS[colours.index(label)]
    return to_hex(plt.get_cmap("cividis", len(colours))(colours.index(label)))


def _panel(ax: Axes, points: pd.DataFrame, colours: list[str]) -> None:
    for (label, verdict), rows in points.groupby(["colour", "verdict"]):
        colour = _colour(str(label), colours)
        ax.vlines(rows["at"], rows.low, rows.high, color=colour, lw=0.9)
        ax.plot(rows["at"], rows.estimate, ls="", color=colour, mew=0.8, **_LOOKS[str(verdict)])
    if np.prod(ax.get_ylim()) < 0:
        ax.axhline(0, color=figures.GREY, lw=0.6, ls=":", zorder=0)
