"""The tables that a user has brought, so that a run can say which saved columns are theirs."""

import functools
from dataclasses import dataclass

import pandas as pd

from lexlib.data import units, values

ITEMS = ("word", "c1", "c2", "prime", "target")
"""The columns that spell an item."""


@dataclass
class _Column:
    name: str
    values: pd.Series

    @functools.cached_property
    def distinct(self) -> set[object]:
        given = self.values.dropna()
        return set((given.astype(str) if given.dtype.kind == "O" else given).unique()) - {""}

    @functools.cached_property
    def is_text(self) -> bool:
        """Whether it holds text that says more than yes or no, or word or nonword."""
        if not all(isinstance(value, str) for value in self.values.dropna().head(5)):
            return False
        return not all(str(text).lower() in values.WORDS for text in self.distinct)


tables: dict[tuple[str, str], list[_Column]] = {}
"""Each file that was read since the run began, by its path and kind."""


def note(path: object, table: pd.DataFrame) -> None:
    """Keep a table as it was read."""
    columns = [_Column(str(name), column) for name, column in table.copy().items()]
    if "rt" in table:
        columns.append(_Column("rt", units.milliseconds(table)))
    tables[str(path), table.attrs["kind"]] = columns


def columns(saved: pd.DataFrame) -> dict[str, str]:
    """The columns of `saved` whose values all come from a user's file, with their names there.

    Numbers must have kept their name. Text is known under any name.
    """
    theirs = [column for table in tables.values() for column in table]
    theirs.sort(key=lambda column: (column.name not in ITEMS, column.name != "subject"))
    found = {}
    for own in (_Column(str(name), column) for name, column in saved.items()):
        alike = (c for c in theirs if c.name == own.name or own.is_text and c.is_text)
        if sources := [column.name for column in alike if own.distinct <= column.distinct]:
            found[own.name] = own.name if own.name in sources else sources[0]
    if {*ITEMS, "subject"} & set(found.values()):  # beside these, an edited column is still theirs
        edited = {column.name for column in theirs} - {"rt", "correct"}  # those may be means
        found |= {str(name): str(name) for name in saved if name in edited and name not in found}
    return found
