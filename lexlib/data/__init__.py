"""Bundled, downloaded and users' files, all as tidy tables."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from lexlib.data import brought, bundled, downloads, published
from lexlib.data.bundled import dutch, english, example
from lexlib.data.downloads import fetch
from lexlib.data.frequencies import wordlist, zipf
from lexlib.data.gaps import complete
from lexlib.data.kinds import kind_of
from lexlib.data.lexicons import lexicon
from lexlib.data.readers import describe, read_compounds, read_lexicon, read_pairs, read_words
from lexlib.data.units import milliseconds
from lexlib.data.vectors import read_vectors

if TYPE_CHECKING:
    from lexlib.data import corpus, wordnet

__all__ = [
    "brought",
    "bundled",
    "complete",
    "corpus",
    "describe",
    "downloads",
    "dutch",
    "english",
    "example",
    "fetch",
    "kind_of",
    "lexicon",
    "milliseconds",
    "published",
    "read_compounds",
    "read_lexicon",
    "read_pairs",
    "read_vectors",
    "read_words",
    "wordlist",
    "wordnet",
    "zipf",
]


def __getattr__(name: str) -> ModuleType:
    """Import `corpus` and `wordnet` on first use: their libraries are slow to load."""
    if name in ("corpus", "wordnet"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
