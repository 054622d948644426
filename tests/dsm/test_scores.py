from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lexlib import data, dsm, stats
from lexlib.cache import archive
from lexlib.errors import InputError

SAVED = Path(__file__).parents[1] / "saved"
WORDS = ["dog", "cats", "car", "journey", "eat", "devour", "think", "paris", "person", "automobile"]


@pytest.fixture(scope="module")
def space():
    return dsm.Space([f"w{n}" for n in range(40)], np.random.default_rng(0).normal(size=(40, 5)))


@pytest.fixture(scope="module")
def cosines(space):
    units = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    return units @ units.T


@pytest.fixture(scope="module")
def wordnet():
    return data.wordnet.load("brown-add1")


@pytest.fixture(scope="module")
def taxonomy(wordnet):
    return dsm.from_wordnet(wordnet, [*WORDS, "quickly"])


def test_similarity_is_the_cosine_and_unknown_words_are_nan(space, cosines):
    found = dsm.similarity(space, ["w1", " W2", "yak", None], ["w3", "w2", "w1", "w1"])
    np.testing.assert_allclose(found, [cosines[1, 3], 1, np.nan, np.nan], atol=1e-6)
    with pytest.raises(InputError, match="2 primes with 1 targets"):
        dsm.similarity(space, ["w1", "w2"], ["w3"])


@pytest.mark.parametrize("among", [None, 15])
def test_neighbours_density_and_rank_follow_the_cosines(space, cosines, among):
    others = np.where(np.eye(40), -np.inf, cosines)[:, :among]
    best = np.argsort(-others, axis=1)[:, :4]
    found = dsm.neighbours(space, space.words, 4, among=among)
    assert found.neighbour.tolist() == [f"w{n}" for n in best.ravel()]
    density = dsm.density(space, [*space.words, "yak"], 4, among=among)
    expected = np.take_along_axis(others, best, 1).mean(axis=1)
    np.testing.assert_allclose(density, [*expected, np.nan], atol=1e-6)
    a, b = np.nonzero(1 - np.eye(40))
    ranks = dsm.rank(space, [f"w{n}" for n in a], [f"w{n}" for n in b], among=among)
    np.testing.assert_array_equal(ranks, 1 + (others[a] > cosines[a, b, None]).sum(axis=1))


def test_nothing_known_is_no_error(space, wordnet):
    for model in (space, space.only([]), dsm.from_wordnet(wordnet, ["qqq"])):
        assert np.isnan(dsm.similarity(model, ["yak"], ["gnu"])).all()
        assert np.isnan(dsm.density(model, ["yak"])).all()
    assert np.isnan(dsm.rank(space, ["yak"], ["w1"])).all()


def test_measures_give_reasons_and_coverage(space, taxonomy):
    models = {"a": space, "b": space, "wordnet": taxonomy}
    table = dsm.measures(models, ["w1", "dog", "car"], ["w2", "w1", "eat"])
    assert table.reason.tolist() == [
        "no 'w1' or 'w2' in wordnet",
        "no 'dog' in a, b; no 'w1' in wordnet",
        "no 'car' or 'eat' in a, b; nothing to compare in wordnet",
    ]
    assert dsm.coverage(table).missing.tolist() == [2, 2, 3]


@pytest.mark.parametrize("measure", dsm.MEASURES)
def test_wordnet_measures_are_nltks(measure, wordnet, taxonomy):
    def closest(a, b):
        extra = [wordnet.ic] if measure in ("res", "lin", "jcn") else []
        values = [
            getattr(s, f"{measure}_similarity")(t, *extra)
            for pos in "nv"
            for s, t in product(wordnet.reader.synsets(a, pos), wordnet.reader.synsets(b, pos))
        ]
        return min(max(values), 100) if values else np.nan

    pairs = list(product(WORDS, WORDS))
    found = dsm.similarity(taxonomy.using(measure), *zip(*pairs, strict=True))
    np.testing.assert_allclose(found, [closest(a, b) for a, b in pairs], atol=1e-9)


def test_random_senses_are_seeded_and_no_closer(taxonomy):
    pairs = list(zip(*product(WORDS, WORDS), strict=True))
    closest, random = dsm.similarity(taxonomy, *pairs), dsm.similarity(taxonomy, *pairs, seed=1)
    np.testing.assert_array_equal(random, dsm.similarity(taxonomy, *pairs, seed=1))
    np.testing.assert_array_equal(np.isnan(random), np.isnan(closest))
    assert not (random > closest).any() and (random < closest).sum() > 20


def test_wordnet_has_neighbours_too(taxonomy):
    found = dsm.neighbours(taxonomy, "car", 2)
    assert found.neighbour[0] == "automobile" and "quickly" not in taxonomy.words
    assert dsm.density(taxonomy, "car", 2) == pytest.approx(found.similarity.mean())


def test_leacock_chodorow_reaches_its_published_correlation(published, wordnet):
    rg = data.published.ratings("RG65")
    model = dsm.from_wordnet(wordnet, [*rg.word1, *rg.word2])
    r = stats.correlation(dsm.similarity(model, rg.word1, rg.word2), rg.rating)
    assert round(r.estimate, 2) == 0.84


def test_a_blends_cosine_is_the_mean_of_the_centred_ones(space):
    other = dsm.Space(space.words[:4:-1], np.random.default_rng(1).normal(3, size=(35, 9)))
    blend, expected = dsm.blend([space, other]), 0
    for part in (space.only(other.words), other):
        units = part.vectors / np.linalg.norm(part.vectors, axis=1, keepdims=True)
        expected += dsm.similarity(dsm.Space(part.words, units - units.mean(0)), "w7", "w9") / 2
    assert blend.words == space.words[5:]
    assert dsm.similarity(blend, "w7", "w9") == pytest.approx(expected, abs=1e-6)


def test_associates_are_alike():
    norms = pd.DataFrame({"cue": ["cat", "dog", "cup"], "target": ["dog", "bone", "tea"]})
    space = dsm.from_associations(norms.assign(forward=0.5))
    direct, unrelated = dsm.similarity(space, ["cat", "cat"], ["dog", "tea"])
    assert direct > 0.5 and unrelated == pytest.approx(0, abs=1e-4)


def test_models_are_saved_and_loaded(space, taxonomy, tmp_path):
    for model in (space, taxonomy):
        model.save(tmp_path / "model.zip")
        loaded = dsm.load(tmp_path / "model.zip")
        assert dsm.neighbours(loaded, model.words).equals(dsm.neighbours(model, model.words))
    archive.save([1], tmp_path / "list.zip")
    with pytest.raises(InputError, match="holds a list"):
        dsm.load(tmp_path / "list.zip")


def test_models_saved_by_the_first_release_open():
    space, taxonomy = dsm.load(SAVED / "dsm-space.zip"), dsm.load(SAVED / "dsm-taxonomy.zip")
    assert dsm.similarity(space, "cat", "dog") == pytest.approx(0.5**0.5)
    assert dsm.similarity(taxonomy, "cat", "dog") == pytest.approx(-np.log(5 / 38))


def test_malformed_spaces_are_refused():
    with pytest.raises(InputError, match="a row of numbers each"):
        dsm.Space(["a", "b"], np.zeros((3, 2)))
    with pytest.raises(InputError, match="twice"):
        dsm.Space(["a", "a"], np.ones((2, 2)))
