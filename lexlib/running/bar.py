"""One progress bar for all the loops under way, which leaves nothing behind.

It is a line on a terminal and a passing output in Jupyter. A log or a batch run gets none.
"""

import contextlib
import contextvars
import html
import shutil
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

DELAY = 1.5
"""Seconds of work before the bar appears."""
_TICK = 0.25
_lock = threading.RLock()


@dataclass(eq=False)
class Task:
    """A loop under way. One with no name counts calls that run side by side."""

    what: str
    total: int | None
    done: int = 0

    def advance(self) -> None:
        """Count a step."""
        self.done += 1


def live_shell() -> Any:
    """The IPython shell of a notebook that a person is running, or else None."""
    shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    request = shell.kernel.get_parent().get("content", {}) if hasattr(shell, "kernel") else {}
    return shell if request.get("allow_stdin") else None  # papermill allows no input


class _Bar:
    """Redraws itself from a thread, so that its clock runs while Numba compiles."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self._shell = live_shell()
        self._began, self._id, self._shown = time.monotonic(), uuid.uuid4().hex, False
        self._closed = threading.Event()
        if self._shell or (sys.stderr and sys.stderr.isatty()):
            context = contextvars.copy_context()  # by which the kernel knows the cell
            threading.Thread(target=context.run, args=[self._run], daemon=True).start()
        if self._shell and clear not in self._shell.events.callbacks["post_run_cell"]:
            self._shell.events.register("post_run_cell", clear)

    def _run(self) -> None:
        while not self._closed.wait(_TICK if self._shown else DELAY):
            with _lock:
                if self.tasks and not self._closed.is_set():
                    self._draw(*self._state())

    def _state(self) -> tuple[float, str]:
        """The share that is done of the outermost loop, and each kind of loop's count."""
        counts: dict[str, list[Task]] = {}
        for one in self.tasks:
            counts.setdefault(one.what, []).append(one)
        parts = []
        for what, same in counts.items():
            done, total = sum(one.done for one in same), sum(one.total or 0 for one in same)
            if what:
                parts.append(f"{what} {done:,}" + f"/{total:,}" * bool(total))
        first, *inner = [one for one in self.tasks if (one.total or 0) > 1] or self.tasks
        next_in = [one for one in inner if one.what == inner[0].what and one.what != first.what]
        part = sum(min(1, one.done / (one.total or 1)) for one in next_in)
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        share = min(1, (first.done + part) / first.total) if first.total else 0
        return share, f"{minutes}:{seconds:02} {', '.join(parts) or 'Working'}"

    def _draw(self, share: float, text: str) -> None:
        if self._shell:
            self._send(
                {"text/html": f'<progress value="{share:.3f}"></progress> {html.escape(text)}'}
            )
        else:
            line = f"{share:4.0%} |{'#' * round(20 * share):20}| {text}"
            self._write(line)
        self._shown = True

    def _send(self, bundle: dict[str, str]) -> None:
        self._shell.display_pub.publish(
            bundle, transient={"display_id": self._id}, update=self._shown
        )

    def _write(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line:{width}.{width}}", end="\r", file=sys.stderr, flush=True)

    def close(self) -> None:
        self._closed.set()
        self.wipe()

    def wipe(self) -> None:
        if self._shown:
            self._send({}) if self._shell else self._write("")


_open: list[_Bar] = []


@contextlib.contextmanager
def task(what: str, total: int | None) -> Iterator[Task]:
    """Count a loop in the bar for the length of a block."""
    one = Task(what, total)
    with _lock:
        _open[:] = _open or [_Bar()]
        bar = _open[0]
        bar.tasks.append(one)
    try:
        yield one
    finally:
        with _lock:
            bar.tasks.remove(one)
            if not bar.tasks and bar in _open:
                _open.pop().close()


def say(text: str) -> None:
    """Print a message on standard error, in the bar's place. The bar comes back below it."""
    with _lock:
        for bar in _open:
            bar.wipe()
        print(text, file=sys.stderr, flush=True)


def clear(*_: object) -> None:
    """Take the bar away. A traceback can keep an interrupted loop from ever ending."""
    with _lock:
        if _open:
            _open.pop().close()
