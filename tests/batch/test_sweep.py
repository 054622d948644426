import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from lexlib import results, stats
from lexlib.batch import compare, grids, saved
from lexlib.batch.cli import main
from lexlib.batch.sweep import cells, gather, plot, sweep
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
        (["seed=0..999", "size=3..999"], "limit"),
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


def test_dask_outlives_a_killed_worker_and_leaves_no_kernel_when_interrupted(project):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    paused = project / "paused"

    def paused_kernel(going):
        while not (paused.exists() and paused.read_text()):
            assert going()
            time.sleep(0.02)
        return psutil.Process(int(paused.read_text()))

    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **local) as cluster, ThreadPoolExecutor() as pool:
        options = {"out": project / "dask", "scheduler": cluster.scheduler_address}
        running = pool.submit(sweep, "reading", ["seed=1"], typed={"pause": "2"}, **options)
        worker = paused_kernel(lambda: not running.done()).ppid()
        assert worker in [nanny.pid for nanny in cluster.workers.values()]
        os.kill(worker, signal.SIGKILL)
        assert running.result(timeout=600) == 0

        paused.unlink()
        start = "import sys; from lexlib.batch.cli import main; sys.exit(main())"
        words = ["sweep", "reading", "--grid", "pause=900", "--scheduler", options["scheduler"]]
        with subprocess.Popen([sys.executable, "-c", start, *words]) as command:
            kernel = paused_kernel(lambda: command.poll() is None)
            scratch = kernel.environ()["TMPDIR"]
            command.terminate()
            assert command.wait(120) == 130
        patience = time.monotonic() + 120
        while kernel.is_running() or os.path.exists(scratch):
            assert time.monotonic() < patience
            time.sleep(0.1)
    x, noise = np.random.default_rng(1).normal(size=(2, 12))
    slope = folder.read_table(project / "dask" / "fixed.csv").estimate[1]
    assert slope == pytest.approx(np.polyfit(x, x + 0.1 * noise, 1)[0])


def test_a_binomial_fit_is_gathered_drawn_and_compared(project):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame({"x": rng.normal(size=200), "subject": [*"abcdefghij"] * 20})
    trials["right"] = (rng.logistic(size=200) < trials.x).astype(int)
    fit = stats.glmer("right ~ x + (1 | subject)", trials, family="binomial")
    (job,) = cells.plan("reading", profiles.resolve("reading"), {"seed": [0]}, project / "cells")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(folder.DRAFT, str(project / "draft"))
        run = results.Run("reading", dict(job.parameters))
        run.fit("right", fit, "Accuracy.")
        run.finish()
    folder.publish(project / "draft", job.target)
    gather.write(project, {"seed": [0]}, [job], {})
    fixed = folder.read_table(project / "fixed.csv")
    assert list(fixed.z) == list(fit.fixed.z) and (project / "sweep.png").exists()
    other = shutil.copytree(job.target, project / "other")
    changed = fit.to_dict()
    changed["fixed"][1]["z"] += 1
    folder.write_json(changed, other / "fits" / "right.json")
    (finding,) = compare.runs(saved.load(job.target), saved.load(other))
    assert "fixed x z" in finding.detail


def test_without_claims_the_fixed_effects_are_drawn(tmp_path):
    axes = ["label", "size"]
    judged = pd.DataFrame(columns=[*axes, *claims.COLUMNS])
    effect = {"fit": "f", "term": "x", "estimate": 1.0, "se": 0.1, "df": 9.0}
    fixed = pd.DataFrame({"label": ["$\\x$", "b"] * 9, "size": sorted([*range(9)] * 2), **effect})
    plot.draw(judged, fixed[:0], axes, tmp_path / "sweep.png")
    assert not folder.listing(tmp_path)
    plot.draw(judged, fixed, axes, tmp_path / "sweep.png")
    assert folder.listing(tmp_path) == ["sweep.pdf", "sweep.png"]
