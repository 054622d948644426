"""The one reader of users' tables."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from lexlib.cache import locations
from lexlib.data import headers, sheets, values
from lexlib.errors import InputError

_SPELLED = ("word", "c1", "c2", "prime", "target")


def read(path: locations.PathLike, kind: headers.Kind) -> pd.DataFrame:
    """A user's table, with the columns that `kind` knows renamed, cleaned and checked."""
    file = sheets.open_own(path, sheets.MAX_BYTES)
    layout = headers.find(sheets.sheets(file), kind)
    text = _text(layout)
    if text.empty:
        raise InputError(f"{file.name}: there are no items under the header")
    columns: dict[str, pd.Series] = {}
    for at in text:
        role = layout.roles.get(at)
        header = layout.names[at] if at < len(layout.names) else ""
        if not header and (text[at] == "").all():
            continue
        if at >= len(layout.names) and layout.sheet.separator:
            raise InputError(
                f"{file.name}, row {(text[at] != '').idxmax()}: more cells than the table has "
                f"columns. Put quotes round a value that holds {layout.sheet.separator!r}"
            )
        name = role or unicodedata.normalize("NFC", header) or f"column {at + 1}"
        while not role and (name in columns or name in layout.roles.values()):
            name += "_"
        columns[name] = _column(text[at], role, layout, header)
    table = pd.DataFrame(columns)
    _check(table, kind, layout)
    return table.reset_index(drop=True)


def _text(layout: headers.Layout) -> pd.DataFrame:
    """The rows of items as stripped text, each distinct text held once, indexed by row number."""
    grid = layout.sheet.grid().iloc[layout.start :]
    columns, filled = {}, np.zeros(len(grid), dtype=bool)
    for at in grid:
        codes, texts = pd.factorize(grid[at].to_numpy())
        tidy = np.array([unicodedata.normalize("NFC", t.strip()) for t in texts], dtype=object)
        columns[at] = tidy[codes]
        filled |= (tidy != "")[codes]
    return pd.DataFrame(columns, index=grid.index + 1, dtype=object)[filled]


def _column(text: pd.Series, role: str | None, layout: headers.Layout, header: str) -> pd.Series:
    codes, distinct = pd.factorize(text.to_numpy())
    try:
        converted = _convert(distinct.tolist(), role, layout.sheet.separator)
    except values.BadValue as bad:
        shown = bad.text if len(bad.text) <= 40 else bad.text[:40] + "..."
        raise _error(layout, text == bad.text, header, f"{shown!r} {bad.fault}") from None
    return pd.Series(converted).take(codes).set_axis(text.index)


def _convert(texts: list[str], role: str | None, separator: str) -> Any:
    if role in _SPELLED or role == "boundary":
        return [values.word(text) for text in texts]
    if role == "code":
        return [values.code(text) for text in texts]
    if role == "pronunciation":
        return [values.code(text) if text not in ("", "#N/A") else np.nan for text in texts]
    if role == "language":
        return [values.language(text) if text not in ("", "NA") else np.nan for text in texts]
    if role == "subject":
        return [text or np.nan for text in texts]
    if role in ("rt", "frequency"):
        return values.numbers(texts, separator, zero=role == "frequency")
    return values.own(texts, separator)


def _error(layout: headers.Layout, rows: pd.Series, header: str, fault: str) -> InputError:
    return InputError(f"{layout.sheet.name}, row {rows.idxmax()}, column {header!r}: {fault}")


def _check(table: pd.DataFrame, kind: headers.Kind, layout: headers.Layout) -> None:
    """Refuse rows that are not items, and what no single column shows to be wrong."""
    header = {role: layout.names[at] for at, role in layout.roles.items()}
    items = [role for need in kind.needs for role in need if role in header]
    empty = table[items] == ""
    for role in items:
        lacking = empty.all(axis=1) if "c1" in header else empty[role]
        if lacking.any():
            raise _error(layout, lacking, header[role], "the cell is empty")
        if all(item.isdigit() for item in table[role]):
            raise _error(layout, ~empty[role], header[role], "this column holds numbers, not words")
    if "subject" in header and "rt" in header:
        nameless = table["subject"].isna() & table["rt"].notna()
        if nameless.any():
            raise _error(layout, nameless, header["subject"], "the cell is empty")
    if len(table) > 2 and table[items[0]].iloc[-1] in ("total", "sum", "mean", "average"):
        for role in (role for role in ("rt", "frequency") if role in header):
            above, last = table[role].iloc[:-1], table[role].iloc[-1]
            if above.nunique() > 1 and np.isclose(last, [above.sum(), above.mean()]).any():
                raise _error(layout, table[role].tail(1), header[role], "delete this summary row")
