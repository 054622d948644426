"""Cells on Dask workers that share a file system with the command."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexlib.batch.jobs import Job, Outcome
from lexlib.errors import InputError

_PASSED_ON = ("LEXLIB_CACHE", "LEXLIB_DATA")
_PATIENCE = 15  # seconds for a scheduler to answer


def run_all(jobs: Sequence[Job], address: str) -> list[Outcome]:
    """Run the jobs, one to a worker's thread. Dask gives a dead worker's job to another."""
    try:
        import distributed
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install ".[dask]" in the checkout') from error
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    variables = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    outcomes = {}
    with client:
        if not client.nthreads():
            print("The scheduler has no workers yet: waiting for them", file=sys.stderr)
        jobs[0].target.parent.mkdir(parents=True, exist_ok=True)
        futures = {
            client.submit(_work, replace(job, environment=variables), Path.cwd(), pure=False): job
            for job in jobs
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            job = futures[future]
            try:
                outcome = future.result()
            except Exception as error:  # its workers kept dying, or the scheduler did
                outcome = Outcome(job, 0, " ".join(f"{type(error).__name__}: {error}".split()))
            outcomes[job.target] = outcome
            ending = "failed" if outcome.error else "done"
            count = f"{len(outcomes)}/{len(jobs)}"
            print(f"{job.target.name}: {ending} ({count})", file=sys.stderr)
            for note in outcome.notes:
                print(f"{job.target.name}: {note}", file=sys.stderr)
    return [outcomes[job.target] for job in jobs]


def _work(job: Job, here: Path) -> Outcome:
    """Run a job on a worker, from the folder in which the command was typed."""
    if not (here.is_dir() and job.target.parent.is_dir()):
        return Outcome(job, 0, "the worker cannot see the project: they must share a file system")
    os.chdir(here)
    import distributed

    from lexlib.batch.execute import execute

    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Dask cannot stop a thread. It marks the task once the command that wanted it has gone.
    return execute(job, stopped=lambda: task.state == "cancelled")
