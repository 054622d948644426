import math

import pytest

from lexlib import morphology
from lexlib.predict import lexical
from lexlib.recipes import Resources


def test_a_family_worked_by_hand():
    stems = ["walk", "jump", "talk", "look"]
    zipf = dict.fromkeys(stems, 5.0) | {stem + "ing": 4.0 for stem in stems} | {"jumpwalk": 2.0}
    model = morphology.train(zipf, list(zipf.values()))
    table = morphology.measures(model, ["walking", "walk", "blick"])
    assert model.affixes == {"-ing": 4}
    assert table.stem.tolist() == ["walk", "walk", "blick"]
    assert table.family_size.tolist() == pytest.approx([math.log(3), math.log(3), 0])
    assert table.family_zipf.tolist() == pytest.approx([math.log10(100_100), math.log10(10_100), 0])


def test_english_stems_are_found_through_changes_of_spelling():
    zipf = lexical.vocabulary(Resources())
    model = morphology.train(zipf.index, zipf)
    table = morphology.measures(model, ["hoping", "running", "wombs", "rewalking", "tobroggle"])
    assert table.stem.tolist() == ["hope", "run", "womb", "walk", "tobroggle"]
