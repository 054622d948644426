"""A user's items through the rules and the networks."""

import pandas as pd
import pytest

from lexlib import predict, reading, recipes
from lexlib.errors import InputError, Lacking

SMOKE = recipes.Resources(profile="smoke")


@pytest.fixture(scope="module")
def models():
    return recipes.reading.for_language(SMOKE)


def test_a_dutch_item_is_never_scored_as_english(models):
    items = pd.DataFrame({"word": ["wind", "wind", "was"], "language": ["en", "Dutch", "nl"]})
    found = predict.reading.columns(models, items)
    assert found.target[0] == "waɪnd" and not found.trained_on[2]
    assert found.reason[1:].str.contains("not Dutch").all()
    assert found[1:].drop(columns=["reason", "trained_on"]).isna().all(axis=None)
    assert "Dutch" in predict.reading.columns(models, items[["word"]], "nl").reason[0]
    with pytest.raises(Lacking, match="not Dutch"):
        recipes.reading.for_language(recipes.Resources("nl", "smoke"))


def test_the_two_errors_have_columns_of_their_own(models):
    items = pd.DataFrame({"word": ["Have", "have", "nust"], "pronunciation": [None, "heɪv", None]})
    found = predict.reading.columns(models, items)
    assert found.target[:2].tolist() == ["hæv", "heɪv"] and found.irregular[:2].tolist() == [1, 0]
    assert found.own_cross_entropy[0] == found.own_cross_entropy[1] == found.cross_entropy[0]
    assert found.cross_entropy[1] > 100 * found.cross_entropy[0]
    assert found.loc[2, ["target", "irregular", "cross_entropy", "squared_error"]].isna().all()
    for name, column in {"Feedforward": "cross_entropy", "SM89": "squared_error"}.items():
        each = [reading.measures(net, ["have", "nust"], ["hAv", None]) for net in models[name]]
        expected = sum(table.latency for table in each) / len(each)
        assert [found[column][1], found[f"own_{column}"][2]] == pytest.approx(expected.tolist())


def test_an_item_does_not_depend_on_its_list():
    spelt = ["gave", "window", "mave", "lion", "café"]
    sounds = ["ɡeɪv", "wɪndoʊ", None, "laɪən", None]
    items = predict.prepare(pd.DataFrame({"word": spelt, "pronunciation": sounds}))
    together = predict.reading.for_items(SMOKE, items)
    assert (together.reason == "").tolist() == [True, False, True, False, False]
    apart = [predict.reading.for_items(SMOKE, items[i : i + 1]) for i in range(len(items))]
    pd.testing.assert_frame_equal(pd.concat(apart, ignore_index=True), together, rtol=1e-12)


def test_a_lexicon_that_cannot_be_learned_is_an_error():
    def learn(word, pronunciation):
        own = pd.DataFrame({"word": word, "pronunciation": pronunciation, "frequency": 1.0})
        return recipes.reading.for_language(recipes.Resources("en", "smoke", own_lexicon=own))

    with pytest.raises(Lacking, match="no monosyllables"):
        learn(["window"], ["w ɪ n d oʊ"])
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="failed to learn"):
        patch.setattr(recipes.reading, "LEARNED", 1.1)
        recipes.reading.for_language(SMOKE)


def test_the_reader_answers_only_for_refused_items(models):
    items = pd.DataFrame({"word": ["gave", "window", "tobroggle", "boek", "tafel", "a1", "sofa"]})
    items["language"] = ["en", "en", "en", "nl", "sw", "en", "en"]
    items["pronunciation"] = [None] * 6 + ["s%%"]
    items.attrs["notation"] = "ipa"
    refused = predict.reading.columns(models, items).reason != ""
    found = predict.reading.from_reader(items, refused, profile="smoke")
    assert found.reader_latency.notna().tolist() == [False, True, True, True, False, False, False]
    assert (found.reader_reason != "").tolist() == [False] * 4 + [True] * 3
    assert found.reader_target[2] == found.reader_response[2] and "u" in found.reader_target[3]
    assert found.reader_trained_on[1:3].tolist() == [True, False]
