"""Distributional semantic models and WordNet, as predictors of semantic priming.

>>> space = Space(["cat", "dog", "cup"], [[1, 0], [1, 1], [0, 1]])
>>> similarity(space, ["cat", "cat"], ["dog", "yak"]).round(2).tolist()
[0.71, nan]
"""

from lexlib.dsm import pairs
from lexlib.dsm.derived import blend, from_associations, main_axes
from lexlib.dsm.regression import Gains, gains
from lexlib.dsm.scores import (
    coverage,
    density,
    load,
    look_up,
    measures,
    nearest,
    neighbours,
    rank,
    select,
    similarity,
)
from lexlib.dsm.space import Space
from lexlib.dsm.taxonomy import MEASURES, Taxonomy, from_wordnet
from lexlib.dsm.training import train, train_variants
from lexlib.dsm.tuning import priming_score, tune
from lexlib.dsm.word_measures import consistency, project, scale, usage

__all__ = [
    "MEASURES",
    "Gains",
    "Space",
    "Taxonomy",
    "blend",
    "consistency",
    "coverage",
    "density",
    "from_associations",
    "from_wordnet",
    "gains",
    "load",
    "look_up",
    "main_axes",
    "measures",
    "nearest",
    "neighbours",
    "pairs",
    "priming_score",
    "project",
    "rank",
    "scale",
    "select",
    "similarity",
    "train",
    "train_variants",
    "tune",
    "usage",
]
