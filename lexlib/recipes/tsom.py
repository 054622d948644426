"""Trained temporal self-organising maps."""

from typing import Any

import numpy as np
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


def vocabulary(resources: Resources) -> pd.Series:
    """The words that a language's maps learn, in lower case, with their showings an epoch."""
    size, code = resources.size(offline=1500, paper=1500, smoke=150), resources.language
    if resources.own_lexicon is None and code not in ("en", "nl") and data.wordlist(code):
        listed = [word for word in list(data.wordlist(code))[:50_000] if word.isalpha()]
    else:
        listed = resources.lexicon["word"].head(50_000).tolist()
    spellings = list(dict.fromkeys(words.lower(word, code) for word in listed))
    return pd.Series(np.ones(len(spellings[:size])), spellings[:size])


def for_language(resources: Resources) -> list[tsom.Map]:
    """Maps of a language's `vocabulary`."""
    side = resources.size(offline=32, paper=32, smoke=14)
    return maps(vocabulary(resources), 2, resources.seed, shape=(side, side), epochs=60)
