"""A lexicon on a self-organising map."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lexlib import phones, som
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.global_space.slots import Slots, listed
from lexlib.words import frequencies as checked_frequencies

MAX_WORDS, MAX_TOKENS = 20_000, 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained map, with the entries that it learned: a spelling and a pronunciation each."""

    words: list[str]
    pronunciations: list[str]
    slots: Slots
    map: som.Map

    def __repr__(self) -> str:
        rows, columns = self.map.shape
        return f"<Global Space of {len(self.words):,} entries on {rows} x {columns} units>"

    @cached_property
    def vectors(self) -> np.ndarray:
        """The full vector of each entry."""
        return self.slots.encode(self.words, self.pronunciations)

    @cached_property
    def labels(self) -> np.ndarray:
        """For each unit, the number of the entry whose full vector is nearest."""
        return som.nearest(self.map.weights, self.vectors)[0][:, 0]

    def save(self, path: locations.PathLike) -> None:
        """Write the model to one file."""
        archive.save(self, path)


def load(path: locations.PathLike) -> Model:
    """Read a model that `Model.save` wrote."""
    return archive.load(path, Model)


def train(
    words: Iterable[str],
    pronunciations: Iterable[str],
    frequencies: ArrayLike | None = None,
    *,
    shape: Sequence[int] = (25, 25),
    epochs: int = 100,
    tokens: int = 10_000,
    seed: int = 0,
    log_frequency: bool = False,
    slots: Slots | None = None,
    language: str = "en",
    notation: str | None = None,
    **schedule: Any,
) -> Model:
    """Train a map on a lexicon. The defaults are the published settings; see also `scaled`.

    Parameters
    ----------
    words, pronunciations
        A spelling and its pronunciation for each entry, in any notation that `phones` reads.
        A spelling may have several entries.
    frequencies
        In any unit, but per million for `log_frequency` (default: all equal).
    tokens
        The size of an epoch: one token of each entry, and the rest drawn once by frequency.
    log_frequency
        Draw by ``log(1 + frequency)``.
    slots
        By default, just enough for the lexicon.
    language, notation
        Of pronunciations that are not IPA.
    schedule
        `som.train`'s ``rate``, ``final_rate``, ``sigma`` and ``final_sigma``.
    """
    words = listed(words)
    sounds = listed(pronunciations, len(words))
    if not 1 <= len(words) <= MAX_WORDS:
        raise InputError(f"a lexicon needs from 1 to {MAX_WORDS:,} entries, not {len(words):,}")
    if not len(words) <= tokens <= MAX_TOKENS:
        raise InputError(
            f"tokens must be from {len(words):,} (one an entry) to {MAX_TOKENS:,}, not {tokens:,}"
        )
    if (notation := notation or phones.notation_of(sounds, language)) != "ipa":
        sounds = [" ".join(phones.parse(sound, language, notation)) for sound in sounds]
    slots = slots or Slots.fit(words, sounds)
    shares = checked_frequencies(words, frequencies)
    shares = np.log1p(shares) if log_frequency else shares
    counts = 1 + np.random.default_rng([seed, 1]).multinomial(
        tokens - len(words), shares / shares.sum()
    )
    shown = np.repeat(np.arange(len(words)), counts)
    vectors = slots.encode(words, sounds)
    trained = som.train(vectors, shown, shape, epochs, seed, standardise=True, **schedule)
    errors = som.errors(vectors, trained.weights, shape, counts)  # the source tests in raw units
    return Model(words, sounds, slots, som.Map(trained.shape, trained.weights, *errors))


def scaled(entries: int) -> dict[str, Any]:
    """Settings for `train` that keep the words of a large lexicon apart.

    The map has about 2.6 units an entry, from 10 x 10 up to 72 x 72.
    """
    side = min(max(round(72 * math.sqrt(entries / 2000)), 10), 72)
    schedule = {"epochs": 30, "final_sigma": 0.1, "final_rate": 0.3}
    tokens = max(8 * entries, 1000)
    return {"shape": (side, side), "tokens": tokens, "log_frequency": True, **schedule}
