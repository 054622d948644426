"""Users' own words, compounds, pairs and lexicons. docs/files.md gives the formats."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from lexlib import words
from lexlib.cache.locations import PathLike
from lexlib.data import bundled, tables, values
from lexlib.data.headers import Kind
from lexlib.errors import InputError

Columns = Mapping[str, str] | Iterable[str]

_BOUNDARIES = (r" ?[|+_·] ?", r" ?[-\u2010-\u2014] ?", " ")  # the first that a word holds counts


def read_words(
    path: PathLike,
    codes: bool = False,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read words, nonwords or probes from a CSV, TSV or xlsx file, or from a plain list.

    Parameters
    ----------
    path
        The file.
    codes
        The items are phonetic codes such as DISC. They keep their case, and come from the
        pronunciation column if there is one.

    Returns
    -------
    DataFrame
        The file's rows, in order: ``word``; ``pronunciation``, ``rt`` and ``subject`` if the
        file has them; and its other columns.
    """
    if not codes:
        return _read(path, Kind((("word",),), ("pronunciation",)), language)
    table = _read(path, Kind((("code",),)), language)
    spellings = {name: "spelling" for name in table if name.lower() == "word"}
    return table.rename(columns=spellings | {"code": "word"})


def read_lexicon(
    path: PathLike,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read ``word``, and ``pronunciation``, ``frequency`` and ``language`` if the file has them.

    Values that are left out are missing; `complete` fills them in. See also `read_words`.
    """
    return _read(path, Kind((("word",),), ("pronunciation", "frequency", "language")), language)


def read_pairs(
    path: PathLike,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read ``prime`` and ``target``, with the file's other columns as in `read_words`."""
    return _read(path, Kind((("prime", "target"),)), language)


def read_compounds(
    path: PathLike,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read words with their boundary: ``car-pet``, or ``car`` and ``pet`` in two columns.

    The table has ``word``, ``c1`` and ``c2``, then as in `read_words`, with an optional
    ``frequency``. Either ``word == c1 + c2``, or the word has no usable boundary and both
    constituents are empty strings.
    """
    table = _read(path, Kind((("word",), ("c1", "c2")), ("boundary", "frequency")), language)
    paired = "c1" in table and "c2" in table
    if not paired:  # a lone c1 or c2 is the user's own column
        table = table.rename(columns={"c1": "c1_", "c2": "c2_"})
    given = table.reindex(columns=["word", "c1", "c2", "boundary"], fill_value="")
    rows = list(zip(*(given[name].tolist() for name in given), strict=True))
    known = {row: _constituents(*row) for row in set(rows)}
    split = pd.DataFrame([known[row] for row in rows], columns=["word", "c1", "c2"])
    others = table.drop(columns=split.columns, errors="ignore")
    if others.shape[1] == 1 and not paired and (split["c1"] == "").all():
        name = others.columns[0]
        if name.isalpha() and all(str(value).isalpha() for value in others[name].dropna()):
            raise InputError(  # its first row may be "pass,word"
                f"{Path(path).name}: no word has a boundary. Write it as car-pet, or put the "
                "constituents in two columns headed 'c1' and 'c2'"
            )
    at = min(table.columns.get_loc(name) for name in split if name in table)
    return pd.concat([others.iloc[:, :at], split, others.iloc[:, at:]], axis=1)


def complete(
    table: pd.DataFrame, alphabet: str = "arpabet", language: str = "English"
) -> pd.DataFrame:
    """A copy of a table with its gaps filled from the bundled lexicons, where they have the word.

    Parameters
    ----------
    table
        Has ``word``. The result also has ``pronunciation`` and ``frequency`` (per million).
    alphabet
        "arpabet" (with stress digits; English only) or "ipa". Spaces separate the phones.
    language
        Stands for any row with no ``language`` of its own. Only English and Dutch are filled.
    """
    if alphabet.lower() not in ("arpabet", "ipa"):
        raise InputError(f"alphabet must be 'arpabet' or 'ipa', not {alphabet!r}")
    ipa = alphabet.lower() == "ipa"
    given = table.reindex(columns=["pronunciation", "frequency", "language"]).astype(object)
    sounds = given["pronunciation"].to_numpy(copy=True)
    frequencies = np.array(given["frequency"].astype(float))
    languages = np.array(
        [values.language(x if isinstance(x, str) and x else language) for x in given["language"]]
    )
    for name, lexicon, sound in (
        ("English", bundled.english, "ipa" if ipa else "pronunciation"),
        ("Dutch", bundled.dutch, "pronunciation" if ipa else None),
    ):
        silent = (languages == name) & pd.isna(sounds)
        uncounted = (languages == name) & np.isnan(frequencies)
        if silent.any() or uncounted.any():
            known = lexicon().drop_duplicates("word").set_index("word").reindex(table["word"])
            frequencies[uncounted] = known["per_million"].to_numpy()[uncounted]
            if sound:
                sounds[silent] = known[sound].to_numpy()[silent]
    return table.assign(pronunciation=sounds, frequency=frequencies)


def _read(path: PathLike, kind: Kind, language: str | None) -> pd.DataFrame:
    table = tables.read(path, kind)
    table.attrs = {"language": words.language(language), "notation": None, "unit": None}
    if "pronunciation" in kind.optional and "pronunciation" in table:
        from_r = (table["pronunciation"] == "NA") & (table["word"] != "na")
        table["pronunciation"] = table["pronunciation"].mask(from_r)
    return table


def _parts(word: str) -> list[str]:
    mark = next((mark for mark in _BOUNDARIES if re.search(mark, word)), None)
    return re.split(mark, word) if mark else [word]


def _constituents(word: str, c1: str, c2: str, boundary: str) -> tuple[str, str, str]:
    parts = _parts(word)
    whole = "".join(parts)
    if c1 or c2:
        parts = [c1, c2]
    elif boundary.isdecimal():
        parts = [whole[: int(boundary)], whole[int(boundary) :]]
    elif len(_parts(boundary)) > 1:
        parts = _parts(boundary)
    joined = "".join(parts)
    if len(parts) == 2 and all(parts) and (not word or joined in (word, whole)):
        return joined, parts[0], parts[1]
    return word or joined, "", ""
