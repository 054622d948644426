"""What a network takes from its training lexicon: checked words, and how much each counts."""

import numpy as np
import pandas as pd

from lexlib import words
from lexlib.errors import InputError
from lexlib.reading import codes

MAX_WORDS = 100_000
TOTALS = {"log": 683.4, "sqrt": 69.89, "raw": 6.048}
"""What each kind of weight sums to over the 2,998 words of Plaut et al."""


def frequencies(lexicon: pd.DataFrame) -> np.ndarray:
    """The frequencies of a lexicon, which is checked. With no such column, they are equal."""
    if missing := [name for name in ("word", "pronunciation") if name not in lexicon]:
        raise InputError(f"a lexicon needs the column {missing[0]!r}; it has {list(lexicon)}")
    if not 1 <= len(lexicon) <= MAX_WORDS:
        raise InputError(f"a lexicon needs from 1 to {MAX_WORDS:,} words, not {len(lexicon):,}")
    for word, sounds in zip(
        lexicon["word"].tolist(), lexicon["pronunciation"].tolist(), strict=True
    ):
        spoken = isinstance(sounds, str) and sounds
        if reason := codes.fault(word, sounds) if spoken else "it has no pronunciation":
            raise InputError(f"cannot train on {word!r}: {reason}")
    given = lexicon.get("frequency")
    if given is not None and not given.fillna(1).any():
        return np.zeros(len(lexicon))  # every word counts by its frequency plus 2
    return words.frequencies(lexicon["word"].tolist(), given)


def weights(lexicon: pd.DataFrame, compression: str) -> np.ndarray:
    """How much each word counts in training: the "log", "sqrt" or "raw" of its frequency plus 2.

    They are scaled to the same sum for any lexicon, so that the same learning rates suit all.
    """
    if compression not in TOTALS:
        raise InputError(f"compression must be 'log', 'sqrt' or 'raw', not {compression!r}")
    counts = frequencies(lexicon) + 2
    scaled = {"log": np.log(counts), "sqrt": np.sqrt(counts), "raw": counts}[compression]
    return (scaled * TOTALS[compression] / scaled.sum()).astype(np.float32)


def unambiguous(lexicon: pd.DataFrame) -> np.ndarray:
    """Which rows are not homographs: their spelling has one pronunciation."""
    return (lexicon.groupby("word")["pronunciation"].transform("nunique") == 1).to_numpy()
