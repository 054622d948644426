"""The English and Dutch lexicons: the pronunciations of the words that wordfreq has."""

import re
import sqlite3
from contextlib import closing
from difflib import SequenceMatcher
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import wordfreq

Rows = list[tuple[str, ...]]

HEADER = ("word", "pronunciation")
DUTCH_NOTATION = [
    ("[ˈˌʔ]", ""),
    ("[ɹɾ]", "r"),
    ("w", "ʋ"),
    ("ɱ", "m"),
    ("ɵ", "ʏ"),
    ("c", "t j"),
    ("ʲ", "j"),
    ("œː? [yʏ]ː?|œː", "œy"),
    ("ɛː? [ɪi](?!ː)", "ɛi"),
    ("[ʌɔɑ]ː? [uʊ]", "ɑu"),
    ("ɔː", "o"),
    ("ɪː", "e"),
    ("ː", ""),
]


def packaged(package: str, file: str) -> Path:
    """A data file of an installed package, found without running the package's code."""
    return Path(str(distribution(package).locate_file(f"{package}/{file}")))


def cmudict() -> dict[str, str]:
    """The first CMUdict pronunciation of each a-z word. Later ones are marked ``word(2)``."""
    lines = packaged("cmudict", "data/cmudict.dict").read_text("utf-8").splitlines()
    entries = (line.partition("#")[0].strip().split(" ", 1) for line in lines)
    return {word: phones for word, phones in entries if re.fullmatch("[a-z]+", word)}


def zipf(language: str) -> dict[str, float]:
    """Log10 of frequency per billion words. wordfreq stores words in bins 0.01 apart."""
    bins = wordfreq.get_frequency_list(language, "large")
    return {word: (900 - n) / 100 for n, words in enumerate(bins) for word in words}


def attested(pronunciations: dict[str, str], language: str) -> Rows:
    """The words that wordfreq also has, in alphabetical order."""
    words = sorted(pronunciations.keys() & zipf(language).keys())
    return [HEADER, *((word, pronunciations[word]) for word in words)]


def english() -> Rows:
    return attested(cmudict(), "en")


def gruut(file: str) -> dict[str, list[str]]:
    """The pronunciations of each lower-case word in a gruut lexicon, in one broad notation."""
    query = "SELECT word, phonemes FROM word_phonemes ORDER BY word, pron_order, id"
    found: dict[str, list[str]] = {}
    with closing(sqlite3.connect(packaged("gruut_lang_nl", file))) as database:
        for word, phones in database.execute(query):
            if word.isalpha() and word.islower():
                for pattern, new in DUTCH_NOTATION:
                    phones = re.sub(pattern, new, phones)
                found.setdefault(word, []).append(" ".join(phones.split()))
    return found


def likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a.split(), b.split()).ratio()


def dutch() -> Rows:
    """gruut's main lexicon, checked against its less accurate one, which eSpeak generated.

    Of a word's variants the one nearest to eSpeak's is kept, unless even that is far from it.
    """
    espeak = gruut("espeak/lexicon.db")
    chosen = {}
    for word, variants in gruut("lexicon.db").items():
        other = espeak.get(word, variants)[0]
        nearest = max(variants, key=partial(likeness, other))
        if likeness(other, nearest) > 0.6:
            chosen[word] = nearest
    return attested(chosen, "nl")
