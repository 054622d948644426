"""Several notebooks side by side, with progress, and the summary of ``lexlib run``."""

import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from lexlib.batch.jobs import Job, Outcome
from lexlib.cache import store
from lexlib.results import claims, folder, profiles, provenance
from lexlib.running import bar, cores

_LONGEST_FIRST = ("megastudies", "priming", "your_words", "reading", "compounds", "pseudowords")


def run_all(jobs: Sequence[Job], most: int | None = None) -> list[Outcome]:
    """Run the jobs on `most` cores, and return their outcomes in order.

    Each notebook has one core while others wait. The last ones share those that fall idle.
    """
    from lexlib.batch.execute import execute  # papermill is slow to import

    most = most or cores.available()
    stop, lock, said = threading.Event(), threading.Lock(), set()
    sizes = [len(profiles.cells(job.study)) for job in jobs]
    reached, left = [0] * len(jobs), len(jobs)

    def share_out(finished: int) -> None:
        nonlocal left
        with lock, store.whole(share) as draft:
            left -= finished
            draft.write_text(str(-(-most // max(1, left))))

    def advance(number: int, cell: int) -> None:
        reached[number] = min(cell, sizes[number])
        progress.done = sum(reached)

    def relay(message: str) -> None:
        if message not in said:
            said.add(message)
            bar.say(message)

    def work(number: int) -> Outcome:
        job = jobs[number]
        bar.say(f"{job.target.name}: started")
        shared = replace(job, environment={**variables, **job.environment})
        outcome = execute(shared, stop.is_set, lambda cell: advance(number, cell), relay)
        advance(number, sizes[number])
        share_out(1)
        ending = "done" if not outcome.error else "stopped" if stop.is_set() else "failed"
        bar.say(f"{job.target.name}: {ending} after {outcome.seconds:.0f} s")
        for note in outcome.notes:
            bar.say(f"{place(job.target)}: {note}")
        return replace(outcome, job=job)

    ranks = {study: rank for rank, study in enumerate(_LONGEST_FIRST)}
    order = sorted(range(len(jobs)), key=lambda n: ranks.get(jobs[n].study, len(ranks)))
    with (
        tempfile.TemporaryDirectory(prefix="lexlib-") as scratch,
        bar.task("Cells", sum(sizes)) as progress,
        ThreadPoolExecutor(max(1, min(most, len(jobs)))) as pool,
    ):
        share = Path(scratch, "cores")
        variables = {cores.SHARE: str(share), provenance.BEGAN: str(time.time())}
        share_out(0)
        try:
            futures = {number: pool.submit(work, number) for number in order}
            return [futures[number].result() for number in range(len(jobs))]
        except BaseException:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
            raise


def place(path: Path) -> str:
    """A path as the user would type it from the current folder."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def failure(outcome: Outcome) -> str:
    """One line on a failed job, with where its partial notebook is."""
    partial = outcome.job.partial
    kept = f" (partial notebook: {place(partial)})" if partial.exists() else ""
    return f"{outcome.job.target.name} failed: {outcome.error}{kept}"


def summary(outcomes: Sequence[Outcome]) -> str:
    """A table of the verdicts on each finished study's predictions, and where the files are."""
    rows, others = [["study", *claims.VERDICTS, "files"]], []
    for job in (outcome.job for outcome in outcomes if not outcome.error):
        counts = claims.totals(folder.read_table(job.target / "claims.csv")).values()
        if any(counts):
            rows.append([job.study, *map(str, counts), place(job.target)])
        else:
            others.append(f"{job.study}: files written in {place(job.target)}")
    name, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([study.ljust(name), *map(str.rjust, counts, widths), files])
        for study, *counts, files in rows
    ]
    return "\n".join(lines * (len(rows) > 1) + others)
