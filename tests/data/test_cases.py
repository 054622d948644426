"""Small files that were once misread, each with its right value."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lexlib import data, dsm, ldl, phones, predict
from lexlib.errors import InputError

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "name, expected",
    [
        ("word_tf.csv", {"word": ["gave", "blick", "have"], "is_word": [True, False, True]}),
        ("phones.csv", {"word": ["gave", "blick"], "phonemes": [3, 4], "pronunciation": None}),
        ("psychopy.csv", {"word": ["gave", "have"], "correct": [True, False]}),
        ("gorilla_eof.csv", {"word": ["gave", "have"], "rt": [712.3, 655.3]}),
        ("concat.csv", {"subject": ["1", "2"], "target": ["nurse", "nurse"]}),
        ("multi2.txt", {"word": ["kick the bucket", "spill the beans", "ice cream", "hot dog"]}),
        ("r_table.txt", {"word": ["gave", "have"], "rt": [612, 655], "subject": ["s1", "s1"]}),
        ("r_table_x.txt", {"word": ["gave", "have", "mint"]}),
        ("cmudict.dict", {"word": ["tear", "tear", "mop"]}),
        ("cmudict.dict", {"pronunciation": ["T EH1 R", "T IH1 R", "M AA1 P"]}),
    ],
)
def test_columns_and_rows(name, expected):
    table = predict.read(CASES / name)
    assert {role: table[role].tolist() if role in table else None for role in expected} == expected


def test_a_yes_or_no_column_is_lexicality():
    table = data.read_words(CASES / "yesno.csv")
    assert table["word"].tolist()[:2] == ["gave", "save"] and table["is_word"].sum() == 6


@pytest.mark.parametrize(
    "columns", [{"word": "pseudoword"}, ["word=Pseudoword"], "word=pseudoword"]
)
def test_two_columns_of_items_are_a_question_that_one_option_answers(columns):
    with pytest.raises(InputError, match="two columns.*word=word or word=pseudoword"):
        data.read_words(CASES / "base_pseudo.csv")
    table = data.read_words(CASES / "base_pseudo.csv", columns=columns)
    assert table.to_dict("list") == {"word_": ["brick", "snap"], "word": ["blick", "snarp"]}


@pytest.mark.parametrize("name", ["gorilla.csv", "eprime.txt"])
def test_an_export_is_the_clean_file(name):
    table, clean = data.read_pairs(CASES / name), data.read_pairs(CASES / "clean.csv")
    pd.testing.assert_frame_equal(table, clean)


def test_errors_are_marked_and_counted():
    table = data.read_pairs(CASES / "acc.csv")
    assert table.loc[~table["correct"], "rt"].tolist() == [2500] * 6
    assert "correct = 'acc' (errors: 6)" in data.describe(table)


def test_seconds_keep_their_unit_and_give_milliseconds():
    table = data.read_words(CASES / "psychopy.csv")
    np.testing.assert_array_equal(table["rt"], [0.6123, np.nan])
    np.testing.assert_allclose(data.milliseconds(table), [612.3, np.nan])
    assert data.describe(table).splitlines() == [
        "Read psychopy.csv (PsychoPy): 2 rows, from 'gave' to 'have'.",
        "Columns: word = 'word', rt = 'key_resp.rt' (s), subject = 'participant' (1 in all), "
        "correct = 'key_resp.corr' (errors: 1).",
        "Language: English, as none was set.",
        "Rows left out: 1 with no item.",
    ]


def test_a_first_row_that_may_be_a_header_is_shown():
    table = data.read_words(CASES / "header_mot.txt", language="German")
    assert "(no header): 3 rows, from 'Wort' to 'Baum'" in data.describe(table)
    assert len(data.read_words(CASES / "header_mot.txt", columns="word=Wort")) == 2


def test_a_lexicon_keeps_its_own_frequencies():
    filled = data.complete(data.read_lexicon(CASES / "subtlex.tsv"))
    assert filled["frequency"].tolist() == [9000, 20, 5]


@pytest.mark.parametrize(
    "name, options, first",
    [
        ("cp1251.csv", {"language": "Russian"}, "пароход"),
        ("cp1251.csv", {"columns": ["encoding=cp1251"]}, "пароход"),
        ("macroman.csv", {"encoding": "mac_roman"}, "Käsebrot"),
    ],
)
def test_letters(name, options, first):
    assert data.read_compounds(CASES / name, **options)["word"][0] == first


@pytest.mark.parametrize("language", [None, "de"])
@pytest.mark.parametrize("name", ["cp1251.csv", "macroman.csv", "mixed_utf8.csv"])
def test_wrong_letters_are_refused_for_their_encoding(name, language):
    with pytest.raises(InputError, match="encoding"):
        data.read_compounds(CASES / name, language)


def test_a_capital_keeps_its_own_vector():
    pairs, space = (
        data.read_pairs(CASES / "cased_pairs.csv"),
        data.read_vectors(CASES / "cased.vec"),
    )
    found = dsm.similarity(dsm.Space(*space), pairs["prime"], pairs["target"])
    np.testing.assert_allclose(found, [0.96], rtol=1e-6)


def test_a_long_word_does_not_make_vectors_binary():
    assert data.read_vectors(CASES / "cut.vec", keep=["sun", "moon"])[1].tolist() == [
        [1, 2],
        [5, 6],
    ]


def test_phrases_have_letter_trigrams():
    cues = ldl.cue_matrix(data.read_words(CASES / "phrases.txt")["word"])
    assert {"#je", "e l", "ve#"} <= set(cues.names)


def test_dutch_words_get_dutch_sounds_or_a_question():
    with pytest.raises(InputError, match="may be Dutch"):
        data.complete(data.read_lexicon(CASES / "dutch.csv"), "ipa")
    filled = data.complete(data.read_lexicon(CASES / "dutch.csv", language="nl"), "ipa")
    sounds = dict(zip(filled["word"], filled["pronunciation"], strict=True))
    assert (sounds["kind"], sounds["boek"]) == ("k ɪ n t", "b u k")


@pytest.mark.parametrize(
    "name, arpabet",
    [
        ("wikipron.tsv", ["L EY K", "CH IH N", "S IY D", "L EY K"]),
        ("sampa.csv", ["B L IH K", "S T R EH N D", "B R EY N", "P L IH N T"]),
    ],
)
def test_every_notation_reaches_the_models_as_the_same_phones(name, arpabet):
    sounds = predict.prepare(data.read_words(CASES / name))["pronunciation"]
    assert [phones.split(sound) for sound in sounds] == [phones.parse(text) for text in arpabet]
