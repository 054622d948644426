"""A user's file as a grid of text cells, whether it is delimited text or a workbook."""

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import starmap, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from lexlib.cache import inputs, locations
from lexlib.data import codepages, logs
from lexlib.errors import InputError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
TOP_ROWS = 50
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")

Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    """One way to see a file: a worksheet, or its text cut at one separator."""

    name: str
    top: Rows  # the first rows, stripped
    content: str | Rows
    separator: str = ""  # empty for a worksheet
    encoding: str = ""

    def grid(self) -> pd.DataFrame:
        """Every cell, with rows numbered from 0 and short rows filled with empty text."""
        if not isinstance(self.content, str):
            columns = zip_longest(*self.content, fillvalue="")
            return pd.DataFrame(dict(enumerate(columns)), dtype=object)
        text = self.content
        try:
            width = self._width(text)
        except csv.Error:
            text = _mend_quotes(text, self.separator)
            try:
                width = self._width(text)
            except csv.Error as error:
                raise InputError(f"{self.name}: this is not a table ({error})") from error
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=self.separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )

    def _width(self, text: str) -> int:
        widths = list(map(len, _rows(text, self.separator, strict=True)))
        check_shape(self.name, len(widths), max(widths))
        return max(widths)


def open_own(path: locations.PathLike, limit: int) -> Path:
    """Find a user's file, refuse it if it has over `limit` bytes, and note it as an input."""
    file = locations.locate(path)
    if not file.is_file():
        raise InputError(f"{file.name}: this is not a file; give the path of one")
    check_size(file.name, file.stat().st_size, limit)
    try:
        inputs.record(f"own/{file.name}", inputs.checksum(file))
    except OSError as error:
        raise InputError(f"{file.name}: cannot be opened ({error.strerror})") from error
    return file


def sheets(file: Path, language: str | None, encoding: str | None) -> Iterator[Sheet]:
    """A workbook's visible sheets, or a text file cut at each separator that it might use."""
    raw = _bytes(file)
    if raw.startswith(b"PK\x03\x04"):
        yield from _worksheets(file.name, raw)
        return
    if raw.startswith((b"\xd0\xcf\x11\xe0", b"RDX", b"BZh9", b"\xfd7zXZ", b"$FL2")):
        raise InputError(f"{file.name}: this is not text. Save it as xlsx or as CSV UTF-8")
    text, encoding = codepages.decode(file.name, raw or b"\n", language, encoding)
    text = _lines(file.name, text)
    if (records := logs.records(file.name, text)) is not None:
        header = list(dict.fromkeys(key for record in records for key in record))
        check_shape(file.name, len(records), len(header))
        rows = [header, *([record.get(key, "") for key in header] for record in records)]
        yield Sheet(file.name, _stripped(rows), rows, "", encoding)
        return
    lines = text[:1_000_000].split("\n")[:TOP_ROWS]
    start = "\n".join(lines)
    # The separator that most lines hold comes first, and spaces are the last resort.
    for separator in [*sorted("\t;,", key=lambda s: -sum(s in line for line in lines)), " "]:
        try:
            top = list(_rows(_mend_quotes(start, separator), separator))
        except csv.Error as error:
            raise InputError(f"{file.name}: this is not a table ({error})") from error
        yield Sheet(file.name, _stripped(top), text, separator, encoding)


def _bytes(file: Path) -> bytes:
    try:
        raw = file.read_bytes()
        if raw.startswith(b"\x1f\x8b"):
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        fault = getattr(error, "strerror", None) or error
        raise InputError(f"{file.name}: cannot be opened ({fault})") from error
    check_size(file.name, len(raw), MAX_BYTES, " or more, unpacked,")
    return raw


def check_size(name: str, size: int, limit: int, state: str = "") -> None:
    """Refuse a file of over `limit` bytes."""
    if size > limit:
        raise InputError(
            f"{name}: {size / 1e6:,.0f} MB{state} is over the limit of {limit / 1e6:,.0f} MB"
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a table that has too many rows, columns or cells."""
    counts = {"rows": rows - TOP_ROWS, "columns": columns, "cells": rows * columns}
    for (what, count), limit in zip(
        counts.items(), (MAX_ROWS, MAX_COLUMNS, MAX_CELLS), strict=True
    ):
        if count > limit:
            raise InputError(f"{name}: the table is over the limit of {limit:,} {what}")


def _stripped(rows: Rows) -> Rows:
    return [[cell.strip() for cell in row] for row in rows[:TOP_ROWS]]


def _lines(name: str, text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, row {row}: this is not text. Save it as xlsx or as CSV UTF-8")
    check_shape(name, text.count("\n"), 1)
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _mend_quotes(text: str, separator: str) -> str:
    """Quote each cell that opens with a quote and never closes it, as DISC's stress mark does."""
    closed = rf'("[^"]*(?:""[^"]*)*")[^\S\n\t]*?(?={separator}|$)'
    cell = rf'(?m)(?:^|(?<={separator})) {{0,40}}(?:{closed}|("[^{separator}\n]*))'
    return re.sub(cell, lambda found: found[1] or '"' + found[2].replace('"', '""') + '"', text)


def _worksheets(name: str, raw: bytes) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    def values(book: Any, title: str) -> list[tuple[Any, ...]]:
        book[title].reset_dimensions()  # some programs declare a wrong size
        rows, width = [], 0
        for row in book[title].iter_rows(values_only=True):
            used = next((i for i in range(len(row), 0, -1) if row[i - 1] is not None), 0)
            rows.append(row[:used])
            if used > width or len(rows) % 10_000 == 0:
                width = max(width, used)
                check_shape(name, len(rows), width)
        check_shape(name, len(rows), width)
        return rows

    found = []
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_size(name, unpacked, MAX_BYTES, " unpacked (a CSV file is smaller)")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that we skip
            book = load_workbook(io.BytesIO(raw), read_only=True)
            for title in (s.title for s in book.worksheets if s.sheet_state == "visible"):
                typed = shown = values(book, title)
                if any(_is_formula(value) for row in typed for value in row):
                    results = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
                    shown = values(results, title)
                rows = [
                    list(starmap(_cell, zip_longest(*pair)))
                    for pair in zip(typed, shown, strict=True)
                ]
                found.append(Sheet(name, _stripped(rows), rows))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in zipfile, in XML or in openpyxl
        raise InputError(
            f"{name}: this is not a readable xlsx workbook. Save it as xlsx or as CSV UTF-8"
        ) from error
    yield from found


def _is_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _cell(typed: object, result: object) -> str:
    """A cell as text. What starts with = and has no result is a phonetic code, not a formula."""
    value = result
    if isinstance(typed, str) and typed.startswith("="):
        computes = re.search(r"\(|[A-Z]\$?\d", typed)
        if result in (None, 0) and not computes or SPREADSHEET_ERROR.fullmatch(str(result)):
            value = typed
        elif result is None:
            value = "" if '""' in typed else typed
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
