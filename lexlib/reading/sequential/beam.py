"""Beam search for the likeliest sounds, by the two networks and the n-grams together."""

import numpy as np

from lexlib import compute
from lexlib.reading.sequential import network, ngrams
from lexlib.reading.sequential.network import F, Weights

NETWORK, NGRAMS = 0.25, 0.2
"""A reading's score is each network's log probability and the n-grams', so weighted.

The weights maximise the likelihood of the right readings of held-out English words.
"""


@compute.kernel
def _extend(
    pairs: ngrams.Arrays,
    chances: np.ndarray,
    beam: tuple[np.ndarray, np.ndarray, np.ndarray],
    first: np.ndarray,
    allowed: np.ndarray,
    width: int,
    margin: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's best readings a letter on: their word, parent, sound and node; and scores."""
    words, nodes, scores = beam
    found, totals = np.empty((4, len(first) * width), np.int64), np.empty(len(first) * width)
    start = stop = 0
    for row, word in enumerate(words):
        best = 0.0
        for sound in range(chances.shape[1]):
            best = max(best, chances[row, sound] * allowed[word, sound])
        least = best * np.exp(-margin / NETWORK)
        for sound in range(chances.shape[1]):
            if chances[row, sound] < least or not allowed[word, sound]:
                continue
            chance, node = ngrams.step(pairs, nodes[row], first[word] + sound)
            total = scores[row] + NETWORK * np.log(chances[row, sound]) + NGRAMS * chance
            if stop - start < width:
                stop += 1
            elif total <= totals[stop - 1]:
                continue
            at = stop - 1
            while at > start and totals[at - 1] < total:
                totals[at] = totals[at - 1]
                for field in range(4):
                    found[field, at] = found[field, at - 1]
                at -= 1
            totals[at], found[0, at], found[1, at] = total, word, row
            found[2, at], found[3, at] = sound, node
        if row + 1 == len(words) or words[row + 1] != word:
            while totals[stop - 1] < totals[start] - margin:
                stop -= 1
            start = stop
    return found[:, :stop], totals[:stop]


def search(
    networks: list[Weights],
    pairs: ngrams.Ngrams,
    letters: np.ndarray,
    allowed: np.ndarray,
    width: int = 8,
    margin: float = 1.5,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Readings of a batch: the word that each is of, its sounds (letter by reading), its score.

    `allowed` marks the sounds that each letter of each word may take, and has one for each. A word
    keeps up to `width` readings, while their scores are within `margin` of its best. The first
    network leads the search. The second, which reads from the word's end, judges what was found.
    """
    w, backward = networks
    ahead = network.look_ahead(w, letters)
    words, size = np.arange(letters.shape[1]), ahead.shape[-1]
    nodes, scores, sounds = np.ones_like(words), np.zeros(len(words)), np.full_like(words, -1)
    state, memory = np.zeros((2, len(words), len(w["said"])), F)
    trail = []
    for seen, letter, free in zip(ahead, letters, allowed, strict=True):
        rows, gates = np.arange(len(words)), network.said_input(w, seen, letter)[words]
        network.add_rows(gates, rows, w["said_in"], network.last_rows(w, sounds))
        network.cell(gates, state @ w["said"], memory.copy(), memory, state)
        hidden = state @ w["hidden"][size:]
        network.add_rows(hidden, rows, seen @ w["hidden"][:size] + w["hidden_in"][letter], words)
        chances = network.softmax(w, np.maximum(hidden, 0, out=hidden))
        first = ngrams.tokens(letter, np.zeros_like(letter), len(w["bias"]))
        found, scores = _extend(
            pairs.arrays, chances, (words, nodes, scores), first, free, width, margin
        )
        words, parents, sounds, nodes = np.ascontiguousarray(found)
        state, memory = state[parents], memory[parents]
        trail.append((parents, sounds))
    rows, said = np.arange(len(words)), np.empty((len(letters), len(words)), np.int64)
    for t, (parents, sounds) in reversed(list(enumerate(trail))):
        said[t], rows = sounds[rows], parents[rows]
    ends = ngrams.ends(pairs.arrays, nodes)
    if (rivals := np.bincount(words)[words] > 1).any():
        given = letters[::-1, words[rivals]], said[::-1, rivals]
        chosen = np.take_along_axis(network.probabilities(backward, *given), given[1][..., None], 2)
        scores[rivals] += NETWORK * np.log(chosen).sum((0, 2))
    return words, said, scores + NGRAMS * ends
