"""How saved outputs appear in a notebook. Each carries a tag by which a supplement finds it."""

import base64
import logging
import os
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from IPython.display import display

from lexlib.results import claims, folder

_TEXT = "tex2jax_ignore mathjax_ignore"  # so that a $ in a word starts no formula
_NOTE = {"lexlib": {"kind": "note", "name": ""}}
_WIDTH = 100  # the letters that fit across a notebook in a window of 1280 pixels


def _caption(kind: str, name: str, caption: str) -> str:
    label = f"{kind.capitalize()} <code>{escape(name)}</code>."
    return f'<p class="{_TEXT}"><b>{label}</b> {escape(caption)}</p>'


def captioned(kind: str, name: str, caption: str, html: str, text: str) -> None:
    """A table or fit under its caption."""
    page = f'{_caption(kind, name, caption)}<div class="{_TEXT}">{html}</div>'
    tag = {"lexlib": {"kind": kind, "name": name}}
    display({"text/html": page, "text/plain": text}, metadata=tag, raw=True)


def table(name: str, caption: str, frame: pd.DataFrame, rows: int) -> None:
    """The first rows of a table, under its caption."""
    head = _fitting(frame.head(rows))
    with pd.option_context("display.max_colwidth", None):
        html = head.to_html(index=False, na_rep="", float_format=claims.number, border=0)
    left = [f"the first {rows} of {len(frame):,} rows"] * (len(frame) > rows)
    left += [f"{head.shape[1]} of {frame.shape[1]} columns"] * (head.shape[1] < frame.shape[1])
    if left:
        html += f"<p>{', and '.join(left).capitalize()}.</p>"
    captioned("table", name, caption, html, frame.head(rows).to_string(index=False))


def _fitting(head: pd.DataFrame) -> pd.DataFrame:
    """A table of items with as many columns as leave its ``reason`` in view."""
    if "reason" not in head or not head.columns.is_unique:
        return head

    def width(name: Any) -> int:
        cells = [claims.number(v) if isinstance(v, float) else str(v) for v in head[name]]
        return 2 + max(len(word) for cell in [str(name), *cells] for word in [*cell.split(), ""])

    others = head.columns.drop("reason")
    room = _WIDTH - (30 if head.reason.fillna("").astype(bool).any() else 8)
    ends = pd.Series(map(width, others), dtype=int).cumsum().to_numpy()
    return head.drop(columns=others[ends > room])


def figure(name: str, caption: str, png: bytes, inches: float) -> None:
    """A figure above its caption."""
    tag = {"lexlib": {"kind": "figure", "name": name}, "image/png": {"width": round(120 * inches)}}
    picture = {"image/png": base64.b64encode(png).decode(), "text/plain": f"Figure {name}"}
    display(picture, metadata=tag, raw=True)
    words = {"text/html": _caption("figure", name, caption), "text/plain": caption}
    display(words, metadata=_NOTE, raw=True)


def prose(markdown: str) -> None:
    """A computed paragraph."""
    tag = {"lexlib": {"kind": "prose"}}
    display({"text/markdown": markdown, "text/plain": markdown}, metadata=tag, raw=True)


def claim(row: Mapping[str, Any]) -> None:
    """One claim's verdict, with the numbers that decide it."""
    title = f"{row['kind'].capitalize()} {row['id'].partition('.')[2]}: {row['verdict']}."
    ours = claims.describe((row["estimate"], row["low"], row["high"]))
    found = f"{row['quantity']}: {ours}; rule: {row['rule']}." * (row["verdict"] != claims.NO_DATA)
    text = f"{row['claim']}. {found} {row['note']}"
    html = f'<p class="{_TEXT}"><b>{escape(title)}</b> {escape(text)}</p>'
    display({"text/html": html, "text/plain": f"{title} {text}"}, metadata=_NOTE, raw=True)


def verdicts(rows: pd.DataFrame) -> None:
    """The claims, with each estimate and its interval in one column."""
    frame = claims.table(rows).drop(columns="Rule")
    with pd.option_context("display.max_colwidth", None):
        html = frame.to_html(index=False, border=0, justify="left")
    html = html.replace("<td>", '<td style="text-align: left">')
    caption = "Intervals are 95%. The file also has each rule and note."
    text = frame[["No.", "Ours", "Verdict"]].to_string(index=False)
    captioned("claims", "claims.csv", caption, html, text)


def notice(text: str) -> None:
    """A line about the run itself, which is no part of its results."""
    html = f'<p class="{_TEXT}"><i>{escape(text)}</i></p>'
    display({"text/html": html, "text/plain": text}, raw=True)


def written(home: Path, names: Sequence[str], place: str, notes: Sequence[str] = ()) -> None:
    """Links to a run's files, with the user's own first. `home` is their folder from here."""

    def links(some: Sequence[str], short: bool = False) -> str:
        labels = {name: escape(name.partition("/")[2] if short else name) for name in some}
        tags = (f'<a href="{quote((home / n).as_posix())}">{labels[n]}</a>' for n in some)
        return ", ".join(tags)

    title = f"Files written in {place}" if place else "Files written beside this notebook"
    first = [name for name in names if "/own_" in name] + [n for n in names if "/" not in n]
    parts = [f"<p>{escape(note)}</p>" for note in notes]
    parts.append(f"<p><b>{escape(title)}:</b> {links(first)}</p>")
    for kind in ("figures", "tables", "fits"):
        if some := [name for name in names if name.startswith(f"{kind}/")]:
            summary = f"<summary>{kind}/ ({len(some)})</summary>"
            parts.append(f"<details>{summary}{links(some, short=True)}</details>")
    text = " ".join([*notes, f"{title}: {', '.join(first)}"])
    display(
        {"text/html": f'<div class="{_TEXT}">{"".join(parts)}</div>', "text/plain": text}, raw=True
    )


class _Reading(logging.Handler):
    """Shows how a reader took a file, and passes that on to the terminal of ``lexlib run``."""

    def emit(self, record: logging.LogRecord) -> None:
        print(text := record.getMessage())
        if os.environ.get(folder.DRAFT):
            display({"text/plain": text}, metadata={"lexlib": {"kind": "terminal"}}, raw=True)


READING = _Reading()
