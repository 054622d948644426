"""The order of a study's text and outputs, taken from its notebook."""

import fnmatch
import itertools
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
    """Whether the run kept its notebook, as those of ``lexlib run`` do."""
    return f"{one.study}.ipynb" in one.record["files"]


def parts(one: Saved) -> list[Part]:
    """Every saved output once, among the notebook's text, with the references last."""
    cells = profiles.cells(one.study)
    if is_executed(one):
        cells = json.loads((one.path / f"{one.study}.ipynb").read_text("utf-8"))["cells"]
    waiting = _placed(one, cells)
    replicated = one.record["parameters"].get("replicate", True)
    found: list[Part] = []
    for number, cell in enumerate(cells):
        if cell["cell_type"] == "markdown":
            if replicated or not _skipped(cells[number + 1 :]):
                texts = re.split(r"(?m)^(?=## )", _source(cell))
                found += [Part("markdown", text) for text in texts if text.strip()]
            continue
        for shown in _shown(cell):
            due = [(part.kind, part.name) for at, part in waiting if at <= number]
            if shown.text:
                found.append(shown)
            elif (shown.kind, shown.name) in due:
                found += [waiting.pop(0)[1] for _ in range(due.index((shown.kind, shown.name)) + 1)]
        while waiting and waiting[0][0] <= number:
            found.append(waiting.pop(0)[1])
        if "run.verdicts()" in _source(cell) and len(one.claims):
            found.append(Part("claims"))
    if len(one.claims) and Part("claims") not in found:
        found.append(Part("claims"))
    return _arranged(found, replicated)


def _source(cell: Cell) -> str:
    return "".join(cell["source"])


def _skipped(following: list[Cell]) -> bool:
    """Whether the code that a text introduces is all replication."""
    code = list(itertools.takewhile(lambda cell: cell["cell_type"] == "code", following))
    return bool(code) and all(_source(cell).startswith("# Replication") for cell in code)


def _shown(cell: Cell) -> Iterator[Part]:
    for output in cell.get("outputs", ()):
        tag = output.get("metadata", {}).get("lexlib", {})
        if tag.get("kind") == "prose":
            text = "".join(output["data"]["text/markdown"])
            if not text.startswith("Files written "):
                yield Part("prose", text)
        elif tag:
            yield Part(tag["kind"], name=tag["name"])
        elif output.get("name") == "stdout" and (text := "".join(output["text"]).rstrip()):
            yield Part("printed", text)


def _placed(one: Saved, cells: list[Cell]) -> list[tuple[int, Part]]:
    """Each output with its cell: the one that shows it, or else the next that could save it."""
    shows = {(p.kind, p.name): n for n, cell in enumerate(cells) for p in _shown(cell)}
    outputs = [Part(o["kind"], o["caption"], o["name"]) for o in one.record["outputs"]]
    placed, at = [], 0
    for number, part in enumerate(outputs):
        later = (shows.get((other.kind, other.name)) for other in outputs[number:])
        span = range(at, next(filter(None, later), len(cells) - 1) + 1)
        named = [n for n in span if _saves(cells[n], part)]
        computed = [n for n in span if re.search(rf"run\.{part.kind}\(\s*\w\w", _source(cells[n]))]
        at = shows.get((part.kind, part.name)) or [*named, *computed, at][0]
        placed.append((at, part))
    return sorted(placed, key=lambda pair: pair[0])


def _saves(cell: Cell, part: Part) -> bool:
    """Whether a cell's code names an output."""
    code = _source(cell) if cell["cell_type"] == "code" else ""
    written = re.findall(rf"""\.(?:{part.kind}|stored)\(\s*f?["']([^"']+)""", code)
    patterns = [re.sub(r"\{.*?\}", "*", text) for text in written]
    patterns += ["own_*"] * ("own.report(" in code)
    return any(fnmatch.fnmatchcase(part.name, pattern) for pattern in patterns)


def _arranged(found: list[Part], replicated: bool) -> list[Part]:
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
        optional = is_named(section, "Your own" if replicated else "") and not methods
        return optional and not any(part.name for part in section)

    kept = [section for section in sections if not is_idle(section)]
    kept.sort(key=lambda section: is_named(section, "References"))
    return [part for section in kept for part in section]
