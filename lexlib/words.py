"""What an item is: a spelling as typed, in a language, perhaps with a frequency.

>>> language("Dutch"), language("nld"), name("de")
('nl', 'nl', 'German')
>>> look_up(["Weg", "WEG", "Haus"], ["weg", "Weg"], "de").tolist()
[1, 0, -1]
"""

import functools
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import babel
import langcodes
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lexlib.errors import InputError

UNITS = ("count", "per million", "zipf")
_TYPED = str.maketrans("\u2019", "'", "\u200b\ufeff\u00ad")
_DOTLESS = str.maketrans("Iİ", "ıi")
_NATIVE = {"engels": "en", "nederlands": "nl", "deutsch": "de", "français": "fr", "francais": "fr"}
_NATIVE |= {"italiano": "it", "español": "es", "espanol": "es"}


@functools.cache
def _names() -> dict[str, str]:
    return {code: text for code, text in babel.Locale("en").languages.items() if "_" not in code}


@functools.cache
def language(text: str | None) -> str:
    """The ISO 639 code of a language given by any such code or its name. None is English."""
    given = str(text or "en").strip().lower()
    named = {name.lower(): code for code, name in _names().items()} | _NATIVE
    if given in named and given not in _names():
        return named[given]
    if langcodes.tag_is_valid(given) and (code := langcodes.Language.get(given).language):
        return code
    raise InputError(f"unknown language {text!r}: give an ISO 639 code (nl) or a name (Dutch)")


def name(code: str | None) -> str:
    """A language's English name, or its code if it has none."""
    return _names().get(language(code), language(code))


def typed(word: str) -> str:
    """A spelling in its own case, with composed accents and straight apostrophes."""
    return unicodedata.normalize("NFC", word.translate(_TYPED).strip())


def lower(word: str, code: str = "en") -> str:
    """A spelling in its language's lower case, where Turkish *I* is *ı*."""
    word = typed(word)
    return typed((word.translate(_DOTLESS) if code in ("tr", "az") else word).lower())


def look_up(items: Iterable[str], entries: Iterable[str], code: str = "en") -> np.ndarray:
    """The position of each item among `entries`, or -1.

    The spelling as typed comes first, then its lower case, then the first entry that differs from
    it in case alone. Tables, corpora and vectors all follow this rule.
    """
    items, entries = listed(items), listed(entries)
    exact = dict(zip(reversed(entries), range(len(entries) - 1, -1, -1), strict=True))
    found = [exact.get(item, -1) for item in items]
    if -1 in found:
        cased = {lower(e, code): at for e, at in exact.items() if e != e.lower()} | exact
        pairs = zip(items, found, strict=True)
        found = [at if at >= 0 else cased.get(lower(item, code), -1) for item, at in pairs]
    return np.array(found, int)


def listed(items: Iterable[Any]) -> list[Any]:
    """Items as a list. One string is one item, not a list of letters."""
    if isinstance(items, str):
        return [items]
    return items.tolist() if isinstance(items, pd.Series | pd.Index | np.ndarray) else list(items)


def frequencies(items: Sequence[Any], given: ArrayLike | None, default: float = 1) -> np.ndarray:
    """A checked frequency for each item: finite, 0 or more, and not all 0."""
    try:
        values = np.full(len(items), float(default)) if given is None else np.asarray(given, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"frequencies must be numbers: {error}") from None
    if values.shape != (len(items),):
        raise InputError(f"there are {len(items):,} words but {values.size:,} frequencies")
    for bad in np.flatnonzero(~np.isfinite(values) | (values < 0))[:1]:
        raise InputError(f"{items[bad]!r} has the frequency {values[bad]:g}: give 0 or more")
    if not values.any():
        raise InputError("every frequency is 0")
    return values


def per_million(values: ArrayLike, unit: str, tokens: float | None = None) -> np.ndarray:
    """Frequencies per million words. Counts are out of `tokens`, or else out of their own sum."""
    if unit not in UNITS:
        raise InputError(f"a frequency's unit is one of {', '.join(UNITS)}, not {unit!r}")
    given = np.asarray(values, float)
    if unit == "count":
        return given * 1e6 / (tokens or np.nansum(given) or 1)
    return 10 ** (given - 3) if unit == "zipf" else given


def zipf(rates: ArrayLike) -> np.ndarray:
    """Frequencies per million on the Zipf scale. A word that never occurs is NaN."""
    given = np.asarray(rates, float)
    return np.log10(np.where(given > 0, given, np.nan)) + 3
