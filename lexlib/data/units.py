"""The units of a table's times and frequencies."""

import re

import numpy as np
import pandas as pd

from lexlib import words
from lexlib.data import frequencies
from lexlib.errors import InputError

_SLOWEST = 30  # seconds; no median response is this many ms
_UNITS = {
    "count": "count",
    "log10_count": "count",
    "per_million": "per million",
    "zipf": "per million",
}


def milliseconds(table: pd.DataFrame) -> pd.Series:
    """A table's ``rt`` in ms, whether the file had seconds or ms."""
    times = table["rt"].astype(float)
    return times * (1000 if (table.attrs.get("rt_unit") or _by_size(times)) == "s" else 1)


def _by_size(times: pd.Series) -> str:
    return "s" if times.notna().any() and times.median() < _SLOWEST else "ms"


def time(times: pd.Series, header: str, name: str) -> str:
    """Whether times are in "s" or "ms". Those that could be logarithms are a question."""
    logged = re.search("(?i)log|^ln", header)
    if (logged or times.count() >= 20) and times.min() > 5 and times.max() < 9:
        raise InputError(
            f"{name}: column {header!r} could be seconds or the logarithm of ms. "
            f"Set columns to seconds={header} or log_ms={header}"
        )
    return _by_size(times)


def frequency(table: pd.DataFrame, choice: tuple[str, str], name: str) -> str | None:
    """The unit of ``frequency``, if it is stated. What could be Zipf values is a question."""
    header, form = choice
    given = table["frequency"].dropna()
    if not form and re.search("(?i)log|^l[gn]", header):
        raise InputError(
            f"{name}: column {header!r} holds logarithms. Set columns to zipf={header} or "
            f"log10_count={header}, or give frequencies per million"
        )
    if not form and (given % 1 == 0).all() and given.drop_duplicates().sum() > 2e6:
        return "count"  # rates per million cannot come to so much
    if form or given.empty or given.max() > 8 or given.median() < 1:
        return _UNITS.get(form)
    whole = (given % 1 == 0).all()
    if whole and len(given) < 10:
        return None
    sample = table.loc[given.index[:500]]
    spelled = sample["word"] if "word" in sample else sample["c1"] + sample["c2"]
    known = frequencies.zipf(spelled, table.attrs["language"])
    as_zipf = pd.Series(np.abs(sample["frequency"].to_numpy() - known)).dropna()
    as_rate = pd.Series(np.abs(words.zipf(sample["frequency"]) - known)).dropna()
    if as_zipf.empty or as_rate.empty:
        doubt = not whole
    else:
        doubt = as_zipf.median() < 0.5 if whole else as_rate.median() > min(as_zipf.median(), 0.5)
    if doubt:
        raise InputError(
            f"{name}: column {header!r} could hold Zipf values. Set columns to zipf={header}, "
            f"per_million={header} or count={header}"
        )
    return None
