import pytest

from lexlib import data, phones
from lexlib.errors import InputError

ALIKE = [
    ("L EY1 K", "ˈleɪk", "l e ɪ k", "/le͡ɪk/", "'l1k", '"leIk'),
    ("CH IY1 Z", "t͡ʃiːz", "ʧ iː z", "[tʃi:z]", "Jiz", "tSi:z"),
    ("B ER1 D", "bɝd", "b ɜː d", "bɜrd", "b3d", "b3:d"),
    ("G OW1 T", "goʊt", "ɡəʊt", "ɡ ə ʊ̯ t", "g5t", "g@Ut"),
    ("B AH1 T AH0 N", "ˈbʌ.tən", "bʌtn̩", "b ʌ t ə n", "'bV-tH", "bVtn="),
]


@pytest.mark.parametrize("written", ALIKE)
def test_the_same_sounds_are_the_same_phones_in_every_notation(written):
    notations = ("arpabet", "ipa", "ipa", "ipa", "disc", "sampa")
    found = {
        phones.plain(phones.parse(t, "en", n)) for t, n in zip(written, notations, strict=True)
    }
    assert len(found) == 1
    assert len(found.pop()) == len(written[0].split())


@pytest.mark.parametrize(
    "language, text, notation, expected",
    [
        ("nl", "ʋ ɛ i̯ n", "ipa", "ʋ ɛi n"),
        ("nl", "wKn", "disc", "ʋ ɛi n"),
        ("de", "ˈʃtaːt", "ipa", "ʃ t ˈaː t"),
        ("de", "t͡s a ɪ̯ t", "ipa", "ts aɪ t"),
        ("fr", "b§ZuR", "lexique", "b ɔ̃ ʒ u ʁ"),
        ("fr", "bO~ZuR", "sampa", "b ɔ̃ ʒ u ʁ"),
        ("ru", "mʲat͡ɕ", "ipa", "mʲ a tɕ"),
    ],
)
def test_the_language_decides_what_one_phone_is(language, text, notation, expected):
    assert phones.write(phones.parse(text, language, notation), language) == expected


def test_what_is_written_reads_back_the_same():
    sounds = [*data.english().pronunciation[::40], "D R AO1 IH0 NG", "N AH1 T SH EH2 L"]
    parsed, reasons = phones.convert(sounds)
    written = [phones.write(sound) for sound in parsed]
    assert set(reasons) == {""}
    assert phones.convert(written)[0] == parsed == [phones.split(text) for text in written]
    assert phones.syllables(parsed[-2]) == 2


def test_a_notation_is_found_from_the_whole_column_or_asked_for():
    assert phones.notation_of(["blIk", "breIn"]) == "sampa"
    assert phones.notation_of(["b l ih k"]) == "arpabet"
    with pytest.raises(InputError, match="could be DISC or SAMPA"):
        phones.notation_of(["b5t"])


def test_one_bad_pronunciation_is_a_gap_with_a_reason():
    found, reasons = phones.convert(["kæt", "k€t", None, "dɔɡ"])
    assert [len(sound) for sound in found] == [3, 0, 0, 3]
    assert "'€'" in reasons[1] and "no pronunciation" in reasons[2]
