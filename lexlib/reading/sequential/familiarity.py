"""How familiar a string's letters and phones are, by n-grams that count common words for more."""

import numpy as np

from lexlib.phones import Phones
from lexlib.reading.sequential import ngrams

ORDERS = {"letters": 6, "pairs": 6, "phones": 2}
"""The length of the n-grams of letters, of letters paired with their sounds, and of phones."""
PRIOR = 15
"""A history must be in this many words of average weight to count as much as a shorter one."""
Views = dict[str, tuple[np.ndarray, np.ndarray]]


def views(letters: np.ndarray, said: np.ndarray, starts: np.ndarray, sounds: list[Phones]) -> Views:
    """Words as each kind of token in `ORDERS`, end to end, with where each word starts."""
    number = {phone: at for at, phone in enumerate(sorted(set().union(*sounds)), 1)}
    spoken = np.array([[*map(number.__getitem__, sound), 0, 0][:2] for sound in sounds])[said]
    before = np.append(0, np.cumsum((spoken > 0).sum(1)))
    return {
        "letters": (letters + 1, starts),
        "pairs": (ngrams.tokens(letters, said, len(sounds)), starts),
        "phones": (spoken[spoken > 0], before[starts]),
    }


def learn(lexicon: Views, frequencies: np.ndarray) -> dict[str, ngrams.Ngrams]:
    """Each word counts as the square root of its frequency, or of the least that is not 0."""
    weights = np.sqrt(np.maximum(frequencies, min(frequencies[frequencies > 0], default=1)))
    weights /= weights.mean()
    return {kind: ngrams.weighted(*lexicon[kind], n, weights, PRIOR) for kind, n in ORDERS.items()}
