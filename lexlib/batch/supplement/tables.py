"""Saved tables and claims as rows of text, ready to be set."""

import re
from collections.abc import Iterator

import pandas as pd

from lexlib.results import claims
from lexlib.stats.tables import Cells, significant

WHOLE, ABRIDGED = 30, 10
"""A table of more than `WHOLE` rows shows its first `ABRIDGED`."""
_LINE, _BANDS, _CELL = 128, 3, 240  # characters across a page; bands of columns; characters a cell
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14}|(0|[1-9]\d*)\.\d+|\d(\.\d+)?e[+-]\d+|inf)|", re.ASCII)


def is_numeric(column: pd.Series) -> bool:
    """Whether a column of text holds only numbers as lexlib writes them: ``007`` is a label."""
    return all(map(_NUMBER.fullmatch, column.unique()))


def _minus(number: str) -> str:
    return number.replace("-", "−")


def abridge(frame: pd.DataFrame) -> tuple[list[Cells], str]:
    """A table in bands of columns that each fit a page, and a note of what was left out."""
    head = frame if len(frame) <= WHOLE else frame.head(ABRIDGED)
    columns = []
    for name in frame:
        cells, numeric = list(head[name]), is_numeric(frame[name])
        if numeric and all(re.fullmatch(r"(-?\d+(\.0)?)?", cell) for cell in cells):
            cells = [_minus(cell.removesuffix(".0")) for cell in cells]
        elif numeric:
            cells = [significant(float(cell)) if cell else "" for cell in cells]
        cells = [cell if len(cell) <= _CELL else f"{cell[:_CELL]}…" for cell in cells]
        columns.append((name, "lr"[numeric], cells))
    bands = list(_bands(columns))
    shown = [
        Cells([c[0] for c in band], "".join(c[1] for c in band), _across(band))
        for band in bands[:_BANDS]
    ]
    cuts = [f"{len(head)} of {len(frame):,} rows"] * (len(head) < len(frame))
    if len(bands) > _BANDS:
        cuts.append(
            f"{len({name for t in shown for name in t.header})} of {len(columns):,} columns"
        )
    return shown, f"The first {' and '.join(cuts)}." if cuts else ""


Column = tuple[str, str, list[str]]


def _across(band: list[Column]) -> list[list[str]]:
    return [list(row) for row in zip(*(cells for _, _, cells in band), strict=True)]


def _bands(columns: list[Column]) -> Iterator[list[Column]]:
    """Runs of columns that fit a line. Later ones repeat the first text, to name the row."""

    def width(column: Column) -> int:
        return 3 + max(len(column[0]), min(max(map(len, column[2]), default=0), 32))

    band = columns[:1]
    key = [column for column in columns if column[1] == "l"][:1] or columns[:1]
    for column in columns[1:]:
        if len(band) > 1 and sum(map(width, [*band, column])) > _LINE:
            yield band
            band = [other for other in key if other is not column]
        band.append(column)
    if band:
        yield band


def verdicts(judged: pd.DataFrame) -> Cells:
    """The claims, with each one's kind before it, and its quantity before our estimate."""
    rows = []
    for number, kind, claim, published, quantity, ours, *rest in claims.table(judged).to_numpy():
        ours = _minus(ours).replace(", ", ",\u00a0")
        claim = f"{kind.capitalize()}: " * (kind != "prediction") + claim
        rows.append(
            [number, claim, published, f"{quantity}: " * bool(quantity and ours) + ours, *rest]
        )
    return Cells(["", "Claim", "Published", "Ours [95%]", "Rule", "Verdict"], "llllll", rows)
