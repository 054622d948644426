"""Models of reading aloud: dual-route rules, SM89, and feedforward and attractor networks.

They follow Seidenberg and McClelland (1989), and Plaut, McClelland, Seidenberg and Patterson
(1996). `codes` gives the key to the pronunciations.

>>> import pandas as pd
>>> lexicon = pd.DataFrame({"word": ["gave", "mint"], "pronunciation": ["gAv", "mint"]})
>>> measures(train(lexicon, "rules"), ["mave"]).ipa.tolist()
['meɪv']
"""

from lexlib.reading import (
    attractor,
    codes,
    counts,
    feedforward,
    lexicons,
    probes,
    rules,
    sequential,
    sm89,
    stimuli,
    trials,
    wickel,
)
from lexlib.reading.attractor import Attractor
from lexlib.reading.feedforward import Feedforward
from lexlib.reading.lexicons import monosyllables, screen
from lexlib.reading.models import load, train
from lexlib.reading.notation import ipa, transcribe
from lexlib.reading.rules import DualRoute
from lexlib.reading.scores import measures
from lexlib.reading.sequential import Sequential, by_letter, pronunciations
from lexlib.reading.sm89 import SM89

__all__ = [
    "SM89", "Sequential", "by_letter", "pronunciations", "sequential",
    "Attractor", "DualRoute", "Feedforward", "attractor", "codes", "counts",
    "feedforward", "ipa", "lexicons", "load", "measures", "monosyllables", "probes", "rules",
    "screen", "sm89", "stimuli", "train", "transcribe", "trials", "wickel",
]  # fmt: skip
