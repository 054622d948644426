"""What a map makes of words: anticipation and entropy."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lexlib import compute
from lexlib.errors import InputError
from lexlib.tsom import sequences
from lexlib.tsom.model import Map
from lexlib.tsom.sequences import Spelt, Word

_LEAST = 1e-6  # the floor on a probability, which caps entropy at 19.9 bits


def chains(model: Map, words: Iterable[Word]) -> list[np.ndarray]:
    """Each word's winning nodes, from its start mark to its end mark; none if it is unreadable."""
    spelt = sequences.spell(words)
    stream, starts = sequences.encode(spelt, model.symbols)
    found = np.split(model.winners(stream), starts[1:-1])
    reasons = sequences.reasons(spelt, model.symbols)
    return [chain[:0] if reason else chain for chain, reason in zip(found, reasons, strict=True)]


def measures(
    model: Map,
    words: Iterable[Word],
    boundaries: ArrayLike | None = None,
    *,
    normalise: Literal["outgoing", "incoming"] = "outgoing",
) -> pd.DataFrame:
    """A row for each letter of each word, trained or new.

    Parameters
    ----------
    boundaries
        The length of each word's first constituent.
    normalise
        Whether entropy weighs a link against those that leave its source or enter its target.

    Returns
    -------
    DataFrame
        ``item`` (the word's index), ``word``, ``x`` (0 at the boundary, or else at the first
        letter), ``symbol``, ``predicted``, ``hit``, ``anticipation`` (the run of hits that ends
        here), ``entropy`` (in bits), the winning ``node``, its ``label``, and the weight of the
        ``link`` that reached it. A word with a symbol that the map never saw has NaN and a
        ``reason``. A map that learned no capitals reads them as small letters.
    """
    if normalise not in ("outgoing", "incoming"):
        raise InputError(f"normalise must be 'outgoing' or 'incoming', not {normalise!r}")
    spelt = sequences.spell(words)
    stream, _ = sequences.encode(spelt, model.symbols)
    node, link, share, expected = _responses(model, stream, normalise)
    predicted = np.array(model.symbols, object)[expected]
    found = table(
        spelt, boundaries, predicted, expected == stream[sequences.letters(stream)], share
    )
    found = found.assign(node=node, label=model.labels[node], link=link)
    return _masked(found, sequences.reasons(spelt, model.symbols))


def mean_measures(maps: Sequence[Map], words: Iterable[Word]) -> pd.DataFrame:
    """A row a letter, with ``anticipation`` and ``entropy`` as means over maps of one list."""
    if any(model.symbols != maps[0].symbols for model in maps):
        raise InputError("the maps to average have different alphabets")
    spelt = sequences.spell(words)
    stream, _ = sequences.encode(spelt, maps[0].symbols)
    places, shown = _places(spelt, None), stream[sequences.letters(stream)]
    position = places["x"].to_numpy()

    def read(model: Map) -> np.ndarray:
        _, _, share, expected = _responses(model, stream, "outgoing")
        return np.array([_runs(expected == shown, position), _bits(share)], np.float32)

    means = np.mean(compute.each(read, maps), axis=0, dtype=float)
    found = places.assign(anticipation=means[0], entropy=means[1])
    return _masked(found, sequences.reasons(spelt, maps[0].symbols))


def _responses(model: Map, stream: np.ndarray, normalise: str) -> tuple[np.ndarray, ...]:
    """For each letter: its winner, the link taken, that link's share, and the symbol expected."""
    winners, letters = model.winners(stream), sequences.letters(stream)
    previous, node = winners[letters - 1], winners[letters]
    link = model.links(previous, node)
    if normalise == "outgoing":
        total = (model.sending * model.naive.sum(dtype=float) + model.learned.sum(1))[previous]
    else:
        total = (model.naive * model.sending.sum(dtype=float) + model.learned.sum(0))[node]
    share = np.divide(link, total, out=np.zeros_like(link), where=total > 0)
    return node, link, share, model.weights.argmax(1)[_expected(model)][previous]


def _masked(letters: pd.DataFrame, reasons: list[str]) -> pd.DataFrame:
    """The table with each word's reason, and no measures for a word that has one."""
    why = np.array(reasons, object)[letters["item"]]
    if (unread := why != "").any():
        for name in letters.columns[letters.columns.get_loc("symbol") + 1 :]:
            letters[name] = letters[name].mask(unread)
    return letters.assign(reason=why)


def _expected(model: Map) -> np.ndarray:
    """The node to which each node has its strongest link."""
    learned = model.learned.tocoo()
    strength = model.sending[learned.row].astype(float) * model.naive[learned.col] + learned.data
    best = np.full(len(model.naive), model.naive.argmax())
    most = model.sending.astype(float) * model.naive.max()
    np.maximum.at(most, learned.row, strength)
    top = np.flatnonzero(strength == most[learned.row])[::-1]  # a tie goes to the first node
    best[learned.row[top]] = learned.col[top]
    return best


def table(
    words: Spelt,
    boundaries: ArrayLike | None,
    predicted: np.ndarray,
    hit: np.ndarray,
    share: np.ndarray,
) -> pd.DataFrame:
    """A row a letter, from each prediction, whether it was right, and the letter's probability."""
    places = _places(words, boundaries)
    position = places.groupby("item").cumcount().to_numpy()
    return places.assign(
        predicted=predicted, hit=hit, anticipation=_runs(hit, position), entropy=_bits(share)
    )


def _places(words: Spelt, boundaries: ArrayLike | None) -> pd.DataFrame:
    lengths = np.array([len(word) for word in words])
    item = np.repeat(np.arange(len(words)), lengths)
    zero = np.cumsum(lengths) - lengths + _boundaries(words, boundaries)
    return pd.DataFrame(
        {
            "item": item,
            "word": np.array([sequences.name(word) for word in words], object)[item],
            "x": np.arange(len(item)) - zero[item],
            "symbol": np.array([symbol for word in words for symbol in word], object),
        }
    )


def _runs(hit: np.ndarray, position: np.ndarray) -> np.ndarray:
    """The run of hits that ends at each letter, given its place in its word, from 0."""
    tick = np.arange(len(hit))
    return np.minimum(tick - np.maximum.accumulate(np.where(hit, -1, tick)), position + 1)


def _bits(share: np.ndarray) -> np.ndarray:
    return np.log2(1 / share.clip(_LEAST, 1))


def _boundaries(words: Spelt, given: ArrayLike | None) -> np.ndarray:
    if given is None:
        return np.zeros(len(words), int)
    places = np.atleast_1d(given)
    if len(places) != len(words):
        raise InputError(f"{len(places)} boundaries for {len(words)} words")
    for word, place in zip(words, places.tolist(), strict=True):
        if place not in range(1, len(word)):
            raise InputError(f"{sequences.name(word)!r}: boundary {place!r} is not inside the word")
    return places.astype(int)


def at_boundary(letters: pd.DataFrame, by: Iterable[str] = ()) -> pd.DataFrame:
    """A row an item (and `by`): the ``drop`` in anticipation, and the ``entropy`` and its ``peak``.

    The drop is from x = -1 to x = 0. The peak is the entropy at 0 less its mean at -1 and 1.
    """
    near = letters[letters.x.between(-1, 1)].set_index([*by, "item", "word", "x"])
    score, bits = (
        near[name].unstack().reindex(columns=[-1, 0, 1]) for name in ("anticipation", "entropy")
    )
    found = {
        "drop": score[-1] - score[0],
        "entropy": bits[0],
        "peak": bits[0] - (bits[-1] + bits[1]) / 2,
    }
    return pd.DataFrame(found).reset_index()


def quality(model: Map, words: Iterable[Word]) -> dict[str, float]:
    """Measures that favour no hypothesis: recoding accuracy, nodes in use, letters predicted."""
    spelt = sequences.spell(words)
    stream, _ = sequences.encode(spelt, model.symbols)
    winners, labels = model.winners(stream), model.weights.argmax(1)
    right = labels[_expected(model)[winners[:-1]]] == stream[1:]
    return {
        "recoding": float(np.mean(labels[winners] == stream)),
        "nodes": len(np.unique(winners)),
        "predicted": float(right[sequences.letters(stream) - 1].mean()),
    }
