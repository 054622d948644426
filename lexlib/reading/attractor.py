"""The attractor network of Plaut et al. (1996): their Simulation 3."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.reading import codes, counts, descent, dynamics, feedforward
from lexlib.reading.descent import Weights

TEST_TAU, TIME_LIMIT = 0.01, 6.0
COARSE = 5
"""Ticks a time unit, for most of training."""
FIXED = [(ticks, 25) for ticks in (7, 10, 14, 20)]
"""The rounds that follow, as ticks a time unit and epochs."""
OPEN = [
    (ticks, 10) for ticks in (7, 7, 10, 10, 10, 10, 14, 14, 20, 20, 20, 20, 30, 30, 50, 50, 100)
]
"""The same, when training stops on accuracy."""


@dataclass(frozen=True, eq=False, repr=False)
class Attractor:
    """A trained attractor network.

    Attributes
    ----------
    weights
        "GH", "HP", "PH" and "PP", senders by receivers, between the graphemes, the hidden units
        and the phonemes; and the biases "H" and "P".
    """

    weights: Weights

    def __repr__(self) -> str:
        return f"<attractor network with {len(self.weights['H'])} hidden units>"

    @compute.one_thread
    def settle(self, inputs: np.ndarray, tau: float = TEST_TAU) -> tuple[list[str], np.ndarray]:
        """The response to each input pattern, and its settling time, up to `TIME_LIMIT`."""
        _, states, times = dynamics.settle(self.weights, inputs, tau, TIME_LIMIT)
        return codes.decode(states), times.round(6)

    def respond(self, words: Sequence[str], known: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Each response, and its settling time."""
        return self.settle(codes.graphemes(words))

    def save(self, path: locations.PathLike) -> None:
        """Write the network to one file."""
        archive.save(self, path)


def train(lexicon: pd.DataFrame, compression: str = "raw", **settings: Any) -> Attractor:
    """The trained network: the last of `history`, which takes the same settings."""
    return history(lexicon, compression, **settings)["network"].iloc[-1]


@compute.one_thread
def history(
    lexicon: pd.DataFrame,
    compression: str = "raw",
    *,
    accuracy: float | None = None,
    epochs: int = 1800,
    seed: int = 0,
    hidden: int = 100,
    rate: float = 0.05,
) -> pd.DataFrame:
    """Train a network by back-propagation through time.

    It has `epochs` at tau = 0.2, and 100 more while tau shrinks to 0.05, with a momentum of 0.9.
    On their corpus, that gives the mean settling time of Plaut et al. No gradient may be over twice
    as long as the recent ones: without that, a change of tau meets learning rates tuned to far
    smaller errors, and training diverges.

    Parameters
    ----------
    compression
        Words count by the "raw", "sqrt" or "log" of their frequency.
    accuracy
        Stop at this share of words instead, with a momentum of 0.98 after epoch 200. Tau stays at
        0.2 until the errors there are 0.6 of those allowed, or for `epochs`, and then shrinks
        towards 0.01 for up to 170 epochs. Such a network settles sooner than the original.

    Returns
    -------
    DataFrame
        A row for every 100 epochs and each later round: ``epoch``, ``tau``, the ``network``, and
        its ``accuracy`` and mean ``settling_time`` at tau = 0.01. Homographs are not scored. The
        last row is the result.
    """
    scale = counts.weights(lexicon, compression)
    scale *= counts.TOTALS["raw"] / counts.TOTALS[compression]
    if epochs < 1 or not rate > 0 or not (accuracy is None or 0 < accuracy <= 1):
        raise InputError("epochs and rate must be positive, and accuracy above 0 and at most 1")
    inputs, outputs = codes.graphemes(lexicon["word"]), len(codes.PHONEMES)
    x, bounds = descent.sparse(inputs), dynamics.bounds_of(codes.phonemes(lexicon["pronunciation"]))
    shapes = feedforward.shapes(hidden) | {"PH": (outputs, hidden), "PP": (outputs, outputs)}
    learner = descent.DeltaBarDelta(shapes, seed)
    scored = counts.unambiguous(lexicon)
    wanted = lexicon["pronunciation"].to_numpy(object)[scored]
    rounds, late_momentum = (FIXED, 0.9) if accuracy is None else (OPEN, 0.98)

    def score(tau: float) -> tuple[float, float]:
        said, times = Attractor(learner.weights).settle(inputs, tau)
        right = wanted == np.array(said, object)[scored]
        return float(right.sum() / max(len(right), 1)), float(times.mean())

    def schedule() -> Iterator[tuple[int, bool]]:
        """Each epoch's ticks a time unit, and whether to test the network after it."""
        for epoch in range(1, epochs + 1):
            yield COARSE, epoch % 100 == 0
            if accuracy and epoch % 20 == 0 and 1 - score(1 / COARSE)[0] <= 0.6 * (1 - accuracy):
                break
        for ticks, length in rounds:
            yield from ((ticks, epoch == length) for epoch in range(1, length + 1))

    rows, usual, most = [], 0.0, epochs + sum(length for _, length in rounds)
    for epoch, (ticks, test) in enumerate(
        compute.progress(schedule(), "Attractor network", most), 1
    ):
        dynamics.add_gradient(learner.weights, learner.gradient, x, bounds, scale, ticks)
        length = float(np.linalg.norm(learner.g))
        if 0 < 2 * usual < length:
            learner.g *= 2 * usual / length
        usual = 0.9 * usual + 0.1 * min(length, 2 * usual) if usual else length
        learner.step(rate, 0.9 if epoch <= 200 else late_momentum)
        if test:
            network = Attractor({name: w.copy() for name, w in learner.weights.items()})
            rows.append((epoch, 1 / ticks, *score(TEST_TAU), network))
            if accuracy and ticks > COARSE and rows[-1][2] >= accuracy:
                break
    return pd.DataFrame(rows, columns=["epoch", "tau", "accuracy", "settling_time", "network"])
