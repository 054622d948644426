import numpy as np
import pytest

from lexlib.cache import inputs
from lexlib.data import wordnet
from lexlib.errors import InputError


@pytest.fixture(scope="module")
def net():
    return wordnet.load()


def test_six_measures_match_those_in_nltks_documentation(net):
    dog, cat = net.reader.synset("dog.n.01"), net.reader.synset("cat.n.01")
    by_path = [getattr(dog, f"{m}_similarity")(cat) for m in ("path", "lch", "wup")]
    by_counts = [getattr(dog, f"{m}_similarity")(cat, net.ic) for m in ("res", "lin", "jcn")]
    assert by_path + by_counts == pytest.approx([0.2, 2.028, 0.857, 7.911, 0.877, 0.449], abs=1e-3)


@pytest.mark.parametrize(("deepest", "added_root"), [("rock_hind.n.01", 0), ("embargo.v.01", 1)])
def test_lch_is_scaled_by_the_depth_of_the_deepest_synset(net, deepest, added_root):
    synset = net.reader.synset(deepest)
    depth = synset.max_depth() + added_root
    assert synset.lch_similarity(synset) == pytest.approx(np.log(2 * depth))


def test_inflections_and_adjectives_are_found(net):
    assert net.reader.synsets("geese")[0].name() == "goose.n.01"
    assert net.reader.synsets("happy", "a") and not net.reader.synsets("blick")


def test_counts_can_be_chosen_and_are_noted(net, monkeypatch):
    monkeypatch.setattr(inputs, "seen", {})
    bnc = wordnet.load("bnc-add1")
    assert bnc.ic["n"][0] > 10 * net.ic["n"][0] and min(bnc.ic["n"].values()) >= 1
    assert bnc.checksum != net.checksum and list(inputs.seen) == ["bundled/wordnet.tar.xz"]
    with pytest.raises(InputError, match="brown, bnc"):
        wordnet.load("semcor")


def test_lch_predicts_rubenstein_and_goodenoughs_ratings(net, published):
    rows = [r.split() for r in (published / "similarity/EN-RG-65.txt").read_text().splitlines()]
    senses = net.reader.synsets
    lch = [
        max(x.lch_similarity(y) for x in senses(a, "n") for y in senses(b, "n")) for a, b, _ in rows
    ]
    assert len(rows) == 65
    assert np.corrcoef(lch, [float(row[2]) for row in rows])[0, 1] == pytest.approx(0.84, abs=0.005)
