"""How widely a corpus uses each word, and what a word's meaning says about it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexlib.compute import one_thread, progress
from lexlib.data.texts import Corpus
from lexlib.dsm import counts
from lexlib.dsm.scores import look_up
from lexlib.dsm.space import Space
from lexlib.neighbours import unit

PASSAGE = 1000
"""The words in a passage, as in Hoffman, Lambon Ralph and Rogers (2013)."""
_BLOCK = 4096


@one_thread
def usage(corpus: Corpus, space: Space, passage: int = PASSAGE) -> pd.DataFrame:
    """A row for each of the corpus's ``words``, over passages of equal length.

    Returns
    -------
    DataFrame
        - ``count``: its uses.
        - ``contexts``: the passages that use it.
        - ``diversity``: 1 less the mean cosine of two such passages, or NaN if there is only one.
          A passage is the sum of its words' vectors under log-entropy weights, less the mean one.
    """
    offsets = np.append(np.arange(0, len(corpus.tokens), passage), len(corpus.tokens))
    uses = counts.in_documents(corpus, len(corpus.words), offsets)
    n, agreement = np.diff(uses.indptr).astype(float), np.full(len(corpus.words), np.nan)
    if len(offsets) > 3:
        weighted = uses[look_up(corpus, space.words)]
        counts.to_log_entropy(weighted)
        passages = np.nan_to_num(unit(weighted.T.tocsr() @ space.vectors))
        passages = np.nan_to_num(unit(passages - passages.mean(axis=0))).astype(np.float32)
        uses.data[:] = 1
        for start in progress(range(0, np.count_nonzero(corpus.counts > 1), _BLOCK), "Diversity"):
            sums = (uses[start : start + _BLOCK] @ passages).astype(float)
            agreement[start : start + _BLOCK] = np.einsum("ij,ij->i", sums, sums)
    diversity = 1 - (agreement - n) / np.where(n > 1, n * (n - 1), np.nan)
    return pd.DataFrame({"count": corpus.counts, "contexts": n, "diversity": diversity})


@one_thread
def project(space: Space, values: np.ndarray, words: Iterable[str]) -> np.ndarray:
    """What each word's direction predicts of a property, whose `values` the first words have.

    It is a ridge regression. A word is left out of the fit that predicts it.
    """
    known = unit(space.vectors[: len(values)])
    centre, mean = known.mean(axis=0), values.mean()
    known -= centre
    inverse = np.linalg.inv(known.T @ known + np.eye(known.shape[1]))
    weights, rows = inverse @ (known.T @ (values - mean)), look_up(space, words)
    out = np.full(len(rows), np.nan)
    for part in _blocks(np.flatnonzero(rows >= 0)):
        x, inside = unit(space.vectors[rows[part]]) - centre, rows[part] < len(values)
        leverage = inside * np.einsum("ij,ij->i", x @ inverse, x)
        own = values[rows[part] * inside] - mean
        out[part] = mean + (x @ weights - leverage * own) / (1 - leverage)
    return out


def consistency(
    space: Space, frequencies: np.ndarray, words: Iterable[str], among: int
) -> np.ndarray:
    """Orthography-semantics consistency (Marelli, Amenta and Crepaldi, 2015).

    It is a word's mean cosine with itself and with those of the first `among` words that begin
    with it, weighted by the `frequencies` of the space's words.
    """
    rows, names = look_up(space, words), np.array(space.words, object)
    order = np.argsort(names[:among])
    weights = np.append(0, frequencies[order].cumsum())
    sums = np.zeros((len(order) + 1, space.vectors.shape[1]))
    np.cumsum(unit(space.vectors[order]) * frequencies[order, None], axis=0, out=sums[1:])
    out, spellings = np.full(len(rows), np.nan), names[order]
    for part in _blocks(np.flatnonzero(rows >= 0)):
        own = rows[part]
        first = spellings.searchsorted(names[own], "right")
        last = spellings.searchsorted(names[own] + "\U0010ffff")
        agreement = np.einsum("ij,ij->i", unit(space.vectors[own]), sums[last] - sums[first])
        total = frequencies[own] + (weights[last] - weights[first])
        out[part] = (frequencies[own] + agreement) / total
    return out


def scale(space: Space, high: list[str], low: list[str], words: Iterable[str]) -> np.ndarray:
    """Each word's mean cosine with the `high` words, less that with the `low` ones.

    It is NaN if the space lacks more than half of either list.
    """
    rows, poles = look_up(space, words), [look_up(space, pole) for pole in (high, low)]
    out = np.full(len(rows), np.nan)
    if all((pole >= 0).mean() >= 0.5 for pole in poles):
        top, bottom = (unit(space.vectors[pole[pole >= 0]]).mean(axis=0) for pole in poles)
        for part in _blocks(np.flatnonzero(rows >= 0)):
            out[part] = np.einsum("ij,j->i", unit(space.vectors[rows[part]]), top - bottom)
    return out


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // _BLOCK + 1)
