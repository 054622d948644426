"""The default analysis of a user's response times: `report`, or its steps one at a time."""

from lexlib.predict.times.models import Analysis, fit, simplified
from lexlib.predict.times.outputs import compare, curves, draw, report, save
from lexlib.predict.times.trials import COVARIATES, counts, item_columns, prepare, screen, split
from lexlib.predict.times.wording import methods

__all__ = [
    "COVARIATES",
    "Analysis",
    "compare",
    "counts",
    "curves",
    "draw",
    "fit",
    "item_columns",
    "methods",
    "prepare",
    "report",
    "save",
    "screen",
    "simplified",
    "split",
]
