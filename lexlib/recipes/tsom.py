"""Trained temporal self-organising maps."""

from itertools import islice
from typing import Any

import pandas as pd

from lexlib import cache, compute, data, tsom, words
from lexlib.recipes.resources import Resources


def train(shown: pd.Series, seed: int = 0, number: int = 0, **settings: Any) -> tsom.Map:
    """Map `number` of the words in the index of `shown`, which has their showings an epoch."""
    spelt, counts = shown.index.tolist(), shown.to_numpy(float)
    return cache.cached(tsom.train)(spelt, counts, seed=1000 * seed + number, **settings)


def maps(shown: pd.Series, count: int, seed: int = 0, **settings: Any) -> list[tsom.Map]:
    """Several maps of one list, side by side."""
    return compute.each(lambda number: train(shown, seed, number, **settings), range(count))


def for_list(shown: pd.Series, count: int, seed: int = 0, **settings: Any) -> list[tsom.Map]:
    """Maps sized to any list. Over 3,000 words there are at most two, as each takes 20 s."""
    return maps(shown, count if len(shown) <= 3000 else min(count, 2), seed, **settings)


def _size(resources: Resources) -> int:
    return resources.size(offline=3000, paper=3000, smoke=200)


def vocabulary(resources: Resources) -> pd.Series:
    """The words that a language's maps learn, in lower case, with their showings an epoch."""
    size, code = _size(resources), resources.language
    if resources.own_lexicon is None and code not in ("en", "nl") and data.wordlist(code):
        listed = [word for word in islice(data.wordlist(code), 50_000) if word.isalpha()]
    else:
        listed = resources.lexicon["word"].head(50_000).tolist()
    spellings = list(dict.fromkeys(words.lower(word, code) for word in listed[: 2 * size]))[:size]
    return pd.Series(1.0, spellings)


def for_language(resources: Resources) -> list[tsom.Map]:
    """Six maps of a language's `vocabulary`: enough for a reliability of .8 in every column."""
    shown = vocabulary(resources)
    side = min(tsom.side_for(len(shown)), round(_size(resources) ** 0.5) + 1)
    settings = {"shape": (side, side), "epochs": 12, "tokens": _size(resources), "quick": True}
    return maps(shown, 6, resources.seed, **settings)
