import numpy as np
import pytest

from lexlib import data, words
from lexlib.errors import InputError, Lacking


@pytest.mark.parametrize(
    "name", ["nl", "NL", "nld", "dut", "Dutch", " dutch", "Nederlands", "nl-BE"]
)
def test_a_language_has_one_code(name):
    assert words.language(name) == "nl"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="unknown language 'Duch'"):
        words.language("Duch")


def test_a_look_up_tries_the_case_as_typed_first():
    entries = ["weg", "Weg", "Haus", "ırmak"]
    assert words.look_up(["Weg", "weg", "WEG", "haus", "x"], entries, "de").tolist() == [
        1,
        0,
        0,
        2,
        -1,
    ]
    assert words.look_up("IRMAK", entries, "tr").tolist() == [3]
    assert words.look_up("IRMAK", entries, "en").tolist() == [-1]


def test_frequencies_have_one_scale():
    assert words.per_million([1, 3], "count").tolist() == [250_000, 750_000]
    assert words.per_million([3, 5], "zipf") == pytest.approx([1, 100])
    assert words.zipf([100, 0]) == pytest.approx([5, np.nan], nan_ok=True)


@pytest.mark.parametrize("given", [[1], [1, -1], [1, np.nan], [0, 0], ["a", "b"]])
def test_bad_frequencies_are_refused(given):
    with pytest.raises(InputError):
        words.frequencies(["a", "b"], given)


def test_frequencies_are_the_languages_own():
    assert data.zipf(["boek"], "nl")[0] > 5 > data.zipf(["book"], "nl")[0]
    assert data.zipf(["Straße"], "de")[0] > 5
    assert np.isnan(data.zipf(["die"], "af")[0])  # wordfreq itself would answer with Dutch


def test_each_lexicon_has_its_own_sounds():
    sounds = {c: data.lexicon(c).set_index("word").pronunciation["kind"] for c in ("en", "nl")}
    assert sounds == {"en": "k ˈaɪ n d", "nl": "k ɪ n t"}


def test_a_language_with_no_lexicon_says_what_to_bring(monkeypatch, tmp_path):
    monkeypatch.setenv("LEXLIB_DATA", str(tmp_path))
    with pytest.raises(Lacking, match="lexlib fetch --language de"):
        data.lexicon("German")
    with pytest.raises(Lacking, match="no Finnish lexicon: give one"):
        data.lexicon("fi")


def test_a_downloaded_lexicon_keeps_its_capitals(published):
    german = data.lexicon("de").set_index("word").pronunciation
    assert (german["Weg"], german["weg"]) == ("v eː k", "v ɛ k")
