"""Training lexicons: ``word``, ``pronunciation`` (in the code) and ``frequency`` (per million)."""

import numbers

import numpy as np
import pandas as pd

from lexlib import phones, words
from lexlib.errors import InputError, Lacking
from lexlib.reading import codes, notation

_SHAPE = "y?[^aeiouy]*[aeiouy]+[^aeiouy]*u?(e[sd]?)?"


def foreign(language: str | None) -> str:
    """Why the networks cannot take a language, or "" for English."""
    if words.language(language) == "en":
        return ""
    return f"these networks' units hold English, not {words.name(language)}"


def _foreign_rows(table: pd.DataFrame) -> list[str]:
    default = table.attrs.get("language")
    given = table["language"].tolist() if "language" in table else [None] * len(table)
    return [foreign(one if isinstance(one, str) and one else default) for one in given]


def _per_million(table: pd.DataFrame) -> pd.DataFrame:
    """A table whose ``frequency``, if it has any, is per million."""
    units = {"frequency": table.attrs.get("unit"), "per_million": None, "zipf": "zipf"}
    for name in [name for name in units if name in table][:1]:
        table = table.assign(frequency=words.per_million(table[name], units[name] or "per million"))
        table.attrs["unit"] = "per million"
    return table


def screen(table: pd.DataFrame) -> pd.DataFrame:
    """A table with its pronunciations in the networks' code, and a column ``reason``.

    The reason says why the units cannot hold a row, and is "" if they can. A missing or faulty
    pronunciation becomes "". Frequencies become per million.
    """
    if "word" not in table:
        raise InputError(f"the table needs the column 'word'; it has {list(table)}")

    def check(word: object, text: str, reason: str) -> tuple[str, str]:
        if reason := reason or codes.fault(words.lower(word) if isinstance(word, str) else ""):
            return "", reason
        try:
            return notation.transcribe(text, written) if text else "", ""
        except InputError as error:
            return "", str(error)

    given = table["pronunciation"].tolist() if "pronunciation" in table else [""] * len(table)
    refused = _foreign_rows(table)
    texts = [
        text.strip() if isinstance(text, str) and not reason else ""
        for text, reason in zip(given, refused, strict=True)
    ]
    written = table.attrs.get("notation") or phones.notation_of(texts)
    rows = list(map(check, table["word"].tolist(), texts, refused))
    found = pd.DataFrame(rows, table.index, ["pronunciation", "reason"], dtype=str)
    return _per_million(table).assign(**found)


def monosyllables(table: pd.DataFrame, size: int = 3000) -> pd.DataFrame:
    """The `size` commonest English monosyllables of a table such as ``data.english()``.

    It needs ``word``, ``pronunciation``, and ``frequency``, ``per_million`` or ``zipf``. Of
    spellings with the same input pattern, the commonest stays.
    """
    if not isinstance(size, numbers.Integral) or size < 1:
        raise InputError(f"size must be a whole number, 1 or more, not {size!r}")
    table = _per_million(table)
    if missing := [name for name in ("word", "pronunciation", "frequency") if name not in table]:
        raise InputError(f"the table needs the column {missing[0]!r}; it has {list(table)}")
    if len(table) and all(reasons := _foreign_rows(table)):
        raise Lacking(reasons[0])
    table = table.assign(word=table["word"].str.strip().str.lower())
    shaped = table[table["word"].str.fullmatch(_SHAPE, na=False)]
    usable = screen(shaped.sort_values("frequency", ascending=False, kind="stable"))
    usable = usable[usable["pronunciation"] != ""]
    twin = usable["word"].map(lambda word: tuple(codes.spelling_units(word))).duplicated()
    return _lexicon(usable[~twin].head(size))


def commonest(screened: pd.DataFrame, size: int) -> pd.DataFrame:
    """The `size` commonest rows that `screen` passed. An unknown frequency counts as 0."""
    usable = screened[screened["pronunciation"] != ""].fillna({"frequency": 0})
    if usable.empty:
        why = screened["reason"].iloc[0] or "none has a pronunciation"
        raise InputError(f"no word of the lexicon can be learned: {why}")
    usable = usable.assign(word=usable["word"].map(words.lower))
    return _lexicon(usable.sort_values("frequency", ascending=False, kind="stable").head(size))


def _lexicon(rows: pd.DataFrame) -> pd.DataFrame:
    lexicon = rows[["word", "pronunciation", "frequency"]].reset_index(drop=True)
    lexicon.attrs = {}
    return lexicon


def from_weights(corpus: pd.DataFrame, size: int | None = None) -> pd.DataFrame:
    """The corpus of Plaut et al., or its `size` commonest words, as a lexicon.

    Its weights are ln(frequency + 2) / 12.
    """
    corpus = corpus.nlargest(size or len(corpus), "weight").sort_index().reset_index(drop=True)
    counts = np.round(np.exp(12 * corpus["weight"]) - 2)
    return corpus[["word", "pronunciation"]].assign(frequency=counts)
