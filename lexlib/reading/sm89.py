"""The network of Seidenberg and McClelland (1989)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from lexlib import compute
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.reading import codes, counts, descent, wickel
from lexlib.reading.descent import F, Weights, fast, logistic

MOMENTUM = 0.9


@dataclass(frozen=True, eq=False, repr=False)
class SM89:
    """A trained SM89 network.

    Attributes
    ----------
    lists
        The letters to which each orthographic unit responds: see `wickel.draw_lists`.
    weights
        "GH", orthographic by hidden units; "HP", hidden by phonological units; "HG", hidden by
        the units that recreate the spelling; and the biases "H", "P" and "G".
    onsets, codas
        The clusters met in training, commonest first, from which responses are put together.
    """

    lists: np.ndarray
    weights: Weights
    onsets: list[str]
    codas: list[str]

    def __repr__(self) -> str:
        return f"<SM89 network with {len(self.weights['H'])} hidden units>"

    @compute.one_thread
    def activity(self, words: Sequence[str]) -> np.ndarray:
        """The phonological output: words by 460 Wickelfeatures."""
        w = self.weights
        hidden = special.expit(wickel.graphs(words, self.lists).astype(float) @ w["GH"] + w["H"])
        return special.expit(hidden @ w["HP"] + w["P"])

    def respond(self, words: Sequence[str], known: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Each best-fitting syllable, and the squared error from the `known` one or else itself."""
        activity = self.activity(words)
        said = wickel.best_fit(activity, self.onsets, self.codas)
        return said, squared_error(activity, [k or s for k, s in zip(known, said, strict=True)])

    def accepts(self, words: Sequence[str], known: Sequence[str]) -> np.ndarray:
        """The paper's lenient scoring: whether no change of one phoneme fits the output better."""
        return wickel.unbeaten(self.activity(words), known)

    def save(self, path: locations.PathLike) -> None:
        """Write the network to one file."""
        archive.save(self, path)


def squared_error(activity: np.ndarray, pronunciations: Sequence[str]) -> np.ndarray:
    """How far each row of activity is from a pronunciation's targets of 0.1 and 0.9."""
    return np.square(activity - (0.1 + 0.8 * wickel.features(pronunciations))).sum(axis=1)


def train(
    lexicon: pd.DataFrame,
    *,
    epochs: int = 250,
    seed: int = 0,
    hidden: int = 200,
    rate: float = 0.05,
) -> SM89:
    """Train a network a word at a time, to give each word's sound and recreate its spelling.

    In an epoch, a word is shown with a probability in proportion to ln(frequency + 2), which is
    0.93 for the commonest.
    """
    chance = np.log(counts.frequencies(lexicon) + 2)
    chance *= 0.93 / chance.max()
    if epochs < 1 or not 1 <= hidden <= 2000 or not rate > 0:
        raise InputError("epochs and rate must be positive, and hidden from 1 to 2,000")
    rng = np.random.default_rng(seed)
    lists = wickel.draw_lists(rng)
    graphs = wickel.graphs(lexicon["word"], lists).astype(bool)
    patterns = np.hstack([wickel.features(lexicon["pronunciation"]).astype(bool), graphs])
    # Each matrix has its biases as a last row, and is stacked on its velocities.
    lower, upper = (
        np.stack([rng.uniform(-0.5, 0.5, shape), np.zeros(shape)]).astype(F)
        for shape in ((wickel.GRAPHS + 1, hidden), (hidden + 1, patterns.shape[1]))
    )
    for _ in compute.progress(range(epochs), "SM89"):
        shown = rng.permutation(np.flatnonzero(rng.random(len(chance)) < chance))
        present(lower, upper, patterns, shown, F(rate))
        descent.check(upper)
    n, into, out = wickel.FEATURES, lower[0], upper[0]
    weights = {"GH": into[:-1], "H": into[-1], "HP": out[:-1, :n], "P": out[-1, :n]}
    weights |= {"HG": out[:-1, n:], "G": out[-1, n:]}
    onsets, _, codas = zip(*map(codes.split_sounds, lexicon["pronunciation"]), strict=True)
    weights = {name: w.copy() for name, w in weights.items()}
    onsets_met, codas_met = ([c for c, _ in Counter(x).most_common()] for x in (onsets, codas))
    return SM89(lists, weights, onsets_met, codas_met)


@fast
def present(lower: Any, upper: Any, patterns: Any, shown: Any, rate: Any) -> None:
    """A step down the squared error for each word shown. A pattern is sound, then spelling."""
    into, v_into, out, v_out = lower[0], lower[1], upper[0], upper[1]
    inputs, n, outputs = len(into) - 1, len(out) - 1, patterns.shape[1]
    hidden, back, delta = np.ones(n + 1, F), np.zeros(n + 1, F), np.zeros(outputs, F)
    for word in shown:
        for j in range(n):
            back[j] = into[inputs, j]
        for i in range(inputs):
            if patterns[word, outputs - inputs + i]:
                for j in range(n):
                    back[j] += into[i, j]
        for j in range(n):
            hidden[j] = logistic(back[j])
        for k in range(outputs):
            delta[k] = 0
        for j in range(n + 1):
            h = hidden[j]
            for k in range(outputs):
                delta[k] += h * out[j, k]
        for k in range(outputs):
            a = logistic(delta[k])
            delta[k] = rate * (F(0.1) + F(0.8) * F(patterns[word, k]) - a) * a * (F(1) - a)

        for j in range(n + 1):
            h, total = hidden[j], F(0)
            for k in range(outputs):
                weight, error = out[j, k], delta[k]
                total += weight * error
                velocity = F(MOMENTUM) * v_out[j, k] + h * error
                v_out[j, k], out[j, k] = velocity, weight + velocity
            back[j] = total * h * (F(1) - h)
        for i in range(inputs + 1):
            on = F(i == inputs or patterns[word, outputs - inputs + i])
            for j in range(n):
                velocity = F(MOMENTUM) * v_into[i, j] + on * back[j]
                v_into[i, j] = velocity if abs(velocity) > F(1e-30) else F(0)  # no denormals
                into[i, j] += velocity
