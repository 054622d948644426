"""A sweep's grid, as it is typed."""

import math
import re
from collections.abc import Sequence
from typing import Any

from lexlib.errors import InputError
from lexlib.results import profiles
from lexlib.results.values import typed

Grid = dict[str, list[Any]]
LARGEST = 10_000


def read(study: str, axes: Sequence[str]) -> Grid:
    """The values of each ``NAME=A,B,C``. A list is ``[A,B]``, and ``0..4`` is five numbers."""
    found: Grid = {}
    for axis in axes:
        name, _, listed = (part.strip() for part in axis.partition("="))
        texts = [text.strip() for text in re.findall(r"\s*\[[^\]]*\]|[^,]+", listed)]
        texts = [each for text in texts if text for each in _spread(text)]
        if not texts:
            raise InputError(f"write a grid as NAME=A,B,C, not {axis!r}")
        if name in found:
            raise InputError(f"the grid names {name} twice")
        values = [profiles.parse(study, name, text) for text in texts]
        found[name] = list({typed(value): value for value in values}.values())
    if (size := math.prod(map(len, found.values()))) > LARGEST:
        raise InputError(f"the grid has {size:,} cells, and the limit is {LARGEST:,}")
    return found


def _spread(text: str) -> list[str]:
    if not (ends := re.fullmatch(r"(\d+)\.\.(\d+)", text)):
        return [text]
    if not 0 <= int(ends[2]) - int(ends[1]) < LARGEST:
        raise InputError(f"the range {text} must rise, through at most {LARGEST:,} values")
    return [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]
