from functools import cache

import numpy as np
import pytest

from lexlib import strings


@cache
def edits(a, b):
    if not a or not b:
        return len(a) + len(b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


@pytest.mark.parametrize(
    "symbols, make", [(list("abcé"), "".join), (["A", "AA", "H", "HH"], tuple)]
)
def test_measures_follow_their_definitions(symbols, make, monkeypatch):
    monkeypatch.setattr(strings, "_CELLS", 1)
    rng = np.random.default_rng(0)
    drawn = [make(rng.choice(symbols, rng.integers(6)).tolist()) for _ in range(250)]
    words, lexicon = drawn[:150], drawn[150:]
    table = np.array([[edits(w, e) for e in lexicon] for w in words])
    assert (strings.distances(words, lexicon) == table).all()
    assert (strings.paired(words[:100], lexicon) == table.diagonal()).all()
    assert (strings.nearest(words, lexicon) == table.argmin(1)).all()
    others = [set(lexicon) - {w} for w in words]
    pairs = list(zip(words, others, strict=True))
    old = [np.mean(sorted(edits(w, e) for e in rest)[:20]) for w, rest in pairs]
    assert strings.old20(words, lexicon) == pytest.approx(old)
    n = [sum(len(e) == len(w) and edits(w, e) == 1 for e in rest) for w, rest in pairs]
    assert strings.coltheart(words, lexicon).tolist() == n


def test_a_lexicon_too_small_gives_no_old20():
    found = strings.old20(["cat", "cut"], ["cat", "cart"], n=2)
    assert np.isnan(found[0]) and found[1] == 1.5
    assert np.isnan(strings.old20(["cat"], [])).all()
    assert strings.coltheart([], ["cat"]).size == strings.old20([], ["a"], n=1).size == 0


def test_normalised_distance_is_a_share_of_the_longer_word():
    assert strings.paired(["cat", "dog"], ["cart", "dog"], normalise=True).tolist() == [0.25, 0]


def test_one_string_is_one_word():
    assert strings.old20("cat", ["cot", "cart", "dog"], n=2).tolist() == [1]
    assert strings.coltheart("cat", ["cat", "cot"]).tolist() == [1]


def test_bigram_frequency_counts_words_and_edges():
    (found,) = strings.bigram_frequency(["ab"], ["ab", "ab", "abab", "b"])
    assert abs(found - np.log10([3, 3, 4]).mean()) < 1e-12
