"""Items in, and a row of predictors out for each.

`words` and `pairs` use every model. Each family also has a module, such as ``predict.tsom``, which
the study notebooks call with their own models.
"""

import importlib
from typing import Any

_HOMES = {"covariates": "lexical", "pairs": "meanings", "prepare": "items", "read": "items"}
_HOMES |= {"report": "times"}
_HOMES |= dict.fromkeys(("LABELS", "MODELS", "columns", "summary", "words"), "table")


def __getattr__(name: str) -> Any:
    """Import a function's module, or a family's, on first use."""
    if name.startswith("_"):
        raise AttributeError(name)
    module = importlib.import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module
