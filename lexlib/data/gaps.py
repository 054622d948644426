"""A table's missing pronunciations and frequencies, from its own language alone."""

import numpy as np
import pandas as pd

from lexlib import phones, words
from lexlib.data import bundled, frequencies, lexicons
from lexlib.errors import InputError, Lacking


def complete(
    table: pd.DataFrame, alphabet: str = "arpabet", language: str | None = None
) -> pd.DataFrame:
    """A copy of a table, with its gaps filled from `lexicon` and `zipf` where they have the word.

    Parameters
    ----------
    table
        Has ``word``. The result also has ``pronunciation`` and ``frequency`` (per million).
    alphabet
        "ipa" gives every pronunciation as `phones.write` does, but for one that cannot be read.
        "arpabet" (with stress digits) fills English rows only, and leaves the others as they are.
    language
        Stands for any row with no ``language`` of its own. By default it is the file's.
    """
    if alphabet.lower() not in ("arpabet", "ipa"):
        raise InputError(f"alphabet must be 'arpabet' or 'ipa', not {alphabet!r}")
    ipa = alphabet.lower() == "ipa"
    given = table.reindex(columns=["pronunciation", "frequency", "language"]).astype(object)
    spelled = table["word"].to_numpy(object)
    sounds = given["pronunciation"].to_numpy(copy=True)
    rates = np.array(given["frequency"].astype(float))
    default = words.language(language or table.attrs.get("language"))
    own = [x if isinstance(x, str) else "" for x in given["language"].tolist()]
    codes = np.array([words.language(x) if x else default for x in own], object)
    unset = not (language or any(own) or table.attrs.get("language_set"))
    for code in dict.fromkeys(codes):
        rows = codes == code
        silent = rows & (pd.isna(sounds) | (sounds == ""))
        if ipa and (spoken := rows & ~silent).any():
            sounds[spoken] = _written(sounds[spoken], code, table.attrs.get("notation"))
        if silent.any():
            sounds[silent] = _looked_up(spelled[silent], code, ipa)
            if unset and table.attrs.get("kind") == "lexicon":
                _ask_language(spelled[silent], pd.isna(sounds[silent]), code)
        rates[rows] = _rates(spelled[rows], rates[rows], code, table.attrs.get("unit"))
    filled = table.assign(pronunciation=sounds, frequency=rates)
    filled.attrs = table.attrs | {"language": default, "unit": "per million"}
    filled.attrs |= {"notation": "ipa"} if ipa else {}
    return filled


def _written(sounds: np.ndarray, code: str, notation: str | None) -> list[str]:
    try:
        notation = notation or phones.notation_of(sounds, code)
    except InputError as error:
        doubt = str(error).partition(": set")[0]
        raise InputError(
            f"{doubt}. Set columns to name the notation, as in disc=HEADER or sampa=HEADER"
        ) from None
    found, _ = phones.convert(sounds, code, notation)
    return [phones.write(one, code) or text for one, text in zip(found, sounds, strict=True)]


def _looked_up(spelled: np.ndarray, code: str, ipa: bool) -> np.ndarray:
    """Each word's pronunciation, or NaN. A language with no lexicon leaves every gap."""
    none = np.full(len(spelled), np.nan, object)
    if not ipa and code != "en":  # ARPAbet is an alphabet for English
        return none
    try:
        known = lexicons.lexicon(code) if ipa else bundled.english()
    except Lacking:
        return none
    at = words.look_up(spelled, known["word"], code)
    return np.where(at >= 0, known["pronunciation"].to_numpy(object)[at], none)


def _rates(spelled: np.ndarray, given: np.ndarray, code: str, unit: str | None) -> np.ndarray:
    """Frequencies per million. Counts beside gaps are put on the scale of what fills the gaps."""
    gaps = np.isnan(given)
    if not gaps.any():
        return words.per_million(given, unit or "per million")
    known = words.per_million(frequencies.zipf(spelled, code), "zipf")
    both = (given > 0) & ~np.isnan(known)
    tokens = 1e6 * float(np.median(given[both] / known[both])) if both.any() else None
    return np.where(gaps, known, words.per_million(given, unit or "per million", tokens))


def _ask_language(spelled: np.ndarray, lacking: np.ndarray, code: str) -> None:
    """With no language set, refuse a lexicon whose unknown words are common in another one."""
    if lacking.mean() < 0.1:
        return
    import wordfreq

    step = 1 + len(spelled) // 500
    sample, unknown = [word.casefold() for word in spelled[::step]], lacking[::step]
    found = {}
    for other, file in wordfreq.available_languages("small").items():
        common = set(sample).intersection(w for band in wordfreq.read_cBpack(file) for w in band)
        found[other] = np.array([word in common for word in sample])
    best = max(found, key=lambda other: (found[other].sum(), other == code))
    explained = found[best] & unknown
    if (
        best != code
        and found[best].sum() > (~unknown).sum()
        and 3 * explained.sum() > unknown.sum()
    ):
        raise InputError(
            f"{words.name(code)} lacks {unknown.mean():.0%} of the lexicon's words, such as "
            f"{sample[explained.argmax()]!r}, and they may be {words.name(best)}. Set language, "
            f"as in {best!r} or {code!r}"
        )
