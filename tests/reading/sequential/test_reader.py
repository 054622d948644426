"""The sequential reader as a user meets it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lexlib import data, phones, predict, reading
from lexlib.errors import InputError
from lexlib.reading.sequential import scores
from lexlib.recipes import Resources
from lexlib.recipes import reader as recipe

SAVED = Path(__file__).parents[2] / "saved" / "reading-sequential.zip"
MEASURES = list(scores.MEASURES)
TINY = {"units": (8, 8, 16), "epochs": 1}
CYRILLIC = dict(zip("пткмнаиу", "ptkmnaiu", strict=True))


@pytest.fixture(scope="module")
def model():
    return recipe.for_language(Resources(profile="smoke"))


def invented(seed, count):
    """A regular language in Cyrillic, whose stress is on the last syllable but one."""
    rng, rows = np.random.default_rng(seed), {}
    while len(rows) < count:
        syllables = [rng.choice(list("пткмн")) + rng.choice(list("аиу")) for _ in range(4)]
        word = "".join(syllables[: rng.integers(2, 5)])
        sound = [CYRILLIC[letter] for letter in word]
        sound[-3] = "ˈ" + sound[-3]
        rows[word] = " ".join(sound)
    return pd.DataFrame({"word": list(rows), "pronunciation": list(rows.values())})


def test_it_reads_unseen_english_words(model):
    unseen = data.lexicon().iloc[3000:3500]
    assert reading.measures(model, unseen.word, unseen.pronunciation).correct.mean() > 0.4
    assert reading.measures(model, ["blick", "sention"]).ipa.tolist() == ["blˈɪk", "sˈɛnʃən"]


def test_letters_phones_and_stress_come_from_the_lexicon():
    lexicon = invented(0, 500)
    model = reading.train(lexicon[:400], "sequential", language="ru", units=(16, 16, 32), epochs=1)
    said = reading.measures(model, lexicon.word[400:].str.upper()).response
    assert said.tolist() == lexicon.pronunciation[400:].tolist()
    assert "'c'" in reading.measures(model, "cat").reason[0]


def test_an_odd_pronunciation_is_slow_where_it_is_odd(model):
    table = reading.measures(model, ["bick", "bick"], ["B IH1 K", "B AY1 K"])
    assert table.correct.tolist() == [1, 0]
    rising = table[["latency", "surprisal", "early_surprisal", "ngram_inconsistency"]].diff()
    assert (rising.iloc[1] > 0).all()
    letters = reading.by_letter(model, "bick", "B AY1 K")
    assert letters.letter[letters.surprisal.idxmax()] == "i"
    assert np.log(0.01 + letters.surprisal.sum()) == pytest.approx(table.surprisal[1], abs=1e-4)
    assert letters.ngram_spelling.max() == pytest.approx(table.ngram_spelling_peak[1])


def test_wordlike_strings_are_familiar(model):
    table = reading.measures(model, ["contion", "zvoufpy"])
    assert (table[["latency", "ngram_spelling", "ngram_phonotactics"]].diff().iloc[1] > 0).all()


def test_notations_agree_and_missing_stress_is_placed(model):
    given = {"arpabet": "W IH1 N D OW0", "ipa": "ˈwɪn.doʊ", "bare": "wɪndoʊ"}
    tables = [reading.measures(model, "window", [sound]) for sound in given.values()]
    pd.testing.assert_frame_equal(tables[0], tables[1])
    assert tables[2].latency[0] <= tables[0].latency[0] + 1


def test_any_string_is_answered_and_does_not_depend_on_the_list(model):
    rng = np.random.default_rng(0)
    made = ["".join(rng.choice(list("abcdefghilmnoprstu"), n)) for n in rng.integers(2, 25, 80)]
    together = reading.measures(model, [*made, "ba" * 250])
    assert np.isfinite(together[MEASURES]).all(axis=None)
    assert together.probability.between(0, 1 + 1e-9).all()
    apart = reading.measures(model, made[::-7])
    assert apart.ipa.tolist() == together.ipa[79::-7].tolist()
    np.testing.assert_allclose(apart[MEASURES], together[MEASURES].iloc[79::-7], atol=1e-3)


@pytest.mark.parametrize(
    ("word", "sound", "reason"),
    [
        ("", None, "no letters"),
        (None, None, "no letters"),
        ("ice cream", None, "more than one word"),
        ("b4", None, "'4'"),
        ("a" * 501, None, "over 500"),
        ("ox", "ɑksɪdʒən", "more phones"),
        ("loch", "lɑx", "/x/"),
        ("cat", "kæ*t", "not IPA"),
    ],
)
def test_what_cannot_be_read_has_a_reason(model, word, sound, reason):
    table = reading.measures(model, [word, "cat"], [sound, None])
    assert reason in table.reason[0] and table.reason[1] == ""
    assert table.latency.isna().tolist() == [True, False]


def test_readings_are_ranked_distinct_and_share_one_probability(model):
    table = reading.pronunciations(model, ["tobroggle", "Mave", "b4"], n=4)
    for _, rows in table[table.reason == ""].groupby("word"):
        assert rows["rank"].tolist() == [1, 2, 3, 4] and rows.pronunciation.is_unique
        assert rows.probability.is_monotonic_decreasing and rows.probability.sum() <= 1 + 1e-9
    assert phones.parse(table.pronunciation[4]) == ("m", "ˈeɪ", "v")
    assert table.word.tolist()[-2:] == ["Mave", "b4"] and "'4'" in table.reason.iloc[-1]


def test_a_seed_fixes_the_reader_on_any_number_of_cores(monkeypatch, tmp_path):
    lexicon, tables = data.english().head(60), []
    for seed, jobs in [(0, "1"), (0, "2"), (1, "1")]:
        monkeypatch.setenv("LEXLIB_JOBS", jobs)
        reading.train(lexicon, "sequential", seed=seed, **TINY).save(tmp_path / "reader.zip")
        tables.append(reading.measures(reading.load(tmp_path / "reader.zip"), ["that", "thib"]))
    pd.testing.assert_frame_equal(tables[0], tables[1], check_exact=True)
    assert not tables[0].equals(tables[2])


def test_a_saved_reader_still_opens():
    table = reading.measures(reading.load(SAVED), ["that", "wout"])
    assert table.ipa.tolist() == ["ðˈæt", "wˈaʊt"]
    np.testing.assert_allclose(table.latency, [4.898, 9.122], atol=1e-2)


@pytest.mark.parametrize(
    ("lexicon", "settings", "message"),
    [
        ({"word": ["cat"]}, {}, "word and pronunciation"),
        ({"word": [], "pronunciation": []}, {}, "0 of 0"),
        ({"word": ["貓"], "pronunciation": ["mau"]}, {"language": "zh"}, "two phones a letter"),
        ({"word": ["cat"], "pronunciation": ["kæt"], "frequency": [-1]}, {}, "0 or more"),
        ({"word": ["cat"], "pronunciation": ["kæt"]}, {"epochs": 0}, "1 or more"),
    ],
)
def test_a_bad_lexicon_is_refused(lexicon, settings, message):
    with pytest.raises(InputError, match=message):
        reading.train(pd.DataFrame(lexicon), "sequential", **settings)


def test_predict_marks_predicted_pronunciations(model):
    table = predict.words(["Carpet", "people", "smorple", "b4"], models="reader", profile="smoke")
    assert table.pronunciation_from.tolist() == ["lexicon", "lexicon", "predicted", ""]
    assert table.reader_trained_on.tolist() == [False, True, False, False]
    own = reading.measures(model, table.word[:3], table.pronunciation[:3])
    np.testing.assert_allclose(table.reader_latency[:3], own.latency, atol=1e-3)
    assert "reader: " in table.reason[3]


def test_predict_gives_a_reason_if_a_lexicon_has_no_sounds():
    silent = pd.DataFrame({"word": ["talo", "kala"], "frequency": [2, 1]})
    table = predict.words(["palo"], "fi", models="reader", lexicon=silent, profile="smoke")
    assert "no pronunciations" in table.reason[0] and np.isnan(table.reader_latency[0])
