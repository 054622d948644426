"""The measures that JudiLingMeasures adds to those of LDLConvFunctions, under its names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from lexlib import neighbours
from lexlib.compute import progress
from lexlib.ldl.cues import Cues, flatten
from lexlib.ldl.model import Model
from lexlib.ldl.production import Candidates

_BLOCK = 512


@dataclass(frozen=True, eq=False)
class Items:
    """Some forms, with the meanings that are understood (Ŝ) and those that are to be said."""

    model: Model
    cues: Cues
    estimates: np.ndarray
    targets: np.ndarray

    @cached_property
    def steps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The item, position and column of each cue that some word has."""
        rows, positions, columns = self.cues.steps
        return rows[columns >= 0], positions[columns >= 0], columns[columns >= 0]

    @cached_property
    def supports(self) -> np.ndarray:
        """Ĉ at each of the `steps`."""
        rows, _, columns = self.steps
        return products(self.targets, rows, self.model.production.T, columns)

    def summed(self, values: np.ndarray) -> np.ndarray:
        """Each item's sum of a value for each of the `steps`."""
        return np.bincount(self.steps[0], values, len(self.targets)).astype(float)


def products(left: np.ndarray, rows: np.ndarray, right: np.ndarray, by: np.ndarray) -> np.ndarray:
    """The product of each of the `rows` of `left` with its partner among those of `right`."""
    right = np.ascontiguousarray(right) if len(by) > len(right) else right
    return _blockwise(lambda at: np.einsum("ij,ij->i", left[rows[at]], right[by[at]]), len(rows))


def _blockwise(function: Callable[[slice], np.ndarray], count: int) -> np.ndarray:
    starts = progress(range(0, count, _BLOCK), "Measuring")
    return np.concatenate([np.empty(0), *(function(slice(at, at + _BLOCK)) for at in starts)])


def entropy(supports: np.ndarray) -> float:
    """The entropy, in bits, of the supports above 0 as shares of their sum. NaN if none is."""
    kept = supports[supports > 0]
    return special.entr(kept / kept.sum()).sum() / np.log(2) if len(kept) else np.nan


def _uncertainty(cosines: np.ndarray) -> np.ndarray:
    """The cosines of each row, scaled from 0 to 1, times their ranks from 0."""
    ordered = np.sort(cosines, axis=1)
    spread = np.where(ordered[:, -1] > ordered[:, 0], ordered[:, -1] - ordered[:, 0], np.nan)
    return (ordered - ordered[:, :1]) @ np.arange(ordered.shape[1], dtype=float) / spread


def comprehension_uncertainty(items: Items, most: int | None = None) -> np.ndarray:
    """The uncertainty among the meanings of the model's first `most` words."""
    known, asked = np.nan_to_num(neighbours.unit(items.model.meanings[:most])), items.estimates
    return _blockwise(lambda at: _uncertainty(neighbours.unit(asked[at]) @ known.T), len(asked))


def _production_uncertainty(items: Items) -> np.ndarray:
    c, g = items.model.cues.matrix, items.model.production
    known = sparse.diags_array(np.diff(c.indptr) ** -0.5) @ c @ g.T  # Ĉ's own length cancels
    return _blockwise(lambda at: _uncertainty(items.targets[at] @ known.T), len(items.targets))


def _travelled(items: Items, points: np.ndarray) -> np.ndarray:
    """The length of the way from the origin through each cue's row of `points`."""
    rows, _, columns = items.steps
    before = np.where(np.diff(rows, prepend=-1) == 0, np.roll(columns, 1), -1)
    places = np.vstack([points, np.zeros(points.shape[1])])
    legs = _blockwise(
        lambda at: np.linalg.norm(places[columns[at]] - places[before[at]], axis=1), len(rows)
    )
    return items.summed(legs)


def _c_precision(items: Items) -> np.ndarray:
    """The correlation of Ĉ with C, row by row, without forming Ĉ."""
    c, s, g = items.cues.matrix, items.targets, items.model.production
    centred, counts = g - g.mean(axis=1, keepdims=True), np.diff(c.indptr)
    squares = np.einsum("ij,ij->i", s @ (centred @ centred.T), s)
    squares *= counts * (1 - counts / c.shape[1])
    return np.einsum("ij,ij->i", c @ centred.T, s) / np.where(squares > 0, squares, np.nan) ** 0.5


def _l1_chat(items: Items) -> np.ndarray:
    s, g = items.targets, items.model.production
    return _blockwise(lambda at: np.abs(s[at] @ g).sum(axis=1), len(s))


def _last_support(items: Items) -> np.ndarray:
    rows, positions, _ = items.steps
    return items.summed(items.supports * (positions == items.cues.lengths[rows] - 1))


def _target_entropy(items: Items) -> np.ndarray:
    """The entropy of the supports above 0 along the item's own path; 0 if there are none."""
    kept = items.supports.clip(0)
    totals = items.summed(kept)[items.steps[0]]
    return items.summed(special.entr(kept / np.where(totals > 0, totals, 1))) / np.log(2)


def loads(items: Items) -> np.ndarray:
    """At each of the `steps`, the correlation of the cue's row of F with the estimated meaning."""
    rows, _, columns = items.steps
    s, f = (neighbours.unit(x, centre=True) for x in (items.estimates, items.model.comprehension))
    return products(s, rows, f, columns).clip(-1, 1)


def _mean_load(items: Items) -> np.ndarray:
    counts = items.summed(np.ones(len(items.steps[0])))
    return items.summed(loads(items)) / np.where(counts, counts, np.nan)


def _positional(items: Items, rows: np.ndarray, at: np.ndarray, cues: np.ndarray) -> np.ndarray:
    """Ŷ, the support for each cue at its position. It is 0 where no word had the cue."""
    seen = items.model.cues.positions
    inside = at.clip(max=len(seen) - 1)
    nodes = seen.cumsum().reshape(seen.shape)[inside, cues] - 1
    learned = seen[inside, cues] & (at == inside)
    return products(items.targets, rows, items.model.positional, nodes) * learned


OF_FORMS: dict[str, Callable[[Items], np.ndarray]] = {
    "L1Shat": lambda items: np.abs(items.estimates).sum(axis=1),
    "L2Shat": lambda items: np.linalg.norm(items.estimates, axis=1),
    "ComprehensionUncertainty": comprehension_uncertainty,
    "DistanceTravelledF": lambda items: _travelled(items, items.model.comprehension),
    "DistanceTravelledG": lambda items: _travelled(items, items.model.production.T),
    "FunctionalLoad": _mean_load,
    "CPrecision": _c_precision,
    "L1Chat": _l1_chat,
    "SemanticSupportForForm": lambda items: items.summed(items.supports),
    "LastSupport": _last_support,
    "TargetPathEntropy": _target_entropy,
    "TargetPathSum": lambda items: items.summed(_positional(items, *items.steps)),
    "ProductionUncertainty": _production_uncertainty,
}
"""The measures that need neither neighbours nor a search for candidates."""
OF_PATHS = ["PathCounts", "PathSum", "PathSumChat", "MeanWordSupport", "WithinPathEntropies"]
OF_PATHS += ["lwlr", "lwlrChat", "PathEntropiesSCP", "PathEntropiesChat"]


def of_paths(items: Items, found: Sequence[Candidates]) -> dict[str, np.ndarray]:
    """The measures of each item's winning path, and of its rivals."""
    rows, positions, columns = flatten([item.winner for item in found])
    ends = np.cumsum([len(item.winner) for item in found], dtype=int)
    placed = np.split(_positional(items, rows, positions, columns), ends)
    anywhere = np.split(products(items.targets, rows, items.model.production.T, columns), ends)
    table = np.full((len(OF_PATHS), len(found)), np.nan)
    table[0] = [len(item.forms) for item in found]
    for row in np.flatnonzero(table[0]).tolist():
        y, c, item = placed[row], anywhere[row], found[row]
        ratios = [len(y) / (weakest or np.nan) for weakest in (y.min(), c.min())]
        rivals = entropy(item.correlation), entropy(item.path_sum)
        table[1:, row] = y.sum(), c.sum(), y.mean(), entropy(y), *ratios, *rivals
    return dict(zip(OF_PATHS, table, strict=True))
