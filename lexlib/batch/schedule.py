"""Several notebooks side by side, with progress, and the summary of ``lexlib run``."""

import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from lexlib import compute
from lexlib.batch.execute import Job, Outcome, execute
from lexlib.results import claims, folder, profiles

_LONGEST_FIRST = ("priming", "reading", "compounds", "pseudowords", "global_space")


def plan(
    studies: Sequence[str], profile: str, typed: Mapping[str, str], out: Path | None
) -> list[Job]:
    """The checked jobs of one command. A parameter goes to each study that has it."""
    names = {study: profiles.defaults(study) for study in studies or profiles.usual(profile)}
    for name in typed:
        profiles.known(name, sorted(set().union(*names.values())), "parameter")
    chosen = {
        study: profiles.resolve(
            study,
            profile,
            {n: profiles.parse(study, n, text) for n, text in typed.items() if n in own},
        )
        for study, own in names.items()
    }
    if profile == "smoke" and not out:
        out = Path(tempfile.mkdtemp(prefix="lexlib-smoke-"))
    jobs = [
        Job(study, values, out.resolve() / study if out else folder.destination(study, values))
        for study, values in chosen.items()
    ]
    for job in jobs:
        job.check()
    return jobs


def run_all(jobs: Sequence[Job], cores: int | None = None) -> list[Outcome]:
    """Run the jobs on `cores` cores, and return their outcomes in order."""
    cores = cores or compute.cores()
    at_once = max(1, min(cores, len(jobs)))
    kernels: dict[int, int] = {}
    stopping = False
    sizes = [len(profiles.cells(job.study)) for job in jobs]
    layout = "{percentage:3.0f}% |{bar:20}| {elapsed} {desc}"
    bar = tqdm(total=sum(sizes), bar_format=layout, leave=False, disable=None)
    reached: dict[int, int] = {}

    def advance(number: int, cell: int) -> None:
        reached[number] = min(cell, sizes[number])
        running = [(n, at) for n, at in list(reached.items()) if at < sizes[n]]
        bar.n = sum(list(reached.values()))
        bar.set_description_str(", ".join(f"{jobs[n].study} {at}/{sizes[n]}" for n, at in running))

    def started(number: int, kernel: int) -> None:
        kernels[number] = kernel
        if stopping:
            os.kill(kernel, signal.SIGTERM)

    def work(number: int) -> Outcome:
        job = jobs[number]
        tqdm.write(f"{job.target.name}: started", sys.stderr)
        threads = -(-cores // at_once)
        outcome = execute(job, threads, lambda c: advance(number, c), lambda k: started(number, k))
        kernels.pop(number, None)
        advance(number, sizes[number])
        ending = "stopped" if stopping else "failed" if outcome.error else "done"
        tqdm.write(f"{job.target.name}: {ending} after {outcome.seconds:.0f} s", sys.stderr)
        return outcome

    ranks = {study: rank for rank, study in enumerate(_LONGEST_FIRST)}
    order = sorted(range(len(jobs)), key=lambda n: ranks.get(jobs[n].study, len(ranks)))
    with bar, ThreadPoolExecutor(at_once) as pool:
        try:
            futures = {number: pool.submit(work, number) for number in order}
            return [futures[number].result() for number in range(len(jobs))]
        except BaseException:
            stopping = True
            pool.shutdown(wait=False, cancel_futures=True)
            for kernel in list(kernels.values()):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(kernel, signal.SIGTERM)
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
    """A table of each finished study's verdicts and folder."""
    rows = []
    for job in (outcome.job for outcome in outcomes if not outcome.error):
        counts = claims.totals(folder.read_table(job.target / "claims.csv"))
        rows.append({"study": job.study, **counts, "files": place(job.target)})
    return pd.DataFrame(rows).to_string(index=False) if rows else ""
