"""How saved outputs appear in a notebook. Each carries a tag by which a supplement finds it."""

import base64
from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
from IPython.display import display

from lexlib.results import claims

_TEXT = "tex2jax_ignore mathjax_ignore"  # so that a $ in a word starts no formula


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
    head = frame.head(rows)
    html = head.to_html(index=False, na_rep="", float_format=claims.number, border=0)
    if len(frame) > rows:
        html += f"<p>The first {rows} of {len(frame):,} rows.</p>"
    captioned("table", name, caption, html, head.to_string(index=False))


def figure(name: str, caption: str, png: bytes, inches: float) -> None:
    """A figure above its caption."""
    tag = {"lexlib": {"kind": "figure", "name": name}, "image/png": {"width": round(120 * inches)}}
    picture = {"image/png": base64.b64encode(png).decode(), "text/plain": f"Figure {name}"}
    display(picture, metadata=tag, raw=True)
    display({"text/html": _caption("figure", name, caption), "text/plain": caption}, raw=True)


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
    display({"text/html": html, "text/plain": f"{title} {text}"}, raw=True)


def verdicts(rows: pd.DataFrame) -> None:
    """The claims, with each estimate and its interval in one column."""
    frame = claims.table(rows).drop(columns="Rule")
    with pd.option_context("display.max_colwidth", None):
        html = frame.to_html(index=False, border=0, justify="left")
    html = html.replace("<td>", '<td style="text-align: left">')
    caption = "Intervals are 95%. The file also has each rule and note."
    text = frame[["No.", "Ours", "Verdict"]].to_string(index=False)
    captioned("claims", "claims.csv", caption, html, text)
