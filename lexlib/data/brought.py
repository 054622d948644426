"""The tables that a user has brought, so that a run can say which saved columns are theirs."""

import pandas as pd

from lexlib.data import units

ITEMS = ("word", "c1", "c2", "prime", "target")
"""The columns that spell an item."""

tables: dict[tuple[str, str], pd.DataFrame] = {}
"""Each file that was read since the run began, by its path and kind."""


def columns(saved: pd.DataFrame) -> dict[str, str]:
    """The columns of `saved` whose values all come from a user's file, with their names there.

    Numbers must have kept their name. Text is known under any name.
    """
    known = [(name, column) for table in tables.values() for name, column in table.items()]
    known += [("rt", units.milliseconds(table)) for table in tables.values() if "rt" in table]
    known.sort(key=lambda pair: (pair[0] not in ITEMS, pair[0] != "subject"))
    values = [(str(name), column.dtype.kind == "O", _distinct(column)) for name, column in known]
    found = {}
    for header, column in saved.items() if known else ():
        given, text = _distinct(column), column.dtype.kind == "O" and _is_text(column)
        sources = [
            name
            for name, worded, theirs in values
            if given <= theirs and (name == header or text and worded and given)
        ]
        if sources:
            found[str(header)] = str(header) if header in sources else sources[0]
    return found


def _distinct(column: pd.Series) -> set[object]:
    plain = column.astype(str).where(column.notna()) if column.dtype.kind == "O" else column
    return set(plain.dropna().unique().tolist()) - {""}


def _is_text(column: pd.Series) -> bool:
    return all(isinstance(value, str) for value in column.dropna().head(5))
