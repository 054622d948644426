"""Linear discriminative learning (Baayen et al., 2019), and the measures of LDLConvFunctions.

>>> words = ["walk", "walks", "talk", "talks"]
>>> meanings = simulate({"lexeme": ["WALK"] * 2 + ["TALK"] * 2, "person": [1, 3, 1, 3]})
>>> model = fit(words, meanings)
>>> measures(model).produced.tolist()
['walk', 'walks', 'talk', 'talks']
>>> measures(model, ["balks"], ["NNC"]).unseen.tolist()
[0.4]
"""

from lexlib.ldl.cues import Cues, cue_matrix, shared_cues, unusable
from lexlib.ldl.model import Model, fit, load
from lexlib.ldl.production import Search
from lexlib.ldl.scores import (
    ALL_MEASURES,
    MEASURES,
    accuracy,
    comprehend,
    consistency,
    functional_load,
    indirect,
    measures,
    produce,
)
from lexlib.ldl.stimuli import is_arpabet, pseudowords, simulate, unstressed

__all__ = [
    "ALL_MEASURES",
    "MEASURES",
    "Cues",
    "Model",
    "Search",
    "accuracy",
    "comprehend",
    "consistency",
    "cue_matrix",
    "fit",
    "functional_load",
    "indirect",
    "is_arpabet",
    "load",
    "measures",
    "produce",
    "pseudowords",
    "shared_cues",
    "simulate",
    "unstressed",
    "unusable",
]
