"""What a notebook calls to save its tables, figures, fits, claims and provenance."""

from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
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


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line can refuse a mistake without pandas."""
    if name not in ("Run", "start"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lexlib.results import run

    return getattr(run, name)
