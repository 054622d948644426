"""Similarities, neighbours and density, from a `Space` or a `Taxonomy` alike.

Words are matched by `lexlib.words.look_up`. An unknown word gives NaN.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lexlib import words as spelt
from lexlib.cache import archive
from lexlib.cache.locations import PathLike
from lexlib.compute import progress
from lexlib.data.texts import Corpus
from lexlib.dsm.space import Space
from lexlib.dsm.taxonomy import Taxonomy, compare
from lexlib.errors import InputError
from lexlib.neighbours import search, unit

Model = Space | Taxonomy
_BLOCK = 2048


def load(path: PathLike) -> Model:
    """Open a space or a taxonomy that was saved."""
    model = archive.load(path, object)
    if not isinstance(model, Space | Taxonomy):
        raise InputError(f"{path}: holds a {type(model).__name__}, not a Space or a Taxonomy")
    return model


def look_up(model: Model | Corpus, words: Iterable[str]) -> np.ndarray:
    """Where a model or a corpus keeps each word, or -1."""
    typed = [spelt.typed(word) if isinstance(word, str) else "" for word in spelt.listed(words)]
    return spelt.look_up(typed, model.words, getattr(model, "language", "en"))


def select(space: Space, words: Iterable[str]) -> Space:
    """The space of those `words` that have a vector, spelt and ordered as they are given."""
    asked = list(dict.fromkeys(spelt.listed(words)))
    rows = look_up(space, asked)
    known = [word for word, row in zip(asked, rows, strict=True) if row >= 0]
    return Space(known, space.vectors[rows[rows >= 0]], space.language)


def _rows(model: Model, *lists: Iterable[str]) -> list[np.ndarray]:
    """`look_up` for some lists of equal length."""
    found = [spelt.listed(words) for words in lists]
    if len(found[0]) != len(found[-1]):
        raise InputError(f"cannot pair {len(found[0])} primes with {len(found[-1])} targets")
    return np.split(look_up(model, [word for words in found for word in words]), len(found))


def similarity(
    model: Model, primes: Iterable[str], targets: Iterable[str], *, seed: int | None = None
) -> np.ndarray:
    """Each pair's cosine or, in a taxonomy, the similarity of its closest two senses.

    With a `seed`, a taxonomy takes two senses at random instead. Senses must share a part of
    speech, and a pair that has none in common gives NaN.
    """
    a, b = _rows(model, primes, targets)
    known, out = np.flatnonzero((a >= 0) & (b >= 0)), np.full(len(a), np.nan)
    if isinstance(model, Taxonomy):
        rng = None if seed is None else np.random.default_rng(seed)
        out[known] = compare(model, a[known], b[known], rng)
        return out
    for part in np.array_split(known, len(known) // _BLOCK + 1):
        out[part] = np.einsum("ij,ij->i", *(unit(model.vectors[side[part]]) for side in (a, b)))
    return out.clip(-1, 1)


def measures(
    models: Mapping[str, Model], primes: Iterable[str], targets: Iterable[str]
) -> pd.DataFrame:
    """A row a pair, in order: each named model's similarity, and a ``reason`` for any gaps."""
    primes, targets = spelt.listed(primes), spelt.listed(targets)
    table = pd.DataFrame({name: similarity(m, primes, targets) for name, m in models.items()})
    gaps: list[dict[str, list[str]]] = [{} for _ in primes]
    for name, model in models.items():
        a, b = _rows(model, primes, targets)
        for i in np.flatnonzero(table[name].isna()):
            lacking = [repr(w) for w, row in ((primes[i], a[i]), (targets[i], b[i])) if row < 0]
            why = f"no {' or '.join(dict.fromkeys(lacking))}" if lacking else "nothing to compare"
            gaps[i].setdefault(why, []).append(name)
    reasons = ["; ".join(f"{why} in {', '.join(who)}" for why, who in g.items()) for g in gaps]
    return table.assign(reason=pd.Series(reasons, dtype=str))


def coverage(similarities: pd.DataFrame) -> pd.DataFrame:
    """For each model's column of `measures`: the pairs ``covered`` and ``missing``, and a share."""
    known = similarities.drop(columns="reason", errors="ignore").notna()
    columns = {"covered": known.sum(), "missing": (~known).sum(), "share": known.mean()}
    return pd.DataFrame(columns).rename_axis("model")


def nearest(
    model: Model, words: list[str], k: int, among: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each word's `k` `neighbours`, or -1, and their similarities."""
    if k < 1 or (among is not None and among < 1):
        raise InputError(f"k and among must be at least 1, not {k} and {among}")
    (asked,) = _rows(model, words)
    known = np.flatnonzero(asked >= 0)
    rows, values = np.full((len(asked), k), -1), np.full((len(asked), k), np.nan)
    if isinstance(model, Space):
        found = search(model.vectors[asked[known]], model.vectors[:among], k, exclude=asked[known])
        rows[known], values[known] = found.rows, found.similarity
        return rows, values
    others = np.arange(len(model.words))[:among]
    for i in progress(known, "Neighbours"):
        scores = compare(model, np.full(len(others), asked[i]), others)
        usable = np.flatnonzero(~np.isnan(scores) & (others != asked[i]))
        best = usable[np.argsort(-scores[usable], kind="stable")[:k]]
        rows[i, : len(best)], values[i, : len(best)] = best, scores[best]
    return rows, values


def neighbours(
    model: Model, words: Iterable[str], k: int = 10, *, among: int | None = None
) -> pd.DataFrame:
    """`k` rows a word, the nearest first: ``word``, ``rank``, ``neighbour`` and ``similarity``.

    `among` searches only that many of the model's words: in a trained space, the most frequent.
    """
    words = spelt.listed(words)
    rows, values = nearest(model, words, k, among)
    return pd.DataFrame(
        {
            "word": [word for word in words for _ in range(k)],
            "rank": np.tile(np.arange(1, k + 1), len(words)),
            "neighbour": np.array([*model.words, None], object)[rows.ravel()],
            "similarity": values.ravel(),
        }
    )


def density(
    model: Model, words: Iterable[str], k: int = 10, *, among: int | None = None
) -> np.ndarray:
    """Semantic neighbourhood density: each word's mean similarity to its `k` `neighbours`."""
    return nearest(model, spelt.listed(words), k, among)[1].mean(axis=1)


def rank(
    space: Space, primes: Iterable[str], targets: Iterable[str], *, among: int | None = None
) -> np.ndarray:
    """Each target's place among its prime's `neighbours`, from 1 for the nearest."""
    a, b = _rows(space, primes, targets)
    known, out = (a >= 0) & (b >= 0), np.full(len(a), np.nan)
    a, b, size = a[known], b[known], len(space.words[:among])
    pool = np.union1d(np.arange(size), b)  # rarer targets are ranked, but are no one's rivals
    found = search(
        space.vectors[a],
        space.vectors[pool],
        groups=pool >= size,
        exclude=np.ones(len(a)),
        targets=pool.searchsorted(b),
    )
    out[known] = np.where(found.rank > 0, np.maximum(found.rank - (a < size), 1), np.nan)
    return out
