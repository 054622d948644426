import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from lexlib.batch import grids
from lexlib.batch.cli import main
from lexlib.batch.sweep import cells, plot, sweep
from lexlib.cache import keys
from lexlib.results import claims, folder, profiles


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sede=1,2"], "did you mean 'seed'"),
        (["seed"], "NAME=A,B,C"),
        (["seed=1,x"], "whole number"),
        (["seed=4..1"], "must rise"),
        (["seed=1", "seed=2"], "twice"),
        (["seed=1", "-p", "seed", "2"], "both"),
        (["seed=0..999", "size=1..999"], "limit"),
        (["items=absent.csv"], "no such file"),
        (["seed=1", "--out", "."], "in the way"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(project, capsys, arguments, message):
    (project / "claims.csv").write_text("mine")
    assert main(["sweep", "reading", "--grid", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (project / "results").exists()


def test_a_grid_takes_lists_and_ranges(project):
    found = grids.read("reading", ["levels=[1,2], [3]", "seed=0..2,2,7", "effect=1,1.0"])
    assert found == {"levels": [[1, 2], [3]], "seed": [0, 1, 2, 7], "effect": [1.0]}


def test_a_cell_is_named_after_its_parameters_and_the_content_of_its_files(project):
    def target(**changes):
        base = profiles.resolve("reading", changes={"items": "words.txt", **changes})
        return cells.plan("reading", base, {"seed": [0]}, project)[0].target

    (project / "words.txt").write_text("cat\n")
    first = target()
    assert target() == first != target(size=9)
    (project / "words.txt").write_text("dog\n")
    assert target() != first


def test_a_sweep_lists_a_failure_and_resumes(project, capsys, monkeypatch):
    out = project / "out"
    assert main(["sweep", "reading", "--grid", "fail=True,False", "--out", "out"]) == 1
    assert "asked to fail" in capsys.readouterr().err
    listed = folder.read_table(out / "cells.csv")
    assert list(listed.status) == ["failed", "done"] and "asked to fail" in listed.error[0]
    assert list(folder.read_table(out / "claims.csv").id) == ["reading.1", "reading.2"]
    assert list(folder.read_table(out / "fixed.csv").term) == ["(Intercept)", "x"]
    assert (out / "sweep.pdf").exists()

    cell = out / listed.folder[1]
    written = (cell / folder.PROVENANCE).stat().st_mtime_ns
    assert main(["sweep", "reading", "--grid", "fail=False", "--out", "out"]) == 0
    assert "1 already finished" in capsys.readouterr().err
    assert (cell / folder.PROVENANCE).stat().st_mtime_ns == written

    (job,) = cells.plan("reading", profiles.resolve("reading"), {"fail": [False]}, out / "cells")
    (cell / "tables" / "trials.csv").write_text("")
    assert "altered" in cells.unfinished(job)
    monkeypatch.setitem(keys.AT_START, "lexlib/figures.py", "edited")
    assert "lexlib/figures.py" in cells.unfinished(job)


def test_dask_gives_the_local_tables_though_a_worker_is_killed(project):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    grid, paused = ["seed=0,1"], project / "paused"
    assert sweep("reading", grid, out=project / "local") == 0
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster, ThreadPoolExecutor() as pool:
        options = {"out": project / "dask", "scheduler": cluster.scheduler_address}
        running = pool.submit(sweep, "reading", grid, typed={"pause": "2"}, **options)
        while not (paused.exists() and paused.read_text()):
            assert not running.done(), running.result()
            time.sleep(0.02)
        kernel = psutil.Process(int(paused.read_text()))
        worker = kernel.ppid()
        assert worker in [nanny.pid for nanny in cluster.workers.values()]
        os.kill(worker, signal.SIGKILL)
        assert running.result(timeout=300) == 0
    for name in ("claims.csv", "fixed.csv"):
        assert (project / "dask" / name).read_text() == (project / "local" / name).read_text()
    assert list(folder.read_table(project / "dask" / "fixed.csv").seed) == [0, 0, 1, 1]


def test_without_claims_the_fixed_effects_are_drawn(tmp_path):
    axes = ["label", "size"]
    judged = pd.DataFrame(columns=[*axes, *claims.COLUMNS])
    effect = {"fit": "f", "term": "x", "estimate": 1.0, "se": 0.1, "df": 9.0}
    fixed = pd.DataFrame({"label": ["$\\x$", "b"] * 9, "size": sorted([*range(9)] * 2), **effect})
    plot.draw(judged, fixed[:0], axes, tmp_path / "sweep.png")
    assert not folder.listing(tmp_path)
    plot.draw(judged, fixed, axes, tmp_path / "sweep.png")
    assert folder.listing(tmp_path) == ["sweep.pdf", "sweep.png"]
