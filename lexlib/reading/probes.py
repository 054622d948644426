"""Looking inside the networks: the Hebbian account, attractors, similarity and lesions."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.errors import InputError
from lexlib.reading import codes, counts, dynamics
from lexlib.reading.attractor import TEST_TAU, Attractor
from lexlib.reading.feedforward import Feedforward

PROJECTIONS = ("GH", "HP", "PH", "PP")
LAYERS = {
    "Spelling and output": ("Orth", "Phon"),
    "Hidden and spelling": ("Hidden", "Orth"),
    "Hidden and output": ("Hidden", "Phon"),
    "Spelling and target": ("Orth", "Targets"),
}


def _vowel_units(items: pd.DataFrame) -> list[int]:
    return [codes.PHONEMES.index((1, codes.split_sounds(p)[1])) for p in items["pronunciation"]]


def vowel_input(model: Feedforward, items: pd.DataFrame) -> np.ndarray:
    """The net input to each item's right vowel."""
    net = model.net_input(codes.graphemes(items["word"]))
    return net[np.arange(len(items)), _vowel_units(items)]


@compute.one_thread
def hebbian(lexicon: pd.DataFrame, items: pd.DataFrame, compression: str = "log") -> pd.DataFrame:
    """The net input to each item's right vowel in a Hebbian network, and the terms that it sums.

    Returns
    -------
    DataFrame
        A row an item. ``net`` comes from the weights. ``own``, ``friends`` and ``enemies`` add up
        frequency times overlap in spelling: for the item itself, for the other words with its
        vowel, and for the rest. So ``net = own + friends - enemies``.
    """
    scale = counts.weights(lexicon, compression).astype(float)
    inputs, signs = (
        codes.graphemes(lexicon["word"]),
        2 * codes.phonemes(lexicon["pronunciation"]) - 1,
    )
    tested = codes.graphemes(items["word"]).astype(float)
    vowels = _vowel_units(items)
    weights = inputs.T @ (scale[:, None] * signs)
    pull, agrees = (tested @ inputs.T) * scale, signs[:, vowels].T > 0
    itself = agrees & (items["word"].to_numpy()[:, None] == lexicon["word"].to_numpy())
    terms = {"own": itself, "friends": agrees & ~itself, "enemies": ~agrees}
    sums = {name: (pull * mask).sum(axis=1) for name, mask in terms.items()}
    return pd.DataFrame(sums | {"net": (tested * weights[:, vowels].T).sum(axis=1)}, items.index)


@compute.one_thread
def boundaries(model: Attractor, items: pd.DataFrame, levels: int = 21) -> pd.DataFrame:
    """How far each cluster of letters can fade before each cluster of sounds goes wrong.

    Returns
    -------
    DataFrame
        For each ``word`` that the network reads correctly at time 2, and each pair of a
        ``letters`` and a ``sounds`` cluster, the ``boundary``: the highest activity of the letters
        at which the sounds are wrong, or 0 if they never are.
    """
    inputs, words = codes.graphemes(items["word"]), items["word"].to_numpy()
    wanted = np.array([codes.split_sounds(p) for p in items["pronunciation"]], object)
    fades, cluster_of = np.linspace(1, 0, levels), np.array([c for c, _ in codes.GRAPHEMES])
    found = np.zeros((len(items), 3, 3))
    for letters in range(3):
        gains = np.where(cluster_of == letters, fades[:, None], 1)
        faded = (gains[:, None] * inputs).reshape(-1, inputs.shape[1])
        _, states, _ = dynamics.settle(model.weights, faded, TEST_TAU, 2, stop=False)
        for sounds in range(3):
            said = np.array(codes.decode(states, sounds), object).reshape(levels, -1)
            found[:, letters, sounds] = ((said != wanted[:, sounds]) * fades[:, None]).max(axis=0)
    read = found.max(axis=(1, 2)) < 1
    rows = product(words[read], codes.CLUSTERS, codes.CLUSTERS)
    table = pd.DataFrame(rows, columns=["word", "letters", "sounds"])
    return table.assign(boundary=found[read].ravel())


@compute.one_thread
def similarities(model: Attractor, words: Sequence[str]) -> dict[str, np.ndarray]:
    """The correlation of every two words' "Orth", "Hidden" and "Phon" patterns, at time 2."""
    inputs = codes.graphemes(words)
    hidden, sounds, _ = dynamics.settle(model.weights, inputs, TEST_TAU, 2, stop=False)
    layers = {"Orth": inputs, "Hidden": hidden, "Phon": sounds}
    return {name: np.corrcoef(patterns) for name, patterns in layers.items()}


def agreement(a: np.ndarray, b: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The correlation of two similarity matrices over all pairs of different items.

    There is one for each row of `times`, which says how often each item is taken.
    """
    first, second = np.triu_indices(len(a), 1)
    x, y = a[first, second].astype(float), b[first, second].astype(float)
    pairs = (times[:, first] * times[:, second]).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        moments = pairs @ np.column_stack([x, y, x * y, x * x, y * y]) / pairs.sum(1, keepdims=True)
        mean_x, mean_y, xy, xx, yy = moments.T
        return (xy - mean_x * mean_y) / np.sqrt((xx - mean_x**2) * (yy - mean_y**2))


@compute.one_thread
def agreements(
    models: Sequence[Attractor], triples: pd.DataFrame, resamples: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """The mean `agreement` of the `LAYERS` in some networks, for each ``kind`` of item.

    Returns
    -------
    DataFrame
        A column for each pair of ``layers`` and ``kind``. The first row is the observed value. Each
        later one resamples the networks and the triples. "Targets" are the right pronunciations.
    """
    rng = np.random.default_rng(seed)

    def drawn(n: int) -> np.ndarray:
        return np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), resamples)])

    times, shares = drawn(len(triples) // 3), drawn(len(models)) / len(models)
    found = {}
    for kind, items in triples.groupby("kind", observed=True):
        targets = {"Targets": np.corrcoef(codes.phonemes(items["pronunciation"]))}
        alike = [similarities(model, items["word"].tolist()) | targets for model in models]
        for name, (a, b) in LAYERS.items():
            each = np.column_stack([agreement(one[a], one[b], times) for one in alike])
            found[name, kind] = (each * shares).sum(axis=1)
    return pd.DataFrame(found).rename_axis(columns=["layers", "kind"])


def lesion(model: Attractor, projection: str, severity: float, *, seed: int = 0) -> Attractor:
    """A copy of a network that has lost, at random, the share `severity` of one projection.

    A projection is named by its two ends: G for graphemes, H for hidden units, P for phonemes.
    """
    if projection not in PROJECTIONS or not 0 <= severity <= 1:
        raise InputError(f"a lesion needs one of {', '.join(PROJECTIONS)}, and a share from 0 to 1")
    damaged = model.weights[projection].copy()
    rng = np.random.default_rng(seed)
    damaged.flat[rng.choice(damaged.size, round(severity * damaged.size), replace=False)] = 0
    return Attractor(model.weights | {projection: damaged})


@compute.one_thread
def damaged_readings(
    model: Attractor,
    words: Sequence[str],
    severities: Sequence[float],
    projections: Sequence[str] = PROJECTIONS,
    *,
    instances: int = 50,
    seed: int = 0,
) -> pd.DataFrame:
    """Read words after many lesions.

    Returns
    -------
    DataFrame
        For each ``projection``, ``severity``, ``instance`` and ``word``, the ``response`` and its
        ``latency``.
    """
    inputs, rng = codes.graphemes(words), np.random.default_rng(seed)
    cells = list(product(projections, severities, range(instances)))
    responses, latencies = [], []
    for projection, severity, _ in compute.progress(cells, "Lesions"):
        damaged = lesion(model, projection, severity, seed=int(rng.integers(2**32)))
        said, times = damaged.settle(inputs)
        responses += said
        latencies += times.tolist()
    table = pd.DataFrame(cells, columns=["projection", "severity", "instance"])
    table = table.merge(pd.DataFrame({"word": list(words)}), how="cross")
    table = table.assign(response=responses, latency=latencies)
    return table.astype(dict.fromkeys(["projection", "word", "response"], "category"))


def lesions(model: Attractor, words: Sequence[str], *grid: Any, **settings: Any) -> pd.DataFrame:
    """`damaged_readings` summed up: the ``share`` of the instances that gave each response."""
    keys = ["projection", "severity", "word", "response"]
    table = damaged_readings(model, words, *grid, **settings)[keys]
    seen = table.astype(dict.fromkeys({*keys} - {"severity"}, str)).groupby(keys, sort=False).size()
    totals = seen.groupby(level=[0, 1, 2]).transform("sum")
    return (seen / totals).rename("share").reset_index()
