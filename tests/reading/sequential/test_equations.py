"""The sequential reader's kernels against plain statements of their equations."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit, softmax

from lexlib.reading.sequential import beam, descent, network, ngrams

LETTERS, SOUNDS = 4, 3


def weights(seed):
    return network.initial(LETTERS, SOUNDS, (5, 6, 7), np.random.default_rng(seed))


def lstm(inputs, recurrent):
    state = memory = np.zeros(len(recurrent))
    for given in inputs:
        enter, keep, show, fresh = np.split(given + state @ recurrent, 4)
        memory = expit(keep) * memory + expit(enter) * np.tanh(fresh)
        state = expit(show) * np.tanh(memory)
        yield state


def chances(w, letters, sounds, kept=1):
    """The probability of each sound at each letter of one word."""
    ahead = np.array(list(lstm(w["ahead_in"][letters[::-1]], w["ahead"])))[::-1]
    last = w["said_in"][LETTERS + 1 + np.array([-1, *sounds[:-1]])]
    said = list(lstm(w["said_in"][letters] + last + ahead @ w["ahead_said"], w["said"]))
    hidden = (np.hstack([ahead, said]) * kept) @ w["hidden"] + w["hidden_in"][letters]
    return softmax(hidden.clip(0) @ w["out"] + w["bias"], axis=1)


def log_chance(w, letters, sounds, kept=1):
    return np.log(chances(w, letters, sounds, kept)[np.arange(len(sounds)), sounds]).sum()


def batch(length, seed=0):
    rng = np.random.default_rng(seed)
    return rng.integers(LETTERS, size=(length, 3)), rng.integers(SOUNDS, size=(length, 3))


@pytest.mark.parametrize("length", [1, 5])
def test_the_network_follows_its_equations(length):
    w, (letters, sounds) = weights(0), batch(length)
    plain = [chances(w, *word) for word in zip(letters.T, sounds.T, strict=True)]
    found = network.probabilities(w, letters, sounds)
    np.testing.assert_allclose(found, np.stack(plain, 1), atol=1e-4)


@pytest.mark.parametrize("length", [1, 4])
def test_gradients_are_the_slopes_of_the_cross_entropy(length):
    w, (letters, sounds), rng = weights(1), batch(length), np.random.default_rng(2)
    emphasis = np.float32([1, 0.5, 2])
    kept = (rng.random((length, 3, 11)) > 0.2).astype(np.float32) * 1.25

    def cost(w):
        each = [log_chance(w, letters[:, i], sounds[:, i], kept[:, i]) for i in range(3)]
        return -emphasis @ each

    found = network.gradients(w, letters, sounds, emphasis, kept.reshape(-1, 11))
    assert set(found) == set(w)
    for name, gradient in found.items():
        step = 1e-6 * rng.normal(size=gradient.shape)
        slope = (cost(w | {name: w[name] + step}) - cost(w | {name: w[name] - step})) / 2e-6
        assert 1e6 * (gradient * step).sum() == pytest.approx(slope, rel=2e-3, abs=2e-3), name


def test_adam_follows_its_equations():
    rng = np.random.default_rng(0)
    w, moments = rng.normal(size=9).astype(np.float32), np.zeros((2, 9), np.float32)
    plain, mean, square = w.astype(float), 0, 0
    for step in range(1, 6):
        g = rng.normal(size=9).astype(np.float32)
        descent.adam(w, g, moments, step, np.float32(0.01), np.float32(0.05))
        mean, square = 0.9 * mean + 0.1 * g, 0.99 * square + 0.01 * g * g
        plain -= 0.01 * (mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.99**step)) + 0.05 * plain)
    np.testing.assert_allclose(w, plain, atol=1e-5)


def sequences(seed, count, kinds=4):
    rng = np.random.default_rng(seed)
    return [tuple(rng.integers(1, kinds + 1, rng.integers(1, 7)).tolist()) for _ in range(count)]


def packed(given):
    return np.concatenate(given), np.cumsum([0, *map(len, given)])


def grams(sequence, n):
    """The n-grams that end at each token and at the end. The edge is 0."""
    padded = (0, *sequence, 0)
    return [padded[at - n + 1 : at + 1] for at in range(max(n - 1, 1), len(padded))]


def plain_surprisals(given, order, counts, taken, prior):
    def chance(gram):
        if not gram:
            return 1 / sum(len(other) == 1 for other in counts)
        alike = [other for other in counts if other[:-1] == gram[:-1]]
        if not alike:
            return chance(gram[1:])
        spare = prior + sum(taken[other] for other in alike)
        own = counts[gram] - taken[gram]
        return (own + spare * chance(gram[1:])) / (prior + sum(counts[other] for other in alike))

    found = []
    for padded in ((0, *sequence, 0) for sequence in given):
        ends = range(2, len(padded) + 1)
        each = [-np.log(chance(padded[max(end - order, 0) : end])) for end in ends]
        found += [*each[:-2], each[-2] + each[-1]]
    return found


@pytest.mark.parametrize("order", [2, 4, 9])
def test_weighted_ngrams_follow_their_equation(order):
    learned, new, counts = sequences(0, 40), sequences(1, 12, kinds=5), Counter()
    amounts = np.random.default_rng(0).random(40)
    for sequence, amount in zip(learned, amounts, strict=True):
        for gram in (gram for n in range(1, order + 1) for gram in grams(sequence, n)):
            counts[gram] += amount
    found = ngrams.weighted(*packed(learned), order, amounts, 3).surprisals(*packed(new))
    np.testing.assert_allclose(found, plain_surprisals(new, order, counts, Counter(), 3), atol=1e-5)


@pytest.mark.parametrize("order", [2, 4])
def test_kneser_ney_follows_its_equation(order):
    learned, new = sequences(0, 60), sequences(1, 12, kinds=5)
    seen = Counter(g for s in learned for n in range(1, order + 1) for g in grams(s, n))
    contexts = Counter(gram[1:] for gram in seen)
    whole = {gram for gram in seen if len(gram) == order or len(gram) > 1 and gram[0] == 0}
    counts, taken = Counter({g: seen[g] if g in whole else contexts[g] for g in seen}), Counter()
    for gram, count in counts.items():
        n = Counter(c for other, c in counts.items() if len(other) == len(gram))
        k, y = min(count, 3), (n[1] + 1) / (n[1] + 1 + 2 * (n[2] + 1))
        taken[gram] = np.clip(k - (k + 1) * y * (n[k + 1] + 1) / (n[k] + 1), 0.1 * k, 0.95 * k)
    found = ngrams.kneser_ney(*packed(learned), order).surprisals(*packed(new))
    np.testing.assert_allclose(found, plain_surprisals(new, order, counts, taken, 0), atol=1e-5)


def test_a_wide_beam_scores_every_allowed_reading_and_a_narrow_one_keeps_few():
    networks, letters = [weights(3), weights(4)], batch(4)[0]
    pairs = ngrams.kneser_ney(*packed(sequences(0, 80, LETTERS * SOUNDS)), 3)
    allowed = np.ones((*letters.shape, SOUNDS), bool)
    allowed[1, :, 2] = False
    words, said, scores = beam.search(networks, pairs, letters, allowed, width=99, margin=99.0)
    readings = {s for s in itertools.product(range(SOUNDS), repeat=4) if s[1] != 2}
    for word in range(3):
        assert sorted(map(tuple, said.T[words == word].tolist())) == sorted(readings)
    for spelt, sounds, score in zip(letters.T[words], said.T, scores, strict=True):
        both = log_chance(networks[0], spelt, sounds)
        both += log_chance(networks[1], spelt[::-1], sounds[::-1])
        counted = pairs.surprisals(ngrams.tokens(spelt, sounds, SOUNDS), np.array([0, 4])).sum()
        assert score == pytest.approx(beam.NETWORK * both - beam.NGRAMS * counted, abs=1e-3)
    narrow = beam.search(networks, pairs, letters, allowed, width=2, margin=99.0)[0]
    assert narrow.tolist() == [0, 0, 1, 1, 2, 2]


def test_mirrored_turns_each_word_round():
    assert descent.mirrored(np.array([0, 3, 4, 6])).tolist() == [2, 1, 0, 3, 5, 4]
