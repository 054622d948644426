"""The usual covariates: frequency, length and neighbourhood, in spelling and in sound."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexlib import data, phones, strings, words
from lexlib.errors import Lacking
from lexlib.predict.items import prepare
from lexlib.recipes import Resources

NEIGHBOURHOOD = 40_000
"""How many of a language's commonest words an item is compared with."""
SPELLING = {
    "known": "Whether the lexicon or wordfreq's list has the spelling",
    "zipf": "Frequency, as log10 per billion words",
    "length": "Letters",
    "old20": "The mean edit distance to the 20 nearest spellings",
    "coltheart_n": "The spellings that differ by one substituted letter",
    "bigram_frequency": "The mean log10 number of words that have each pair of its letters",
}
SOUND = {
    "phones": "Phones; a diphthong or an affricate is one",
    "syllables": "Syllables",
    "pld20": "The mean edit distance to the 20 nearest pronunciations, without stress",
}


def vocabulary(resources: Resources) -> pd.Series:
    """Zipf values by spelling, for the commonest words of the user's lexicon or the language."""
    if (own := resources.own_lexicon) is not None:
        lowered = [words.lower(word, resources.language) for word in own["word"]]
        counts = own["frequency"].groupby(lowered, sort=False).sum().head(NEIGHBOURHOOD)
        return pd.Series(words.zipf(counts), counts.index)
    listed = ((w, z) for w, z in data.wordlist(resources.language).items() if _letters(w))
    if not (found := dict(itertools.islice(listed, NEIGHBOURHOOD))):
        raise Lacking(f"lexlib has no {words.name(resources.language)} words: give a `lexicon`")
    return pd.Series(found)


def _letters(word: str) -> bool:
    return word.isalpha() or not any(c.isascii() or c.isdigit() for c in word)


def spelling(resources: Resources, items: pd.DataFrame) -> pd.DataFrame:
    """`SPELLING` for rows of `prepare`. An unknown word has no frequency, and needs no reason."""
    code, spelt = resources.language, items["spelling"].tolist()
    zipf, known = data.zipf(spelt, code), np.zeros(len(spelt), bool)
    if (own := resources.own_lexicon) is not None:  # all the frequencies are then on one scale
        at = words.look_up(items["word"], own["word"], code)
        known, zipf = at >= 0, np.append(words.zipf(own["frequency"]), np.nan)[at]
    table = pd.DataFrame({"known": known | ~np.isnan(zipf), "zipf": zipf})
    table["length"] = [len(word) for word in spelt]
    try:
        others = vocabulary(resources).index.tolist()
    except Lacking as error:
        return table.reindex(columns=list(SPELLING)).assign(reason=str(error))
    if code == "de" and own is None:  # wordfreq writes ß as ss
        spelt = [word.casefold() for word in spelt]
    table["old20"] = strings.old20(spelt, others)
    table["coltheart_n"] = strings.coltheart(spelt, others)
    table["bigram_frequency"] = strings.bigram_frequency(spelt, others)
    return table.assign(reason=np.where(table["old20"].isna(), "the lexicon is under 21 words", ""))


def sound(resources: Resources, items: pd.DataFrame) -> pd.DataFrame:
    """`SOUND` for rows of `prepare`, from their pronunciations."""
    code, spoken = resources.language, items["pronunciation"].dropna()
    heard = _plain(spoken, code)
    counts = {"phones": list(map(len, heard)), "syllables": list(map(phones.syllables, heard))}
    table = pd.DataFrame(counts, spoken.index, dtype=float)
    try:
        others = _plain(resources.lexicon["pronunciation"].dropna().head(NEIGHBOURHOOD), code)
        table["pld20"], gap = strings.old20(heard, others), "the lexicon is under 21 words"
    except Lacking as error:
        table["pld20"], gap = np.nan, str(error)
    table["reason"] = np.where(table["pld20"].isna(), gap, "")
    return table.reindex(items.index).fillna({"reason": "there is no pronunciation"})


def _plain(written: Iterable[str], code: str) -> list[phones.Phones]:
    return [phones.plain(phones.split(sound), code) for sound in written]


def covariates(items: pd.DataFrame | Iterable[str], language: str | None = None) -> pd.DataFrame:
    """`SPELLING` for each item, from its own language's word list. No model is trained."""
    spelt = items.filter(["word", "language"]) if isinstance(items, pd.DataFrame) else items
    rows = prepare(spelt, language)
    tables = [pd.DataFrame(columns=[*SPELLING, "reason"])] if rows.empty else []
    for code, group in rows.groupby("language"):
        distinct = group.drop_duplicates("word")
        found = spelling(Resources(str(code)), distinct).set_axis(distinct["word"])
        tables.append(found.loc[group["word"]].set_axis(group.index))
    return pd.concat(tables).sort_index().drop(columns="reason")
