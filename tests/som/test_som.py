from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lexlib import som
from lexlib.errors import InputError


def plain(x, tokens, shape, w, rates, sigmas):
    """The online rule, as a textbook states it."""
    w, grid = w.copy(), np.indices(shape).reshape(2, -1).T
    for rate, sigma in zip(rates, sigmas, strict=True):
        for token in tokens:
            best = np.linalg.norm(x[token] - w, axis=1).argmin()
            h = rate * np.exp(-((grid - grid[best]) ** 2).sum(1) / (2 * sigma**2))
            w += h[:, None] * (x[token] - w)
    return w


def sample(kind, shape, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(3, 2, (40, 23)) if kind == "dense" else (rng.random((40, 23)) < 0.2) * 1.0
    x[0] = 0
    return x, rng.integers(40, size=150), rng.uniform(x.min(), x.max(), (np.prod(shape), 23))


@pytest.mark.parametrize("kind", ["dense", "sparse"])
@pytest.mark.parametrize("shape, sigma", [((5, 7), 1.5), ((30, 3), 0.6), ((1, 9), 2), ((1, 1), 1)])
@pytest.mark.parametrize("dtype, tolerance", [("float64", 1e-9), ("float32", 1e-3)])
def test_training_follows_the_plain_rule(kind, shape, sigma, dtype, tolerance):
    x, tokens, start = sample(kind, shape)
    decay = np.exp(-2.5 * np.arange(3) / 3)
    model = som.train(x, tokens, shape, 3, sigma=sigma, initial=start, shuffle=False, dtype=dtype)
    expected = plain(x, tokens, shape, start, decay, sigma * decay)
    np.testing.assert_allclose(model.weights, expected, atol=tolerance)


def test_a_long_epoch_at_a_high_rate_keeps_to_the_rule():
    x, tokens, start = sample("dense", (4, 4))
    tokens, fixed = np.tile(tokens, 20), {"rate": 0.9, "sigma": 2, "shuffle": False}
    model = som.train(x, tokens, (4, 4), 1, initial=start, dtype="float64", **fixed)
    np.testing.assert_allclose(model.weights, plain(x, tokens, (4, 4), start, [0.9], [2]))


@pytest.mark.parametrize("kind", ["dense", "sparse"])
def test_training_equals_minisom_step_for_step(kind):
    minisom = pytest.importorskip("minisom")
    x, tokens, start = sample(kind, (6, 5))
    peer = minisom.MiniSom(6, 5, 23, sigma=1.5, learning_rate=0.7)
    peer.get_weights()[:] = start.reshape(6, 5, 23)
    fixed = {"rate": 0.7, "sigma": 1.5, "initial": start, "shuffle": False, "dtype": "float64"}
    for t, token in enumerate(tokens, 1):
        peer.update(x[token], peer.winner(x[token]), 0, 1)
        model = som.train(x, tokens[:t], (6, 5), 1, **fixed)
        np.testing.assert_allclose(model.weights, peer.get_weights().reshape(30, 23), atol=1e-11)
    assert model.quantisation_error == pytest.approx(peer.quantization_error(x[tokens]))
    assert model.topographic_error == pytest.approx(peer.topographic_error(x[tokens]))
    ridges = som.u_matrix(model.weights, (6, 5))
    grid = peer.get_weights()
    around = [np.linalg.norm(grid[2, 2] - grid[at]) for at in ((1, 2), (3, 2), (2, 1), (2, 3))]
    assert ridges[2, 2] == pytest.approx(np.mean(around))


def test_standardising_equals_training_on_z_scores():
    x, tokens, start = sample("sparse", (4, 5))
    mean, sd = x[tokens].mean(0), x[tokens].std(0) + 1e-5
    fixed = {"sigma": 1, "shuffle": False, "dtype": "float64"}
    model = som.train(x, tokens, (4, 5), 1, standardise=True, initial=start, **fixed)
    expected = plain((x - mean) / sd, tokens, (4, 5), (start - mean) / sd, [1], [1])
    np.testing.assert_allclose(model.weights, expected * sd + mean, atol=1e-9)


@pytest.mark.parametrize("scale, shift", [(1e-30, 0), (1e30, 0), (1, 1e7)])
def test_units_and_origin_do_not_matter(scale, shift):
    x = np.random.default_rng(1).random((60, 3))
    first, second = (som.train(v, shape=(4, 4), epochs=10) for v in (x, x * scale + shift))
    assert second.quantisation_error / scale == pytest.approx(first.quantisation_error, rel=0.01)


def test_a_seed_fixes_the_map_and_a_line_gets_ordered():
    x = np.linspace(0, 1, 200)[:, None]
    a, b, c = (som.train(x, shape=(1, 10), epochs=20, seed=seed) for seed in (0, 0, 1))
    assert (a.weights == b.weights).all() and (a.weights != c.weights).any()
    assert abs(np.sign(np.diff(a.weights[:, 0])).sum()) == 9 and a.topographic_error == 0
    assert som.train(np.ones((3, 2)), shape=(2, 2), epochs=2).quantisation_error == 0


def test_nearest_units_in_blocks(monkeypatch):
    monkeypatch.setattr(som.scores, "_CELLS", 1)
    x, _, w = sample("dense", (5, 5))
    units, distances = som.nearest(x, w, 3)
    assert (units == cdist(x, w).argsort(1)[:, :3]).all()
    np.testing.assert_allclose(distances, np.sort(cdist(x, w))[:, :3])


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"vectors": [[0, 1], [2, np.nan]]}, "row 1 of the vectors has NaN in column 1"),
        ({"vectors": [[0, np.inf]]}, "row 0 .* inf"),
        ({"vectors": [[0, 1], [2]]}, "one length"),
        ({"vectors": [1, 2]}, "rows by columns"),
        ({"tokens": [0, 2]}, "token 2"),
        ({"tokens": [-1]}, "token -1"),
        ({"tokens": [0.5]}, "whole numbers"),
        ({"tokens": []}, "nothing to train on"),
        ({"shape": (0, 3)}, "shape"),
        ({"shape": (10**5, 10**5)}, "limit"),
        ({"epochs": 0}, "epochs"),
        ({"rate": 2}, "rate"),
        ({"final_sigma": 0}, "final_sigma"),
        ({"initial": [[0, 0]]}, "initial weights"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        som.train(**{"vectors": np.eye(2)} | arguments)


def test_saved_maps_open(tmp_path):
    model = som.load(Path(__file__).parents[1] / "saved" / "som-1.zip")
    assert len(set(model.winners(np.eye(3)))) == 3
    assert som.errors(np.eye(3), model.weights, model.shape) == pytest.approx(
        (model.quantisation_error, model.topographic_error)
    )
    model.save(tmp_path / "map")
    assert (som.load(tmp_path / "map").weights == model.weights).all()


def test_a_standardised_map_keeps_its_own_distances(tmp_path):
    rng = np.random.default_rng(0)
    x = np.c_[rng.integers(1, 5000, 60), rng.integers(3, 10, 60), rng.uniform(1, 5, 60)]
    som.train(x, shape=(6, 5), epochs=20, standardise=True).save(tmp_path / "map.zip")
    model = som.load(tmp_path / "map.zip")
    distances = np.linalg.norm((x[:, None] - model.weights) / (x.std(0) + 1e-5), axis=2)
    assert (model.winners(x) == distances.argmin(1)).all()
    assert model.quantisation_error == pytest.approx(distances.min(1).mean())
    assert model.topographic_error < 0.2


def test_a_shape_must_fit_the_weights():
    with pytest.raises(InputError, match="does not fit weights of 6 units"):
        som.errors(np.eye(2), np.ones((6, 2)), (2, 2))
