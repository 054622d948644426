import unicodedata

import numpy as np
import pytest

from lexlib import data, strings
from lexlib import global_space as gs
from lexlib.errors import InputError
from lexlib.global_space import features


def test_a_vector_worked_by_hand():
    vector = gs.Slots(2, 1, 1, 2, 1).encode(["it"], ["ɪt"])[0]
    letters = "11000000110000" + "10000000110000"
    sound = "00000000" + "011001" + "000000" + "10111000"
    assert "".join(f"{bit:.0f}" for bit in vector) == letters + sound
    assert len(set(features.LETTERS.values())) == len(features.LETTERS)
    assert features.PHONEMES["l"] != features.PHONEMES["ɹ"] == features.PHONEMES["r"]


@pytest.mark.parametrize(
    "given, expected",
    [
        ("ˈwɪntə", "w-ɪ-n t-ə-"),
        ("w ɪ n t ɚ", "w-ɪ-n t-ə-r"),
        ("wɪnt.ə", "w-ɪ-nt -ə-"),
        ("f a ɪ̯ n d", "f-aɪ-nd"),
        ("/ɛkstrə/", "-ɛ-k str-ə-"),
        ("sɪŋə", "s-ɪ-ŋ -ə-"),
        ("laɪən", "l-aɪ- -ə-n"),
        ("neɪt͡ʃə", "n-eɪ- tʃ-ə-"),
        ("bɒtl̩", "b-ɒ- t-ə-l"),
        ("hœyːs", "h-œy-s"),
        ("pst", "pst--"),
    ],
)
def test_syllables(given, expected):
    assert " ".join(map("-".join, features.syllables(given))) == expected


def test_accents_are_ordinary_input():
    words, sounds = ["een", "één", "café", "Straße", "søn"], ["ən", "en", "kafe", "ʃtrasə", "sœn"]
    slots = gs.Slots.fit(words, sounds)
    vectors = slots.encode(words)
    assert len(np.unique(vectors, axis=0)) == 5
    assert (slots.encode([unicodedata.normalize("NFD", w).upper() for w in words]) == vectors).all()
    assert (gs.Slots().encode(["café"]) == gs.Slots().encode(["cafe"])).all()
    assert gs.accuracy(gs.train(words, sounds, **gs.scaled(5))) == 1


@pytest.mark.parametrize(
    "word, sound, message",
    [
        ("elephants", "ɛl", "'elephants' has 9 letters"),
        ("b2b", "bi", "'b2b' has the letter '2'"),
        ("кот", "kot", "'кот' has the letter 'к'"),
        ("cat", "K AE T", "'cat'.*has 'K'"),
        ("llan", "ɬan", "'llan'.*no features"),
        ("banana", "bənɑnə", "'banana' has 3 syllables"),
        ("texts", "tɛksts", "'texts' has the coda /ksts/"),
        ("cat", np.nan, "'cat': there is no pronunciation"),
        ("", "ə", "not a word"),
    ],
)
def test_what_does_not_fit_is_named(word, sound, message):
    with pytest.raises(InputError, match=message) as error:
        gs.Slots().encode(["cat", word], ["kæt", sound])
    assert gs.reasons(["cat", word], ["kæt", sound], gs.Slots()) == ["", str(error.value)]


def test_every_bundled_word_can_be_encoded():
    english, dutch = data.english()[::20], data.dutch()
    assert not any(gs.reasons(english.word, english.ipa))
    assert not any(gs.reasons(dutch.word, dutch.pronunciation))


def test_the_study_has_108_distinct_entries(entries, small):
    assert entries.language.value_counts().to_dict() == {"Dutch": 55, "English": 53}
    assert entries.word.nunique() == 80 and len(np.unique(small.vectors, axis=0)) == 108
    assert small.slots == gs.Slots()
    undotted = entries.pronunciation.str.replace(".", "")
    assert (small.slots.encode(entries.word, undotted) == small.vectors).all()


def test_frequencies_are_those_of_the_bundled_lexicons(entries):
    for language, lexicon in {"English": data.english(), "Dutch": data.dutch()}.items():
        ours = entries[entries.language == language].groupby("word").frequency.sum()
        ratio = (ours / lexicon.set_index("word").per_million).dropna()
        assert len(ratio) > 30 and np.allclose(ratio, 1, atol=1e-3)


def test_transcriptions_agree_with_the_open_sources(entries, published):
    def broad(sound):
        return "".join(c for c in sound if c in features.PHONEMES).translate(notation)

    notation = str.maketrans("ɹɣɦʋɫ", "rxhwl")
    sources = {
        "English": [data.published.wikipron("English")],
        "Dutch": [data.published.wikipron("Dutch"), data.published.ipa_dict()],
    }
    edits = {}
    for language, tables in sources.items():
        tables = [table[table.word.isin(entries.word)] for table in tables]
        for entry in entries[entries.language == language].itertuples():
            theirs = [broad(p) for t in tables for p in t.pronunciation[t.word == entry.word]]
            if theirs:
                distance = strings.distances([broad(entry.pronunciation)], theirs).min()
                edits[language, entry.word, entry.pronunciation, *theirs] = distance
    differing = {entry: distance for entry, distance in edits.items() if distance}
    assert len(edits) >= 105 and sum(differing.values()) <= 2, differing
