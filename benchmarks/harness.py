"""What a benchmark is made of.

A file ``bench_<name>.py`` defines ``CASES``, a list of `Case`. Its peers' packages are listed in
``requirements-<name>.txt``. Import a peer inside its function, so that its memory is not counted
as ours::

    def ours():
        words = load()                                 # not timed
        return timed(lambda: model.fit(words).weights)

    def theirs():
        import peer                                    # if it is missing, the row says so
        words = load()
        run = timed(lambda: peer.fit(words, epochs=2))
        return run.scaled(50, "2 of 100 epochs")       # only if a full run takes too long

    def check(ours, theirs):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
        return "weights agree to 1e-6"

    CASES = [Case("model: 1,000 words", ours, [Peer("peer 1.0", theirs, check)])]

Each side runs in a fresh process, on one thread. Times are CPU seconds, which other work on the
machine disturbs less than it does the clock. ``ours_peak_mb`` is the peak of our whole process.
"""

import dataclasses
import time
from collections.abc import Callable, Sequence
from typing import Any


class Missing(Exception):
    """A peer or a data set is not installed. The message goes in the row's note."""


@dataclasses.dataclass(frozen=True)
class Timing:
    """CPU seconds, a result that can be pickled for the check, and a note for the row."""

    seconds: float
    result: Any
    note: str = ""

    def scaled(self, factor: float, short_run: str) -> "Timing":
        """The time of a job `factor` times the size, with a note that it is extrapolated."""
        return Timing(self.seconds * factor, self.result, f"extrapolated from {short_run}")


@dataclasses.dataclass(frozen=True)
class Peer:
    """Another program's run of a case.

    ``check(ours, theirs)`` gets both results. It raises AssertionError unless they show the same
    computation, and returns a few words on what agreed.
    """

    name: str
    run: Callable[[], Timing]
    check: Callable[[Any, Any], str | None]


@dataclasses.dataclass(frozen=True)
class Case:
    """One job. It gives a row for each peer, or one row if it has none.

    With a `headline`, which says it in plain words, it goes into the README.
    """

    name: str
    ours: Callable[[], Timing]
    peers: Sequence[Peer] = ()
    note: str = ""
    headline: str = ""


def timed(
    work: Callable[[], Any], warm_up: Callable[[], Any] | None = None, repeats: int = 5
) -> Timing:
    """The best of up to `repeats` runs, after a warm-up. It stops repeating after two seconds.

    The warm-up is one run of `work`, unless a smaller job is given.
    """
    (warm_up or work)()
    times: list[float] = []
    while len(times) < repeats and sum(times) < 2:
        result = None  # or the peak would hold two results
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return Timing(min(times), result)
