"""Trained models of reading English monosyllables."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import pandas as pd

from lexlib import cache, compute, data, reading
from lexlib.errors import InputError, Lacking
from lexlib.reading import counts, lexicons, probes
from lexlib.recipes.resources import Resources

T = TypeVar("T")
Models = dict[str, list[Any]]
"""The networks of each model, under "Dual route", "SM89", "Feedforward" or "Attractor"."""
LEARNED = 0.9
"""A feedforward network that reads a smaller share of its own words has failed to learn."""


def networks(
    train: Callable[..., T], lexicon: pd.DataFrame, count: int, seed: int = 0, **settings: Any
) -> list[T]:
    """What a function such as `reading.sm89.train` makes from each of `count` random starts."""
    starts = range(1000 * seed, 1000 * seed + count)
    return compute.each(lambda start: cache.cached(train)(lexicon, seed=start, **settings), starts)


def lesioned(
    trained: list[reading.Attractor], words: Iterable[str], seed: int = 0, **grid: Any
) -> pd.DataFrame:
    """`probes.damaged_readings` in each ``network``, with a number for each ``lesion``."""
    spellings = list(dict.fromkeys(words))

    def damage(number: int) -> pd.DataFrame:
        read = cache.cached(probes.damaged_readings)
        return read(trained[number], spellings, seed=1000 * seed + number, **grid)

    rows = compute.stack(damage, range(len(trained)), "network")
    rows["lesion"] = rows.groupby(["network", "projection", "severity", "instance"]).ngroup()
    return rows.drop(columns="instance").astype({"word": str, "response": str})


def dual_route(lexicon: pd.DataFrame) -> reading.DualRoute:
    """The rules and the look-up of a lexicon."""
    return cache.cached(reading.rules.train)(lexicon)


def english(size: int = 3000) -> pd.DataFrame:
    """The commonest monosyllables of the bundled lexicon."""
    return cache.cached(lexicons.monosyllables)(data.lexicon("en"), size)


def for_language(resources: Resources) -> Models:
    """The dual-route, SM89 and feedforward models of the commonest English monosyllables."""
    if reason := lexicons.foreign(resources.language):
        raise Lacking(f"{reason}: see the sequential reader's columns")
    size, slow, epochs, quick = resources.size(
        offline=(3000, 4, 150, 10), paper=(3000, 5, 250, 20), smoke=(200, 1, 30, 2)
    )
    own = resources.own_lexicon
    lexicon = english(size) if own is None else lexicons.monosyllables(own, size)
    single = lexicon[counts.unambiguous(lexicon)]
    if single.empty:
        raise Lacking("the lexicon has no monosyllables: add some, with their pronunciations")
    forward = networks(reading.feedforward.train, lexicon, quick, resources.seed)
    right = cache.cached(_least_accuracy)(forward, single)
    if right < LEARNED:
        raise InputError(
            f"a feedforward network failed to learn: it reads {right:.0%} of its words"
        )
    return {
        "Dual route": [dual_route(lexicon)],
        "SM89": networks(reading.sm89.train, lexicon, slow, resources.seed, epochs=epochs),
        "Feedforward": forward,
    }


def _least_accuracy(trained: list[reading.Feedforward], lexicon: pd.DataFrame) -> float:
    spellings, wanted = lexicon["word"].tolist(), lexicon["pronunciation"]
    return float(min((wanted == net.respond(spellings, wanted)[0]).mean() for net in trained))
