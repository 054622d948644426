"""The temporal self-organising map and its training."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lexlib import compute
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.tsom import links, schedule, sequences, ticks
from lexlib.tsom.sequences import START, Spelt, Word
from lexlib.words import frequencies as checked

MAX_NODES, MAX_DENSE_NODES, MAX_TOKENS = 2**16, 2**12, 2_000_000
BATCH = 3000
"""The words in one call of the kernel. Between calls, links are regrouped and Stop is heard."""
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
        pool, rates = links.pack(self.learned), ticks.Rates(self.alpha)
        batches = np.split(stream.clip(0), np.flatnonzero(stream == START)[BATCH::BATCH])
        shown = compute.progress(batches, "TSOM")
        return np.concatenate([ticks.present(state, pool, batch, rates) for batch in shown])

    def save(self, path: locations.PathLike) -> None:
        """Write the map to one file."""
        archive.save(self, path)


def load(path: locations.PathLike) -> Map:
    """Read a map that `Map.save` wrote."""
    return archive.load(path, Map)


def train(
    words: Iterable[Word],
    frequencies: ArrayLike | None = None,
    *,
    shape: Sequence[int] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    alpha: float = 0.1,
    sigma: float | None = None,
    tokens: int | None = None,
    alphabet: Iterable[str] = (),
    floor: float = 1e-3,
    temporal_sigma: float = 0.0,
    beta: float = 0.0,
    quick: bool | None = None,
    dtype: str = "float32",
    check: bool = True,
) -> Map:
    """Train a map on words.

    Parameters
    ----------
    words
        Strings, or lists of symbols such as phones.
    frequencies
        How often each word is shown in an epoch (default: 10). Fractions add up over epochs.
    shape
        Rows and columns; by default `side_for` the words. A far larger map never settles.
    epochs
        By default 100. A long list gets fewer, and then fewer showings, to keep within about 20 s.
    alpha
        The share of a node's activation that comes from the input, and not from its context.
    sigma
        The first width of the input neighbourhood, which shrinks to 0.3 in six epochs. By
        default 3; less on a map under 40 x 40, or on the quick schedule.
    tokens
        If given, the frequencies are scaled to this many presentations an epoch.
    alphabet
        Symbols to allow for besides those in `words`.
    floor
        A learned link that decays to this is pruned.
    temporal_sigma, beta
        A neighbourhood (which shrinks as `sigma` does) and an offset for the temporal rule.
        Either makes the links dense, and training far slower.
    quick
        Whether the links start weak and learn fast. By default they do if each node will win too
        seldom for the study's slow schedule.
    check
        Whether a map that has failed to learn is an error.
    """
    spelt = sequences.spell(words)
    counts = _counts(spelt, frequencies, tokens)
    symbols = sequences.alphabet([*spelt, tuple(alphabet)])
    stream, starts = sequences.encode(spelt, symbols)
    rows, columns = (schedule.side_for(len(set(spelt))),) * 2 if shape is None else shape
    whole = {"epochs": 1 if epochs is None else epochs, "rows": rows, "columns": columns}
    for name, value in whole.items():
        _require(name, value, isinstance(value, Integral) and value > 0, "a whole number above 0")
    nodes, is_dense = rows * columns, temporal_sigma > 0 or beta > 0
    limit = MAX_DENSE_NODES if is_dense else MAX_NODES
    if nodes > limit:
        raise InputError(f"a map needs from 1 to {limit:,} nodes, not {rows} x {columns}")
    _require("alpha", alpha, 0 < alpha <= 1, "above 0 and at most 1")
    _require("sigma", sigma, sigma is None or 0 < sigma <= 100, "above 0 and at most 100")
    _require("temporal_sigma", temporal_sigma, 0 <= temporal_sigma <= 100, "from 0 to 100")
    _require("beta", beta, 0 <= beta < 1, "from 0 to under 1")
    _require("floor", floor, 0 <= floor < 1, "from 0 to under 1")
    _require("dtype", dtype, dtype in ("float32", "float64"), "'float32' or 'float64'")

    if epochs is None:
        epochs, share = schedule.length(nodes, counts @ np.diff(starts))
        counts = counts * (share if tokens is None else 1)
    plan = schedule.choose(rows, columns, float(epochs * counts @ np.diff(starts)), quick)
    plan = plan._replace(sigma=float(sigma or plan.sigma))
    fixed = ticks.Rates(*map(float, (alpha, 0, 0, 0, floor, temporal_sigma, beta)))

    rng = np.random.default_rng(seed)
    weights = rng.random((nodes, len(symbols))).astype(dtype)
    sending, naive = (rng.uniform(0.9, 1.1, (2, nodes)) * [[1], [plan.initial]]).astype(dtype)
    learned, dense = sparse.csc_array((nodes, nodes), dtype=dtype), None
    if is_dense:
        dense, naive = np.outer(naive, sending), np.zeros_like(naive)
    state = ticks.State(weights, ticks.matches(weights), sending, naive, rows, columns)
    parts = 1 + int(counts.sum() // (BATCH // 10 if is_dense else BATCH))
    batches = compute.progress(_batches(counts, epochs, parts, rng), "TSOM", epochs * parts)
    for epoch, batch in batches:
        if len(batch):
            shuffled = stream[sequences.spans(starts, batch)]
            pool = links.pack(learned, room=len(shuffled))
            ticks.present(state, pool, shuffled, plan.at(epoch, epochs, fixed), dense)
            learned = links.unpack(pool)
    if dense is not None:
        learned = sparse.csc_array(dense.T)
    model = Map(symbols, (rows, columns), float(alpha), weights, sending, naive, learned)
    if check:
        sample = rng.choice(len(counts), 500, p=counts / counts.sum())
        _check(model, stream[sequences.spans(starts, sample)])
    return model


def _batches(
    counts: np.ndarray, epochs: int, parts: int, rng: np.random.Generator
) -> Iterator[tuple[int, np.ndarray]]:
    """Each epoch's words in a new order, cut into parts. A fraction of a showing is carried on."""
    owed = rng.random(len(counts))
    for epoch in range(epochs):
        shown, owed = np.divmod(owed + counts, 1)
        order = rng.permutation(np.repeat(np.arange(len(counts)), shown.astype(int)))
        yield from ((epoch, batch) for batch in np.array_split(order, parts))


def _require(name: str, value: object, holds: bool, allowed: str) -> None:
    if not holds:
        raise InputError(f"{name} must be {allowed}, not {value!r}")


def _check(model: Map, stream: np.ndarray) -> None:
    winners = model.winners(stream)
    recoding = np.mean(model.weights.argmax(1)[winners] == stream)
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
