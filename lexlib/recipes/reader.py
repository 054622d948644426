"""Trained sequential readers."""

from typing import Any

import pandas as pd

from lexlib import cache, words
from lexlib.errors import InputError, Lacking
from lexlib.reading import sequential
from lexlib.recipes.resources import Resources

SMOKE: dict[str, Any] = {"epochs": 3, "units": (16, 24, 48), "order": 5}


def train(
    lexicon: pd.DataFrame, language: str | None = None, seed: int = 0, **settings: Any
) -> sequential.Sequential:
    """A reader of a table with ``word``, ``pronunciation`` and ``frequency`` per million."""
    code = words.language(language or lexicon.attrs.get("language"))
    table = lexicon.filter(["word", "pronunciation", "frequency", "per_million"])
    table = table.reset_index(drop=True)
    table.attrs = {}  # the cache's key would not cover them
    return cache.cached(sequential.train)(table, seed=seed, language=code, **settings)


def for_language(resources: Resources) -> sequential.Sequential:
    """The reader of a language's commonest words."""
    size, settings = resources.size(offline=(50_000, {}), paper=(50_000, {}), smoke=(3000, SMOKE))
    spoken = resources.lexicon.dropna(subset="pronunciation").head(size)
    if spoken.empty:
        raise Lacking("the lexicon has no pronunciations for the reader to learn")
    try:
        return train(spoken, resources.language, resources.seed, **settings)
    except InputError as error:
        raise Lacking(f"the reader cannot learn the lexicon: {error}") from None
