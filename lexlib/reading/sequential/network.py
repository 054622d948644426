"""The network: one LSTM looks ahead through the letters, and another says a sound for each.

Arrays run letter by word by unit, so the words of a batch are of one length. With letters ``l``
and sounds ``s``, where ``s[-1]`` is a start symbol::

    ahead[t] = LSTM(ahead[t + 1], ahead_in[l[t]])
    said[t]  = LSTM(said[t - 1], said_in[l[t]] + said_in[s[t - 1]] + ahead[t] @ ahead_said)
    P(s[t])  = softmax(relu([ahead[t], said[t]] @ hidden + hidden_in[l[t]]) @ out + bias)
"""

import numpy as np

from lexlib import compute

Weights = dict[str, np.ndarray]
F = np.float32
_FAST = {"contract", "arcp", "nsz", "nnan", "ninf"}


def initial(
    letters: int, sounds: int, units: tuple[int, int, int], rng: np.random.Generator
) -> Weights:
    """Random weights for layers of so many `units`: ahead, said and hidden."""
    ahead, said, hidden = units
    tables = {
        "ahead_in": (letters, 4 * ahead),
        "said_in": (letters + sounds + 1, 4 * said),
        "hidden_in": (letters, hidden),
    }
    matrices = {
        "ahead": (ahead, 4 * ahead),
        "said": (said, 4 * said),
        "ahead_said": (ahead, 4 * said),
        "hidden": (ahead + said, hidden),
        "out": (hidden, sounds),
    }
    weights = {name: rng.normal(0, 0.5, shape) for name, shape in tables.items()}
    weights |= {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in matrices.items()}
    return {name: w.astype(F) for name, w in (weights | {"bias": np.zeros(sounds)}).items()}


@compute.kernel(fastmath=_FAST, inline="always")
def _tanh(x: F) -> F:
    """Lambert's continued fraction, which vectorises. It is within 1e-4 of tanh."""
    x = min(max(x, F(-4.97)), F(4.97))
    s = x * x
    above = F(135135) + s * (F(17325) + s * (F(378) + s))
    return x * above / (F(135135) + s * (F(62370) + s * (F(3150) + s * F(28))))


@compute.kernel(fastmath=_FAST)
def cell(
    gates: np.ndarray,
    recurrent: np.ndarray,
    before: np.ndarray,
    memory: np.ndarray,
    out: np.ndarray,
) -> None:
    """One LSTM step. `gates` (input, forget, output, candidate) go from inputs to activations."""
    n = out.shape[1]
    for row in range(len(out)):
        g, r, old, new, state = gates[row], recurrent[row], before[row], memory[row], out[row]
        for j in range(3 * n):
            g[j] = F(0.5) + F(0.5) * _tanh(F(0.5) * (g[j] + r[j]))
        enter, keep, show, fresh, extra = g[:n], g[n:], g[2 * n :], g[3 * n :], r[3 * n :]
        for j in range(n):
            fresh[j] = _tanh(fresh[j] + extra[j])
        for j in range(n):
            new[j] = keep[j] * old[j] + enter[j] * fresh[j]
        for j in range(n):
            state[j] = show[j] * _tanh(new[j])


@compute.kernel(fastmath=_FAST)
def _cell_back(
    gates: np.ndarray, before: np.ndarray, memory: np.ndarray, error: np.ndarray, carry: np.ndarray
) -> None:
    """Turn `gates` into the gradient at their inputs, and take the memory's a step back."""
    n, one = error.shape[1], F(1)
    saved = np.empty(n, F)
    for row in range(len(error)):
        g, old, new, e, c = gates[row], before[row], memory[row], error[row], carry[row]
        enter, keep, show, fresh = g[:n], g[n:], g[2 * n :], g[3 * n :]
        for j in range(n):
            squashed = _tanh(new[j])
            saved[j] = c[j] + e[j] * show[j] * (one - squashed * squashed)
            show[j] *= e[j] * squashed * (one - show[j])
        for j in range(n):
            c[j] = saved[j] * keep[j]
            keep[j] = c[j] * old[j] * (one - keep[j])
        for j in range(n):
            i, f = enter[j], fresh[j]
            enter[j], fresh[j] = saved[j] * f * i * (one - i), saved[j] * i * (one - f * f)


@compute.kernel(fastmath=_FAST)
def add_rows(into: np.ndarray, at: np.ndarray, rows: np.ndarray, of: np.ndarray) -> None:
    """``np.add.at(into, at, rows[of])``."""
    for k in range(len(at)):
        target, source = into[at[k]], rows[of[k]]
        for j in range(len(target)):
            target[j] += source[j]


def _flat(values: np.ndarray) -> np.ndarray:
    return values.reshape(-1, values.shape[-1])


def _lstm(gates: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The states and memories, from the zeros before the first step. `gates` is overwritten."""
    steps, words, width = gates.shape
    states, memories = np.zeros((2, steps + 1, words, width // 4), F)
    for t in range(steps):
        recurrent = states[t] @ weights if t else np.zeros((words, width), F)
        cell(gates[t], recurrent, memories[t], memories[t + 1], states[t + 1])
    return states, memories


def _lstm_back(
    gates: np.ndarray, trace: tuple[np.ndarray, np.ndarray], error: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The gradient of the recurrent weights. `gates` becomes that of the inputs."""
    states, memories = trace
    carry, error = np.zeros_like(states[0]), np.ascontiguousarray(error)
    for t in reversed(range(len(gates))):
        _cell_back(gates[t], memories[t], memories[t + 1], error[t], carry)
        if t:
            error[t - 1] += gates[t] @ weights.T
    return _flat(states[1:-1]).T @ _flat(gates[1:])


def look_ahead(w: Weights, letters: np.ndarray) -> np.ndarray:
    """What the network knows at each letter of that letter and those after it."""
    return _lstm(w["ahead_in"][letters[::-1]], w["ahead"])[0][:0:-1]


def said_input(w: Weights, ahead: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """The part of the second LSTM's input that is the same whatever has been said."""
    gates = _flat(ahead) @ w["ahead_said"]
    add_rows(gates, np.arange(len(gates)), w["said_in"], letters.ravel())
    return gates


def last_rows(w: Weights, sounds: np.ndarray) -> np.ndarray:
    """The rows of ``said_in`` for sounds just said. The start symbol is -1."""
    return sounds + len(w["ahead_in"]) + 1


def _hidden(w: Weights, both: np.ndarray, letters: np.ndarray) -> np.ndarray:
    hidden = both @ w["hidden"]
    add_rows(hidden, np.arange(len(hidden)), w["hidden_in"], letters.ravel())
    return np.maximum(hidden, 0, out=hidden)


def softmax(w: Weights, hidden: np.ndarray) -> np.ndarray:
    """The probability of each sound."""
    odds = hidden @ w["out"]
    odds += w["bias"]
    odds -= odds.max(1, keepdims=True)
    np.exp(np.maximum(odds, -40, out=odds), out=odds)  # the floor keeps out slow denormal numbers
    odds /= odds.sum(1, keepdims=True)
    return odds


def _say(
    w: Weights, ahead: np.ndarray, letters: np.ndarray, sounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, np.ndarray], np.ndarray]:
    """The second LSTM, told what was said: its rows of input, gates, trace, and both states."""
    last = last_rows(w, np.vstack([np.full_like(sounds[:1], -1), sounds[:-1]])).ravel()
    gates = said_input(w, ahead, letters)
    add_rows(gates, np.arange(len(gates)), w["said_in"], last)
    gates = gates.reshape(*letters.shape, -1)
    trace = _lstm(gates, w["said"])
    return last, gates, trace, _flat(np.concatenate([ahead, trace[0][1:]], axis=2))


def probabilities(w: Weights, letters: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    """The probability of every sound at each letter, given the `sounds` of the letters before."""
    both = _say(w, look_ahead(w, letters), letters, sounds)[-1]
    return softmax(w, _hidden(w, both, letters)).reshape(*letters.shape, -1)


def gradients(
    w: Weights, letters: np.ndarray, sounds: np.ndarray, emphasis: np.ndarray, kept: np.ndarray
) -> Weights:
    """The gradient of the cross-entropy, with each word weighted by its `emphasis`.

    `kept` multiplies the states on their way to the hidden layer: it is the dropout mask.
    """
    ahead_gates = w["ahead_in"][letters[::-1]]
    ahead_trace = _lstm(ahead_gates, w["ahead"])
    ahead = np.ascontiguousarray(ahead_trace[0][:0:-1])
    last, gates, trace, both = _say(w, ahead, letters, sounds)
    both *= kept
    hidden = _hidden(w, both, letters)
    error, rows, size = softmax(w, hidden), np.arange(len(both)), ahead.shape[-1]
    error[rows, sounds.ravel()] -= 1
    error *= np.tile(emphasis, len(letters))[:, None]

    g = {name: np.zeros_like(w[name]) for name in ("ahead_in", "said_in", "hidden_in")}
    g["out"], g["bias"] = hidden.T @ error, error.sum(0)
    error = error @ w["out"].T
    error *= hidden > 0
    g["hidden"] = both.T @ error
    add_rows(g["hidden_in"], letters.ravel(), error, rows)
    error = (error @ w["hidden"].T * kept).reshape(*letters.shape, -1)
    g["said"] = _lstm_back(gates, trace, error[..., size:], w["said"])
    g["ahead_said"] = _flat(ahead).T @ _flat(gates)
    add_rows(g["said_in"], letters.ravel(), _flat(gates), rows)
    add_rows(g["said_in"], last, _flat(gates), rows)
    error = error[..., :size] + (_flat(gates) @ w["ahead_said"].T).reshape(ahead.shape)
    g["ahead"] = _lstm_back(ahead_gates, ahead_trace, error[::-1], w["ahead"])
    add_rows(g["ahead_in"], letters[::-1].ravel(), _flat(ahead_gates), rows)
    return g
