"""Two runs' tables, fits and claims, number by number."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexlib.batch.saved import Saved, read_text_table
from lexlib.results.claims import describe

IDENTICAL, CLOSE, DIFFERENT = "identical", "within tolerance", "different"
TOLERANCE = 1e-5
"""The largest relative difference that counts as rounding."""
FLOOR = 1e-6
"""A number nearer to zero than this is measured against this, not against itself."""


class Finding(NamedTuple):
    """How one output compares. `drift` marks a difference that another processor could make."""

    kind: str
    name: str
    result: str
    detail: str = ""
    drift: bool = False


def runs(old: Saved, new: Saved) -> list[Finding]:
    """A finding for each table, fit and claim of either run."""
    findings = []
    for file in sorted(
        {*old.record["files"], *new.record["files"]}, key=lambda f: (f[0] != "t", f)
    ):
        place = Path(file)
        kind = {("tables", ".csv"): "table", ("fits", ".json"): "fit"}.get(
            (place.parent.name, place.suffix)
        )
        if kind:
            findings.append(Finding(kind, place.stem, *_file(old.path / file, new.path / file)))
    before, after = (one.claims.set_index("id", drop=False) for one in (old, new))
    if old.record["format"] == 1:  # it had no such columns
        before, after = (rows.drop(columns=["kind", "quantity"]) for rows in (before, after))
    for name in dict.fromkeys([*before.index, *after.index]):
        pair = (rows[rows.id == name].reset_index(drop=True) for rows in (before, after))
        findings.append(Finding("claim", name, *_claim(*pair)))
    return findings


Result = tuple[str, str, bool]


def _absent(in_old: bool) -> Result:
    return DIFFERENT, "not made by the re-run" if in_old else "not in the saved run", False


def _file(old: Path, new: Path) -> Result:
    if not (old.exists() and new.exists()):
        return _absent(old.exists())
    if old.read_bytes() == new.read_bytes():
        summary = old.with_suffix(".txt")
        if summary.exists() and summary.read_bytes() != new.with_suffix(".txt").read_bytes():
            return DIFFERENT, f"the same fit has another {summary.name}", False
        return IDENTICAL, "", False
    read = read_text_table if old.suffix == ".csv" else _read_fit
    try:
        return tables(read(old), read(new))
    except (ValueError, KeyError, TypeError):
        return DIFFERENT, "cannot be read", False


def _read_fit(path: Path) -> pd.DataFrame:
    """A fit as one row, with a column for each value."""
    fit = json.loads(path.read_text("utf-8"))
    fit["fixed"] = {row["term"]: row for row in fit["fixed"]}
    fit["variances"] = {
        " ".join(filter(None, [row["group"], row["term"], row["other"]])): row
        for row in fit["variances"]
    }
    return pd.json_normalize(fit, sep=" ").map(str)


def tables(old: pd.DataFrame, new: pd.DataFrame) -> Result:
    """Compare two tables of text. Cells that differ must both be numbers to be within tolerance."""
    if list(old.columns) != list(new.columns):
        return DIFFERENT, "other columns", True
    if len(old) != len(new):
        return DIFFERENT, f"{len(old):,} rows, now {len(new):,}", True
    before, after = old.to_numpy(object), new.to_numpy(object)
    rows, columns = np.nonzero(before != after)
    if not len(rows):
        return IDENTICAL, "", False
    texts = before[rows, columns], after[rows, columns]
    a, b = (pd.to_numeric(cells, errors="coerce").astype(float) for cells in texts)
    with np.errstate(invalid="ignore"):
        gaps = np.abs(a - b) / np.maximum(np.maximum(np.abs(a), np.abs(b)), FLOOR)
    worst = np.nan_to_num(gaps, nan=np.inf).argmax()
    if gaps[worst] <= TOLERANCE:
        return CLOSE, f"by at most {gaps[worst]:.0e}", True
    where = f"{old.columns[columns[worst]]}{f', row {rows[worst] + 1}' * (len(old) > 1)}"
    values = [f"{cells[worst]:.24}" or "empty" for cells in texts]
    count = f"{np.count_nonzero(~(gaps <= TOLERANCE)):,} of {old.size:,} values"
    return DIFFERENT, f"{count}; {where}: {values[0]}, now {values[1]}", True


def _claim(old: pd.DataFrame, new: pd.DataFrame) -> Result:
    if old.empty or new.empty:
        return _absent(not old.empty)
    a, b = old.iloc[0], new.iloc[0]
    if a.verdict != b.verdict:
        return DIFFERENT, f"{a.verdict}, now {b.verdict}", False
    result, detail, drift = tables(old.map(str), new.map(str))
    if result != DIFFERENT:
        return result, detail, drift
    detail = ", now ".join(describe((row.estimate, row.low, row.high)) for row in (a, b))
    if a.rule != b.rule:
        detail += ", by another rule or weakest part"
    elif a.low > b.high or b.low > a.high:
        return DIFFERENT, f"same verdict, but the intervals do not overlap; {detail}", False
    words = [name for name in ("claim", "published", "note") if a[name] != b[name]]
    return DIFFERENT, f"same verdict; {detail}" + "".join(f"; other {w}" for w in words), True
