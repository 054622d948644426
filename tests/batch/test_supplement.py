import hashlib
import io
import os
import shutil
import subprocess
import zipfile

import nbformat
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lexlib.batch import saved
from lexlib.batch.cli import main
from lexlib.results import claims, folder

pytest.importorskip("typst")
from lexlib.batch.supplement import exports, outline, prose, tables  # noqa: E402

WORDS = ["<b>&_%#", "=1+1", "@sum", "ʃwəː", "$x$", "null"]


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_supplement_holds_a_whole_run_as_typed(project, tmp_path, capsys):
    source = project / "notebooks" / "reading.ipynb"
    notebook = nbformat.read(source, as_version=4)
    notebook.cells.insert(-1, nbformat.v4.new_markdown_cell("## Your own items\n\nSet `items`."))
    nbformat.write(notebook, source)
    items = tmp_path / "mine.csv"
    pd.DataFrame({"word": WORDS}).to_csv(items, index=False)
    chosen = ["reading", "-p", "items", str(items), "-p", "size", "40"]
    assert main(["run", *chosen]) == 0
    (place,) = (project / "results" / "custom").iterdir()
    (place / "private.txt").write_text("not a result")
    assert main(["supplement", *chosen]) == 0
    assert f"Using results/custom/{place.name}" in capsys.readouterr().out
    target = project / "supplement.zip"
    files = unpacked(target)

    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    wanted = ["reading.ipynb", "figures/slope.pdf", "fits/slope.tex", "parameters.json"]
    assert {"DATA.md", "environment/reading.txt", *(f"reading/{n}" for n in wanted)} <= set(files)
    assert "reading/private.txt" not in files
    assert not any(str(tmp_path).encode() in data for data in files.values())
    assert files["reading/tables/trials.csv"] == (place / "tables" / "trials.csv").read_bytes()
    assert all(part in files["README.md"] for part in (b"-p size 40 ", b"-p items mine.csv "))

    page = BeautifulSoup(files["supplement.html"], "html.parser")
    assert set(WORDS) <= {cell.text for cell in page("td")}
    labels = [caption.b.text for caption in page("figcaption")]
    assert labels == ["Table S1.", "Table S2.", "Table S3.", "Figure S1.", "Table S4."]
    links = {link["href"][1:]: link.text for link in page.nav("a")}
    assert links["figure-1"] == "S1. The slope, with its band."
    assert "A toy reading study" in links.values() and all(page.find(id=name) for name in links)
    assert "The first 10 of 40 rows" in page.text and "The slope is" in page.text
    assert page.find("img", alt="y = \\beta x + \\epsilon") and not page(["script", "link"])
    assert all(image["src"].startswith("data:") for image in page("img"))
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "-", "-"], input=files["supplement.pdf"])
        assert all(word in text.decode() for word in [*WORDS, "Figure S1."])

    book = openpyxl.load_workbook(io.BytesIO(files["tables.xlsx"]))
    tags = book["2 own_items"]["A"][1:]
    assert [(cell.value, cell.data_type) for cell in tags] == [(word, "s") for word in WORDS]
    numbers = [cell.value for cell in book["3 trials"]["A"][1:]]
    assert numbers == pytest.approx(list(folder.read_table(place / "tables/trials.csv").x), 1e-15)

    before = target.read_bytes()
    assert main(["supplement", "--profile", "custom"]) == 0
    assert target.read_bytes() == before
    shutil.unpack_archive(target, tmp_path / "unpacked")
    assert main(["verify", "--from", str(tmp_path / "unpacked"), "--no-rerun"]) == 0
    with zipfile.ZipFile(target, "a") as archive:
        archive.writestr("cover letter.txt", "Dear editor")
    for clash in (target, items):
        before = clash.read_bytes()
        assert main(["supplement", *chosen, "--out", str(clash)]) == 2
        assert clash.read_bytes() == before

    interactive = saved.load(place)
    del interactive.record["files"]["reading.ipynb"]
    kinds = ["markdown", "markdown", "table", "table", "fit", "figure", "claims"]
    assert [part.kind for part in outline.parts(interactive)] == kinds

    notebook.cells.insert(2, nbformat.v4.new_markdown_cell("## An experiment"))
    notebook.cells.insert(2, nbformat.v4.new_markdown_cell("## The model"))
    nbformat.write(notebook, source)
    interactive.record["outputs"].clear()
    interactive.record["parameters"]["replicate"] = False
    headings = [part.text for part in outline.parts(interactive) if part.text.startswith("## ")]
    assert headings == ["## The model", "## Results"]

    (place / "tables" / "trials.csv").write_text("x\n1\n")
    assert main(["supplement", *chosen, "--out", "other.zip"]) == 2
    assert "altered" in capsys.readouterr().err


def test_the_default_is_the_fuller_and_then_the_later_profile(project):
    def ran(profile, study, when):
        file = project / "results" / profile / study / folder.PROVENANCE
        file.parent.mkdir(parents=True)
        file.touch()
        os.utime(file, (when, when))

    ran("paper", "reading", 1)
    ran("paper", "priming", 1)
    assert saved.latest_profile([]) == "paper"
    ran("offline", "reading", 2)
    assert (saved.latest_profile([]), saved.latest_profile(["reading"])) == ("paper", "offline")
    ran("offline", "priming", 2)
    assert saved.latest_profile([]) == "offline"


def test_a_fit_is_a_latex_table(tmp_path):
    from lexlib import stats

    trials = pd.DataFrame({"y": [1, 2, 4, 3, 7, 5], "w": ["!", "<b>&_%#"] * 3})
    folder.write_json(stats.lm("y ~ w", trials).to_dict(), tmp_path / "fit.json")
    table = exports.latex(tmp_path / "fit.json", "5% of β | {x}", "a")
    assert r"w\textless{}b\textgreater{}\&\_\%\# & $-$0.7 &" in table
    assert r"\caption{5\% of $\beta$ \textbar{} \{x\}}" in table


def test_a_generalised_fit_has_z_and_no_degrees_of_freedom(tmp_path):
    from lexlib import stats

    trials = pd.DataFrame({"y": [1, 0, 0, 1, 1] * 8, "x": range(40), "g": list("abcd") * 10})
    fit = stats.glmer("y ~ x + (1 | g)", trials, family="binomial")
    folder.write_json(fit.to_dict(), tmp_path / "fit.json")
    table = exports.latex(tmp_path / "fit.json", "Accuracy", "a")
    assert r"SE & z & p \\" in table and "binomial, logit link" in table


def test_a_claim_shows_its_kind_and_quantity():
    rows = [
        {"id": f"toy.{number}", "claim": "It rises", "published": "3"}
        | claims.weigh({"Slope (ms)": ((2, 1, 3), claims.above(0))}, kind)
        for number, kind in (("1", "prediction"), ("2", "check"))
    ]
    first, second = tables.verdicts(pd.DataFrame(rows)).rows
    assert first == ["1", "It rises", "3", "Slope (ms): 2 [1,\u00a03]", "> 0", "reproduced"]
    assert (second[1], second[-1]) == ("Check: It rises", "passed")


def test_a_workbook_of_300_tables_needs_few_open_files(tmp_path):
    resource = pytest.importorskip("resource")
    (file := tmp_path / "table.csv").write_text("x\n1\n")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        made = exports.workbook([("table", file, "A table.")] * 300)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    book = openpyxl.load_workbook(io.BytesIO(made), read_only=True)
    assert list(book["300 table"].values) == [("x",), (1,)]


def test_formulas_may_wrap_and_html_stays_text():
    page = BeautifulSoup(prose.html("<b>&_%# $a\n- b$ and\n\n$$\\frac{1}{2}$$"), "html.parser")
    assert page.text.startswith("<b>&_%#")
    assert [image["alt"] for image in page("img")] == ["a - b", "\\frac{1}{2}"]


def test_a_wide_table_is_set_in_bands_and_codes_are_not_numbers():
    columns = {"id": ["007"]} | {f"measure_{n:02}": ["-0.12345"] for n in range(40)}
    bands, note = tables.abridge(pd.DataFrame(columns))
    assert [band.rows[0][:2] for band in bands] == [["007", "−0.123"]] * 3
    assert note.endswith("of 41 columns.")
