"""Looking inside the networks: the Hebbian account, attractors, similarity and lesions."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.errors import InputError
from lexlib.reading import codes, counts, dynamics
from lexlib.reading.attractor import TEST_TAU, Attractor

PROJECTIONS = ("GH", "HP", "PH", "PP")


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
    vowels = [codes.PHONEMES.index((1, codes.split_sounds(p)[1])) for p in items["pronunciation"]]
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


def agreement(a: np.ndarray, b: np.ndarray, items: np.ndarray) -> float:
    """The correlation of two similarity matrices over all pairs of different `items`."""
    first, second = (items[side] for side in np.triu_indices(len(items), 1))
    pairs = first[first != second], second[first != second]
    return float(np.corrcoef(a[pairs], b[pairs])[0, 1])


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
def lesions(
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
        For each ``projection``, ``severity``, ``word`` and ``response``, the ``share`` of the
        `instances` that gave it.
    """
    inputs, rng, rows = codes.graphemes(words), np.random.default_rng(seed), []
    cells = list(product(projections, severities, range(instances)))
    for projection, severity, _ in compute.progress(cells, "Lesions"):
        damaged = lesion(model, projection, severity, seed=int(rng.integers(2**32)))
        said, _ = damaged.settle(inputs)
        rows += [(projection, severity, *pair) for pair in zip(words, said, strict=True)]
    table = pd.DataFrame(rows, columns=["projection", "severity", "word", "response"])
    seen = table.groupby(list(table), sort=False).size()
    totals = seen.groupby(level=[0, 1, 2]).transform("sum")
    return (seen / totals).rename("share").reset_index()
