"""The downloaded data sets as tidy tables. ``data/README.md`` gives their origins and licences."""

from lexlib.data.published.lexical import (
    blp,
    dlp,
    ipa_dict,
    ladec,
    latin,
    ldl_sample,
    mald,
    wikipron,
)
from lexlib.data.published.megastudies import blp_means, chronolex, elp, flp, keystrokes, megalex
from lexlib.data.published.reading import naming, naming_classics, pmsp, pmsp_results, pmsp_vectors
from lexlib.data.published.semantic import ratings, spp, usf

__all__ = [
    "blp_means", "chronolex", "elp", "flp", "keystrokes", "megalex",
    "blp", "dlp", "ipa_dict", "ladec", "latin", "ldl_sample", "mald", "naming",
    "naming_classics", "pmsp", "pmsp_results", "pmsp_vectors", "ratings", "spp", "usf", "wikipron",
]  # fmt: skip
