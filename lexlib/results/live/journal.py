"""The cells that have run since a run began: their code, what they used and what they showed."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from lexlib.cache import inputs
from lexlib.results.live import names

_SHOWN = ("display_data", "execute_result", "stream")


@dataclass(eq=False)
class Step:
    """One execution of a cell.

    Attributes
    ----------
    reads
        Each name that it used, with the step that wrote it or, for a parameter, its value's text.
    saved
        What it gave the run, by kind and name.
    """

    source: str = ""
    id: str | None = None
    count: int | None = None
    reads: dict[str, Any] = field(default_factory=dict)
    writes: set[str] = field(default_factory=set)
    saved: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    shown: list[dict[str, Any]] = field(default_factory=list)
    failed: bool = False
    finishes: bool = False


class Journal:
    """Follows a kernel's cells, from the one that makes it. Without a kernel there is one step.

    Calls to `owner`, the run, do not count as changes to it.
    `on_cell` is called after each cell, with its step and whether it only set parameters.
    """

    def __init__(
        self,
        shell: Any,
        parameters: Collection[str],
        owner: object,
        on_cell: Callable[[Step, bool], None],
    ) -> None:
        self.steps = [Step()]
        self.latest: dict[str, Any] = {}
        self._shell, self._parameters, self._on_cell = shell, parameters, on_cell
        self._owner, self._inputs = owner, len(inputs.log)
        if shell:
            self.latest = {name: repr(shell.user_ns.get(name)) for name in parameters}
            request = shell.kernel.get_parent()
            self._begin(request["content"]["code"], request["metadata"].get("cellId"))
            self._before: dict[str, Any] | None = {}  # the setup cell has bound its names by now
            del self.steps[0]
            shell.events.register("pre_run_cell", self._pre)
            shell.events.register("post_run_cell", self._post)
            self._send = shell.kernel.session.send
            shell.kernel.session.send = self._overhear

    @property
    def step(self) -> Step:
        """The cell that is running."""
        return self.steps[-1]

    def close(self) -> None:
        """Stop following."""
        if self._shell:
            self._shell.events.unregister("pre_run_cell", self._pre)
            self._shell.events.unregister("post_run_cell", self._post)
            self._shell.kernel.session.send, self._shell = self._send, None

    def note_inputs(self) -> None:
        """Give the files read since the last call to the running cell."""
        self.step.inputs.update(inputs.log[self._inputs :])
        self._inputs = len(inputs.log)

    def _pre(self, cell: Any) -> None:
        if self._before is None:  # else a magic is running a cell within a cell
            self._begin(cell.raw_cell, cell.cell_id)

    def _begin(self, source: str, id: str | None) -> None:
        namespace = self._shell.user_ns
        used = {name: self.latest.get(name) for name in names.reads(source, namespace)}
        self.steps.append(Step(source, id, reads=used))
        self._before = dict(namespace)
        self._request = self._shell.kernel.get_parent()["header"]["msg_id"]

    def _post(self, result: Any) -> None:
        step, namespace = self.step, self._shell.user_ns
        if self._before is None or (result and result.info.raw_cell != step.source):
            return
        before, self._before = self._before, None
        self.note_inputs()
        step.failed = not (result and result.success)
        step.count = result and result.execution_count
        shown = result is not None and result.result is not None
        # A branch may set a name to the very value that it had. That counts as setting it, unless
        # the value is another cell's.
        others = [n for n, by in self.latest.items() if getattr(by, "source", "") != step.source]
        theirs = {name: before[name] for name in others if name in before}
        written = names.writes(step.source, theirs, namespace, shown)
        for name in written:
            unchanged = step.failed and before.get(name) is namespace[name]
            if not (unchanged or namespace[name] is self._owner):
                step.writes.add(name)
        if setting := step is not self.steps[0] and self._only_sets(step):
            self.steps.pop()
            self.latest |= {n: repr(namespace[n]) for n in step.writes if n in self._parameters}
        else:
            self.latest |= dict.fromkeys(step.writes, step)
        self._on_cell(step, setting)

    def _only_sets(self, step: Step) -> bool:
        """Whether a cell is the parameter cell, or a line such as ``seed = 3``."""
        named = set(names.assigned(step.source))
        ours = named.intersection(self._parameters)
        computed = any(step.reads.values())
        most = 2 * len(ours) > len(self._parameters)
        return bool(ours) and not step.saved and (most or (ours == named and not computed))

    def _overhear(self, *arguments: Any, **options: Any) -> Any:
        """Send a message of the kernel's, and keep it if it is one of the cell's outputs."""
        message = self._send(*arguments, **options)
        with contextlib.suppress(KeyError, TypeError):
            ours = message["parent_header"]["msg_id"] == self._request
            passing = message["content"].get("transient")  # the progress bar
            if ours and message["header"]["msg_type"] in _SHOWN and not passing:
                self.step.shown.append(message)
        return message
