"""Pseudowords keep each promise that their docstring makes."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from lexlib import data, phones, predict, stimuli
from lexlib.errors import InputError

make = partial(stimuli.pseudowords, profile="smoke")


@pytest.fixture(scope="module")
def sources():
    common = data.lexicon().word[300:5000]
    return common[common.str.len() > 3].sample(60, random_state=0).tolist()


@pytest.fixture(scope="module")
def made(sources):
    return make(sources, 2)


def test_each_word_gets_distinct_nonwords(sources, made):
    assert made.source.tolist() == np.repeat(sources, 2).tolist()
    assert made.word.notna().all() and made.word.is_unique
    assert not set(made.word) & {*data.wordlist("en"), *data.lexicon().word}
    for word, source in zip(made.word, made.source, strict=True):
        assert 3 * sum(a != b for a, b in zip(word, source, strict=True)) >= len(word)


def test_predict_finds_them_matched(made):
    table = predict.words([*made.word, *made.source], models="reader", profile="smoke")
    new, old = table[: len(made)], table[len(made) :].reset_index(drop=True)
    assert new.length.equals(old.length) and new.syllables.equals(old.syllables)
    assert new.pronunciation.tolist() == made.pronunciation.tolist()
    np.testing.assert_allclose(made.bigram_frequency, new.bigram_frequency)
    gaps = (new.bigram_frequency - old.bigram_frequency).abs()
    assert gaps.mean() < 0.04 and ((gaps > 0.1) == (made.reason != "")).all()


def test_those_that_sound_like_words_are_flagged(made):
    def bare(written):
        return phones.plain(phones.split(written))

    sounds = dict(zip(data.lexicon().word, map(bare, data.lexicon().pronunciation), strict=True))
    said = made.pronunciation.map(bare)
    flagged = made.sounds_like != ""
    assert flagged.any() and flagged.equals(said.isin(set(sounds.values())))
    assert said[flagged].tolist() == [sounds[word] for word in made.sounds_like[flagged]]


def test_seeds_case_gaps_and_spellings_to_avoid():
    first = make(["Carpet", "ice cream", "a"])
    assert first.word[0].istitle() and first.word[1:].isna().all() and first.reason[1:].all()
    assert make("Carpet").word[0] == first.word[0]
    other = make(["Carpet", "cat"], avoid=[first.word[0].upper()], min_zipf=2.5, tolerance=0.2)
    assert other.word.notna().all() and other.word[0] != first.word[0]


def test_each_row_keeps_its_language():
    table = make(pd.DataFrame({"word": ["fietsen", "window"], "language": ["Dutch", "English"]}))
    assert table.source.tolist() == ["fietsen", "window"] and table.syllables.tolist() == [2, 2]
    assert table.word[0] not in data.wordlist("nl") and "ˈ" in table.pronunciation[1]


@pytest.mark.parametrize("call", [{"n": 0}, {"n": 10**6}, {"changed": 0}, {"tolerance": -1}])
def test_a_bad_call_is_refused(call):
    with pytest.raises(InputError):
        make("carpet", **call)
