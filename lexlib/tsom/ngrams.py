"""The control for a map: counts of what follows the last few symbols."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lexlib.errors import InputError
from lexlib.tsom import scores, sequences
from lexlib.tsom.model import showings
from lexlib.tsom.sequences import START, Word


def ngram_measures(
    trained: Iterable[Word],
    frequencies: ArrayLike | None,
    words: Iterable[Word],
    boundaries: ArrayLike | None = None,
    *,
    context: int = 3,
    smooth: bool = False,
) -> pd.DataFrame:
    """The table of `measures`, from counts of what follows the last `context` symbols.

    With `smooth`, ``entropy`` mixes in the shorter contexts by Witten and Bell's method, so that a
    new sequence is not impossible, and a new context predicts as its longest known ending does.
    """
    if not isinstance(context, int | np.integer) or context < 0:
        raise InputError(f"context must be a whole number of symbols, not {context!r}")
    known, spelt = sequences.spell(trained), sequences.spell(words)
    symbols = sequences.alphabet(known)
    (learned, starts), (shown, _) = (sequences.encode(w, symbols) for w in (known, spelt))
    weights = np.repeat(showings(known, frequencies), np.diff(starts))
    taught, asked = np.flatnonzero(learned != START), len(learned) + sequences.letters(shown)
    stream = np.r_[learned, shown] % (size := len(symbols) + 1)  # an unseen symbol comes last
    tick = np.arange(len(stream))
    first = np.maximum.accumulate(np.where(stream == START, tick, 0))

    contexts, expected = np.zeros_like(tick), np.full(len(asked), -1)
    share = np.full(len(asked), 1 / (len(symbols) - 1))
    for back in range(min(context, (tick - first).max()) + 1):
        if back:
            contexts = pd.factorize(contexts * size + stream[np.maximum(tick - back, first)])[0]
        cells, rows = (contexts[taught], stream[taught]), contexts[asked]
        counts = sparse.csr_array((weights[taught], cells), shape=(contexts.max() + 1, size))
        counts.eliminate_zeros()
        total, count = counts.sum(1)[rows], counts[rows, stream[asked]]
        kinds = np.diff(counts.indptr)[rows] * smooth
        seen, best = total > 0, _commonest(counts)[rows]
        share = np.divide(count + kinds * share, total + kinds, out=share * smooth, where=seen)
        expected = np.where(seen | (not smooth), best, expected)
    predicted = np.array([*symbols, ""], object)[expected]
    return scores.table(spelt, boundaries, predicted, expected == stream[asked], share)


def _commonest(counts: sparse.csr_array) -> np.ndarray:
    """Each row's first largest column, or -1 if it is empty."""
    cells, best = counts.tocoo(), np.full(counts.shape[0], -1)
    order = np.lexsort((cells.col, -cells.data, cells.row))
    rows, at = np.unique(cells.row[order], return_index=True)
    best[rows] = cells.col[order[at]]
    return best
