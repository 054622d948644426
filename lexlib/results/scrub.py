"""Take the machine, its user and the clock out of an executed notebook."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from lexlib.cache import locations

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOLDERS = re.compile(
    r"(?<![\w:/.<)\]])(?:[A-Za-z]:|~)?(?:[/\\]+[\w.@+~-][\w.@+~ -]*)+[/\\]+(?=[\w.])"
)


def save(executed: NotebookNode, injected: Mapping[str, Any], file: Path, home: Path) -> None:
    """Scrub a notebook and write it, with its links to the project as they will be from `home`."""
    notebook(executed, injected)
    executed.metadata["lexlib"] = {"study": file.name.partition(".")[0]}
    if home.is_relative_to(locations.root()):
        up = Path(os.path.relpath(locations.root(), home)).as_posix()
        for cell in executed.cells:
            if cell.cell_type == "markdown":
                cell.source = cell.source.replace("](../", f"]({up}/")
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(executed, file)


def for_terminal(output: NotebookNode) -> bool:
    """Whether an output is a message for the terminal of ``lexlib run``."""
    return output.get("metadata", {}).get("lexlib") == {"kind": "terminal"}


def notebook(executed: NotebookNode, injected: Mapping[str, Any]) -> None:
    """Scrub in place. `injected` is what papermill's parameter cell should show."""
    executed.metadata.pop("papermill", None)
    executed.metadata.pop("widgets", None)
    for number, cell in enumerate(executed.cells):
        tags = cell.metadata.get("tags")
        cell.metadata = {"tags": tags} if tags else {}
        cell["id"] = f"cell-{number}"
        if "injected-parameters" in (tags or ()):
            cell.source = "# Parameters\n" + "".join(f"{n} = {v!r}\n" for n, v in injected.items())
        if "outputs" in cell:  # `run.finish_early` is no error
            kept = (out for out in cell.outputs if out.get("ename") != "SystemExit")
            cell.outputs = [out for out in kept if not for_terminal(out)]
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                output.evalue = _names_only(output.evalue)
                output.traceback = [_names_only(line) for line in output.traceback]
            elif output.output_type == "stream" and output.name == "stderr":
                output.text = _names_only(output.text)


def _names_only(text: str) -> str:
    """A warning or traceback with each absolute path cut down to its file's name."""
    return _FOLDERS.sub("", _COLOUR.sub("", text))
