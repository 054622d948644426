"""A pronunciation in any notation, as phones of one inventory. Each model maps from these.

>>> parse("L EY1 K") == parse("ˈleɪk") == parse("'l1k", notation="disc") == ("l", "ˈeɪ", "k")
True
>>> plain(parse("t͡ʃ iː z")), write(parse("CH IY1 Z")), syllables(parse("bəˈnænə"))
(('tʃ', 'i', 'z'), 'tʃ ˈi z', 3)
"""

from lexlib.phones.inventory import (
    Phones,
    convert,
    is_vowel,
    letters,
    notation_of,
    parse,
    plain,
    split,
    syllables,
    unstressed,
    write,
)
from lexlib.phones.notations import ARPABET, NOTATIONS, to_ipa

__all__ = [
    "ARPABET",
    "NOTATIONS",
    "Phones",
    "convert",
    "is_vowel",
    "letters",
    "notation_of",
    "parse",
    "plain",
    "split",
    "syllables",
    "to_ipa",
    "unstressed",
    "write",
]
