"""Global Space (Tulkens, Sandra and Daelemans, 2017): spelling and sound on one map.

>>> model = train(["room", "room", "wind"], ["ruːm", "roːm", "wɪnd"], shape=(6, 6), tokens=30)
>>> measures(model, ["wind"])[["read", "sound"]].values.tolist()
[['wind', 'wɪnd']]
"""

from lexlib.global_space import stimuli
from lexlib.global_space.dynamics import Settled, activation, settle, trajectory
from lexlib.global_space.model import Model, load, scaled, train
from lexlib.global_space.scores import accuracy, match, measures, peak_is_right, read, sounds_right
from lexlib.global_space.slots import Slots, reasons

__all__ = [
    "Model",
    "Settled",
    "Slots",
    "accuracy",
    "activation",
    "load",
    "match",
    "measures",
    "peak_is_right",
    "read",
    "reasons",
    "scaled",
    "settle",
    "sounds_right",
    "stimuli",
    "train",
    "trajectory",
]
