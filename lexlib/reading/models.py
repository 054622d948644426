"""The five models behind one pair of verbs."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.reading import attractor, feedforward, rules, sequential, sm89

Model = (
    attractor.Attractor
    | rules.DualRoute
    | feedforward.Feedforward
    | sm89.SM89
    | sequential.Sequential
)
_TRAINERS: dict[str, Callable[..., Model]] = {
    "rules": rules.train,
    "sm89": sm89.train,
    "feedforward": feedforward.train,
    "attractor": attractor.train,
    "sequential": sequential.train,
}


def train(
    lexicon: pd.DataFrame, model: str = "feedforward", *, seed: int = 0, **settings: Any
) -> Model:
    """Train a model to read a lexicon.

    Parameters
    ----------
    lexicon
        Has ``word``, ``pronunciation`` in the networks' code and, optionally, ``frequency`` per
        million. `monosyllables` makes one from ARPAbet or IPA. The sequential reader takes any
        words, in any notation, and a `language`.
    model
        "rules", "sm89", "feedforward", "attractor" or "sequential".
    settings
        See ``train`` in the module of that name.
    """
    if model.lower() not in _TRAINERS:
        raise InputError(f"model must be one of {', '.join(_TRAINERS)}, not {model!r}")
    return _TRAINERS[model.lower()](lexicon, seed=seed, **settings)


def load(path: locations.PathLike) -> Model:
    """Read a model that its ``save`` wrote."""
    model = archive.load(path, object)
    if not isinstance(model, Model):
        raise InputError(f"{path}: holds a {type(model).__name__}, not a reading model")
    return model
