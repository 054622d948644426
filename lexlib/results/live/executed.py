"""The notebook as it ran, put together from its saved text and the journal's cells."""

from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

from lexlib.results.live.journal import Step
from lexlib.results.live.review import Book, Place


def notebook(book: Book, ran: Mapping[Place, Step]) -> NotebookNode:
    """The book with the code and outputs that ran, and a cell for the parameters' real values."""
    cells: dict[Place, NotebookNode] = {}
    for index, cell in enumerate(book.cells):
        source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        make = v4.new_code_cell if cell["cell_type"] == "code" else v4.new_markdown_cell
        if "injected-parameters" not in tags:
            cells[index, 0] = make(source, metadata={"tags": tags})
    for place, step in ran.items():
        outputs = [v4.output_from_msg(_plain(message)) for message in step.shown]
        cells[place] = v4.new_code_cell(step.source, execution_count=step.count, outputs=outputs)
    setup = min(ran)
    cells[setup[0], setup[1] - 1] = v4.new_code_cell(metadata={"tags": ["injected-parameters"]})
    metadata = nbformat.from_dict(book.content.get("metadata", {}))
    return v4.new_notebook(cells=[cells[place] for place in sorted(cells)], metadata=metadata)


def _plain(message: dict[str, Any]) -> dict[str, Any]:
    return {"header": message["header"], "content": nbformat.from_dict(message["content"])}
