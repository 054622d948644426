"""What a sequential reader is made of, and how it learns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexlib import alignment, phones, words
from lexlib.cache import archive, locations
from lexlib.errors import InputError
from lexlib.phones import Phones
from lexlib.reading.sequential import descent, network, ngrams

LONGEST = 500
"""The most letters in an item. Aligning one takes memory for the square of its length."""
_RAREST = 2e-5  # the share of letters that must spell a pair of phones, for it to be a sound
_SILENT = str.maketrans("", "", "'-")


@dataclass(frozen=True, eq=False, repr=False)
class Sequential:
    """A network that says a sound for each letter in turn, with n-grams of letters and sounds.

    Attributes
    ----------
    words
        The spellings that it learned.
    sounds
        What a letter can say: no phone, one or two.
    spelt
        How often each letter said each sound in the lexicon.
    weights, early
        The network at the end of training, and near its start.
    """

    language: str
    words: list[str]
    aligner: alignment.Aligner
    sounds: list[Phones]
    spelt: np.ndarray
    weights: network.Weights
    early: network.Weights
    pairs: ngrams.Ngrams

    def __repr__(self) -> str:
        return f"<sequential reader of {len(self.words):,} {words.name(self.language)} words>"

    def save(self, path: locations.PathLike) -> None:
        """Write the reader to one file."""
        archive.save(self, path)


def spellings(items: Iterable[object], language: str) -> list[str]:
    """Items in lower case, without hyphens and apostrophes. One that is not text is ""."""
    given = words.listed(items)
    return [
        words.lower(w, language).translate(_SILENT) if isinstance(w, str) else "" for w in given
    ]


def train(
    lexicon: pd.DataFrame,
    *,
    seed: int = 0,
    language: str | None = None,
    epochs: int = 12,
    units: tuple[int, int, int] = (128, 160, 256),
    order: int = 7,
    emphasis: float = 0.0,
) -> Sequential:
    """Learn to read from a lexicon, which gives the reader its letters, phones and stress.

    Parameters
    ----------
    lexicon
        Has ``word``, ``pronunciation`` in any notation and, optionally, ``frequency`` or
        ``per_million``. An entry with over two phones a letter, such as *w*, is left out.
    language
        By default, the one that the lexicon was read in, or else English.
    units
        The sizes of the network's three layers.
    order
        The length of the n-grams.
    emphasis
        A word's errors are weighted by ln(2 + frequency per million) to this power.
    """
    if min(epochs, *units, order - 1) < 1:
        raise InputError("epochs and units must be 1 or more, and order 2 or more")
    code = words.language(language or lexicon.attrs.get("language"))
    spelt, heard, rates = _entries(lexicon, code)
    plain = [phones.plain(sound, code) for sound in heard]
    aligner = alignment.learn(spelt, plain)
    aligned = aligner.align(spelt, heard, plain)
    counts = Counter(sound for word in aligned for sound in word)
    known = {sound for sound, n in counts.items() if n >= _RAREST * counts.total()}
    known |= {(), *[(phone,) for sound in counts for phone in sound]}
    kept = [i for i, word in enumerate(aligned) if word and known.issuperset(word)]
    sounds = sorted(known)
    letters, starts = alignment.pack([spelt[i] for i in kept], aligner.letters)
    said, _ = alignment.pack([aligned[i] for i in kept], sounds)
    tally = np.zeros((len(aligner.letters), len(sounds)), int)
    np.add.at(tally, (letters, said), 1)

    rng = np.random.default_rng(seed)
    weights = network.initial(*tally.shape, units, rng)
    importance = np.log(2 + rates[kept]) ** emphasis
    early = descent.descend(weights, (letters, said, starts), importance, epochs, rng)
    pairs = ngrams.count(ngrams.tokens(letters, said, len(sounds)), starts, order)
    return Sequential(code, [spelt[i] for i in kept], aligner, sounds, tally, weights, early, pairs)


def _entries(lexicon: pd.DataFrame, code: str) -> tuple[list[str], list[Phones], np.ndarray]:
    """The spellings, phones and frequencies of the entries that can be learned."""
    if "word" not in lexicon or "pronunciation" not in lexicon:
        raise InputError("the lexicon needs the columns word and pronunciation")
    spelt = spellings(lexicon["word"], code)
    heard, faults = phones.convert(lexicon["pronunciation"], code, lexicon.attrs.get("notation"))
    usable = [
        i
        for i, (word, sound) in enumerate(zip(spelt, heard, strict=True))
        if 0 < len(sound) <= 2 * len(word) <= 2 * LONGEST and " " not in word
    ]
    if 2 * len(usable) <= len(lexicon):
        cause = next(filter(None, faults), "each needs one word with at most two phones a letter")
        raise InputError(f"{len(usable):,} of {len(lexicon):,} entries can be learned: {cause}")
    given = lexicon.get("per_million", lexicon.get("frequency"))
    rates = words.frequencies(spelt, None if given is None else given.fillna(0) + 1e-9)
    if "per_million" not in lexicon:
        rates = words.per_million(rates, lexicon.attrs.get("unit") or "per million")
    return [spelt[i] for i in usable], [heard[i] for i in usable], rates[usable]
