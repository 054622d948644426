"""What a model makes of a spelling, and how often it is right."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexlib import som
from lexlib.global_space import dynamics
from lexlib.global_space.model import Model
from lexlib.global_space.slots import listed

_BATCH = 2048


def read(model: Model, words: Iterable[str]) -> pd.DataFrame:
    """Read spellings by their best unit, with no settling.

    Returns
    -------
    DataFrame
        ``word``; its best ``unit`` on the spelling columns, and the quantisation ``error`` there;
        ``read``, that unit's label; and ``sound``, the pronunciation in the lexicon that is
        nearest to the unit's other weights.
    """
    words, split = listed(words), model.slots.spelling_columns
    units, errors = som.nearest(model.slots.encode(words), model.map.weights[:, :split])
    weights = model.map.weights[units[:, 0]]
    heard = som.nearest(weights[:, split:], model.vectors[:, split:])[0][:, 0]
    labels = som.nearest(weights, model.vectors)[0][:, 0]
    # Of entries that are coded alike, such as /mit/ and /mɪt/, the unit's own label comes first.
    alike = (model.vectors[heard, split:] == model.vectors[labels, split:]).all(1)
    columns = {"word": words, "unit": units[:, 0], "error": errors[:, 0]}
    columns["read"] = [model.words[entry] for entry in labels]
    columns["sound"] = [model.pronunciations[entry] for entry in np.where(alike, labels, heard)]
    return pd.DataFrame(columns)


def measures(model: Model, words: Iterable[str]) -> pd.DataFrame:
    """The columns of `read`, then the ``steps`` of settling and whether it ``converged``."""
    table = read(model, words)
    distinct = list(dict.fromkeys(table["word"]))
    outcomes: dict[str, tuple[int, bool]] = {}
    for at in range(0, len(distinct), _BATCH):  # so that few states are held at once
        batch = distinct[at : at + _BATCH]
        settled = dynamics.settle(model, batch)
        outcomes.update(zip(batch, zip(settled.steps, settled.converged, strict=True), strict=True))
    steps, converged = np.reshape([outcomes[word] for word in table["word"]], (-1, 2)).T
    return table.assign(steps=steps.astype(int), converged=converged.astype(bool))


def accuracy(model: Model) -> float:
    """Standard accuracy: the share of the lexicon's spellings that `read` gets right."""
    table = read(model, dict.fromkeys(model.words))
    return float((table["read"] == table["word"]).mean())


def sounds_right(model: Model, words: Iterable[str], sounds: Iterable[str]) -> np.ndarray:
    """Whether each sound is coded as one of its spelling's own in the lexicon."""
    known = {vector.tobytes() for vector in model.vectors}
    return np.array([vector.tobytes() in known for vector in model.slots.encode(words, sounds)])


def match(patterns: np.ndarray, stored: np.ndarray, correlation: bool = False) -> np.ndarray:
    """For each pattern over the units, the nearest of `stored`, or else the best correlated."""
    pair = [np.asarray(rows, float) for rows in (patterns, stored)]
    if correlation:
        pair = [(r - r.mean(1, keepdims=True)) / (r.std(1, keepdims=True) + 1e-300) for r in pair]
    return som.nearest(pair[0], pair[1])[0][:, 0]


def peak_is_right(model: Model, states: np.ndarray) -> np.ndarray:
    """Whether each entry's most active unit is labelled with its spelling, or best for it."""
    words, peaks = np.array(model.words), states.argmax(1)
    best = set(zip(model.map.winners(model.vectors), words, strict=True))
    owned = np.array([pair in best for pair in zip(peaks, words, strict=True)])
    return owned | (words[model.labels[peaks]] == words)
