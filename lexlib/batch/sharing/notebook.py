"""An executed notebook that shows no more than the tables that are shared."""

import json
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

_WITHHELD = "This output is withheld, as it may show the authors' own data."


def code(file: Path) -> str:
    """A notebook's text and code, but for its parameters."""
    cells = json.loads(file.read_text("utf-8"))["cells"] if file.exists() else []
    return "\n".join("".join(cell["source"]) for cell in cells if not _has_parameters(cell))


def reduce(
    file: Path,
    changed: Mapping[str, tuple[pd.DataFrame, str] | None],
    recode: Callable[[str], str],
) -> None:
    """Rewrite a notebook with its saved outputs alone. `changed` has new tables and captions."""
    notebook = json.loads(file.read_text("utf-8"))
    for cell in notebook["cells"]:
        if _has_parameters(cell):
            cell["source"] = recoded(cell["source"], recode)
        if "outputs" in cell:
            shown = [_output(output, changed, recode) for output in cell["outputs"]]
            note = _display({"text/plain": _WITHHELD}, {})
            cell["outputs"] = [*filter(None, shown), *[note] * (None in shown)]
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", "utf-8")


def recoded(value: Any, recode: Callable[[str], str]) -> Any:
    """Text, or a list of it, with its labels recoded."""
    if isinstance(value, list):
        return [recoded(part, recode) for part in value]
    return recode(value) if isinstance(value, str) else value


def _has_parameters(cell: dict[str, Any]) -> bool:
    return any(tag.endswith("parameters") for tag in cell["metadata"].get("tags", ()))


def _display(data: dict[str, Any], metadata: dict[str, Any]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def _output(
    output: dict[str, Any],
    changed: Mapping[str, tuple[pd.DataFrame, str] | None],
    recode: Callable[[str], str],
) -> dict[str, Any] | None:
    tag = output.get("metadata", {}).get("lexlib")
    if not tag:
        return None
    data = output["data"]
    if tag["kind"] in ("table", "figure") and tag["name"] in changed:
        if (new := changed[tag["name"]]) is None:
            return None
        head = new[0].head(12)
        page = f"<p>{escape(recode(new[1]))}</p>{head.to_html(index=False, border=0)}"
        page = f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'
        data = {"text/html": page, "text/plain": head.to_string(index=False)}
        return _display(data, {"lexlib": tag | {"kind": "table"}})
    texts = {kind: recoded(text, recode) for kind, text in data.items() if kind.startswith("text/")}
    return _display(data | texts, output["metadata"])
