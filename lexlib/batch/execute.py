"""One notebook through papermill, into its folder of results."""

import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from lexlib.batch import scrub
from lexlib.errors import InputError
from lexlib.results import folder, profiles

logging.getLogger("papermill").setLevel(logging.CRITICAL)
logging.getLogger("papermill.translators").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Job:
    """A study to run with checked `parameters`, the folder for its results and extra variables."""

    study: str
    parameters: Mapping[str, Any]
    target: Path
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def partial(self) -> Path:
        """Where the notebook is kept if it fails."""
        return self.target.with_name(f"{self.target.name}.failed.ipynb")

    @property
    def changes(self) -> dict[str, Any]:
        """The parameters that differ from the notebook's own."""
        own = profiles.defaults(self.study)
        return {name: value for name, value in self.parameters.items() if value != own.get(name)}

    def check(self) -> None:
        """Refuse a target in which the run would replace someone else's file."""
        folder.refuse_clashes(self.target, [f"{self.study}.ipynb", "claims.csv", folder.PROVENANCE])


@dataclass(frozen=True)
class Outcome:
    """How a job ended. `error` is empty if its results were published."""

    job: Job
    seconds: float
    error: str = ""


def execute(
    job: Job,
    threads: int = 1,
    on_cell: Callable[[int], object] = int,
    on_kernel: Callable[[int], object] = int,
) -> Outcome:
    """Run a job, and publish its results only if every cell succeeds.

    `on_cell` gets each cell's index as it starts, and `on_kernel` the kernel's process id.
    """
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="lexlib-", ignore_cleanup_errors=True) as scratch:
        draft, executed = Path(scratch, job.study), Path(scratch, "executed.ipynb")
        variables = {folder.DRAFT: str(draft), "LEXLIB_JOBS": str(threads), "TQDM_DISABLE": "1"}
        variables[folder.STUDY] = job.study
        error = ""
        try:
            papermill.execute_notebook(
                profiles.notebook(job.study),
                executed,
                job.changes,
                kernel_name="python3",
                kernel_manager_class=_kernel({**variables, **job.environment}, on_kernel),
                on_cell_start=lambda cell, cell_index: on_cell(cell_index),
                progress_bar=False,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                start_timeout=300,
            )
            if not (draft / folder.PROVENANCE).exists():
                raise InputError("the notebook never called run.finish()")
            _keep(job, executed, draft / f"{job.study}.ipynb")
            folder.publish(draft, job.target)
        except Exception as failure:  # whatever it was, the other notebooks go on
            error = _explain(failure, executed)
        if _is_ours(job.partial):
            job.partial.unlink()
        if error and executed.exists() and not os.path.lexists(job.partial):
            _keep(job, executed, job.partial)
    return Outcome(job, time.monotonic() - began, error)


def _kernel(variables: Mapping[str, str], on_kernel: Callable[[int], object]) -> type:
    """A manager whose kernel is this Python, whatever kernels the user has registered."""

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            environment = {**os.environ, **variables}
            environment.pop("MPLBACKEND", None)
            await super().start_kernel(**options, **quiet, env=environment)
            on_kernel(getattr(self.provisioner, "pid"))  # noqa: B009

    return Manager


def _keep(job: Job, executed: Path, target: Path) -> None:
    notebook = nbformat.read(executed, as_version=4)
    for cell in notebook.cells:
        if "outputs" in cell:  # `run.finish_early` is no error
            cell.outputs = [out for out in cell.outputs if out.get("ename") != "SystemExit"]
    scrub.notebook(notebook, profiles.shareable(job.study, job.changes))
    notebook.metadata["lexlib"] = {"study": job.study}
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)


def _is_ours(path: Path) -> bool:
    try:
        return "lexlib" in nbformat.read(path, as_version=4).metadata
    except Exception:  # absent, or not a notebook
        return False


def _explain(failure: Exception, executed: Path) -> str:
    """One line that names the cell and the error."""
    if isinstance(failure, papermill.PapermillExecutionError):
        first = failure.evalue.strip().partition("\n")[0]
        return f"cell In [{failure.exec_count}]: {failure.ename}: {first}"
    cells = nbformat.read(executed, as_version=4).cells if executed.exists() else []
    code = [cell.metadata.get("papermill", {}) for cell in cells if cell.cell_type == "code"]
    stopped = [n for n, state in enumerate(code, 1) if state.get("status") in ("running", "failed")]
    where = f"cell In [{stopped[0]}]: " if stopped else ""
    return f"{where}{type(failure).__name__}: {failure}"
