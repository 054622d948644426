"""Users' own words, compounds, pairs and lexicons. docs/files.md gives the formats."""

import logging
import re
import sys
from pathlib import Path

import pandas as pd

from lexlib import words
from lexlib.cache.locations import PathLike
from lexlib.data import brought, kinds, tables
from lexlib.data.names import Columns
from lexlib.errors import InputError

_LOG = logging.getLogger("lexlib.data")
_LOG.setLevel(logging.INFO)


def read_words(
    path: PathLike,
    codes: bool = False,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read words, nonwords or probes from a table, a plain list or an experiment's output.

    Parameters
    ----------
    path
        The file, or a folder with a file for each participant.
    codes
        The items are phonetic codes such as DISC, from the pronunciation column if there is one.
    language
        An ISO 639 code or an English name. It is English unless a column says otherwise.
    columns
        Settles which column is which: ``{"word": "stimulus"}``, or ``["word=stimulus"]``. A role
        may state a notation or unit, as in ``disc=Phon`` or ``seconds=RT``; ``rt=`` names none.
    encoding
        For a file that is neither Unicode nor in its language's Windows code page.

    Returns
    -------
    DataFrame
        The file's items, in order: ``word``, as typed; ``pronunciation``, ``language``, ``rt``,
        ``subject``, ``correct``, ``condition`` and ``is_word`` if the file has them; and its other
        columns. Its ``attrs`` has ``language``, ``notation``, ``unit`` and ``rt_unit``.
    """
    if not codes:
        return _noted(path, tables.read(path, kinds.WORDS, language, columns, encoding))
    table = tables.read(path, kinds.CODES, language, columns, encoding)
    spellings = {name: "spelling" for name in table if name.lower() == "word"}
    return _noted(path, table.rename(columns=spellings | {"code": "word"}))


def read_lexicon(
    path: PathLike,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read ``word``, and ``pronunciation``, ``frequency`` and ``language`` if the file has them.

    Values that are left out are missing; `complete` fills them in. See also `read_words`.
    """
    return _noted(path, tables.read(path, kinds.LEXICON, language, columns, encoding))


def read_pairs(
    path: PathLike,
    language: str | None = None,
    columns: Columns = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read ``prime`` and ``target``, with the file's other columns as in `read_words`."""
    return _noted(path, tables.read(path, kinds.PAIRS, language, columns, encoding))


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
    table = tables.read(path, kinds.COMPOUNDS, language, columns, encoding)
    paired = "c1" in table and "c2" in table
    if not paired:  # a lone c1 or c2 is the user's own column
        table = table.rename(columns={"c1": "c1_", "c2": "c2_"})
    given = table.reindex(columns=["word", "c1", "c2", "boundary"], fill_value="")
    rows = list(zip(*(given[name].tolist() for name in given), strict=True))
    known = {row: _constituents(table.attrs["language"], *row) for row in set(rows)}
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
    whole = pd.concat([others.iloc[:, :at], split, others.iloc[:, at:]], axis=1)
    whole.attrs = table.attrs
    return _noted(path, whole)


def describe(table: pd.DataFrame) -> str:
    """How a table was read: the column for each role, the language, and the rows left out."""
    return str(table.attrs.get("description", f"{len(table):,} rows, not read from a file."))


def _noted(path: PathLike, table: pd.DataFrame) -> pd.DataFrame:
    """Log how a table was read. A notebook with nothing to take the log shows it."""
    brought.note(path, table)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and not _LOG.hasHandlers():
        print(describe(table))
    _LOG.info("%s", describe(table))
    return table


def _parts(word: str) -> list[str]:
    mark = next((mark for mark in kinds.BOUNDARIES if re.search(mark, word)), None)
    return re.split(mark, word) if mark else [word]


def _constituents(code: str, word: str, c1: str, c2: str, boundary: str) -> tuple[str, str, str]:
    parts = _parts(word)
    whole = "".join(parts)
    if c1 or c2:
        parts = [c1, c2]
    elif boundary.isdecimal():
        parts = [whole[: int(boundary)], whole[int(boundary) :]]
    elif len(_parts(boundary)) > 1:
        parts = _parts(boundary)
    joined = "".join(parts)
    if len(parts) == 2 and all(parts):
        for spelled in (word or joined, whole):  # Haus and Tür spell Haustür
            if words.lower(spelled, code) == words.lower(joined, code):
                return spelled, spelled[: len(parts[0])], spelled[len(parts[0]) :]
    return word or joined, "", ""
