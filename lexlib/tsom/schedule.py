"""How large a map is, how long it learns and how fast. The paper gives only its own 40 x 40 x 100.

Every constant was chosen for recoding accuracy, nodes in use and letters predicted.
"""

from typing import NamedTuple

from lexlib.tsom.ticks import Rates

WORK = 1.1e10
"""The most nodes times symbols that training takes by default: twice the paper's run."""
FEW_WINS = 400
"""With fewer wins a node than this, the slow schedule ends before the map has settled."""


class Schedule(NamedTuple):
    """The links' mean at the start, the temporal rate's two ends, and the first neighbourhood."""

    initial: float
    first_rate: float
    last_rate: float
    sigma: float

    def at(self, epoch: int, epochs: int, fixed: Rates) -> Rates:
        """The rates of one epoch. Both neighbourhoods stop shrinking after six."""
        done = epoch / max(epochs - 1, 1)
        shrink = (0.3 / self.sigma) ** min(1, done * epochs / 6)
        return fixed._replace(
            input=0.1 * 0.2**done,
            temporal=self.first_rate * (self.last_rate / self.first_rate) ** done,
            sigma=self.sigma * shrink,
            temporal_sigma=fixed.temporal_sigma * shrink,
        )


def choose(rows: int, columns: int, symbols: float, quick: bool | None) -> Schedule:
    """The schedule for a map that will be shown so many symbols.

    A node settles only when its random links have worn away, which takes about 80 wins on the slow
    schedule. The quick one starts them just strong enough to recruit an unused node.
    """
    wins = symbols / (rows * columns)
    if not (wins < FEW_WINS if quick is None else quick):
        return Schedule(0.5, 0.1, 0.005, min(3, 1 + (rows + columns) / 40))
    rate = min(max(11 / wins, 0.1), 0.3)
    return Schedule(min(3 / (rows * columns), 0.5), rate, rate / 10, 1.0)


def length(nodes: int, symbols: float) -> tuple[int, float]:
    """The epochs that `WORK` allows at so many symbols each, and the share of those to show."""
    allowed = WORK / (nodes * symbols)
    return int(min(max(allowed, 12), 100)), min(allowed / 12, 1)


def side_for(words: int) -> int:
    """The side of a square map for so many words: the paper's 40 for 750.

    A longer list gets as many nodes a word, up to a side of 120. A shorter one shares fewer
    sequences, and gets more.
    """
    return min(max(6, round(40 * (words / 750) ** (0.3 if words < 750 else 0.5))), 120)
