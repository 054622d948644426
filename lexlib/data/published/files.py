"""The downloads' formats as tables, with their own column names."""

import csv
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from lexlib.data import downloads
from lexlib.errors import InputError


def choose(name: str, files: dict[str, str]) -> str:
    """The file for one of a loader's names, in any letter case."""
    if name.lower() not in files:
        raise InputError(f"{name!r} is not one of {', '.join(files)}")
    return files[name.lower()]


def read_csv(name: str, **options: Any) -> pd.DataFrame:
    """A delimited file in which only an empty cell is missing."""
    return pd.read_csv(downloads.path(name), keep_default_na=False, na_values=[""], **options)


def read_tsv(name: str, columns: list[str], **options: Any) -> pd.DataFrame:
    """A tab-separated file with no quoting."""
    options |= {"names": columns, "usecols": range(len(columns)), "quoting": csv.QUOTE_NONE}
    return read_csv(name, sep="\t", **options)


def read_r(name: str | Path) -> pd.DataFrame:
    """The one data frame in an R file. Parsing takes seconds, so the table is cached."""
    from lexlib.cache import cached

    return cached(_parse_r)(name if isinstance(name, Path) else downloads.path(name))


def _parse_r(file: Path) -> pd.DataFrame:
    import rdata

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor for R class")  # tibbles
        read = rdata.read_rds if file.suffix == ".rds" else rdata.read_rda
        content = read(file, default_encoding="utf-8")
    (table,) = content.values() if isinstance(content, dict) else [content]
    return pd.DataFrame({str(name): _plain(column) for name, column in table.items()})


def _plain(column: pd.Series) -> pd.Series:
    """A factor or a nullable column as ordinary text or numbers."""
    return pd.Series([float("nan") if pd.isna(x) else x for x in column.tolist()])


def select(table: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    """Some columns under new names, given as ``{new: old}``, with the rows numbered afresh."""
    return table[list(columns.values())].set_axis(list(columns), axis=1).reset_index(drop=True)
