"""HAL, PPMI-SVD and LSA. Each learns the `n` most frequent words, and returns `rows` of them."""

from typing import Literal

import numpy as np
from scipy import sparse

from lexlib.data.texts import Corpus
from lexlib.dsm import counts, svd
from lexlib.errors import InputError


def hal(
    corpus: Corpus,
    n: int,
    rows: np.ndarray,
    seed: int,
    *,
    dimensions: int = 200,
    window: int = 10,
    ramp: bool = True,
    transform: Literal["raw", "sqrt", "ppmi"] = "raw",
) -> np.ndarray:
    """Lund and Burgess (1996): counts before and after a word, in the most variable columns."""
    weights = np.arange(window, 0, -1) if ramp else np.ones(window)
    before = counts.in_windows(corpus, np.arange(n), weights, symmetric=False)
    if transform == "ppmi":
        counts.to_ppmi(before, smoothing=1)
    elif transform == "sqrt":
        np.sqrt(before.data, out=before.data)
    sides = (before, before.T)
    squares = sparse.csr_array((before.data**2, before.indices, before.indptr), before.shape)
    variances = [squares.sum(axis) / n - (before.sum(axis) / n) ** 2 for axis in (0, 1)]
    kept = np.sort(np.argsort(-np.concatenate(variances), kind="stable")[:dimensions])
    halves = (kept[kept < n], kept[kept >= n] - n)
    parts = [side[:, half].tocsr()[rows] for side, half in zip(sides, halves, strict=True)]
    return sparse.hstack(parts, format="csr").toarray()


def ppmi(
    corpus: Corpus,
    n: int,
    rows: np.ndarray,
    seed: int,
    *,
    dimensions: int = 300,
    window: int = 5,
    smoothing: float = 0.75,
    exponent: float = 0.5,
) -> np.ndarray:
    """Levy, Goldberg and Dagan (2015): positive mutual information in a flat window, by SVD."""
    matrix = counts.in_windows(corpus, np.arange(n), np.ones(window), symmetric=True)
    counts.to_ppmi(matrix, smoothing)
    return svd.reduce(matrix, dimensions, exponent, seed)[rows]


def lsa(
    corpus: Corpus,
    n: int,
    rows: np.ndarray,
    seed: int,
    *,
    dimensions: int = 300,
    unit: Literal["documents", "paragraphs", "sentences"] = "documents",
    exponent: float = 1.0,
) -> np.ndarray:
    """Landauer and Dumais (1997): log-entropy counts of words in documents, reduced by SVD."""
    offsets = getattr(corpus, unit)
    if len(offsets) < 3:
        raise InputError(f"LSA needs at least two {unit}, and the corpus has one")
    matrix = counts.in_documents(corpus, n, offsets)
    counts.to_log_entropy(matrix)
    vectors = svd.reduce(matrix, dimensions, exponent, seed)
    return vectors[rows]
