"""How many cores a process may use."""

import contextlib
import os
from pathlib import Path

from lexlib.errors import InputError

SHARE = "LEXLIB_SHARE"
"""The variable that names a file in which a command keeps each notebook's present share."""


def available() -> int:
    """How many fits may run at once: a command's share, ``$LEXLIB_JOBS``, or else one a core."""
    with contextlib.suppress(KeyError, OSError, ValueError):
        return int(Path(os.environ[SHARE]).read_text())
    if not (text := os.environ.get("LEXLIB_JOBS")):
        import joblib  # it knows a container's or a cluster's share, and is slow to load

        return joblib.cpu_count()
    if not (text.isdecimal() and int(text)):
        raise InputError(f"LEXLIB_JOBS must be a whole number from 1, not {text!r}")
    return int(text)
