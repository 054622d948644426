"""A notebook to run, with its parameters and its folder, and how it ended."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexlib.results import folder, profiles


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
        return {n: value for n, value in self.parameters.items() if n not in own or value != own[n]}

    def check(self) -> None:
        """Refuse a target that cannot be written, or where someone else's file is in the way."""
        folder.refuse_clashes(self.target, [f"{self.study}.ipynb", "claims.csv", folder.PROVENANCE])
        folder.refuse_unwritable(self.target)


@dataclass(frozen=True)
class Outcome:
    """How a job ended. `error` is empty if it was published; `notes` say what that moved."""

    job: Job
    seconds: float
    error: str = ""
    notes: Sequence[str] = ()


def plan(
    studies: Sequence[str], profile: str, typed: Mapping[str, str], out: Path | None
) -> list[Job]:
    """The jobs of one command, with checked parameters."""
    chosen = profiles.choose(studies, profile, typed)
    if profile == "smoke" and not out:
        out = Path(tempfile.mkdtemp(prefix="lexlib-smoke-"))
    return [
        Job(study, values, out.resolve() / study if out else folder.destination(study, values))
        for study, values in chosen.items()
    ]
