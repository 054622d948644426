"""A user's file, or a folder of them, as one table of text under its own headers."""

import hashlib
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from lexlib.cache import inputs, locations
from lexlib.data import headers, names, sheets
from lexlib.errors import InputError

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".dat", ".ldt", ".gz")


@dataclass
class Cells:
    """Stripped text, indexed by row number or, in a folder, by file and row number."""

    name: str
    text: pd.DataFrame
    separator: str
    encodings: set[str]
    headed: bool
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    program: str = ""

    def leave_out(self, rows: pd.Series, why: str) -> None:
        """Drop some rows, and count them."""
        if rows.any():
            self.left_out[why] += int(rows.sum())
            self.text = self.text[~rows.to_numpy()]

    def column(self, *keys: str) -> pd.Series | None:
        """The column of the first of these headers that there is, as `names.key` gives them."""
        return next((self.text[h] for key in keys for h in self.text if names.key(h) == key), None)

    def error(self, rows: pd.Series, header: str, fault: str) -> InputError:
        """A fault in the first of some rows."""
        at = rows.idxmax()
        name, row = at if isinstance(at, tuple) else (self.name, at)
        return InputError(f"{name}, row {int(row)}, column {header!r}: {fault}")


def files(path: locations.PathLike) -> list[Path]:
    """The file at a path, or the tables in a folder."""
    place = locations.locate(path)
    found = [place]
    if place.is_dir():
        inside = (file for file in sorted(place.iterdir()) if file.name[0] not in ".~")
        found = [file for file in inside if file.is_file() and file.suffix.lower() in _SUFFIXES]
    elif not place.is_file():
        raise InputError(f"{place.name}: this is not a file; give the path of one")
    if not found:
        raise InputError(f"{place.name}: the folder has no file that ends {', '.join(_SUFFIXES)}")
    sheets.check_size(place.name, sum(file.stat().st_size for file in found), sheets.MAX_BYTES)
    return found


def read(
    path: locations.PathLike, kind: names.Kind, named: names.Named, language: str | None
) -> Cells:
    """The rows under the header. A folder's files are stacked, with their names as ``file``."""
    place = locations.locate(path)
    if not place.is_dir():
        return _file(sheets.open_own(path, sheets.MAX_BYTES), kind, named, language)
    listed = files(place)
    found, faults, size = {}, {}, 0
    for file in listed:
        try:
            found[file] = _file(file, kind, named, language)
            sheets.check_shape(place.name, size := size + len(found[file].text), 1)
        except headers.NoItems as fault:  # notes, or a session that ended before its first trial
            faults[file] = fault
    if not found:
        raise faults[listed[0]]
    if any(part.headed for part in found.values()):
        found = {file: part for file, part in found.items() if part.headed}
    checksums = "".join(map(inputs.checksum, found))
    inputs.record(f"own/{place.name}", hashlib.sha256(checksums.encode()).hexdigest())
    return _stacked(place.name, found, [file.name for file in listed if file not in found])


def _stacked(name: str, parts: dict[Path, Cells], unread: list[str]) -> Cells:
    spelled: dict[str, str] = {}  # a header keeps the spelling of the first file that has it
    texts = {}
    for file, part in parts.items():
        keys = Counter(map(names.key, part.text))
        same = {h: spelled.setdefault(names.key(h), h) for h in part.text if keys[names.key(h)] < 2}
        texts[file.name] = part.text.rename(columns=same)
    width = len({header for text in texts.values() for header in text})
    sheets.check_shape(name, sum(map(len, texts.values())), width)
    text = pd.concat(texts).fillna("").astype(object)
    if "file" in text:
        text = text.rename(columns={"file": "file_"})
    text["file"] = pd.Series(text.index.get_level_values(0), text.index, object)
    first = next(iter(parts.values()))
    notes = [f"Files with no items, left out: {names.listing(unread)}."] * bool(unread)
    return Cells(
        name,
        text,
        first.separator,
        set().union(*(part.encodings for part in parts.values())),
        first.headed,
        sum((part.left_out for part in parts.values()), Counter()),
        notes,
    )


def _file(file: Path, kind: names.Kind, named: names.Named, language: str | None) -> Cells:
    layout = headers.find(sheets.sheets(file, language, named.encoding), kind, named)
    sheet, grid = layout.sheet, layout.sheet.grid().iloc[layout.start :]
    columns, filled = {}, np.zeros(len(grid), dtype=bool)
    for at in grid:
        codes, texts = pd.factorize(grid[at].to_numpy())
        tidy = np.array([unicodedata.normalize("NFC", t.strip()) for t in texts], dtype=object)
        used = (tidy != "")[codes]
        header = layout.names[at] if at < len(layout.names) else ""
        if not header and not used.any():
            continue
        if at >= len(layout.names) and sheet.separator:
            raise InputError(
                f"{file.name}, row {layout.start + used.argmax() + 1}: more cells than the table "
                f"has columns. Put quotes round a value that holds {sheet.separator!r}"
            )
        header = unicodedata.normalize("NFC", header) or f"column {at + 1}"
        while header in columns:
            header += "_"
        columns[header] = tidy[codes]
        filled |= used
    text = pd.DataFrame(columns, index=grid.index + 1, dtype=object)[filled]
    cells = Cells(file.name, text, sheet.separator, {sheet.encoding}, layout.headed)
    if above := sum(map(any, sheet.top[: max(layout.start - layout.headed, 0)])):
        cells.left_out["above the items"] = above
    if layout.headed and text.shape[1] > 1:
        _drop_headers(cells, [name for name in layout.names if name])
    _stack_blocks(cells)
    if cells.text.empty:
        raise headers.NoItems(f"{file.name}: there are no items under the header")
    return cells


def _stack_blocks(cells: Cells) -> None:
    """A frequency list may go on in blocks side by side, as SUBTLEX-ESP does."""
    given = [header.rstrip("_") for header in cells.text]
    block = list(dict.fromkeys(given))
    count = len(given) // max(len(block), 1)
    counted = any(names.rank(header, "frequency") is not None for header in block)
    if count > 1 and len(block) > 1 and counted and given == block * count:
        parts = np.hsplit(cells.text.to_numpy(), count)
        rows = np.concatenate([cells.text.index + at / count for at in range(count)])
        text = pd.DataFrame(np.vstack(parts), rows, block, object)
        cells.text = text[(text != "").any(axis=1)]


def _drop_headers(cells: Cells, header: list[str]) -> None:
    """Files that were joined end to end repeat their header."""
    found = sum(cells.text[name].isin(header).to_numpy(int) for name in cells.text)
    again = cells.text[found >= max(2, len(header) * 0.75)]
    for at, row in zip(again.index, again.to_numpy().tolist(), strict=True):
        if (given := list(filter(None, row))) != header and len(set(given)) == len(given) > 2:
            raise InputError(
                f"{cells.name}, row {at}: a second header, with other columns or in another "
                "order. Give the files that were joined as a folder"
            )
    same = [list(filter(None, row)) == header for row in again.to_numpy().tolist()]
    cells.leave_out(pd.Series(cells.text.index.isin(again.index[same])), "repeating the header")
