"""Stimuli for an experiment: pseudowords for a list of words, and matched sets from a pool."""

from lexlib.stimuli.matching import Matched, match
from lexlib.stimuli.nonwords import pseudowords

__all__ = ["Matched", "match", "pseudowords"]
