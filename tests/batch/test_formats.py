"""Runs that earlier releases saved. The one in format 1 is a paper run, cut to three outputs."""

import shutil
import zipfile
from pathlib import Path

import pytest

from lexlib.batch import saved, schedule
from lexlib.batch.cli import main
from lexlib.batch.jobs import Outcome
from lexlib.results import folder, provenance

FORMAT_1 = Path(__file__).parents[1] / "saved" / "run-format-1"


@pytest.fixture
def old(project):
    shutil.copytree(FORMAT_1, project / "results" / "paper")
    return saved.load(project / "results" / "paper" / "global_space")


def test_its_claims_gain_kinds_and_its_key_figure_is_its_finding(old):
    rows = old.claims
    assert set(rows.kind) == {"prediction", "question"} and not old.altered()
    assert "reproduced" not in " ".join(rows.query("kind == 'question'").verdict)
    assert sum(old.totals().values()) == (~rows.id.str.contains(".x", regex=False)).sum()
    assert (old.finding.text, old.finding.figure) == ("", "accuracy")


def test_verify_calls_it_stale_and_compares_it_with_a_new_run(old, capsys, monkeypatch):
    def replay(jobs, _):
        (job,) = jobs
        shutil.copytree(old.path, job.target)
        folder.write_table(old.claims.assign(quantity="Some (unit)"), job.target / "claims.csv")
        folder.write_json(old.record | {"format": 2}, job.target / folder.PROVENANCE)
        return [Outcome(job, 0)]

    assert main(["verify", "--no-rerun"]) == 1
    assert "older than this version of lexlib" in capsys.readouterr().out
    monkeypatch.setattr(schedule, "run_all", replay)
    monkeypatch.setattr("lexlib.data.downloads.path", Path)
    assert main(["verify"]) == 0
    assert "global_space: identical" in capsys.readouterr().out


def test_it_opens_in_the_scoreboard_and_a_supplement(old, project):
    assert main(["scoreboard"]) == 0
    assert "figures/accuracy.png" in (project / "results" / "README.md").read_text("utf-8")
    pytest.importorskip("typst")
    assert main(["supplement"]) == 0
    assert any("steps_published" in name for name in zipfile.ZipFile("supplement.zip").namelist())


def test_a_later_format_is_refused(old, capsys):
    folder.write_json(old.record | {"format": provenance.FORMAT + 1}, old.path / folder.PROVENANCE)
    assert main(["verify"]) == 2
    assert "upgrade" in capsys.readouterr().err
