from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from lexlib import data, strings
from lexlib import global_space as gs
from lexlib.errors import InputError


def plain(weights, probe, s, feedback=True, rule="signed", limit=10_000):
    """The poster's equations, in float64."""

    def net(v):
        q = np.exp(-np.linalg.norm(weights[:, : len(v)] - v, axis=1))
        return q - q.mean() - q.std()

    states, shown = [s], net(probe)
    for step in range(1, limit + 1):
        d = shown + feedback * net(s @ weights / len(s))
        change = np.where(d > 0, d * (1 - s / 2), d * s)
        states.append(s := s + change)
        if step > 1 and (abs(change.sum()) if rule == "signed" else abs(change).sum()) < 0.001:
            break
    return np.array(states)


@pytest.mark.parametrize("options", [{}, {"feedback": False}, {"rule": "absolute"}, {"limit": 9}])
@pytest.mark.parametrize("sounds", [None, ["ʋɪnt", "feɪn", "wɪn.tə"]])
def test_settling_follows_the_equations(small, options, sounds):
    words = ["wind", "feign", "winter"]
    end = gs.settle(small, words, sounds, **options)
    for i, probe in enumerate(small.slots.encode(words, sounds)):
        states = plain(small.map.weights, probe, np.ones(168), **options)
        assert end.steps[i] == pytest.approx(len(states) - 1, abs=1, rel=0.002)
        np.testing.assert_allclose(end.states[i], states[-1], atol=1e-3)
        assert (end.lowest[i], end.highest[i]) == pytest.approx(
            (states.min(), states.max()), abs=1e-3
        )
    assert (end.converged == ("limit" not in options)).all()


def test_the_state_carries_from_word_to_word(small):
    first, second = gs.trajectory(small, ["kind", "wind"])
    assert (first[0] == 1).all() and (second[0] == first[-1]).all()
    expected = plain(small.map.weights, small.slots.encode(["wind"])[0], first[-1].astype(float))
    np.testing.assert_allclose(second, expected, atol=1e-3)
    primed = gs.settle(small, ["wind"], start=gs.settle(small, ["kind"]).states)
    assert (primed.states[0] == second[-1]).all() and primed.steps[0] == len(second) - 1


def test_measures_keep_order_and_repeats_across_batches(small, monkeypatch):
    words = ["wind", "blorp", "kind", "wind", "tijd", "zee"]
    whole = gs.measures(small, words)
    monkeypatch.setattr(gs.dynamics, "_BATCH", 2)
    monkeypatch.setattr(gs.scores, "_BATCH", 3)
    pd.testing.assert_frame_equal(gs.measures(small, words), whole)
    assert whole.word.tolist() == words and whole.steps[0] == whole.steps[3]
    assert whole.sound[4] == "tɛit"
    assert gs.measures(small, []).columns.equals(whole.columns)


def test_reading_and_matching_follow_their_definitions(small):
    weights, words = small.map.weights, np.array(small.words)
    distances = cdist(small.vectors[:, :98], weights[:, :98])
    labels = words[cdist(weights, small.vectors).argmin(1)]
    table = gs.read(small, words)
    np.testing.assert_allclose(table.error, distances.min(1), atol=1e-6)
    assert (table.read == labels[table.unit]).all()
    a, b = np.random.default_rng(0).random((2, 108, 168))
    assert (gs.match(a, b) == cdist(a, b).argmin(1)).all()
    assert (gs.match(a, b, True) == cdist(a, b, "correlation").argmin(1)).all()
    best = small.map.winners(small.vectors)
    right = [
        labels[u] == w or u in best[words == w] for u, w in zip(a.argmax(1), words, strict=True)
    ]
    assert gs.peak_is_right(small, a).tolist() == right
    assert gs.peak_is_right(small, np.eye(168)[best]).all()


def test_the_published_settings_reach_the_posters_accuracy(entries):
    columns = entries.word, entries.pronunciation, entries.frequency
    assert 0.68 <= np.mean([gs.accuracy(gs.train(*columns, seed=s)) for s in range(2)]) <= 0.78


def test_scaled_settings_read_words_that_were_not_tuned_on():
    english = data.english()[:8000].assign(pronunciation=lambda table: table.ipa)
    pool = gs.stimuli.pool({"English": english, "Dutch": data.dutch()})
    assert pool.groupby("word").half.nunique().max() == 1
    words = gs.stimuli.draw(pool[pool.half == "check"], 400)
    assert words.language.value_counts().tolist() == [200, 200]
    model = gs.train(words.word, words.pronunciation, words.frequency, **gs.scaled(400))
    assert gs.accuracy(model) >= 0.97 and np.prod(gs.scaled(2000)["shape"]) <= 5200
    with pytest.raises(InputError, match="not 100000"):
        gs.stimuli.draw(pool, 100_000)


def test_nonwords_and_word_properties(entries):
    real = data.dutch().word.tolist()
    made = gs.stimuli.nonwords(entries.word.unique(), real)
    assert len(set(made.values()) - {*real, *entries.word}) == len(made) > 60
    assert (strings.paired(made, made.values()) == 1).all()
    table = gs.stimuli.describe(entries).set_index("word")
    assert table.loc["found", ["neighbours", "shared"]].tolist() == [2, 0]
    assert table.loc["speed", ["shared", "sound_overlap"]].tolist() == [1, 0.75]
    assert table.sound_overlap["beat"] == 1  # Dutch biet


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda m: gs.train(["a", "be"], ["ə"]), "2 words but 1 pronunciations"),
        (lambda m: gs.train(["a", "be"], ["ə", "bi"], [1, np.nan]), "'be' has the frequency nan"),
        (lambda m: gs.train(["a"], ["ə"], [0]), "every frequency is 0"),
        (lambda m: gs.train(["a", "be"], ["ə", "bi"], tokens=1), "tokens must be from 2"),
        (lambda m: gs.train([], []), "a lexicon needs"),
        (lambda m: gs.measures(m, ["wind", "windmills"]), "'windmills' has 9 letters"),
        (lambda m: gs.settle(m, ["wind"], rule="l2"), "rule must be"),
        (lambda m: gs.settle(m, ["wind"], start=np.nan), "between 0 and 2"),
        (lambda m: gs.settle(m, ["wind"], start=[1, 1]), "168 for each word"),
    ],
)
def test_bad_input_is_named(small, call, message):
    with pytest.raises(InputError, match=message):
        call(small)


def test_saved_models_open(small, tmp_path):
    model = gs.load(Path(__file__).parents[1] / "saved" / "global_space-1.zip")
    table = gs.measures(model, ["één", "een", "kat"])
    assert table.sound.tolist() == ["en", "ən", "kɑt"] and table.converged.all()
    small.save(tmp_path / "model")
    again = gs.load(tmp_path / "model")
    pd.testing.assert_frame_equal(gs.measures(again, ["wind"]), gs.measures(small, ["wind"]))


@pytest.mark.parametrize("rule", ["signed", "absolute"])
def test_a_large_maps_feedback_is_as_if_found_at_every_step(small, monkeypatch, rule):
    exact = gs.settle(small, ["wind", "hound", "blick"], rule=rule)
    monkeypatch.setattr(gs.dynamics, "EXACT", 0)
    quick = gs.settle(small, ["wind", "hound", "blick"], rule=rule)
    assert quick.steps == pytest.approx(exact.steps, rel=0.01, abs=1)
    assert quick.states == pytest.approx(exact.states, abs=0.01)


def test_every_notation_gives_the_same_map():
    ipa = gs.train(["lake", "chin"], ["leɪk", "t͡ʃɪn"], shape=(2, 2), tokens=4)
    for sounds in (["L EY1 K", "CH IH1 N"], ["l1k", "JIn"], ["leIk", "tSIn"]):
        notation = "disc" if "1k" in sounds[0] else None
        other = gs.train(["lake", "chin"], sounds, shape=(2, 2), tokens=4, notation=notation)
        assert (other.map.weights == ipa.map.weights).all()


def test_both_conditions_have_the_same_primes(entries):
    primes = gs.stimuli.primes(entries.word.unique())
    near, unrelated = (rows for _, rows in primes.groupby("condition"))
    assert sorted(near.prime) == sorted(unrelated.prime)
    assert strings.paired(unrelated.word, unrelated.prime).min() >= 3
    assert strings.paired(near.word, near.prime).mean() < 2
