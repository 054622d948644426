"""How a factor's levels become columns, with R's matrices and R's names for the columns."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexlib.errors import InputError
from lexlib.stats.variables import level_name

SCHEMES = ("treatment", "sum", "helmert", "sdif", "poly")


class Contrast(NamedTuple):
    """A row a level and a column a coefficient, with the endings of the coefficients' names."""

    matrix: np.ndarray
    suffixes: list[str]


def contrast(name: str, factor: pd.Categorical, scheme: Any) -> Contrast:
    """The coding that `scheme` names, or the one that it gives as a matrix or a table."""
    k, levels = len(factor.categories), [level_name(level) for level in factor.categories]
    numbered = [str(j) for j in range(1, k)]
    if not isinstance(scheme, str):
        given = pd.DataFrame(scheme)
        if isinstance(given.index, pd.RangeIndex) and len(given) == k:
            given.index = factor.categories
        matrix = given.reindex(factor.categories).to_numpy(float)
        full = matrix.shape == (k, k - 1) and np.isfinite(matrix).all()
        if not full or np.linalg.matrix_rank(np.column_stack([np.ones(k), matrix])) < k:
            raise InputError(
                f"the contrasts of {name} need {k - 1} independent columns, and a row for each of"
                f" {', '.join(levels[:20])}"
            )
        plain = isinstance(given.columns, pd.RangeIndex)
        return Contrast(matrix, numbered if plain else list(map(str, given.columns)))
    i, j = np.arange(k)[:, None], np.arange(k - 1)
    match scheme.lower().removeprefix("contr."):
        case "treatment":
            return Contrast(np.eye(k)[:, 1:], levels[1:])
        case "sum":
            return Contrast(1.0 * (i == j) - (i == k - 1), numbered)
        case "helmert":
            return Contrast((j + 1.0) * (i == j + 1) - (i <= j), numbered)
        case "sdif":
            return Contrast((j + 1) / k - (i <= j), [f"{levels[n + 1]}-{levels[n]}" for n in j])
        case "poly":
            basis, r = np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, k), k - 1))
            degrees = [".L", ".Q", ".C", *(f"^{n}" for n in range(4, k))]
            return Contrast((basis * np.sign(r.diagonal()))[:, 1:], degrees[: k - 1])
    raise InputError(f"the contrasts of {name} can be {', '.join(SCHEMES)}, but not {scheme!r}")
