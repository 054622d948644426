"""What a notebook calls to save its tables, figures, fits, claims and provenance."""

from lexlib.results.claims import (
    VERDICTS,
    Rule,
    above,
    below,
    differs,
    matches,
    near,
    reaches,
    weigh,
    within,
)
from lexlib.results.run import Run, start

__all__ = [
    "VERDICTS",
    "Rule",
    "Run",
    "above",
    "below",
    "differs",
    "matches",
    "near",
    "reaches",
    "start",
    "weigh",
    "within",
]
