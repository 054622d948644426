"""The supplement's text, written once as HTML, from which the PDF is also set."""

import base64
import itertools
import json
import re
import shutil
import tempfile
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
import typst
from bs4 import BeautifulSoup, Tag
from PIL import Image

from lexlib.batch import saved
from lexlib.batch.saved import Saved
from lexlib.batch.supplement import outline, prose, tables
from lexlib.results import claims
from lexlib.stats.tables import Cells, describe

TITLE = "Supplementary material"
_HERE = Path(__file__).parent
_DPI = 200


class Document:
    """Numbers the figures and tables of some runs, which are named by their folders in the zip."""

    def __init__(self, runs: Mapping[str, Saved], guide: str) -> None:
        self._numbers = {"Figure": itertools.count(1), "Table": itertools.count(1)}
        self._vectors: list[Path] = []
        studies = [self._study(name, one) for name, one in runs.items()]
        self._body = "\n".join([_overview(runs), prose.html(guide), *studies])

    def html(self) -> str:
        """One page, with its pictures and style inside it."""
        page = BeautifulSoup(self._body, "html.parser")
        lists = _navigation(page)
        policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        return (
            '<!DOCTYPE html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{TITLE}</title>\n<style>\n{(_HERE / 'page.css').read_text('utf-8')}</style>\n"
            f'</head>\n<body>\n<p class="title">{TITLE}</p>\n<nav id="contents">{lists}</nav>\n'
            f'<main>\n{page}\n</main>\n<a class="back" href="#contents">Contents</a>\n'
            "</body>\n</html>\n"
        )

    def pdf(self) -> bytes:
        """The same elements set by Typst. They reach it as data, so no text is read as markup."""
        with tempfile.TemporaryDirectory(prefix="lexlib-") as scratch:
            place = Path(scratch)
            tree = _tree(BeautifulSoup(self._body, "html.parser"))
            (place / "body.json").write_text(json.dumps(tree), "utf-8")
            for number, vectors in enumerate(self._vectors):
                shutil.copyfile(vectors, place / f"{number}.pdf")
            return typst.compile(
                str(shutil.copy(_HERE / "page.typ", place)),
                font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
                sys_inputs={"title": TITLE},
            )

    def _study(self, name: str, one: Saved) -> str:
        blocks = [self._part(name, one, part) for part in outline.parts(one)]
        text = "\n".join(blocks)
        if not text.startswith("<h1>"):
            text = f"<h1>{escape(one.study)}</h1>{text}"
        notes = [f"Made by <code>{escape(one.command())}</code>."]
        if not one.record["parameters"].get("replicate", True):
            notes.append("This run leaves out the replication.")
        if one.interactive:
            notes.append(
                "<b>This run is interactive:</b> its cells were edited or run out of order, so "
                "that command may give other results."
            )
        if not outline.is_executed(one):
            notes.append("The run did not keep its notebook, so the methods are today's.")
        title, _, rest = text.partition("</h1>")
        return f'{title}</h1><p class="note">{" ".join(notes)}</p>{rest}'

    def _part(self, home: str, one: Saved, part: outline.Part) -> str:
        kind, text, name = part
        if kind in ("markdown", "prose"):
            return prose.html(text)
        if kind == "printed":
            return f"<pre>{escape(text)}</pre>"
        if kind == "figure":
            return self._figure(one.path / "figures" / f"{name}.png", text, f"{home}/figures")
        if kind == "table":
            shown, note = tables.abridge(saved.read_text_table(one.path / f"tables/{name}.csv"))
            return self._tables(text, shown, escape(note), f"{home}/tables/{name}.csv")
        if kind == "fit":
            formula, shown, note = describe(one.path / "fits" / f"{name}.json")
            note = f"<code>{escape(formula)}</code><br>{escape(note)}"
            return self._tables(text, shown, note, f"{home}/fits/{name}.tex")
        notes = [f"<b>{escape(ids)}.</b> {escape(note)}<br>" for ids, note in one.notes().items()]
        caption = "The claims. Where a rule has several parts, ours is the first and weakest."
        shown = [tables.verdicts(one.claims)]
        return self._tables(caption, shown, "".join(notes), f"{home}/claims.csv", "claims")

    def _caption(self, kind: str, text: str) -> str:
        label = f"{kind} S{next(self._numbers[kind])}."
        return f"<figcaption><b>{label}</b> {escape(text)}</figcaption>"

    def _figure(self, png: Path, caption: str, home: str) -> str:
        with Image.open(png) as picture:
            inches = picture.width / _DPI
        source = f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}"
        self._vectors.append(png.with_suffix(".pdf"))
        return (
            f'<figure class="picture"><img alt="{escape(caption)}" src="{source}" '
            f'width="{inches * 120:.0f}" data-inches="{inches:.2f}" '
            f'data-file="{len(self._vectors) - 1}.pdf">{self._caption("Figure", caption)}'
            f'<p class="note">{_file(f"{home}/{png.stem}.pdf")}</p></figure>'
        )

    def _tables(
        self, caption: str, shown: Sequence[Cells], note: str, file: str, style: str = "data"
    ) -> str:
        body = "".join(_table(table, style) for table in shown)
        foot = f'<p class="note">{f"{note} {_file(file)}".strip()}</p>'
        length = "long" if style == "claims" or sum(len(t.rows) for t in shown) > 32 else "short"
        return f'<figure class="{length}">{self._caption("Table", caption)}{body}{foot}</figure>'


def _navigation(page: BeautifulSoup) -> str:
    """The contents and the list of figures. This gives their targets an id."""
    sections, figures = [], []
    for number, heading in enumerate(page.find_all(["h1", "h2"])):
        heading["id"] = f"section-{number}"
        target = f'href="#section-{number}" class="{heading.name}"'
        sections.append(f"<a {target}>{heading.decode_contents()}</a>")
    for number, figure in enumerate(page.select("figure.picture"), 1):
        figure["id"] = f"figure-{number}"
        opening = re.split(r"(?<=[^A-Z]\.) (?=[A-Z])", str(figure.select("img")[0]["alt"]))[0]
        text = escape(textwrap.shorten(opening, 90, placeholder="…"))
        figures.append(f'<a href="#figure-{number}"><b>S{number}.</b> {text}</a>')
    return "".join(
        f"<details open><summary>{title}</summary>{''.join(links)}</details>"
        for title, links in {"Contents": sections, "List of figures": figures}.items()
        if links
    )


def _file(name: str) -> str:
    return f"File: <code>{escape(name)}</code>"


def _table(table: Cells, style: str) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(table.align, cells, strict=True)
        return f"<tr>{''.join(f'<{tag} class={a}>{escape(c)}</{tag}>' for a, c in pairs)}</tr>"

    rows = "\n".join(line("td", row) for row in table.rows)
    return f'<table class="{style}"><thead>{line("th", table.header)}</thead>{rows}</table>'


def _overview(runs: Mapping[str, Saved]) -> str:
    rows = [
        [name, one.record["profile"], *map(str, one.totals().values())]
        for name, one in runs.items()
        if any(one.totals().values())
    ]
    table = Cells(["Study", "Profile", *map(str.capitalize, claims.VERDICTS)], "llrrrr", rows)
    text = f"<p>The verdicts on the sources’ predictions, in these runs:</p>{_table(table, 'data')}"
    return text if rows else ""


def _tree(node: Any) -> Any:
    """An element as ``[tag, attributes, children]``, and text as it is displayed."""
    if not isinstance(node, Tag):
        return str(node) if node.find_parent("pre") else re.sub(r"[ \t\r\n]+", " ", node)
    attributes = {key: " ".join(node.get_attribute_list(key)) for key in node.attrs}
    kind, _, encoded = attributes.pop("src", "").partition(",")
    if "svg" in kind:
        attributes["svg"] = base64.b64decode(encoded).decode()
    return [node.name, attributes, [_tree(child) for child in node.children]]
