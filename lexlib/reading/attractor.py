"""The attractor network of Plaut et al. (1996): their Simulation 3."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.reading import codes, descent, dynamics, feedforward, lexicons
from lexlib.reading.descent import Weights

TEST_TAU, TIME_LIMIT = 0.01, 6.0
COARSE = 5
LADDER = (7, 7, 10, 10, 10, 10, 14, 14, 20, 20, 20, 20, 30, 30, 50, 50, 100)
"""Ticks a time unit: `COARSE` for most of training, and then each rung for `ROUND` epochs."""
ROUND = 10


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
    accuracy: float = 0.992,
    epochs: int = 1800,
    seed: int = 0,
    hidden: int = 100,
    rate: float = 0.05,
) -> pd.DataFrame:
    """Train a network by back-propagation through time, until it reads the lexicon well enough.

    Training starts at tau = 0.2, and stays there until the share of words misread at that tau is
    0.6 of what `accuracy` allows, or for `epochs`. Then tau shrinks towards 0.01 in small steps,
    for up to 170 epochs, and training stops once the network reaches `accuracy` at tau = 0.01.
    Homographs are not scored. No gradient may be over twice as long as the recent ones: without
    that, a change of tau meets learning rates tuned to far smaller errors, and training diverges.

    Parameters
    ----------
    compression
        Words count by the "raw", "sqrt" or "log" of their frequency.

    Returns
    -------
    DataFrame
        A row for every 100 epochs and each later round: ``epoch``, ``tau``, ``accuracy`` (at
        tau = 0.01) and the ``network``. The last row is the result.
    """
    scale = lexicons.weights(lexicon, compression)
    scale *= lexicons.TOTALS["raw"] / lexicons.TOTALS[compression]
    if epochs < 1 or not rate > 0 or not 0 < accuracy <= 1:
        raise InputError("epochs and rate must be positive, and accuracy above 0 and at most 1")
    inputs, outputs = codes.graphemes(lexicon["word"]), len(codes.PHONEMES)
    x, bounds = descent.sparse(inputs), dynamics.bounds_of(codes.phonemes(lexicon["pronunciation"]))
    shapes = feedforward.shapes(hidden) | {"PH": (outputs, hidden), "PP": (outputs, outputs)}
    learner = descent.DeltaBarDelta(shapes, seed)
    scored = lexicons.unambiguous(lexicon)
    wanted = lexicon["pronunciation"].to_numpy(object)[scored]

    def score(tau: float) -> float:
        said, _ = Attractor(learner.weights).settle(inputs[scored], tau)
        return float(np.mean(wanted == np.array(said, object))) if len(said) else 0.0

    def schedule() -> Iterator[tuple[int, bool]]:
        """Each epoch's ticks a time unit, and whether to test the network after it."""
        for epoch in range(1, epochs + 1):
            yield COARSE, epoch % 100 == 0
            if epoch % 20 == 0 and 1 - score(1 / COARSE) <= 0.6 * (1 - accuracy):
                break
        for ticks in LADDER:
            yield from ((ticks, epoch == ROUND) for epoch in range(1, ROUND + 1))

    rows, usual = [], 0.0
    steps = compute.progress(schedule(), "Attractor network", epochs + ROUND * len(LADDER))
    for epoch, (ticks, test) in enumerate(steps, 1):
        dynamics.add_gradient(learner.weights, learner.gradient, x, bounds, scale, ticks)
        length = float(np.linalg.norm(learner.g))
        if 0 < 2 * usual < length:
            learner.g *= 2 * usual / length
        usual = 0.9 * usual + 0.1 * min(length, 2 * usual) if usual else length
        learner.step(rate, 0.9 if epoch <= 200 else 0.98)
        if test:
            network = Attractor({name: w.copy() for name, w in learner.weights.items()})
            rows.append((epoch, 1 / ticks, score(TEST_TAU), network))
            if ticks > COARSE and rows[-1][2] >= accuracy:
                break
    return pd.DataFrame(rows, columns=["epoch", "tau", "accuracy", "network"])
