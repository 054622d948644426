"""The aligner against a list of every alignment."""

import itertools

import numpy as np
import pytest

from lexlib import alignment

SPELT = ["box", "bob", "ox", "ball", "lab", "axe", "be"]
HEARD = [tuple(sound) for sound in ["bɑks", "bɑb", "ɑks", "bɔl", "læb", "æks", "bi"]]


def every(word, sound):
    for sizes in itertools.product(range(3), repeat=len(word)):
        if sum(sizes) == len(sound):
            cuts = np.cumsum([0, *sizes])
            yield [sound[a:b] for a, b in itertools.pairwise(cuts)]


def place(aligner, letter, part):
    numbers = [1 + aligner.phones.index(phone) for phone in part]
    return aligner.letters.index(letter), *[*numbers, 0, 0][:2]


def chance(aligner, word, parts):
    return np.prod([aligner.chances[place(aligner, *p)] for p in zip(word, parts, strict=True)])


def test_a_round_is_one_step_of_expectation_maximisation():
    before, after = (alignment.learn(SPELT, HEARD, rounds) for rounds in (1, 2))
    counts = np.zeros_like(before.chances)
    for word, sound in zip(SPELT, HEARD, strict=True):
        total = sum(chance(before, word, parts) for parts in every(word, sound))
        for parts in every(word, sound):
            for pair in zip(word, parts, strict=True):
                counts[place(before, *pair)] += chance(before, word, parts) / total
    np.testing.assert_allclose(after.chances, counts / counts.sum((1, 2), keepdims=True), atol=1e-8)


def test_the_likeliest_alignment_is_found():
    aligner = alignment.learn(SPELT, HEARD, 2)
    for word, sound, parts in zip(SPELT, HEARD, aligner.align(SPELT, HEARD), strict=True):
        best = max(chance(aligner, word, other) for other in every(word, sound))
        assert chance(aligner, word, parts) == pytest.approx(best, rel=1e-2)
        assert sum(parts, ()) == sound


def test_a_tie_goes_to_the_first_letter():
    assert alignment.learn(SPELT, HEARD).align(["ball"], [HEARD[3]])[0][2:] == [("l",), ()]


def test_what_cannot_be_aligned_is_empty():
    cases = {"x": tuple("æks"), "qo": tuple("kɑ"), "ob": tuple("ɑʒ"), "": ()}
    assert alignment.learn(SPELT, HEARD).align(list(cases), list(cases.values())) == [[]] * 4
