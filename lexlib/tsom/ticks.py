"""The map's equations, one symbol (tick) at a time."""

from typing import NamedTuple

import numpy as np

from lexlib.tsom.links import Pool, loop, reinforce, spread
from lexlib.tsom.sequences import START

_TINY = 1e-20  # smaller weights become zero, since denormal numbers are slow


class State(NamedTuple):
    """A map's arrays, with each node's ``match`` to each symbol."""

    weights: np.ndarray
    match: np.ndarray
    sending: np.ndarray
    naive: np.ndarray
    rows: int
    columns: int


class Rates(NamedTuple):
    """An epoch's settings. Rates of zero turn learning off."""

    alpha: float
    input: float = 0.0
    temporal: float = 0.0
    sigma: float = 0.0
    floor: float = 0.0
    temporal_sigma: float = 0.0
    beta: float = 0.0


def matches(weights: np.ndarray) -> np.ndarray:
    """Each node's match to each one-hot symbol: symbols by nodes."""
    match = np.empty(weights.shape[::-1], weights.dtype)
    for node in range(len(weights)):
        _rematch(weights, match, node)
    return match


@loop
def _rematch(weights: np.ndarray, match: np.ndarray, node: int) -> None:
    """In float64, since float32 cannot tell a perfect match from a near-perfect one."""
    w, squared = weights[node], 1.0
    for s in range(len(w)):
        squared += np.float64(w[s]) ** 2
    for s in range(len(w)):
        match[s, node] = np.sqrt(len(w)) - np.sqrt(max(squared - 2 * np.float64(w[s]), 0.0))


def neighbourhood(sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """The grid steps within 2.5 `sigma` of a node, and the Gaussian's height at each."""
    reach = int(2.5 * sigma)
    steps = np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach
    squared = (steps**2).sum(1)
    near = squared <= (2.5 * sigma) ** 2
    return steps[near], np.exp(-squared[near] / (2 * max(sigma, 1e-9) ** 2))


def present(
    state: State, pool: Pool, symbols: np.ndarray, rates: Rates, dense: np.ndarray | None = None
) -> np.ndarray:
    """Present a stream of symbols, learning in place, and return the winner of each tick.

    With `dense` (links into each node, a row a node) the pool is unused and the temporal rule
    has its neighbourhood and offset.
    """
    y = np.zeros((2, len(state.naive) + 1), state.naive.dtype)  # the pool's spare node is last
    ranks = y.view(f"i{y.itemsize}")  # non-negative floats rank as their bits do, which vectorises
    shares = np.array([rates.alpha, 1 - rates.alpha], y.dtype)
    around = neighbourhood(rates.sigma), neighbourhood(rates.temporal_sigma)
    winners = np.empty(len(symbols), np.int32)
    _present(state, pool, dense, symbols, rates, shares, *around, y, ranks, winners)
    return winners


@loop
def _present(
    state: State,
    pool: Pool,
    dense: np.ndarray | None,
    symbols: np.ndarray,
    rates: Rates,
    shares: np.ndarray,
    around: tuple[np.ndarray, np.ndarray],
    temporal_around: tuple[np.ndarray, np.ndarray],
    y: np.ndarray,
    ranks: np.ndarray,
    winners: np.ndarray,
) -> None:
    sending, naive = state.sending, state.naive
    previous = 0
    for tick, symbol in enumerate(symbols):
        now, before, match = y[tick % 2], y[1 - tick % 2], state.match[symbol]
        alpha = shares[0]
        if symbol == START:
            for i in range(len(naive)):
                now[i] = alpha * match[i]
        else:
            if dense is None:
                spread(pool, before, now)
            else:
                for i in range(len(naive)):
                    now[i] = _dot(dense[i], before)
            total = _dot(sending, before)
            gain = shares[1] / before[previous]  # activations count relative to their winner's
            for i in range(len(naive)):
                now[i] = alpha * match[i] + gain * (now[i] + naive[i] * total)
        winner = winners[tick] = _argmax(ranks[tick % 2, :-1])
        if rates.input:
            _learn_symbol(state, around, winner, symbol, rates.input)
        if rates.temporal and symbol != START:
            if dense is None:
                naive[winner] *= (1 - rates.temporal) * (naive[winner] > _TINY)
                reinforce(pool, previous, winner, rates.temporal, rates.floor)
            else:
                _learn_dense(state, dense, temporal_around, previous, winner, rates)
        previous = winner


@loop
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    total = a.dtype.type(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@loop
def _argmax(values: np.ndarray) -> int:
    best = values[0]
    for i in range(len(values)):
        best = max(best, values[i])
    first = np.int32(len(values))
    for i in range(len(values)):
        first = min(first, np.int32(i) if values[i] == best else np.int32(len(values)))
    return int(first)


@loop
def _step(state: State, node: int, step: np.ndarray) -> int:
    """The node that is `step` away on the grid, or -1 past its edge."""
    row, column = node // state.columns + step[0], node % state.columns + step[1]
    inside = 0 <= row < state.rows and 0 <= column < state.columns
    return row * state.columns + column if inside else -1


@loop
def _learn_symbol(
    state: State, around: tuple[np.ndarray, np.ndarray], winner: int, symbol: int, rate: float
) -> None:
    steps, heights = around
    for k in range(len(heights)):
        node = _step(state, winner, steps[k])
        if node < 0:
            continue
        w, pull = state.weights[node], rate * heights[k]
        for s in range(len(w)):
            w[s] *= (1 - pull) * (w[s] > 1e-15)
        w[symbol] += pull
        _rematch(state.weights, state.match, node)


@loop
def _learn_dense(
    state: State,
    dense: np.ndarray,
    around: tuple[np.ndarray, np.ndarray],
    previous: int,
    winner: int,
    rates: Rates,
) -> None:
    steps, heights = around
    for k in range(len(heights)):
        node = _step(state, winner, steps[k])
        if node < 0:
            continue
        links, rate = dense[node], rates.temporal * heights[k]
        grown = min(links[previous] + rate * (1 - links[previous] + rates.beta), 1)
        keep, offset = dense.dtype.type(1 - rate), dense.dtype.type(rate * rates.beta)
        for h in range(len(links)):
            shrunk = links[h] * keep - offset
            links[h] = shrunk if shrunk > dense.dtype.type(_TINY) else dense.dtype.type(0)
        links[previous] = grown
