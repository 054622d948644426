from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lexlib import data, tsom
from lexlib.errors import InputError
from lexlib.tsom import schedule

WORDS = ["car", "pet", "carpet", "wash", "carwash", "petal", "crash", "tar"]
COUNTS = np.array([5, 5, 1, 5, 1, 2, 2, 3])


def activate(weights, links, symbol, before, alpha=0.1):
    x = np.eye(weights.shape[1])[symbol]
    y = (
        alpha * (np.sqrt(len(x)) - np.linalg.norm(x - weights, axis=1))
        + (1 - alpha) * before @ links
    )
    return x, y.argmax(), y / y.max()


def in_turns(words):
    """Sixteen lanes share out the words, and take turns to show a symbol."""
    lanes, dealt, total = [[] for _ in range(16)], 0, sum(map(len, words))
    for word in words:
        lanes[16 * dealt // total] += word
        dealt += len(word)
    return [(n, lane[step]) for step in range(total) for n, lane in enumerate(lanes) if lane[step:]]


def plain_training(shape, epochs, seed, sigma, temporal_sigma=0.0, beta=0.0):
    """The dense equations, with the same random numbers."""
    letters = sorted(set("".join(WORDS)))
    nodes, rng = np.prod(shape), np.random.default_rng(seed)
    weights = rng.random((nodes, len(letters) + 2))
    links = np.outer(rng.uniform(0.9, 1.1, nodes), rng.uniform(0.45, 0.55, nodes))
    grid = np.indices(shape).reshape(2, -1).T

    def near(winner, width):
        d = np.linalg.norm(grid - grid[winner], axis=1)
        return np.exp(-(d**2) / (2 * width**2)) * (d <= 2.5 * width) if width else 1.0 * (d == 0)

    rng.random(len(WORDS))
    for epoch in range(epochs):
        u = epoch / (epochs - 1)
        eta_i, eta_t = 0.1 * (0.02 / 0.1) ** u, 0.1 * (0.005 / 0.1) ** u
        shrink = (0.3 / sigma) ** min(1, u * epochs / 6)
        order = rng.permutation(np.repeat(np.arange(len(WORDS)), COUNTS))
        words = [[0, *(2 + letters.index(letter) for letter in WORDS[w]), 1] for w in order]
        last = {}
        for lane, symbol in in_turns(words):
            y, previous = last[lane] if symbol else (np.zeros(nodes), None)
            x, winner, y = activate(weights, links, symbol, y)
            weights += eta_i * near(winner, sigma * shrink)[:, None] * (x - weights)
            if previous is not None:
                rate = eta_t * near(winner, temporal_sigma * shrink)
                grown = links[previous] + rate * (1 - links[previous] + beta)
                links -= rate * (links + beta)
                links[previous] = grown
                links = links.clip(0, 1)
            last[lane] = y, winner
    return weights, links


def all_links(model):
    nodes = np.arange(len(model.naive))
    return model.links(nodes[:, None], nodes)


@pytest.fixture(scope="module")
def model():
    return tsom.train(WORDS, COUNTS, shape=(5, 7), epochs=40, sigma=1.5, dtype="float64")


@pytest.mark.parametrize("rule", [{}, {"temporal_sigma": 1.0}, {"beta": 0.01}])
@pytest.mark.parametrize("seed", [0, 1])
def test_training_equals_the_dense_equations(seed, rule):
    settings = {"shape": (5, 7), "epochs": 8, "seed": seed, "sigma": 1.5, **rule}
    fast = tsom.train(WORDS, COUNTS, floor=0, quick=False, check=False, dtype="float64", **settings)
    weights, links = plain_training(**settings)
    np.testing.assert_allclose(fast.weights, weights, atol=1e-9)
    np.testing.assert_allclose(all_links(fast), links, atol=1e-9)


def test_pruning_only_drops_links_at_the_floor():
    words = ["ab"] * 20
    kept, pruned = (
        tsom.train(words, shape=(2, 2), epochs=1, sigma=0.3, floor=f, check=False)
        for f in (0, 1e-3)
    )
    assert pruned.learned.nnz < kept.learned.nnz
    assert pruned.learned.data.min() > 1e-3
    np.testing.assert_allclose(all_links(pruned), all_links(kept), atol=1e-3)


@pytest.mark.parametrize(("normalise", "axis"), [("outgoing", 1), ("incoming", 0)])
def test_measures_equal_their_definitions(model, normalise, axis):
    links, rows = all_links(model), []
    probes = ["carpet", "petwash"]
    for word, chain in zip(probes, tsom.chains(model, probes), strict=True):
        _, previous, y = activate(model.weights, links, 0, np.zeros(len(links)))
        run, plain = 0, [previous]
        for position, letter in enumerate(word):
            _, winner, y = activate(model.weights, links, model.symbols.index(letter), y)
            run = run + 1 if model.labels[links[previous].argmax()] == letter else 0
            share = (links / links.sum(axis, keepdims=True))[previous, winner]
            rows.append((position - 3, run, -np.log2(max(share, 1e-6))))
            plain.append(previous := winner)
        assert chain[:-1].tolist() == plain
    table = tsom.measures(model, probes, [3, 3], normalise=normalise)
    np.testing.assert_allclose(table[["x", "anticipation", "entropy"]], rows, atol=1e-9)
    assert table.anticipation.max() > 1


def test_float32_tells_a_perfect_match_from_a_near_perfect_one():
    weights = np.array([[0.9999, 0.0001], [1, 0]], np.float32)
    empty = sparse.csc_array((2, 2), dtype=np.float32)
    ones = np.ones(2, np.float32)
    rivals = tsom.Map(["<#>", "<$>"], (1, 2), 0.1, weights, ones, ones, empty)
    assert rivals.winners(np.array([0], np.int32)).tolist() == [1]


def test_counts_and_boundary_scores_by_hand():
    letters = tsom.ngram_measures(["ab", "abcd"], [3, 1], ["abcd"], [2], context=1)
    assert letters.predicted.tolist() == ["a", "b", "<$>", "d"]
    assert letters.anticipation.tolist() == [1, 2, 0, 1]
    assert letters.entropy.tolist() == [0, 0, 2, 0]
    assert tsom.at_boundary(letters)[["drop", "entropy", "peak"]].values.tolist() == [[2, 2, 2]]


@pytest.mark.parametrize("words", [["дом", "кот", "ток"], [["AA", "#"], ["$", "AA", "K"]], ["été"]])
def test_any_symbols_are_learned(words):
    learned = tsom.train(words, [20] * len(words))
    assert tsom.quality(learned, words)["recoding"] == 1


def test_a_quarter_size_map_learns_the_stimuli():
    items = tsom.stimuli.draw(data.bundled.compounds(), 50, 12)
    words = tsom.stimuli.training_set(items)
    learned = tsom.train(words.index, words, shape=(20, 20), epochs=25, sigma=2)
    quality = tsom.quality(learned, words.index)
    assert quality["recoding"] >= 0.99 and quality["nodes"] >= 325
    assert tsom.quality(learned, items.word)["predicted"] >= 0.4


def test_a_long_list_learns_in_few_epochs_and_a_collapse_is_an_error():
    words = data.english().word[5000:6000]
    settings = {"tokens": 1000, "shape": (46, 46), "epochs": 12}
    quality = tsom.quality(tsom.train(words, **settings), words)
    assert quality["recoding"] >= 0.99 and quality["predicted"] >= 0.33
    with pytest.raises(InputError, match="failed to learn"):
        tsom.train(words, quick=False, **settings | {"epochs": 2})


def test_the_default_length_keeps_the_work_bounded():
    assert schedule.length(1600, 34_000) == (100, 1)
    for nodes, symbols in (3000, 130_000), (14_400, 650_000):
        epochs, share = schedule.length(nodes, symbols)
        assert epochs >= 12 and 0.9 < epochs * share * nodes * symbols / schedule.WORK < 1.001


def test_a_word_reads_the_same_in_any_list(model):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("carpetwsh"), n)) for n in rng.integers(1, 12, 3500)]
    together = tsom.chains(model, words)
    for n in (0, 1, 1700, 2999, 3000, 3499):
        assert together[n].tolist() == tsom.chains(model, [words[n]])[0].tolist()


def test_mean_measures_are_the_means_of_measures(model):
    maps, words = [model, tsom.train(WORDS, COUNTS, seed=1)], ["carpet", "quiz", "Petal"]
    each = [tsom.measures(m, words)[["anticipation", "entropy"]] for m in maps]
    found = tsom.mean_measures(maps, words)
    np.testing.assert_allclose(found[["anticipation", "entropy"]], sum(each) / 2, atol=1e-5)
    assert found.entropy.isna().tolist() == (found.word == "quiz").tolist()


@pytest.mark.parametrize("setting", ["alpha", "sigma", "beta", "floor", "temporal_sigma", "epochs"])
def test_a_setting_of_nan_is_refused(setting):
    with pytest.raises(InputError, match=setting):
        tsom.train(WORDS, **{setting: np.nan})


def test_a_saved_map_reads_as_it_did(model, tmp_path):
    model.save(tmp_path / "map.zip")
    again = tsom.load(tmp_path / "map.zip")
    pd.testing.assert_frame_equal(tsom.measures(again, WORDS), tsom.measures(model, WORDS))


def test_a_map_saved_in_format_1_opens():
    old = tsom.load(Path(__file__).parents[1] / "saved" / "tsom-1.zip")
    assert "".join(tsom.measures(old, ["carpet"]).label) == "carpet"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: tsom.train([]), "empty"),
        (lambda m: tsom.train(["car", ""]), "word 2 is ''"),
        (lambda m: tsom.train(["car", np.nan]), "word 2 is nan"),
        (lambda m: tsom.train(["car", "pet"], [1, -2]), "'pet' has the frequency -2"),
        (lambda m: tsom.train(["car", "pet"], [1]), "2 words but 1 frequencies"),
        (lambda m: tsom.train(["car"], [1e9]), "tokens="),
        (lambda m: tsom.train(["car"], shape=(999, 999)), "999 x 999"),
        (lambda m: tsom.measures(m, ["carpet"], [6]), "'carpet': boundary 6"),
        (lambda m: tsom.measures(m, ["carpet"], [0]), "'carpet': boundary 0"),
    ],
)
def test_bad_input_is_named(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


@pytest.mark.parametrize("seed", range(3))
def test_draws_never_reuse_a_constituent(seed):
    pool = data.bundled.compounds()
    items = tsom.stimuli.draw(pool, 200, 50, seed=seed)
    assert len(tsom.stimuli.training_set(items)) == 750
    more = tsom.stimuli.distinct(items, pool)
    assert more.word[:250].tolist() == items.word.tolist() and len(more) > 250
    assert len(tsom.stimuli.training_set(more)) == 3 * len(more)


@pytest.mark.parametrize("shared", ["c1", "c2"])
def test_families_grow_around_the_same_targets(shared):
    lists = tsom.stimuli.families(data.bundled.compounds(), shared, [1, 2, 8], 100)
    for size, members in lists.items():
        family = members.groupby(shared).word.transform("size")
        assert len(members) == 100 and set(family[members.target]) == {size}
        assert members.word[members.target].tolist() == lists[1].word[lists[1].target].tolist()


@pytest.mark.parametrize("words", [3, 10, 50])
def test_the_defaults_learn_a_list_of_any_length(words):
    listed = data.english().word[1000 : 1000 + words]
    assert tsom.quality(tsom.train(listed), listed)["recoding"] >= 0.95


def test_the_monomorphemic_words_have_no_split_into_common_words():
    english, simple = data.english(), data.bundled.table("simple_words.tsv").word
    common = set(english.word[english.zipf >= 3.3])
    assert simple.is_unique and simple.isin(english.word).all()
    assert not [w for w in simple for n in range(3, len(w) - 2) if {w[:n], w[n:]} <= common]
