"""The temporal self-organising map and its training."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lexlib import compute
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.tsom import links, sequences, ticks
from lexlib.tsom.sequences import Spelt, Word
from lexlib.words import frequencies as checked

MAX_NODES, MAX_DENSE_NODES, MAX_TOKENS = 2**16, 2**12, 2_000_000
LEAST_RECODING = 0.8
"""A map that gives fewer of its own symbols to a node with the right label has collapsed."""


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """A trained map.

    Attributes
    ----------
    symbols
        The start mark, the end mark and the alphabet.
    weights
        Input weights, nodes by symbols. Nodes are numbered along the rows of `shape`.
    sending, naive, learned
        The link from node ``h`` to node ``i`` is ``sending[h] * naive[i] + learned[h, i]``: what
        is left of its random start, and what it has learned.
    """

    symbols: list[str]
    shape: tuple[int, int]
    alpha: float
    weights: np.ndarray
    sending: np.ndarray
    naive: np.ndarray
    learned: sparse.csc_array

    def __repr__(self) -> str:
        return f"<TSOM of {self.shape[0]} x {self.shape[1]} nodes, {self.learned.nnz:,} links>"

    @property
    def labels(self) -> np.ndarray:
        """The symbol to which each node responds best."""
        return np.array(self.symbols, object)[self.weights.argmax(1)]

    def links(self, sources: ArrayLike, targets: ArrayLike) -> np.ndarray:
        """The weights of the links from `sources` to `targets`, pair by pair, with broadcasting."""
        h, i = np.broadcast_arrays(sources, targets)
        learned = self.learned[h.ravel(), i.ravel()].reshape(h.shape)
        return self.sending[h].astype(float) * self.naive[i] + learned

    def winners(self, stream: np.ndarray) -> np.ndarray:
        """The best matching node for each symbol number in a stream, with learning off."""
        match = ticks.matches(self.weights)
        state = ticks.State(self.weights, match, self.sending, self.naive, *self.shape)
        return ticks.present(
            state, links.pack(self.learned), stream.clip(0), ticks.Rates(self.alpha)
        )

    def save(self, path: locations.PathLike) -> None:
        """Write the map to one file."""
        archive.save(self, path)


def load(path: locations.PathLike) -> Map:
    """Read a map that `Map.save` wrote."""
    return archive.load(path, Map)


def side_for(words: int) -> int:
    """The side of a square map for so many words: the paper's 40 for 750.

    Short lists share fewer sequences, and need more nodes a word. The exponent was chosen for
    recoding accuracy and letters predicted, on lists of 2 to 80 English words.
    """
    return max(6, round(40 * (words / 750) ** 0.3))


def train(
    words: Iterable[Word],
    frequencies: ArrayLike | None = None,
    *,
    shape: Sequence[int] | None = None,
    epochs: int = 100,
    seed: int = 0,
    alpha: float = 0.1,
    sigma: float | None = None,
    tokens: int | None = None,
    alphabet: Iterable[str] = (),
    floor: float = 1e-3,
    temporal_sigma: float = 0.0,
    beta: float = 0.0,
    dtype: str = "float32",
    check: bool = True,
) -> Map:
    """Train a map on words.

    Parameters
    ----------
    words
        Strings, or lists of symbols such as phones.
    frequencies
        How often each word is shown in an epoch (default: 10). A fraction is a probability.
    shape
        Rows and columns; by default `side_for` the words. A far larger map never settles.
    alpha
        The share of a node's activation that comes from the input, and not from its context.
    sigma
        The first width of the input neighbourhood, which shrinks to 0.3 in six epochs. By
        default 3, and less on a map under 40 x 40.
    tokens
        If given, the frequencies are scaled to this many presentations an epoch.
    alphabet
        Symbols to allow for besides those in `words`.
    floor
        A learned link that decays to this is pruned.
    temporal_sigma, beta
        A neighbourhood (which shrinks as `sigma` does) and an offset for the temporal rule.
        Either makes the links dense, and training far slower.
    check
        Whether a map that has failed to learn is an error.
    """
    spelt = sequences.spell(words)
    counts = _counts(spelt, frequencies, tokens)
    symbols = sequences.alphabet([*spelt, tuple(alphabet)])
    stream, starts = sequences.encode(spelt, symbols)
    rows, columns = (side_for(len(set(spelt))),) * 2 if shape is None else shape
    for name, value in ("epochs", epochs), ("rows", rows), ("columns", columns):
        _require(name, value, isinstance(value, Integral) and value > 0, "a whole number above 0")
    sigma = min(3, 1 + (rows + columns) / 40) if sigma is None else sigma
    nodes, is_dense = rows * columns, temporal_sigma > 0 or beta > 0
    limit = MAX_DENSE_NODES if is_dense else MAX_NODES
    if nodes > limit:
        raise InputError(f"a map needs from 1 to {limit:,} nodes, not {rows} x {columns}")
    _require("alpha", alpha, 0 < alpha <= 1, "above 0 and at most 1")
    _require("sigma", sigma, 0 < sigma <= 100, "above 0 and at most 100")
    _require("temporal_sigma", temporal_sigma, 0 <= temporal_sigma <= 100, "from 0 to 100")
    _require("beta", beta, 0 <= beta < 1, "from 0 to under 1")
    _require("floor", floor, 0 <= floor < 1, "from 0 to under 1")
    _require("dtype", dtype, dtype in ("float32", "float64"), "'float32' or 'float64'")

    rng = np.random.default_rng(seed)
    weights = rng.random((nodes, len(symbols))).astype(dtype)
    sending, naive = (
        rng.uniform(*ends, nodes).astype(dtype) for ends in ((0.9, 1.1), (0.45, 0.55))
    )
    learned, dense = sparse.csc_array((nodes, nodes), dtype=dtype), None
    if is_dense:
        dense, naive = np.outer(naive, sending), np.zeros_like(naive)
    state = ticks.State(weights, ticks.matches(weights), sending, naive, rows, columns)
    for epoch in compute.progress(range(epochs), "TSOM"):
        done = epoch / max(epochs - 1, 1)
        shrink = (0.3 / sigma) ** min(1, done * epochs / 6)
        widths = sigma * shrink, floor, temporal_sigma * shrink
        rates = ticks.Rates(*map(float, (alpha, 0.1 * 0.2**done, 0.1 * 0.05**done, *widths, beta)))
        shown = (counts + rng.random(len(counts))).astype(int)
        order = rng.permutation(np.repeat(np.arange(len(spelt)), shown))
        for batch in np.array_split(order, 1 + len(order) // 2000):  # regroup as links come and go
            shuffled = stream[sequences.spans(starts, batch)]
            pool = links.pack(learned, room=len(shuffled))
            ticks.present(state, pool, shuffled, rates, dense)
            learned = links.unpack(pool)
    if dense is not None:
        learned = sparse.csc_array(dense.T)
    model = Map(symbols, (rows, columns), float(alpha), weights, sending, naive, learned)
    if check:
        _check(model, stream, np.repeat(counts, np.diff(starts)))
    return model


def _require(name: str, value: object, holds: bool, allowed: str) -> None:
    if not holds:
        raise InputError(f"{name} must be {allowed}, not {value!r}")


def _check(model: Map, stream: np.ndarray, counts: np.ndarray) -> None:
    winners = model.winners(stream)
    recoding = np.average(model.weights.argmax(1)[winners] == stream, weights=counts)
    if recoding < LEAST_RECODING:
        raise InputError(
            f"the map failed to learn: it uses {len(np.unique(winners)):,} of its "
            f"{len(model.naive):,} nodes, and recodes {recoding:.0%} of the symbols that it was "
            "shown. Train it for more epochs, or make it smaller"
        )


def showings(words: Spelt, given: ArrayLike | None) -> np.ndarray:
    """A checked frequency for each word: by default ten, as for the paper's constituents."""
    return checked([sequences.name(word) for word in words], given, default=10)


def _counts(words: Spelt, frequencies: ArrayLike | None, tokens: int | None) -> np.ndarray:
    counts = showings(words, frequencies)
    if tokens is not None:
        counts = counts * tokens / counts.sum()
    if not 1 <= counts.sum() <= MAX_TOKENS:
        raise InputError(
            f"an epoch would show {counts.sum():,.0f} words, not from 1 to {MAX_TOKENS:,}: "
            "scale the frequencies with tokens="
        )
    return counts
