"""IPA, however it is cut and marked, as the phones of one language."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence

from lexlib import words
from lexlib.errors import InputError
from lexlib.phones.notations import NOTATIONS, to_ipa

Phones = tuple[str, ...]
"""IPA, a string a phone. A stressed vowel opens with its mark, as in ``("k", "ˈæ", "t")``."""

STRESS = "ˈˌ"
_VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝ"
_CONSONANTS = "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟɫwʍɥʜʢʡɕʑɺɧʘǀǃǂǁɓɗʄɠʛ"
_MARKS = "ːʰʱʲʷˠˤⁿˡʼ˞˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹\u0300-\u035b"
_TIE, _GLIDE, _SYLLABIC = "\u0361", "\u032f", "\u0329"
_ALIKE = str.maketrans(
    {"g": "ɡ", ":": "ː", "'": "ˈ", "-": ".", "\u035c": _TIE, "\u0311": _GLIDE, "\u030d": _SYLLABIC}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ᵻ": "ɪ", "ᵿ": "ʊ", "ε": "ɛ", "ǝ": "ə"}
    | dict.fromkeys(" \t\u00a0‿ˑ()")
)
_FINE = "[ʰ\u031d-\u0320\u0325\u032a\u032c\u030a\u031a]"  # detail that these languages never use

# For each language: what is one phone, and how variants of notation and accent are written.
_LANGUAGES = {
    "en": (
        "eɪ aɪ ɔɪ aʊ oʊ tʃ dʒ",
        [
            (f"{_FINE}|{_GLIDE}", ""), ("[rɻ]", "ɹ"), ("ɫ", "l"), ("ʍ", "w"), ("ɾ", "t"),
            ("əː", "ɜ"), ("[eɛ]ɪ|eː|ei", "eɪ"), ("[əo]ʊ|oː|ou", "oʊ"), ("[aɑʌ]ɪ|ai", "aɪ"),
            ("[aɑæ]ʊ|au", "aʊ"), ("oɪ", "ɔɪ"), ("ɒ|aː", "ɑ"), ("ː", ""), ("ɐ", "ʌ"), ("ʉ", "u"),
            ("ɜ(?:˞|[.]*ɹ)?", "ɝ"), ("ə˞", "ɚ"), ("ə([.ˈˌ]*)ɹ", r"ɚ\1"), ("e(?!ɪ)", "ɛ"),
            ("a(?![ɪʊ])", "æ"), ("o(?=[.]*ɹ)", "ɔ"), ("o(?!ʊ)", "oʊ"),
        ],
    ),
    "nl": (
        "ɛi œy ɑu",
        [
            (f"{_FINE}|{_GLIDE}|[ːʔ]", ""), ("[ɹɾʀʁ]", "r"), ("w", "ʋ"), ("ɦ", "h"), ("χ", "x"),
            ("[ɵʉ]", "ʏ"), ("ɛɪ", "ɛi"), ("[œʌ][yʏ]", "œy"), ("[ɑʌɔ][uʊ]", "ɑu"),
        ],
    ),
    "de": (
        "aɪ aʊ ɔʏ pf ts tʃ dʒ",
        [
            (f"{_FINE}|ʔ", ""), (f"ɐ{_GLIDE}+|[rʀ]", "ʁ"), ("χ", "x"),
            (f"(?<![aɔ])[iɪ]{_GLIDE}", "j"), (_GLIDE, ""), ("ai", "aɪ"), ("au", "aʊ"),
            ("ɔ[ɪiy]", "ɔʏ"),
        ],
    ),
    "fr": ("", [(f"{_FINE}|ː", ""), ("[rʀχ]", "ʁ")]),
    "it": ("tʃ dʒ ts dz", [(_FINE, ""), (f"([{_VOWELS}])ː", r"\1"), ("(.)ː", r"\1\1")]),
    "es": ("tʃ", [(f"{_FINE}|ː", ""), ("β", "b"), ("ð", "d"), ("ɣ", "ɡ")]),
}  # fmt: skip
_ELSEWHERE: tuple[str, list[tuple[str, str]]] = ("tʃ dʒ tɕ dʑ", [])
_BY_STRESS = {"ʌ": "ə", "ɝ": "ɚ"}


@functools.cache
def _rules(language: str) -> tuple[list[tuple[re.Pattern[str], str]], re.Pattern[str]]:
    joined, variants = _LANGUAGES.get(language, _ELSEWHERE)
    if language in _LANGUAGES:  # these need no ties, and write a syllabic consonant with a schwa
        variants = [(_TIE, ""), (f"(.){_SYLLABIC}", r"ə\1"), *variants]
    letter = f"[{_VOWELS}{_CONSONANTS}][{_MARKS}]*"
    pairs = [f"{pair[0]}{_TIE}?{pair[1]}[{_MARKS}]*" for pair in joined.split()]
    phone = "|".join([*pairs, f"{letter}(?:{_TIE}{letter})*"])
    return [(re.compile(old), new) for old, new in variants], re.compile(f"({phone})|(.)", re.S)


def _decomposed(ipa: str) -> str:
    return unicodedata.normalize("NFD", ipa).replace("c\u0327", "ç").translate(_ALIKE)


@functools.lru_cache(2**18)
def _cut(ipa: str, language: str) -> Phones:
    variants, pattern = _rules(language)
    text = _decomposed(ipa)
    for old, new in variants:
        text = old.sub(new, text)
    found, stress = [], ""
    for phone, other in pattern.findall(text):
        if other in ("ˈ", "ˌ"):
            stress = other
        elif other not in ("", "."):
            raise InputError(f"/{ipa}/ has {other!r}, which is not IPA")
        elif phone:
            if phone.replace(_TIE, "")[:2] in _ELSEWHERE[0].split():
                phone = phone.replace(_TIE, "")
            if is_vowel(phone):
                phone, stress = stress + phone, ""
            found.append(phone)
    if not found:
        raise InputError("there is no pronunciation")
    return tuple(found)


def parse(text: str | Sequence[str], language: str = "en", notation: str | None = None) -> Phones:
    """The phones of one pronunciation, or of a list of phones.

    Spaces and ties in IPA do not matter: the language decides what is one phone. A full stop keeps
    two phones apart. Without a `notation`, it is found as in `notation_of`.
    """
    if not isinstance(text, str | list | tuple):
        raise InputError("there is no pronunciation")
    code = words.language(language)
    given = text if isinstance(text, str) else " ".join(text)
    return _cut(to_ipa(given, notation or notation_of([given], code), code), code)


def write(phones: Sequence[str], language: str = "en") -> str:
    """Phones as IPA between spaces, with a full stop between two that would be read as one."""
    apart = _joining(words.language(language))
    pairs = zip(phones, (*phones[1:], ""), strict=False)
    return "".join([a + ("." if (a[-1], b[:1]) in apart else " ") for a, b in pairs]).rstrip()


def letters(ipa: str) -> str:
    """IPA as its bare letters and full stops, in no language's terms: n̩ is ən, and ɔ̃ is ɔŋ."""
    text = re.sub(f"(.){_SYLLABIC}", r"ə\1", _decomposed(to_ipa(ipa)))
    return re.sub(f"[{STRESS}{_MARKS}{_TIE}]", "", text.replace("\u0303", "ŋ"))


def split(written: str) -> Phones:
    """The phones of text that `write` gave. It is far quicker than `parse`."""
    return tuple(written.replace(".", " ").split())


@functools.cache
def _joining(language: str) -> frozenset[tuple[str, str]]:
    pairs = [(a, b) for a in _VOWELS for b in _VOWELS]
    pairs += [(pair[0], pair[1]) for pair in _LANGUAGES.get(language, _ELSEWHERE)[0].split()]
    joined = {p for p in pairs if _cut(" ".join(p), language) != _cut(".".join(p), language)}
    return frozenset(joined)


def notation_of(texts: Iterable[object], language: str = "en") -> str:
    """The notation of a column of pronunciations. One that could be either of two is an error."""
    code = words.language(language)
    given = [t for t in dict.fromkeys(words.listed(texts)) if isinstance(t, str) and t.strip()]
    sample = given[:: 1 + len(given) // 300]
    readings = {
        notation: [_tried(text, code, notation) for text in sample]
        for notation in NOTATIONS
        if notation != "lexique" or code == "fr"
    }
    read = {notation: sum(map(bool, found)) for notation, found in readings.items()}
    best = [notation for notation, count in read.items() if count == max(read.values())]
    if "arpabet" in best and any(re.search("[A-Z]|[a-z][a-z0-2]", text) for text in sample):
        return "arpabet"
    for other in best[1:]:
        for text, a, b in zip(sample, readings[best[0]], readings[other], strict=True):
            if (
                a
                and b
                and a != b
                and other != "arpabet"
                and not (best[0] == "ipa" and other != "sampa")
            ):
                raise InputError(
                    f"/{text}/ could be {NOTATIONS[best[0]]} or {NOTATIONS[other]}: "
                    f"set notation to {best[0]!r} or {other!r}"
                )
    return best[0] if read[best[0]] else "ipa"


def _tried(text: str, language: str, notation: str) -> Phones:
    try:
        return _cut(to_ipa(text, notation, language), language)
    except InputError:
        return ()


def convert(
    texts: Iterable[object], language: str = "en", notation: str | None = None
) -> tuple[list[Phones], list[str]]:
    """A column of pronunciations: each one's phones, and why any has none (or "")."""
    given = words.listed(texts)
    notation = notation or notation_of(given, language)
    to_ipa("", notation)  # an unknown notation is a bad call, not a gap
    found: list[Phones] = []
    reasons = []
    for text in given:
        try:
            found.append(parse(text, language, notation))
            reasons.append("")
        except InputError as error:
            found.append(())
            reasons.append(str(error))
    return found, reasons


@functools.cache
def is_vowel(phone: str) -> bool:
    """Whether a phone is the nucleus of a syllable."""
    bare = phone.lstrip(STRESS)
    return _SYLLABIC in bare or bare[0] in _VOWELS and bare[1:2] != _GLIDE


def syllables(phones: Sequence[str]) -> int:
    """The number of syllables: one a nucleus."""
    return sum(map(is_vowel, phones))


def unstressed(phones: Sequence[str]) -> Phones:
    """The phones without their marks of stress."""
    return tuple([phone.lstrip(STRESS) for phone in phones])


def plain(phones: Sequence[str], language: str = "en") -> Phones:
    """The phones with no trace of stress, so that English ʌ is ə, and ɝ is ɚ, as in ARPAbet."""
    bare = unstressed(phones)
    return tuple([_BY_STRESS.get(p, p) for p in bare]) if words.language(language) == "en" else bare
