"""Letters as segments of a display, and phonemes as features in syllables."""

import functools
import re
import unicodedata

from lexlib import phones
from lexlib.errors import InputError

Syllable = tuple[str, str, str]
"""An onset, a nucleus and a coda, with one character a phoneme."""

SEGMENTS = ("T", "B", "UL", "UR", "LL", "LR", "mL", "mR", "vU", "vL", "dUL", "dUR", "dLL", "dLR")
"""Top, bottom, the four outer uprights, the middle bars, the centre uprights and the diagonals."""
_GLYPHS = {
    "a": "T UR LR LL UL mL mR", "b": "T UR LR B vU mL vL", "c": "T B LL UL",
    "d": "T UR LR B vU mL", "e": "T B LL UL mL", "f": "T LL UL mL", "g": "T LR B LL UL mR",
    "h": "UR LR LL UL mL mR", "i": "T B vU vL", "j": "UR LR B LL", "k": "LL UL dUR mL dLR",
    "l": "B LL UL", "m": "UR LR LL UL dUL dUR", "n": "UR LR LL UL dUL dLR",
    "o": "T UR LR B LL UL", "p": "T UR LL UL mL mR", "q": "T UR LR B LL UL dLR",
    "r": "T UR LL UL mL mR dLR", "s": "T LR B UL mL mR", "t": "T vU vL", "u": "UR LR B LL UL",
    "v": "LL UL dUR dLL", "w": "UR LR LL UL dLL dLR", "x": "dUL dUR dLL dLR", "y": "vU dUR vL",
    "z": "T B dUR dLL", "-": "mL mR", "'": "vU",
}  # fmt: skip
LETTERS = {c: tuple(int(s in lit.split()) for s in SEGMENTS) for c, lit in _GLYPHS.items()}
_UNDECOMPOSED = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o\u0338", "ł": "l\u0338", "đ": "d\u0338", "\u0131": "i"}
)

# Bilabial, labiodental, dental, alveolar, postalveolar, palatal, velar and glottal, by manner.
_MANNERS = {
    "0001": ("m", "ɱ", "", "n", "", "ɲ", "ŋ", ""),
    "0100": ("ɸβ", "fv", "θð", "sz", "ʃʒ", "çʝ", "xɣχ", "hɦ"),
    "0011": ("", "ʋ", "", "lɫ", "", "jɥʎ", "wʍ", ""),
    "1000": ("pb", "", "", "td", "", "cɟ", "kɡg", "ʔ"),
    "1001": ("", "", "", "rɹɾʀʁ", "", "", "", ""),
}
_VOICELESS = "ɸfθsʃçxχhʍptckʔ"
CONSONANTS = {
    phoneme: tuple(map(int, f"{phoneme in _VOICELESS:d}{place:03b}{manner}"))
    for manner, places in _MANNERS.items()
    for place, phonemes in enumerate(places)
    for phoneme in phonemes
}
"""Voiceless (1 bit), place (3) and manner (4)."""

# Front, central and back, by height from close to open.
_HEIGHTS = {
    "100": ("iɪyʏ", "ɨʉ", "ɯuʊ"),
    "110": ("eø", "ɘɵ", "ɤo"),
    "101": ("", "ə", ""),
    "001": ("ɛœ", "ɜɞ", "ʌɔ"),
    "011": ("æaɶ", "ɐ", "ɑɒ"),
}
_ROUNDED = "yʏʉuʊøɵoœɞɔɶɒ"
VOWELS = {
    phoneme: tuple(map(int, f"{backness}{height}{phoneme not in _ROUNDED:d}"))
    for height, places in _HEIGHTS.items()
    for backness, phonemes in zip(("01", "11", "10"), places, strict=True)
    for phoneme in phonemes
}
"""Backness (2 bits), height (3) and unrounded (1)."""
PHONEMES = CONSONANTS | VOWELS

_RHOTIC = str.maketrans({"ɚ": "ər", "ɝ": "ɜr"})
_V = "".join(VOWELS)
_NUCLEUS = re.compile(f"([ɪʊɛ]ə|(?![iɪə])[{_V}][iɪ]|(?![uʊ])[{_V}][uʊyʏ]|[{_V}])")
_ONSET = re.compile("(s?[pk][lrɹjw]?|s?t[rɹwʋ]?|[bɡgɣxfv][lrɹ]|[dθ][rɹ]|tʃ|dʒ|[^ŋ])?$")


def letters(word: str) -> list[tuple[str, str]]:
    """Each letter of a word, as a base letter and its accents."""
    if not isinstance(word, str) or not word:
        raise InputError(f"{word!r} is not a word: a word is one or more letters")
    found: list[tuple[str, str]] = []
    for character in unicodedata.normalize("NFKD", word).casefold().translate(_UNDECOMPOSED):
        if character in LETTERS:
            found.append((character, ""))
        elif found and unicodedata.combining(character):
            found[-1] = (found[-1][0], found[-1][1] + character)
        else:
            raise InputError(f"{word!r} has the letter {character!r}, which has no features")
    return found


@functools.lru_cache(2**15)
def syllables(pronunciation: str) -> tuple[Syllable, ...]:
    """An IPA transcription as syllables, without stress or length.

    A full stop ends a syllable. Elsewhere a diphthong is one nucleus, and each onset takes as
    many consonants as could begin a word in English or Dutch.
    """
    if not isinstance(pronunciation, str):
        raise InputError("there is no pronunciation")
    text = phones.letters(pronunciation).translate(_RHOTIC)
    if unknown := [c for c in text if c not in PHONEMES and c != "."]:
        raise InputError(f"the IPA /{pronunciation}/ has {unknown[0]!r}, which has no features")
    found = []
    for stretch in filter(None, text.split(".")):
        onset, *rest = _NUCLEUS.split(stretch)
        if not rest:
            found.append((onset, "", ""))
        for i in range(0, len(rest), 2):
            nucleus, after = rest[i : i + 2]
            coda = after if i + 2 == len(rest) else _ONSET.sub("", after, count=1)
            found.append((onset, nucleus, coda))
            onset = after[len(coda) :]
    if not found:
        raise InputError("there is no pronunciation")
    return tuple(found)
