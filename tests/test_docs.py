"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    c
    for n in "compounds global-space reading priming pseudowords".split()
    for c in re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{n}.md").read_text("utf-8"), re.S)
]


@pytest.mark.parametrize(
    "code", EXAMPLES, ids=lambda code: re.findall(r"import.* (\w+)\n", code)[-1]
)
def test_a_library_example_trains_a_model(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert any(
        hasattr(value, "save") for value in names.values() if not isinstance(value, type(re))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
