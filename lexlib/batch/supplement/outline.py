"""The order of a study's text and outputs, taken from its notebook."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lexlib.batch.saved import Saved
from lexlib.results import profiles

Cell = dict[str, Any]


class Part(NamedTuple):
    """Text (``markdown``, ``prose``, ``printed``), a saved output, or the ``claims``."""

    kind: str
    text: str = ""
    name: str = ""


def is_executed(one: Saved) -> bool:
    """Whether the run kept its notebook. In format 1, Run All did not."""
    return f"{one.study}.ipynb" in one.record["files"]


def parts(one: Saved) -> list[Part]:
    """Every saved output once, among the notebook's text, with the references last."""
    outputs = [Part(o["kind"], o["caption"], o["name"]) for o in one.record["outputs"]]
    if is_executed(one):
        cells = json.loads((one.path / f"{one.study}.ipynb").read_text("utf-8"))["cells"]
        found = list(_in_order(cells, outputs))
    else:
        cells = profiles.cells(one.study) if one.study in profiles.studies() else []
        texts = [part for cell in cells for part in _texts(cell)]
        found = [*texts, Part("markdown", "## Results"), *outputs]
    if Part("claims") not in found:
        found.append(Part("claims"))
    found = [part for part in found if part.kind != "claims" or len(one.claims)]
    whole = is_executed(one) and one.record["parameters"].get("replicate", True)
    return _arranged(found, whole)


def _in_order(cells: list[Cell], outputs: list[Part]) -> Iterator[Part]:
    waiting = _placed(outputs, cells)
    for number, cell in enumerate(cells):
        yield from _texts(cell)
        for shown in _shown(cell):
            due = [(part.kind, part.name) for at, part in waiting if at <= number]
            if shown.text or shown.kind == "claims":
                yield shown._replace(name="")
            elif (shown.kind, shown.name) in due:
                for _ in range(due.index((shown.kind, shown.name)) + 1):
                    yield waiting.pop(0)[1]
        while waiting and waiting[0][0] <= number:
            yield waiting.pop(0)[1]


def _texts(cell: Cell) -> list[Part]:
    sections = re.split(r"(?m)^(?=## )", _source(cell)) if cell["cell_type"] == "markdown" else []
    return [Part("markdown", text) for text in sections if text.strip()]


def _source(cell: Cell) -> str:
    return "".join(cell["source"])


def _shown(cell: Cell) -> Iterator[Part]:
    for output in cell.get("outputs", ()):
        tag = output.get("metadata", {}).get("lexlib", {})
        if tag.get("kind") == "prose":
            text = "".join(output["data"]["text/markdown"])
            if not text.startswith("Files written "):  # format 1 tagged this too
                yield Part("prose", text)
        elif tag.get("name"):
            yield Part(tag["kind"], name=tag["name"])
        elif output.get("name") == "stdout" and (text := "".join(output["text"]).rstrip()):
            yield Part("printed", text)


def _placed(outputs: list[Part], cells: list[Cell]) -> list[tuple[int, Part]]:
    """Each output with the cell that shows it.

    One that is not shown goes between its neighbours: in the cell that quotes its name, or else
    the first that saves one of its kind. The user's own stay together.
    """
    shows = {(p.kind, p.name): n for n, cell in enumerate(cells) for p in _shown(cell)}
    code = [_source(cell) * bool(cell.get("execution_count")) for cell in cells]
    placed, at = [], 0
    for number, part in enumerate(outputs):
        later = (shows.get((other.kind, other.name)) for other in outputs[number:])
        span = range(at, next(filter(None, later), len(cells) - 1) + 1)
        signs = [f'"{part.name}"'] + [f"run.{part.kind}("] * (not part.name.startswith("own_"))
        likely = (n for sign in signs for n in span if sign in code[n])
        at = shows.get((part.kind, part.name)) or next(likely, at)
        placed.append((at, part))
    return sorted(placed, key=lambda pair: pair[0])


def _arranged(found: list[Part], whole: bool) -> list[Part]:
    """Drop the sections on what the run left out, and close with the references."""
    sections: list[list[Part]] = [[]]
    for part in found:
        if part.kind == "markdown" and part.text.startswith("## "):
            sections.append([])
        sections[-1].append(part)

    def is_named(section: list[Part], heading: str) -> bool:
        return bool(section) and section[0].text.startswith(f"## {heading}")

    def is_idle(section: list[Part]) -> bool:
        methods = any(is_named(section, name) for name in ("Data", "The model", "References"))
        optional = is_named(section, "Your own" if whole else "") and not methods
        return optional and not any(p.name or p.kind == "claims" for p in section)

    kept = [section for section in sections if not is_idle(section)]
    kept.sort(key=lambda section: is_named(section, "References"))
    return [part for section in kept for part in section]
