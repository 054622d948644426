"""Production: candidate forms for a meaning, ranked by synthesis by analysis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexlib import neighbours
from lexlib.compute import progress
from lexlib.errors import InputError
from lexlib.ldl import paths
from lexlib.ldl.cues import MOST_SEGMENTS, Cue
from lexlib.ldl.model import Model

_THRESHOLDS = {"ranked": 0.01, "positional": 0.1, "graph": 0.1, "pooled": 0.0}
_FLOOR = 1e-3
_BATCH = 256
_MOST_PATHS = 1_000_000
Found = Iterator[tuple[np.ndarray, bool]]
"""For each meaning: its paths, padded with -1, and whether a limit cut the search short."""


@dataclass(frozen=True)
class Search:
    """How candidate forms are found. Wherever one is asked for, its method's name will do.

    Attributes
    ----------
    method
        - "ranked": positional path learning that compares whole paths, and so works at any size.
          A path's support is the product of its cues' supports, each as a share (from 0.001 to 1)
          of what a word with this meaning would give its own cues.
        - "positional": JudiLing's ``learn_paths``.
        - "graph": WpmWithLdl's paths through all well-supported cues, without repeats.
        - "pooled": JudiLing's ``build_paths``.
    threshold
        The support that each cue must exceed (0.1). For "ranked", the share of the best path's
        support that a path must exceed (0.01).
    keep
        How many of the best candidates count: 10, or all for "graph".
    limit
        The most paths to try for an item. The best supported come first, except in "graph".
    weak, tolerance
        "positional" lets in `weak` cues a path whose support exceeds only `tolerance`.
    neighbours
        "pooled" uses the cues of this many words.
    attested
        One cue may follow another only if it did so in some word, as in JudiLing. If false, or in
        "graph", any two that overlap will do.
    """

    method: str = "ranked"
    threshold: float | None = None
    keep: int | None = None
    limit: int = 2000
    weak: int = 0
    tolerance: float = -0.1
    neighbours: int = 10
    attested: bool = True

    def __post_init__(self) -> None:
        if self.method not in _THRESHOLDS:
            raise InputError(f"no search is called {self.method!r}; use {', '.join(_THRESHOLDS)}")
        if not 1 <= self.limit <= _MOST_PATHS:
            raise InputError(f"limit must be from 1 to {_MOST_PATHS:,}, not {self.limit}")
        if self.neighbours < 1 or (self.keep is not None and self.keep < 1):
            raise InputError("keep and neighbours must be at least 1")
        if not 0 <= self.weak <= (10 if self.method == "positional" else 0):
            raise InputError("weak is for the 'positional' search, and must be from 0 to 10")
        if self.method == "ranked" and not 0 < self.level < 1:
            raise InputError("the 'ranked' search needs a threshold between 0 and 1")

    @property
    def level(self) -> float:
        """The threshold in force."""
        return _THRESHOLDS[self.method] if self.threshold is None else self.threshold


class Candidates(NamedTuple):
    """One meaning's candidates, best first."""

    forms: list[Cue]
    correlation: np.ndarray
    path_sum: np.ndarray
    cues: np.ndarray
    order: np.ndarray
    cut_short: bool
    winner: list[int]
    """The columns along the best path."""


def candidates(model: Model, meanings: np.ndarray, search: Search) -> Iterator[Candidates]:
    """The candidates for each meaning."""
    if model.n < 2:
        raise InputError("production needs cues that overlap: fit with n of 2 or more")
    finders = {"ranked": _ranked, "positional": _positional, "graph": _graph, "pooled": _pooled}
    find = finders[search.method](model, search)
    keep = search.keep or (None if search.method == "graph" else 10)
    analysis = model.comprehension - model.comprehension.mean(axis=1, keepdims=True)
    synthesis, grams = np.ascontiguousarray(model.production.T), list(model.cues.columns)
    for start in progress(range(0, len(meanings), _BATCH), "Producing"):
        batch = meanings[start : start + _BATCH]
        units = neighbours.unit(batch, centre=True)
        for meaning, unit, (found, cut) in zip(batch, units, find(batch), strict=True):
            products, lengths = paths.along(found, analysis, unit)
            scores = products / np.where(lengths > 0, lengths, np.nan)
            order = np.argsort(-scores.round(12), kind="stable")  # the same cues, reordered, tie
            best = order[: np.isfinite(scores).sum()][:keep]
            kept = found[best]
            counts = (kept >= 0).sum(axis=1)
            steps = zip(kept.tolist(), counts.tolist(), strict=True)
            forms = [model.cues.spell(path[:count], grams) for path, count in steps]
            sums = paths.along(kept, synthesis, meaning)[0]
            winner = kept[0, : counts[0]].tolist() if forms else []
            yield Candidates(forms, scores[best].clip(-1, 1), sums, counts, best, cut, winner)


def _walker(
    model: Model, search: Search, allowed: np.ndarray, gap: float = np.inf
) -> Callable[..., tuple[np.ndarray, bool]]:
    """A search of the `allowed` (position, cue) pairs, given their scores for one meaning."""
    lattice = paths.unroll(paths.graph(model.cues, search.attested), allowed)
    out, strong = np.empty((search.limit, len(allowed)), np.int64), np.zeros(allowed.sum(), np.int8)

    def walk(scores: np.ndarray, weak: np.ndarray = strong) -> tuple[np.ndarray, bool]:
        count = paths.best_paths(lattice, scores, weak, search.weak, gap, out)
        return out[:count], count > search.limit

    return walk


def _log_shares(model: Model, meanings: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each meaning, its positional supports, and the log of each as a share of its leverage.

    The leverage is the weight that a word's own cues have in the form predicted for it. It is 1
    with as many dimensions as words, and about their ratio with fewer.
    """
    leverages = np.einsum("ij,ij->i", meanings @ model.precision, meanings)
    for support, leverage in zip(meanings @ model.positional.T, leverages, strict=True):
        yield support, np.log((support / (leverage or np.inf)).clip(_FLOOR, 1))


def _ranked(model: Model, search: Search) -> Callable[[np.ndarray], Found]:
    walk = _walker(model, search, model.cues.positions, -np.log(search.level))

    def find(meanings: np.ndarray) -> Found:
        for _, scores in _log_shares(model, meanings):
            yield walk(scores)

    return find


def _positional(model: Model, search: Search) -> Callable[[np.ndarray], Found]:
    seen, least = np.pad(model.cues.positions, ((0, 1), (0, 0))), search.level
    least = min(least, search.tolerance) if search.weak else least
    allowed = seen | (least < 0)  # a cue has a support of 0 where no word had it
    walk, learned = _walker(model, search, allowed), np.flatnonzero(seen[allowed])

    def find(meanings: np.ndarray) -> Found:
        support, scores = np.zeros(allowed.sum()), np.full(allowed.sum(), np.log(_FLOOR))
        for pair in _log_shares(model, meanings):
            support[learned], scores[learned] = pair
            weak = (support <= search.level).view(np.int8)
            yield walk(np.where(support > least, scores, -np.inf), weak)

    return find


def _pooled(model: Model, search: Search) -> Callable[[np.ndarray], Found]:
    c, longest = model.cues.matrix, len(model.cues.positions) + 1  # as in JudiLing
    walk = _walker(model, search, np.ones((longest, c.shape[1]), bool))
    counts = np.diff(c.indptr)
    spreads = np.sqrt(counts * (1 - counts / c.shape[1])).clip(1e-9)

    def find(meanings: np.ndarray) -> Found:
        for support in meanings @ model.production:
            likeness = c @ (support - support.mean()) / spreads
            pool = c[np.argsort(-likeness, kind="stable")[: search.neighbours]].indices
            scores = np.full(len(support), -np.inf)
            scores[pool] = np.log(support[pool].clip(_FLOOR, 1))
            yield walk(np.tile(scores, longest))

    return find


def _graph(model: Model, search: Search) -> Callable[[np.ndarray], Found]:
    whole = paths.graph(model.cues, attested=False)
    out = np.empty((search.limit, MOST_SEGMENTS + 1), np.int64)

    def find(meanings: np.ndarray) -> Found:
        for kept in meanings @ model.production > search.level:
            count, cut = paths.simple_paths(whole, kept, 20 * search.limit, out)
            yield out[:count], cut

    return find
