"""The text of one column as words, phonetic codes, labels or numbers."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lexlib import words
from lexlib.data.sheets import SPREADSHEET_ERROR
from lexlib.errors import InputError

MAX_LENGTH = 200

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "undefined", ".", "-", "#"}
YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "waar", "wahr", "vrai"}
NO = {"0", "0.0", "0,0", "false", "f", "no", "n", "onwaar", "falsch", "faux"}
_FLAGS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
CORRECT = _FLAGS | {"correct": True, "hit": True}
CORRECT |= dict.fromkeys(["incorrect", "error", "wrong", "miss", "timeout", "too slow"], False)
WORDS = _FLAGS | dict.fromkeys(["word", "words", "w", "real", "real word", "realword"], True)
WORDS |= dict.fromkeys(["nonword", "nonwords", "non-word", "non_word", "nw", "pw", "pseudo"], False)
WORDS |= dict.fromkeys(["pseudoword", "pseudowords", "pseudo-word", "pseudo_word", "non"], False)

_CONTROL = re.compile(r"[\x00-\x1f\x7f\ufffd]")
_GROUPED = r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{1} ']\d{{3}})+|\d+)(?:[{0}]\d*)?|[{0}]\d+)(?:e[+-]?\d+)?"
_NUMBER = {mark: re.compile(_GROUPED.format(mark, other)) for mark, other in (".,", ",.")}
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?(?:[eE][+-]\d\d?)?", re.ASCII)


class BadValue(Exception):
    """A cell's text, and what is wrong with it."""

    def __init__(self, text: str, fault: str) -> None:
        self.text, self.fault = text, fault


def _checked(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise BadValue(text, f"is over the limit of {MAX_LENGTH} characters")
    if _CONTROL.search(text):
        raise BadValue(text, "holds a line break, a tab or an unreadable character")
    if SPREADSHEET_ERROR.fullmatch(text):
        raise BadValue(text, "is a spreadsheet error. Format the column as text and retype it")
    return " ".join(text.split())


def spellings(texts: list[str]) -> list[str]:
    """Words as typed, but for a *true* or *false* that a spreadsheet has put in capitals."""
    found = [words.typed(_checked(text)) for text in texts]
    made = {"TRUE", "FALSE"}
    if not made.isdisjoint(found) and not any(w.isupper() for w in found if w not in made):
        return [word.lower() if word in made else word for word in found]
    return found


def code(text: str) -> str:
    """A pronunciation as it was written, without the slashes or brackets around it."""
    text = _checked(text)
    return text[1:-1].strip() if len(text) > 2 and text[0] + text[-1] in ("//", "[]") else text


def label(text: str) -> str:
    """A keyword in plain lower-case letters, without a closing full stop."""
    return unicodedata.normalize("NFKC", text).lower().removesuffix(".")


def subject(text: str) -> str | float:
    """A participant's label. ``01`` is not ``1``, but ``1.0`` is, as pandas writes it."""
    return re.sub(r"^([1-9]\d*|0)[.,]0$", r"\1", text) or np.nan


def is_language(text: str) -> bool:
    """Whether a text names a language. Most strings of three letters are the code of one."""
    try:
        return words.name(label(text)) != words.language(label(text))
    except InputError:
        return False


def language(text: str) -> str:
    """A language's English name, from any name or code of it."""
    try:
        return words.name(label(text))
    except InputError:
        raise BadValue(text, "is not a language. Give an ISO 639 code or an English name") from None


def flags(texts: list[str], role: str, form: str) -> Any:
    """``correct`` or ``is_word`` as booleans. With a `form`, the column says the opposite."""
    known = CORRECT if role == "correct" else WORDS
    found: list[bool | None] = []
    for text in texts:
        if (given := label(text)) in MISSING:
            found.append(None)
        elif given in known:
            found.append(known[given] != (bool(form) and given in _FLAGS))
        else:
            named = "correct or incorrect" if role == "correct" else "word or nonword"
            advice = f"Mend it, or set columns to {role}= to do without this column"
            raise BadValue(text, f"is not 1 or 0, true or false, or {named}. {advice}")
    return pd.array(found, dtype="boolean") if None in found else np.array(found, bool)


def numbers(texts: list[str], separator: str, zero: bool) -> np.ndarray:
    """Positive numbers (or `zero`), with a decimal point or comma throughout; NaN where missing."""
    cleaned = [unicodedata.normalize("NFKC", text).lower().removesuffix("ms") for text in texts]
    given = {
        text: clean.strip()
        for text, clean in zip(texts, cleaned, strict=True)
        if text.lower() not in MISSING
    }
    mark = _decimal_mark(given, separator)
    plain = str.maketrans(mark, ".", " '" + ".,".replace(mark, ""))
    result = np.array([float(given[t].translate(plain)) if t in given else np.nan for t in texts])
    for at in np.flatnonzero(np.isinf(result) | (result < 0 if zero else result <= 0))[:1]:
        least = "0 or more" if zero else "above 0"
        raise BadValue(texts[at], f"must be a finite number, {least}. Leave it empty if missing")
    return result


def _decimal_mark(given: dict[str, str], separator: str) -> str:
    """The decimal mark of a column. Where 1.234 could be 1234, only a clear case passes."""
    usual, other = ",." if separator == ";" else ".,"
    misfit = {
        mark: next((text for text, clean in given.items() if not pattern.fullmatch(clean)), None)
        for mark, pattern in _NUMBER.items()
    }
    if None not in misfit.values():
        for text, clean in given.items():
            if not any(pattern.fullmatch(clean) for pattern in _NUMBER.values()):
                raise BadValue(text, "is not a number")
        raise BadValue(str(misfit[usual]), "has another decimal mark than others in its column")
    if misfit[usual] or misfit[other]:
        return other if misfit[usual] else usual
    hundreds = separator in (";", "\t") and any(c.isdigit() and len(c) > 2 for c in given.values())
    for text, clean in given.items():
        if other in clean or usual in clean and hundreds:
            digits = re.sub("[.,]", "", clean)
            raise BadValue(text, f"is ambiguous. Write {digits}, or {clean}0 for a decimal")
    return usual


def own(texts: list[str], separator: str) -> Any:
    """A column of the user's own: numbers if nothing is lost by that, and otherwise its text."""
    given = [text for text in texts if text not in ("", "NA", "NaN")]
    if not given or not all(map(_PLAIN.fullmatch, given)):
        return texts
    if separator == "," and any("," in text for text in given):
        return texts
    try:
        mark = _decimal_mark({text: text.lower().lstrip("-") for text in given}, separator)
    except BadValue:
        return texts
    if any(".,".replace(mark, "") in text for text in given):
        return texts
    whole = all(text.lstrip("-").isdigit() for text in given)
    convert: Callable[[str], float] = int if whole else lambda text: float(text.replace(",", "."))
    known = {text: convert(text) for text in given}
    if len(set(known.values())) < len(known):  # items 1.1 and 1.10
        return texts
    dtype = "float64" if not whole else "int64" if len(given) == len(texts) else "Int64"
    return pd.array([known.get(text, np.nan) for text in texts], dtype=dtype)
