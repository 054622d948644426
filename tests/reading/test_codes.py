"""Spellings, pronunciations and the lists made from them."""

import numpy as np
import pandas as pd
import pytest

from lexlib import data, reading
from lexlib.errors import InputError, Lacking
from lexlib.reading import codes, stimuli


def test_encoders_give_the_stored_vectors(corpus):
    inputs, targets = data.published.pmsp_vectors()
    np.testing.assert_array_equal(codes.graphemes(corpus.word), inputs)
    np.testing.assert_array_equal(codes.phonemes(corpus.pronunciation), targets)
    assert codes.decode(targets) == corpus.pronunciation.tolist()


def test_any_response_can_be_encoded_again():
    said = codes.decode(np.random.default_rng(0).random((500, 61)) * 0.7)
    assert codes.decode(codes.phonemes(said)) == said


def test_ipa_round_trips(english):
    assert (
        english.pronunciation.map(reading.ipa).map(reading.transcribe).equals(english.pronunciation)
    )


@pytest.mark.parametrize(
    "given", ["CH EY1 N JH", "ch ey n jh", "ˈt͡ʃeɪndʒ", "tʃ eɪ n dʒ", "/t͡ʃeɪnd͡ʒ/"]
)
def test_notations(given):
    assert reading.transcribe(given) == "CAnj"


@pytest.mark.parametrize(
    ("notation", "given"),
    [
        ("arpabet", ["B ER1 D", "JH OW1 K", "K AH1 P"]),
        ("ipa", ["bɜːd", "d͡ʒ əʊ k", "kʰʌp"]),
        ("disc", ["'b3d", "'_5k", "'kVp"]),
        ("sampa", ["b3:d", "dZ@Uk", "kVp"]),
    ],
)
def test_every_notation_gives_one_lexicon(notation, given):
    table = pd.DataFrame({"word": ["Bird", "joke", "cup"], "pronunciation": given, "zipf": 4.0})
    table.attrs["notation"] = notation
    expected = [["bird", "burd", 10], ["joke", "jOk", 10], ["cup", "k^p", 10]]
    assert reading.monosyllables(table).to_numpy().tolist() == expected


def test_frequencies_keep_their_unit():
    table = pd.DataFrame({"word": ["a", "i"], "pronunciation": ["ə", "aɪ"], "frequency": [6, 2]})
    for unit, expected in {"zipf": [1e3, 0.1], "count": [75e4, 25e4], None: [6, 2]}.items():
        table.attrs["unit"] = unit
        assert reading.monosyllables(table).frequency.tolist() == pytest.approx(expected)
        assert reading.screen(table).frequency.tolist() == pytest.approx(expected)


@pytest.mark.parametrize("size", [-5, 0, 2.5])
def test_a_bad_size_is_refused(size):
    with pytest.raises(InputError, match="size must be"):
        reading.monosyllables(pd.DataFrame(), size)


def test_other_languages_are_refused():
    table = pd.DataFrame({"word": "wind", "pronunciation": ["wɪnt", "wɪnd"], "frequency": 1})
    screened = reading.screen(table.assign(language=["Dutch", "en"]))
    assert screened.pronunciation.tolist() == ["", "wind"] and "Dutch" in screened.reason[0]
    table.attrs["language"] = "nl"
    with pytest.raises(Lacking, match="not Dutch"):
        reading.monosyllables(table)


@pytest.mark.parametrize(
    ("word", "sounds", "reason"),
    [
        ("window", "", "more than one syllable"),
        ("table", "", "more than one syllable"),
        ("nth", "", "no vowel"),
        ("café", "", "'é'"),
        ("lion", "L AY1 AH0 N", "more than one syllable"),
        ("loch", "lɒx", "unknown phoneme 'x'"),
        ("washed", "W AA1 SH T", "cannot hold"),
    ],
)
def test_faults_are_named(word, sounds, reason):
    (found,) = reading.screen(pd.DataFrame({"word": [word], "pronunciation": [sounds]})).reason
    assert reason in found


def test_rules_regularise(corpus):
    dual = reading.train(corpus, "rules")
    expected = {"have": "hAv", "pint": "pint", "deaf": "dEf", "said": "sAd", "touch": "tWC"}
    expected |= {"shall": "Sol", "says": "sAz", "word": "wOrd", "cince": "sins", "quate": "kwAt"}
    assert {word: dual.by_rule(word) for word in expected} == expected
    found = reading.measures(dual, ["have", "gave"])
    assert (found.response.tolist(), found.latency.tolist()) == (["h@v", "gAv"], [1, 0])


def test_published_lists(lists):
    assert (lists.words.groupby(["band", "consistency"]).size() == 24).all()
    assert lists.nonwords.kind.value_counts(sort=False).tolist() == [43, 43, 80]
    assert lists.nonwords.set_index("word").accepted["hove"] == "hOv hUv h^v"


def test_derived_lists(english):
    by_rule = reading.train(english, "rules").by_rule
    classes = stimuli.classify(english, by_rule).set_index("word").consistency
    assert classes[["dust", "gave", "known", "have"]].tolist() == list(stimuli.CLASSES)
    assert [by_rule(word) for word in ("nust", "nugs", "nups")] == ["n^st", "n^gz", "n^ps"]
    lists = stimuli.derive(english, by_rule)
    assert (lists.words.groupby(["band", "consistency"]).size() == 24).all()
    assert lists.words.word.is_unique and not lists.nonwords.word.isin(english.word).any()
    assert lists.triples.kind.tolist() == list(stimuli.KINDS) * (len(lists.triples) // 3)
    with pytest.raises(InputError, match="too small"):
        stimuli.derive(english.head(20), by_rule)
