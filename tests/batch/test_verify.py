import os
import shutil

import pandas as pd
import pytest

from lexlib.batch import compare, saved, schedule
from lexlib.batch.cli import main
from lexlib.batch.jobs import Outcome
from lexlib.cache import inputs, keys
from lexlib.results import folder


def amend(place, **fields):
    folder.write_json(folder.read_provenance(place) | fields, place / folder.PROVENANCE)


def forge(place, name, column, change):
    """Change a table's first row, and its checksum with it."""
    table = folder.read_table(place / name)
    table.loc[0, column] = change(table.loc[0, column])
    table.to_csv(place / name, index=False)
    files = folder.read_provenance(place)["files"]
    amend(place, files=files | {name: inputs.checksum(place / name)})


def test_a_run_verifies_and_a_tampered_one_does_not(project, tmp_path, capsys, monkeypatch):
    assert main(["verify"]) == 2
    assert main(["run", "reading", "--profile", "paper"]) == 0
    place, honest = project / "results" / "paper" / "reading", tmp_path / "honest"
    shutil.copytree(place, honest)

    def replay(jobs, cores):
        (job,) = jobs
        assert not os.path.exists(job.environment["LEXLIB_CACHE"])
        shutil.copytree(honest, job.target)
        return [Outcome(job, 0)]

    def check(status, words, *options):
        assert main(["verify", *options]) == status
        assert words in capsys.readouterr().out
        shutil.copytree(honest, place, dirs_exist_ok=True)

    monkeypatch.setattr(schedule, "run_all", replay)
    check(0, "results/paper/reading: identical")
    for options in ([], ["--no-rerun"]):
        (place / "figures" / "slope.png").write_bytes(b"")
        check(1, "ALTERED since it was written: figures/slope.png", *options)
    (place / "claims.csv").unlink()
    check(1, "claims.csv (missing)")
    forge(place, "tables/trials.csv", "y", lambda y: y * (1 + 1e-12))
    check(1, "the same code on the same arithmetic")

    for name, column, change, status, words in [
        ("tables/trials.csv", "y", lambda y: y * (1 + 1e-12), 0, "reading: within tolerance"),
        ("tables/trials.csv", "y", lambda y: y * 1.01, 3, "same verdicts, other digits"),
        ("claims.csv", "verdict", lambda _: "inconclusive", 1, "inconclusive, now reproduced"),
        ("claims.csv", "low", lambda low: low + 5, 1, "intervals do not overlap"),
    ]:
        forge(place, name, column, change)
        amend(place, arithmetic="another processor")
        check(status, words)

    check(0, "unchanged", "--no-rerun")
    monkeypatch.setitem(keys.AT_START, "lexlib/figures.py", "edited")
    check(1, "older than lexlib/figures.py", "--no-rerun")
    notebook = project / "notebooks" / "reading.ipynb"
    notebook.write_text(notebook.read_text().replace("0.1 *", "0.2 *"))
    check(1, "older than notebooks/reading.ipynb", "--no-rerun")


def test_a_run_of_own_items_is_repeated(project, tmp_path, capsys):
    items = tmp_path / "my items.txt"
    items.write_text("cat\ndog\n")
    assert main(["run", "reading", "-p", "items", str(items), "--out", "mine"]) == 0
    assert main(["verify", "--from", "mine"]) == 2
    assert "-p items PATH" in capsys.readouterr().err
    command = ["verify", "--from", "mine", "-p", "items", str(items)]
    assert main(command) == 0
    printed = " ".join(capsys.readouterr().out.split())
    for line in ("table own_items", "fit slope", "claim reading.1"):
        assert f"{line} identical" in printed
    assert main([*command, "-p", "seed", "3"]) == 2
    items.write_text("cat\n")
    assert main([*command, "--no-rerun"]) == 1
    assert "older than own/my items.txt" in capsys.readouterr().out
    (project / "mine/reading/provenance.json").write_text("[]")
    assert main(command) == 2


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("1.5", "1.5", compare.IDENTICAL),
        ("1.5", "1.5000001", compare.CLOSE),
        ("1e-17", "-2e-16", compare.CLOSE),
        ("1.5", "1.501", compare.DIFFERENT),
        ("1.5", "", compare.DIFFERENT),
        ("1.5", "inf", compare.DIFFERENT),
        ("cat", "dog", compare.DIFFERENT),
    ],
)
def test_cells_are_compared_as_numbers(old, new, result):
    assert compare.tables(*(pd.DataFrame({"x": ["a", v]}) for v in (old, new)))[0] == result


def test_words_are_read_as_written(tmp_path):
    (tmp_path / "t.csv").write_text("word\nnull\n007\nNA\n")
    assert list(saved.read_text_table(tmp_path / "t.csv").word) == ["null", "007", "NA"]
