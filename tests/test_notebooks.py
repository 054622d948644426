"""The five real notebooks, through papermill on the smoke profile."""

import json
import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest

from lexlib import data, results
from lexlib.batch.cli import main
from lexlib.results import folder, profiles

ROOT = Path(__file__).parents[1]
CLAIMS = {"compounds": 11, "global_space": 9, "reading": 18, "priming": 16, "pseudowords": 18}
WALK_THROUGH = (ROOT / "docs" / "own-data.md").read_text("utf-8").replace("\\\n", " ")
COMMANDS = [shlex.split(line)[1:] for line in re.findall(r"(?m)^lexlib run .*", WALK_THROUGH)]


@pytest.fixture(autouse=True)
def without_downloads(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("LEXLIB_DATA", str(tmp_path / "nothing"))


def smoke(arguments, out, jobs=1):
    assert main([*arguments, "--profile", "smoke", "--out", str(out), "--jobs", str(jobs)]) == 0
    place = out / arguments[1]
    cells = nbformat.read(place / f"{place.name}.ipynb", as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    for name in folder.listing(place):
        for private in (ROOT, out, Path(sys.prefix)):
            assert str(private).encode() not in (place / name).read_bytes(), name
    return place


@pytest.mark.parametrize("study", profiles.STUDIES)
def test_a_study_writes_its_figures_fits_and_claims(study, tmp_path):
    place = smoke(["run", study], tmp_path)
    claims = folder.read_table(place / "claims.csv")
    numbers = {re.sub("[a-z]$", "", name) for name in claims.id}
    assert numbers >= {f"{study}.{n + 1}" for n in range(CLAIMS[study])}
    assert set(claims.query("kind == 'prediction'").verdict) <= set(results.VERDICTS)
    drawn = [output for output in folder.read_provenance(place)["outputs"] if "key" in output]
    assert sum(figure["key"] for figure in drawn) == 1
    for figure in drawn:
        assert len(folder.read_table(place / "tables" / f"{figure['name']}.csv"))
        assert (place / "figures" / f"{figure['name']}.pdf").exists()
    formulas = [json.loads(fit.read_text("utf-8"))["formula"] for fit in place.glob("fits/*.json")]
    assert any("|" in formula for formula in formulas)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[1])
def test_the_walk_through_returns_the_users_items_in_order(command, tmp_path):
    table = folder.read_table(smoke(command, tmp_path) / "tables" / "own_items.csv")
    read = {"compounds": data.read_compounds, "priming": data.read_pairs}
    given = read.get(command[1], data.read_words)(command[command.index("items") + 1])
    assert table.columns[: given.shape[1]].tolist() == given.columns.tolist()
    item = "target" if command[1] == "priming" else "word"
    assert table[item].str.lower().tolist() == given[item].tolist()
    predictions = table.iloc[:, given.shape[1] :].select_dtypes(float)
    assert predictions[table.reason.isna()].notna().any(axis=None)
    assert bool(list(tmp_path.glob("*/fits/*.json"))) == ("rt" in given)


def test_the_walk_through_covers_every_study():
    assert {command[1] for command in COMMANDS} == set(profiles.STUDIES)


def test_results_do_not_depend_on_the_cores(tmp_path, monkeypatch):
    files = []
    for jobs in (1, 3):
        monkeypatch.setenv("LEXLIB_CACHE", str(tmp_path / f"cache{jobs}"))
        place = smoke(["run", "compounds"], tmp_path / str(jobs), jobs)
        files.append(folder.read_provenance(place)["files"])
    assert files[0] == files[1]


def test_the_paper_profile_never_falls_back(tmp_path, capsys):
    assert main(["run", "compounds", "--profile", "paper", "--out", str(tmp_path)]) == 1
    message = capsys.readouterr().err
    assert all(part in message for part in ("ladec/LADECv1-2019.csv", "https://", "LEXLIB_DATA"))
