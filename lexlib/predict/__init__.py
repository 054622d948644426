"""Items in, and a row of predictors out for each."""

import importlib
from typing import Any

from lexlib.predict.items import prepare
from lexlib.predict.times import report

__all__ = ["prepare", "report"]


def __getattr__(name: str) -> Any:
    """Import a family's columns, such as ``predict.global_space``, on first use."""
    if name.startswith("_"):
        raise AttributeError(name)
    return importlib.import_module(f"{__name__}.{name}")
