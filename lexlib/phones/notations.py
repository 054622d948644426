"""ARPAbet, DISC, X-SAMPA and Lexique's code, as IPA."""

import functools
import re
import unicodedata

from lexlib.errors import InputError

NOTATIONS = {"ipa": "IPA", "arpabet": "ARPAbet", "disc": "DISC", "sampa": "SAMPA"}
NOTATIONS |= {"lexique": "Lexique's code"}


def _table(pairs: str) -> dict[str, str]:
    cells = pairs.split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


def _same(letters: str) -> dict[str, str]:
    return dict(zip(letters, letters, strict=True))


ARPABET = _table(
    "AA ɑ AE æ AH ʌ AO ɔ AW aʊ AY aɪ EH ɛ ER ɝ EY eɪ IH ɪ IY i OW oʊ OY ɔɪ UH ʊ UW u AX ə AXR ɚ "
    "B b CH tʃ D d DH ð F f G ɡ HH h JH dʒ K k L l M m N n NG ŋ P p R ɹ S s SH ʃ T t TH θ V v W w "
    "Y j Z z ZH ʒ"
)
_REDUCED = {"AH0": "ə", "ER0": "ɚ"}
_DISC = _same("pbtdkgmnlrfvszjxhw") | _table(
    """N ŋ T θ D ð S ʃ Z ʒ J tʃ _ dʒ I ɪ E ɛ U ʊ @ ə i iː u uː 1 eɪ 2 aɪ 4 ɔɪ 6 aʊ # ɑː $ ɔː 3 ɜː
    { æ V ʌ c æ̃ q ɑ̃ː 0 æ̃ː ~ ɒ̃ː ' ˈ " ˌ"""
)
_DISC_ENGLISH = _table("Q ɒ 5 əʊ 7 ɪə 8 ɛə 9 ʊə C ŋ̩ F m̩ H n̩ P l̩ R r")
_DISC_OTHER = _table(
    "G ɣ + pf = ts A ɑ O ɔ } ʏ Y ʏ / œ & a ! iː a aː y yː ( yː ) ɛː * œː < ɔː e eː | øː o oː K ɛi "
    "L œy M ɑu W aɪ B aʊ X ɔʏ ^ œ̃ː"
)
_SAMPA = _same("abcdefghijklmnopqrstuvwxyz") | _table(
    r"""A ɑ B β C ç D ð E ɛ F ɱ G ɣ H ɥ I ɪ J ɲ K ɬ L ʎ M ɯ N ŋ O ɔ P ʋ Q ɒ R ʁ S ʃ T θ U ʊ V ʌ W ʍ
    X χ Y ʏ Z ʒ @ ə { æ } ʉ 1 ɨ 2 ø 3 ɜ 4 ɾ 5 ɫ 6 ɐ 7 ɤ 8 ɵ 9 œ & ɶ ? ʔ : ː " ˈ ' ˈ % ˌ
    r\ ɹ R\ ʀ v\ ʋ h\ ɦ j\ ʝ J\ ɟ G\ ɢ X\ ħ ?\ ʕ s\ ɕ z\ ʑ p\ ɸ M\ ɰ @\ ɘ 3\ ɞ @` ɚ 3` ɝ
    s` ʂ z` ʐ t` ʈ d` ɖ n` ɳ l` ɭ r` ɽ _h ʰ _j ʲ _w ʷ"""
)
_SAMPA |= {"~": "\u0303", "=": "\u0329", "_^": "\u032f", "_0": "\u0325", "_": ""}
_LEXIQUE = _same("aiyuoejwpbtdkgfvszmnlx") | _table(
    "E ɛ O ɔ ° ə 3 ə 2 ø 9 œ 5 ɛ̃ 1 œ̃ @ ɑ̃ § ɔ̃ 8 ɥ N ɲ G ŋ R ʁ S ʃ Z ʒ"
)
_BREAKS = {".": ".", "-": ".", " ": ""}


@functools.cache
def _symbols(notation: str, language: str) -> tuple[dict[str, str], re.Pattern[str]]:
    disc = _DISC | (_DISC_ENGLISH if language == "en" else _DISC_OTHER)
    table = {"disc": disc, "sampa": _SAMPA, "lexique": _LEXIQUE}[notation] | _BREAKS
    longest = sorted(table, key=len, reverse=True)
    return table, re.compile("|".join([*map(re.escape, longest), "."]), re.DOTALL)


@functools.cache
def _arpabet(token: str) -> str | None:
    base = token[:-1] if token[-1] in "012" else token
    if base not in ARPABET or base != token and base[0] not in "AEIOU":
        return None
    return {"1": "ˈ", "2": "ˌ"}.get(token[-1], "") + _REDUCED.get(token, ARPABET[base])


def to_ipa(text: str, notation: str = "ipa", language: str = "en") -> str:
    """A pronunciation as IPA, with its marks, and a full stop wherever two phones must not join."""
    if notation not in NOTATIONS:
        raise InputError(f"notation must be one of {', '.join(NOTATIONS)}, not {notation!r}")
    given = unicodedata.normalize("NFC", text.strip())
    if len(given) > 2 and given[0] + given[-1] in ("//", "[]"):
        given = given[1:-1]
    if notation == "ipa":
        return given
    if notation == "arpabet":
        symbols = given.upper().split()
        found = [_arpabet(symbol) for symbol in symbols]
    else:
        table, pattern = _symbols(notation, language)
        symbols = pattern.findall(given)
        found = [table.get(symbol) for symbol in symbols]
    if None in found:
        strange = symbols[found.index(None)]
        raise InputError(f"/{text}/ has {strange!r}, which is not {NOTATIONS[notation]}")
    return ("" if notation == "sampa" else ".").join(filter(None, found))
