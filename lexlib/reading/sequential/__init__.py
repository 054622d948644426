"""A reader of strings of any length, in any alphabetic language, learned from a lexicon."""

from lexlib.reading.sequential.model import Sequential, train
from lexlib.reading.sequential.responses import pronunciations
from lexlib.reading.sequential.scores import by_letter, measures

__all__ = ["Sequential", "by_letter", "measures", "pronunciations", "train"]
