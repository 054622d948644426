"""Stimuli for an experiment: matched sets from a pool."""

from lexlib.stimuli.matching import Matched, match

__all__ = ["Matched", "match"]
