"""The temporal self-organising map (TSOM) of Ferro, Cardillo, Pirrelli, Gagné and Spalding (2016).

The paper gives no learning equations or rates, so they are reconstructed here.

>>> model = train(["car", "pet", "carpet"], [10, 10, 1])
>>> measures(model, ["carpet"], boundaries=[3]).x.tolist()
[-3, -2, -1, 0, 1, 2]
"""

from lexlib.tsom import stimuli
from lexlib.tsom.model import Map, load, train
from lexlib.tsom.ngrams import ngram_measures
from lexlib.tsom.schedule import side_for
from lexlib.tsom.scores import at_boundary, chains, mean_measures, measures, quality

__all__ = [
    "Map",
    "at_boundary",
    "chains",
    "load",
    "mean_measures",
    "measures",
    "ngram_measures",
    "quality",
    "side_for",
    "stimuli",
    "train",
]
