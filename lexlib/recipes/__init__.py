"""The trained models that the notebooks and `predict` share, each made once and then cached.

There is a module for each family, such as ``recipes.global_space``. Its ``for_language`` gives
the models that `predict` uses.
"""

import importlib.util
from typing import Any

from lexlib.recipes.resources import Resources

__all__ = ["Resources"]


def __getattr__(name: str) -> Any:
    """Import a family on first use."""
    if not importlib.util.find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"{__name__} has no {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
