"""Each language's words, with pronunciations from a dictionary and frequencies from wordfreq."""

import pandas as pd

from lexlib import cache, phones, words
from lexlib.data import bundled, downloads, frequencies
from lexlib.data.published import lexical
from lexlib.errors import InputError, Lacking

_BUNDLED = {"en": ("english.tsv", "arpabet"), "nl": ("dutch.tsv", "ipa")}


def lexicon(language: str = "en") -> pd.DataFrame:
    """A language's words, commonest first: ``word``, ``pronunciation`` and ``frequency``.

    Pronunciations are IPA, as `phones.write` gives it, and frequencies are per million. A word
    that wordfreq lacks has the frequency 0.
    """
    code = words.language(language)
    if code in _BUNDLED:
        file = bundled.path(_BUNDLED[code][0])
    elif code in lexical.WIKIPRON:
        try:
            file = downloads.path(lexical.wikipron_file(code))
        except InputError:
            raise Lacking(
                f"{words.name(code)} needs its pronunciations: run `lexlib fetch --language {code}`"
            ) from None
    else:
        raise Lacking(
            f"lexlib has no {words.name(code)} lexicon: give one as `lexicon`, with the columns "
            "word, pronunciation and frequency"
        )
    table = cache.cached(_lexicon)(code, file)
    table.attrs.update(language=code, notation="ipa", unit="per million")
    return table


def _lexicon(code: str, file: object) -> pd.DataFrame:
    """`file` is here so that the cache's key covers it."""
    name, notation = _BUNDLED.get(code, ("", "ipa"))
    table = bundled.table(name) if name else lexical.wikipron(code).drop_duplicates("word")
    sounds, _ = phones.convert(table["pronunciation"], code, notation)
    table = table.assign(pronunciation=[phones.write(sound, code) for sound in sounds])
    table = frequencies.counted(table[table["pronunciation"] != ""], code)
    return table[["word", "pronunciation"]].assign(frequency=table["per_million"].fillna(0))
