"""Trained Global Space maps."""

from dataclasses import replace
from typing import Any

import pandas as pd

from lexlib import cache, compute
from lexlib import global_space as gs
from lexlib.errors import InputError, Lacking
from lexlib.recipes.resources import Resources

LONGEST = 30
"""The letter slots of a language's map, so that it can be shown any ordinary word."""


def train(lexicon: pd.DataFrame, seed: int = 0, number: int = 0, **settings: Any) -> gs.Model:
    """Map `number` of a table with ``word``, ``pronunciation`` (IPA) and ``frequency``.

    The settings are `gs.train`'s. With none, they are `gs.scaled` to the lexicon.
    """
    entries = lexicon["word"].tolist(), lexicon["pronunciation"].tolist()
    counts = lexicon["frequency"].to_numpy(float)
    chosen = settings or gs.scaled(len(lexicon))
    return cache.cached(gs.train)(*entries, counts, seed=1000 * seed + number, **chosen)


def maps(lexicon: pd.DataFrame, count: int, seed: int = 0, **settings: Any) -> list[gs.Model]:
    """Several maps of one lexicon, side by side."""
    return compute.each(lambda number: train(lexicon, seed, number, **settings), range(count))


def screen(lexicon: pd.DataFrame) -> pd.DataFrame:
    """A lexicon with the ``reason`` why any entry cannot be learned, and no gaps in frequency.

    A missing frequency becomes the lowest that is given.
    """
    table = lexicon[["word", "pronunciation", "frequency"]]
    given = table["frequency"]
    table = table.assign(
        frequency=given.fillna(given[given > 0].min()).fillna(1),
        reason=gs.reasons(table["word"], table["pronunciation"]),
        frequency_assumed=given.isna(),
    )
    if (table["reason"] != "").all():
        raise InputError(f"no entry of the lexicon is usable: {table['reason'].iloc[0]}")
    return table


def for_language(resources: Resources) -> gs.Model:
    """A map of a language's commonest words."""
    size = resources.size(offline=1000, paper=2000, smoke=100)
    try:
        table = screen(resources.lexicon.head(size)).query("reason == ''")
    except Lacking:
        raise
    except InputError as error:
        raise Lacking(f"its letters are those of a to z, and {error}") from None
    slots = gs.Slots.fit(table["word"].tolist(), table["pronunciation"].tolist())
    slots = replace(slots, letters=max(slots.letters, LONGEST))
    return train(table, resources.seed, slots=slots, **gs.scaled(len(table)))
