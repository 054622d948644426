"""Pronunciations between the networks' code and lexlib's phones."""

from lexlib import phones
from lexlib.errors import InputError
from lexlib.reading import codes

_PAIRS = "ɑ a, æ @, ə ^, ʌ ^, ɔ o, aʊ W, aɪ I, ɛ e, eɪ A, ɪ i, i E, oʊ O, ɔɪ Y, ʊ u, u U, tʃ C, "
_PAIRS += "ð D, ɡ g, dʒ j, ŋ N, ɹ r, ʃ S, θ T, j y, ʒ Z"
_CODE = dict(pair.split() for pair in _PAIRS.split(",")) | {c: c for c in "bdfhklmnpstvwz"}
_TO_IPA = str.maketrans({code: phone for phone, code in _CODE.items()})
_CODE["ɚ"] = "ur"
_BEFORE_R = {"or": "Or", "er": "Ar", "ir": "Er"}  # as Plaut et al. write OR, AIR and EAR


def transcribe(pronunciation: str, notation: str | None = None) -> str:
    """An English monosyllable, such as ``G EY1 V`` or ``ɡeɪv``, in the networks' code (``gAv``).

    It may be in any notation that `phones.parse` takes.
    """
    sounds = phones.plain(phones.parse(pronunciation, "en", notation))
    if strange := [phone for phone in sounds if phone not in _CODE]:
        raise InputError(f"/{pronunciation}/ has the unknown phoneme {strange[0]!r}")
    code = "".join([_CODE[phone] for phone in sounds])
    for plain, merged in _BEFORE_R.items():
        code = code.replace(plain, merged)
    try:
        codes.sound_units(code)
    except InputError as error:
        raise InputError(str(error).replace(f"/{code}/", f"/{pronunciation}/", 1)) from None
    return code


def ipa(pronunciation: str) -> str:
    """A pronunciation in the networks' code as General American IPA."""
    spoken = pronunciation.replace("ur", "ɝ").replace("Or", "or").replace("Ar", "er")
    return spoken.replace("Er", "ir").translate(_TO_IPA)
