"""CSV files that read the same in R and pandas, and in which a spreadsheet runs nothing."""

import functools
import re
from pathlib import Path

import pandas as pd

# Phones (@b6t, and DISC's = for /ts/) and affixes (-ing) begin as formulas do, and must reach R
# as they are. So only what a spreadsheet could evaluate gets the apostrophe that marks text.
_FORMULA = (
    r"(?:=(?![A-Za-z@{}|)$#*<&/^~_'-]*$)"
    r"|[-+@](?:.*?[A-Za-z][\w.]*\s*\(|.*?[|\]'].*!|[\d.(]+[-+*/^][-+*/^\d.()]+$))"
)
_FIELD = r"(^\s*|[;\t\r\n])"  # where some spreadsheet begins a cell
_UNMARKED = re.compile(rf"{_FIELD}(?='*{_FORMULA})", re.DOTALL)
_MARKED = re.compile(rf"{_FIELD}'(?='*{_FORMULA})", re.DOTALL)


def _changed(table: pd.DataFrame, pattern: re.Pattern[str], by: str) -> pd.DataFrame:
    def change(cell: object) -> object:
        return pattern.sub(by, cell) if isinstance(cell, str) else cell

    table = table.rename(columns=change)
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind == "O" and any(
            isinstance(cell, str) and pattern.search(cell) for cell in column.to_numpy(object)
        ):
            table.isetitem(place, column.map(change).array)
    return table


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table without its index. `read_table` gives it back as it was.

    A cell that a spreadsheet would run gets a leading apostrophe. A file with letters outside
    ASCII gets the byte-order mark by which Excel knows UTF-8.
    """
    text = _changed(table, _UNMARKED, r"\1'").to_csv(index=False, lineterminator="\n")
    Path(path).write_text(text, "utf-8" if text.isascii() else "utf-8-sig", newline="")


def read_table(path: Path) -> pd.DataFrame:
    """A table that a run wrote, digit for digit, with words such as *null* still words."""
    read = functools.partial(pd.read_csv, path, keep_default_na=False, na_values=[""])
    table = read()
    floats = table.select_dtypes(float).columns  # pandas 3.0's own parser may miss the last digit
    table[floats] = read(dtype=str)[floats].astype(float)
    return _changed(table, _MARKED, r"\1")


def read_text_table(path: Path) -> pd.DataFrame:
    """A table that a run wrote, with every cell as text."""
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False, skip_blank_lines=False)
    except pd.errors.EmptyDataError:
        return pd.DataFrame()
    return _changed(table, _MARKED, r"\1")
