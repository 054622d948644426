"""Training, reading, saving and probing."""

from pathlib import Path

import numpy as np
import pytest

from lexlib import data, reading
from lexlib.errors import InputError
from lexlib.reading import probes

SAVED = Path(__file__).parents[1] / "saved"
QUICK = {"rules": {}} | dict.fromkeys(
    ("sm89", "feedforward", "attractor"), {"epochs": 3, "hidden": 4}
)


def test_feedforward_floors(corpus, lists):
    scored, nonwords, found = reading.counts.unambiguous(corpus), lists.nonwords, []
    for seed in range(5):
        model = reading.train(corpus, seed=seed)
        words = reading.measures(model, corpus.word, corpus.pronunciation)
        novel = reading.measures(model, nonwords.word, nonwords.pronunciation).correct
        rho = words.latency.corr(data.published.pmsp_results().sim1, method="spearman")
        kinds = novel.groupby(nonwords.kind).mean()
        found.append([words.correct[scored].mean(), kinds.consistent, kinds.control, rho])
    assert (np.mean(found, axis=0) >= [0.999, 0.95, 0.80, 0.75]).all()


def test_sm89_and_the_attractor_learn(small, settled):
    assert reading.measures(settled, small.word, small.pronunciation).correct.mean() > 0.95
    model = reading.train(small, "sm89", epochs=100)
    assert model.accepts(small.word, small.pronunciation).mean() > 0.9


@pytest.mark.parametrize("kind", QUICK)
def test_seeded_saved_and_read_in_order(small, kind, tmp_path):
    words = ["Gave ", "window", "mave", None, "gave"]
    model = reading.train(small[:8], kind, **QUICK[kind])
    model.save(tmp_path / "model.zip")
    found = reading.measures(model, words)
    for other in (
        reading.load(tmp_path / "model.zip"),
        reading.train(small[:8], kind, **QUICK[kind]),
    ):
        assert reading.measures(other, words).equals(found)
    assert (found.reason != "").tolist() == [False, True, False, True, False]
    assert found.latency[0] == found.latency[4]
    assert reading.measures(model, []).empty


@pytest.mark.parametrize(
    ("kind", "response", "latency"),
    [
        ("rules", "mAv", 0.0),
        ("sm89", "h@v", 22.066),
        ("feedforward", "mint", 11.707),
        ("attractor", "gAv", 2.74),
    ],
)
def test_saved_models_still_open(kind, response, latency):
    found = reading.measures(reading.load(SAVED / f"reading-{kind}.zip"), "mave", "mAv")
    assert found.response[0] == response
    assert found.latency[0] == pytest.approx(latency, abs=0.011)


@pytest.mark.parametrize("kind", ["feedforward", "attractor"])
def test_divergence_stops_training(small, kind):
    with pytest.raises(InputError, match="diverged"):
        reading.train(small, kind, rate=1e3)


def test_bad_lexicons_name_the_word(small):
    with pytest.raises(InputError, match="'the'.*frequency"):
        reading.train(small.assign(frequency=np.nan))
    with pytest.raises(InputError, match="'the'.*unknown phoneme"):
        reading.train(small.assign(pronunciation="xa"))


def test_hebbian_identity(english):
    terms = probes.hebbian(english, english[::100])
    np.testing.assert_allclose(terms.own + terms.friends - terms.enemies, terms.net, atol=1e-9)
    assert (terms.own > 0).all()


def test_lesions(settled, small):
    damaged = probes.lesion(settled, "GH", 0.3)
    assert (damaged.weights["GH"] == 0).mean() == 0.3 and settled.weights["GH"].all()
    found = probes.lesions(settled, list(small.word), [0, 0.5], ["HP"], instances=3)
    np.testing.assert_allclose(found.groupby(["severity", "word"]).share.sum(), 1)
    intact = reading.measures(settled, small.word).response.tolist()
    assert found[found.severity == 0].response.tolist() == intact
    assert len(found[found.severity == 0.5]) > len(small)


def test_probes(settled, small):
    edges = probes.boundaries(settled, small[small.word.isin(["it", "can"])])
    assert (edges.query("word == 'it' and letters == 'onset'").boundary == 0).all()
    assert edges.boundary.max() > 0
    forward = reading.train(small, "feedforward", rate=1e-4)
    assert (probes.vowel_input(forward, small) > 0).mean() > 0.9
    assert probes.vowel_input(forward, small[:1].assign(pronunciation="DO"))[0] < 0
