"""Measures and searches against plain statements of their definitions."""

from itertools import pairwise

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy.spatial.distance import cdist

from lexlib import data, ldl
from lexlib.errors import InputError


def toy(seed, dimensions=12):
    """Thirty words over three letters, which share many cues and allow cycles."""
    rng = np.random.default_rng(seed)
    words = sorted({"".join(rng.choice(list("abc"), rng.integers(1, 6))) for _ in range(30)})
    return ldl.fit(words, rng.normal(0.5, 1, (len(words), dimensions)), spellings=words)


def ridge(x, y):
    return np.linalg.solve(x.T @ x + 0.02 * np.eye(x.shape[1]), x.T @ y)


def every_path(model, longest, attested):
    names = model.cues.names
    seen = {pair for path in model.cues.paths for pair in pairwise(path)}
    growing = [[i] for i, name in enumerate(names) if name[0] == "#"]
    for path in growing:
        if names[path[-1]][-1] == "#":
            yield path
        elif len(path) < longest:
            following = [i for i, name in enumerate(names) if name[:2] == names[path[-1]][1:]]
            growing += [[*path, i] for i in following if not attested or (path[-1], i) in seen]


def plain_candidates(model, meaning, search):
    c, s, gold = model.cues.matrix.toarray(), model.meanings, model.cues.paths
    longest, support = max(map(len, gold)), meaning @ ridge(s, c)
    at = np.zeros((longest + 1, c.shape[1]))
    for t in range(longest):
        at[t] = support @ ridge(
            c, np.array([np.arange(c.shape[1]) == [*p, *[-1] * 9][t] for p in gold])
        )
    if search.method == "graph":
        passing = {i for i in range(len(support)) if support[i] > search.level}
        return [p for p in every_path(model, 7, False) if len(passing & {*p}) == len(p)]
    paths = list(every_path(model, longest + 1, search.attested))
    along = [at[range(len(p)), p] for p in paths]
    if search.method == "positional":
        return [
            p
            for p, x in zip(paths, along, strict=True)
            if (x <= search.level).sum() <= search.weak and (x > search.tolerance).all()
        ]
    leverage = meaning @ np.linalg.solve(s.T @ s + 0.02 * np.eye(s.shape[1]), meaning)
    products = np.array([(x / leverage).clip(0.001, 1).prod() * x.all() for x in along])
    best = np.argsort(-products)[: search.limit]
    return [paths[i] for i in best if products[i] > search.level * products.max()]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"method": "graph", "threshold": 0.2},
        {"method": "positional", "threshold": 0.02},
        {"method": "positional", "weak": 2, "tolerance": -0.02},
        {"method": "ranked"},
        {"method": "ranked", "attested": False, "threshold": 1e-3, "limit": 3},
    ],
)
def test_searches_find_the_paths_that_define_them(seed, options):
    model, search = toy(seed), ldl.Search(**options, keep=10_000)
    found, names, total = ldl.produce(model, search=search), model.cues.names, 0
    for item, meaning in enumerate(model.meanings[:5]):
        paths = plain_candidates(model, meaning, search)
        paths = {"".join(names[cue][1] for cue in path): path for path in paths}
        ours = found[(found.item == item) & (found.cues <= 7)]
        assert sorted(ours.candidate) == sorted(paths)
        assert ours.correlation.round(12).is_monotonic_decreasing
        for row in ours.itertuples():
            heard = model.comprehension[paths[row.candidate]].sum(axis=0)
            assert row.correlation == pytest.approx(np.corrcoef(heard, meaning)[0, 1])
            assert row.path_sum == pytest.approx(
                (meaning @ model.production)[paths[row.candidate]].sum()
            )
        total += len(paths)
    assert total >= 3


@pytest.mark.parametrize("method", ["ranked", "positional", "graph", "pooled"])
def test_a_limit_is_reported_exactly_when_it_cuts(method):
    model = toy(0)
    free, held = (
        ldl.measures(model, search=ldl.Search(method, keep=99, limit=n, neighbours=2))
        for n in (10_000, 2)
    )
    assert not free.cut_short.any() and held.cut_short.any()
    assert held.cut_short.tolist() == (free.candidates > 2).tolist()


def test_the_seven_measures():
    model, items = toy(1), ["abcabc", "cabbac", "bbacca"]
    table = ldl.measures(model, items, spellings=items[::-1])
    estimates = ldl.comprehend(model, items)
    r = 1 - cdist(estimates, model.meanings, "correlation")
    np.testing.assert_allclose(table.ALC, r.mean(axis=1))
    np.testing.assert_allclose(table.NNC, r.max(axis=1))
    assert table.neighbour.tolist() == [model.words[i] for i in r.argmax(axis=1)]
    np.testing.assert_allclose(table.EDNN, cdist(estimates, model.meanings).min(axis=1))
    c = model.cues.matrix.toarray()
    route = model.letters.align(items[::-1]).matrix @ ridge(c, c) @ model.comprehension
    np.testing.assert_allclose(table.DRC, 1 - cdist(estimates, route, "correlation").diagonal())
    for item, found in ldl.produce(model, estimates).groupby("item"):
        row, winner = table.iloc[item], found.iloc[0]
        edits = np.mean([Levenshtein.distance(items[item], form) for form in found.candidate])
        expected = [edits, winner.correlation, winner.path_sum / len(winner.candidate)]
        assert pytest.approx(expected) == [row.ALDC, row.SCPP, row.MWS]


def test_a_word_is_not_its_own_neighbour_but_a_homophone_may_be():
    meanings = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
    model = ldl.fit(["rEd", "rEd", "kat"], meanings, "pinv", spellings=["red", "read", "cat"])
    assert ldl.measures(model).neighbour[:2].tolist() == ["read", "red"]
    assert ldl.measures(model, ["kat"]).EDNN[0] == pytest.approx(2**0.5)
    assert ldl.measures(model, ["kat"], spellings=["kat"]).neighbour[0] == "cat"


def test_undefined_measures_have_reasons():
    model = toy(0)
    table = ldl.measures(
        model, ["xyz", "abc"], spellings=["abc", "xyz"], search=ldl.Search("graph", 9)
    )
    assert table.reason.tolist() == ["no known cue", "no known cue in the spelling; no candidate"]
    assert table.loc[0, list(ldl.MEASURES)].isna().all()
    assert table.loc[1, list(ldl.MEASURES)].notna().tolist() == [True] * 3 + [False] * 4
    assert ldl.measures(model, ["xyz"]).SCPP.isna().all()
    assert ldl.measures(model, []).empty


def test_only_the_measures_asked_for_are_worked_out():
    model = toy(0)
    assert list(ldl.measures(model, ["ab"], ["alc"])) == ["form", "ALC", "unseen", "reason"]
    assert "production" not in vars(model)
    for names, message in ((["DRC"], "needs spellings"), (["OLD20"], "no measure")):
        with pytest.raises(InputError, match=message):
            ldl.measures(model, ["ab"], names)


def test_accuracy_on_training_and_held_out_words():
    model, held = toy(2), np.random.default_rng(0).normal(size=(2, 12))
    for forms, meanings in ((None, None), (["abcabc", "ccbbaa"], held)):
        table = ldl.accuracy(model, forms, meanings, density=3)
        pool = model.meanings if forms is None else np.vstack([held, model.meanings])
        r = 1 - cdist(ldl.comprehend(model, forms), pool, "correlation")
        assert table["rank"].tolist() == (1 + (r > r.diagonal()[:, None]).sum(axis=1)).tolist()
        assert table.strict.tolist() == (table["rank"] == 1).tolist()
        np.testing.assert_allclose(table.correlation, r.diagonal())
        np.testing.assert_allclose(table.density, np.sort(r)[:, -3:].mean(axis=1))


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("search", ["ranked", "positional", "graph", "pooled"])
def test_words_are_produced_from_cues_of_any_size(n, search):
    words = ["a", "go", "stop", "blink"]
    model = ldl.fit(words, ldl.simulate({"word": words}), n=n)
    assert ldl.measures(model, search=search).produced.tolist() == words


def test_production_survives_far_fewer_dimensions_than_words():
    words = data.english().word[:2000]
    model = ldl.fit(words, np.random.default_rng(0).normal(size=(2000, 150)))
    table = ldl.measures(model, words[::10], ["SCPP"], meanings=model.meanings[::10])
    assert (table.produced == table.form).mean() > 0.95
