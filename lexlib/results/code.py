"""The code behind a run: its notebook's cells, and the parts of lexlib that they reach."""

import ast
import re
from collections.abc import Mapping, Sequence

from lexlib.cache import keys, syntax
from lexlib.results import profiles

_NOTEBOOK = "lexlib.notebook"
_BY_THE_RUN = """
from lexlib.figures import save, use_style
from lexlib.results.claims import Rule, weigh
save, use_style, Rule, weigh
"""


def cells(study: str) -> list[str]:
    """The code of a study's source notebook, without its parameters."""
    return [
        "".join(cell["source"])
        for cell in profiles.cells(study)
        if cell["cell_type"] == "code" and "parameters" not in cell["metadata"].get("tags", ())
    ]


def statements(cell: str) -> list[ast.stmt]:
    """A cell's Python. What is not Python, such as a magic, counts as text."""
    for code in (cell, re.sub(r"(?m)^(\s*)([%!].*)", lambda m: f"{m[1]}magic({m[2]!r})", cell)):
        try:
            return ast.parse(code).body
        except (SyntaxError, ValueError):
            continue
    return ast.parse(f"magic({cell!r})").body


def reached(body: list[ast.stmt], source: keys.Source = keys.at_start) -> dict[str, str]:
    """Checksums of what some statements use of lexlib."""
    file = f"{_NOTEBOOK.replace('.', '/')}.py"
    # As one definition, so that an import counts only by what is used of it.
    text = ast.unparse(ast.If(ast.Constant(1), body or [ast.Pass()], []))
    roots = [(_NOTEBOOK, (syntax.LOOSE,))]
    found = keys.checksums(roots, lambda name: text if name == file else source(name))
    found.pop(file, None)
    return found


def own(code: Sequence[str]) -> str:
    """The checksum of a notebook's own code, blind to comments and layout."""
    return syntax.checksum([statement for cell in code for statement in statements(cell)])


def checksums(
    study: str, code: Sequence[str], source: keys.Source = keys.at_start
) -> dict[str, str]:
    """The checksum of a notebook's code, and of what it uses in each of lexlib's files."""
    body = [statement for cell in [*code, _BY_THE_RUN] for statement in statements(cell)]
    return {f"notebooks/{study}.ipynb": own(code)} | reached(body, source)


def changed(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """The files whose checksums differ."""
    return [name for name in {**then, **now} if then.get(name) != now.get(name)]
