"""An n-gram model of sequences of tokens, with interpolated, modified Kneser-Ney smoothing.

It is a trie. Node 0 is the empty history, and every other node is an n-gram that was seen.
"""

from dataclasses import dataclass

import numpy as np

from lexlib import compute

EDGE = 0
"""The token before and after each sequence. Its node, where a sequence starts, is 1."""
Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class Ngrams:
    """For each node: its last token, first child, longest proper suffix, and two log chances.

    ``chance`` is that of its last token after the others; ``escape``, of backing off from it.
    """

    token: np.ndarray
    children: np.ndarray
    suffix: np.ndarray
    chance: np.ndarray
    escape: np.ndarray

    @property
    def arrays(self) -> Arrays:
        """The fields, as kernels take them."""
        return self.token, self.children, self.suffix, self.chance, self.escape

    def scores(self, tokens: np.ndarray) -> np.ndarray:
        """The log probability of each token, and then of the end, for columns of tokens."""
        return _scores(self.arrays, np.vstack([tokens, np.full_like(tokens[:1], EDGE)]))


def tokens(letters: np.ndarray, sounds: np.ndarray, kinds: int) -> np.ndarray:
    """Each pair of a letter and one of so many `kinds` of sound, as a token."""
    return 1 + letters * kinds + sounds


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Chen and Goodman's discount for each count: one for 1, one for 2 and one for more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5] + 1.0
    sizes = np.arange(1, 4)
    amounts = sizes - (sizes + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
    return np.clip(amounts, 0.1 * sizes, 0.95 * sizes)[np.minimum(counts, 3) - 1]


def count(tokens: np.ndarray, starts: np.ndarray, order: int) -> Ngrams:
    """Learn from sequences laid end to end. Tokens count from 1."""
    stream = np.insert(tokens, np.repeat(starts, 2)[1:-1], EDGE)
    lengths, kinds = np.diff(starts) + 2, int(stream.max()) + 1
    depth = np.arange(len(stream)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    levels, sizes, nodes = [np.zeros((5, 1), int)], [0, 1], np.zeros(len(stream), int)
    for n in range(order):  # `nodes` holds the n-gram that ends at each place
        at = np.flatnonzero(depth >= n)
        keys, where, which, seen = np.unique(
            nodes[at - 1] * kinds + stream[at], True, True, return_counts=True
        )
        whole = (n == order - 1) | (depth[at[where]] == n) & (n > 0)
        levels.append(np.array([*np.divmod(keys, kinds), nodes[at[where]], seen, whole]))
        nodes[at] = sizes[-1] + which
        sizes.append(sizes[-1] + len(keys))
    parent, token, suffix, seen, whole = np.hstack(levels)
    counts = np.maximum(np.where(whole, seen, np.bincount(suffix, minlength=len(seen))), 1)
    chance, escape = np.full(len(seen), 1 / (sizes[2] - 1)), np.ones(len(seen))
    for level in map(slice, sizes[1:-1], sizes[2:]):
        history, taken = parent[level], _discounts(counts[level])
        total = np.bincount(history, counts[level])[history]
        escape[history] = np.bincount(history, taken)[history] / total
        chance[level] = (counts[level] - taken) / total + escape[history] * chance[suffix[level]]
    children = 1 + np.searchsorted(parent[1:], np.arange(len(seen) + 1))
    indices = (column.astype(np.int32) for column in (token, children, suffix))
    return Ngrams(*indices, *np.log([chance, escape]).astype(np.float32))


@compute.kernel
def step(model: Arrays, node: int, following: int) -> tuple[float, int]:
    """The log probability of a token after the history `node`, and the history that it makes."""
    token, children, suffix, chance, escape = model
    score = 0.0
    while True:
        low, high = children[node], children[node + 1]
        while low < high:
            middle = (low + high) // 2
            if token[middle] == following:
                return score + chance[middle], middle
            if token[middle] < following:
                low = middle + 1
            else:
                high = middle
        score += escape[node]
        if node == 0:
            return score + chance[0], 0
        node = suffix[node]


@compute.kernel
def _scores(model: Arrays, tokens: np.ndarray) -> np.ndarray:
    scores, nodes = np.empty(tokens.shape), np.ones(tokens.shape[1], np.int64)
    for word in range(tokens.shape[1]):
        for t in range(len(tokens)):
            scores[t, word], nodes[word] = step(model, nodes[word], tokens[t, word])
    return scores
