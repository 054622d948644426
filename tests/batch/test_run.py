import getpass
import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import papermill
import psutil
import pytest

from lexlib.batch import grids, saved
from lexlib.batch.cli import main
from lexlib.batch.sweep import cells
from lexlib.results import folder, profiles, scrub


def contents(place):
    return {name: (place / name).read_bytes() for name in folder.listing(place)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compunds"], "did you mean 'compounds'"),
        (["--profile", "papr"], "did you mean 'paper'"),
        (["-p", "sede", "1"], "did you mean 'seed'"),
        (["-p", "seed", "1.5"], "seed must be a whole number"),
        (["-p", "seed", "-1"], "seed must be at least 0, not -1"),
        (["-p", "size", "2"], "size must be at least 3 and at most 1,000, not 2"),
        (["-p", "levels", "[]"], "levels must list at least 1"),
        (["-p", "levels", "1,0"], "each of levels must be at least 1"),
        (["-p", "effect", "nan"], "finite"),
        (["-p", "fail", "perhaps"], "True or False"),
        (["-p", "levels", "1,b"], "levels must be a whole number"),
        (["-p", "items", "absent.csv"], "absent.csv: no such file"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(project, capsys, arguments, message):
    assert main(["run", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (project / "results").exists()


def test_typed_values_take_the_parameters_type(project):
    typed = {"effect": "1e-3", "levels": "[3, 4]", "label": "007", "fail": "TRUE"}
    parsed = [profiles.parse("reading", name, text) for name, text in typed.items()]
    assert parsed == [0.001, [3, 4], "007", True]


def test_a_failure_is_named_and_kept_while_the_others_finish(project, capsys, monkeypatch):
    source = project / "notebooks" / "reading.ipynb"
    source.write_text(source.read_text().replace("if fail:", "if True:"))
    rogue = project / "jupyter" / "kernels" / "python3"
    rogue.mkdir(parents=True)
    (rogue / "kernel.json").write_text('{"argv": ["false"], "display_name": "another Python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(project / "jupyter"))
    monkeypatch.chdir(project / "notebooks")

    assert main(["run", "reading", "priming"]) == 1
    out, err = capsys.readouterr()
    assert "reading failed: cell In [5]: RuntimeError: asked to fail" in err
    assert out.split()[-6:-1] == ["priming", "1", "0", "0", "1"]
    results = project / "results" / "offline"
    assert sorted(os.listdir(results)) == ["priming", "reading.failed.ipynb"]
    assert "asked to fail" in (results / "reading.failed.ipynb").read_text()
    assert folder.listing(results / "priming") == [
        "claims.csv",
        "figures/slope.pdf",
        "figures/slope.png",
        "fits/slope.json",
        "fits/slope.txt",
        "priming.ipynb",
        "provenance.json",
        "tables/slope.csv",
        "tables/trials.csv",
    ]


def test_own_files_go_to_a_custom_folder_that_names_no_machine(project, tmp_path, capsys):
    words = tmp_path / "privé" / "my words.txt"
    words.parent.mkdir()
    words.write_text("word\tthis, really\ndog\tcat\nfox\tnull\n")
    options = ["-p", "items", str(words), "--columns", "word=this, really"]
    assert main(["run", "reading", *options, "-p", "replicate", "false"]) == 0
    assert "this, really" in capsys.readouterr().err  # how the file was read
    (place,) = (project / "results").glob("*/*")
    assert place.parent.name == "custom"
    assert os.listdir(place / "tables") == ["own_items.csv"]
    assert folder.read_table(place / "tables/own_items.csv").word.tolist() == ["cat", "null"]
    assert "own/my words.txt" in folder.read_provenance(place)["inputs"]
    for text in contents(place).values():
        assert str(tmp_path).encode() not in text
        assert f"/{getpass.getuser()}/".encode() not in text

    values = profiles.resolve(
        "reading",
        changes={"items": str(words), "replicate": False, "columns": ["word=this, really"]},
    )
    assert folder.destination("reading", values) == place
    words.write_text("dog\n")
    assert folder.destination("reading", values) != place


def test_plain_papermill_gives_the_same_files(project):
    source = project / "notebooks" / "compounds.ipynb"
    papermill.execute_notebook(source, None, cwd=source.parent, progress_bar=False)
    direct = contents(project / "results" / "offline" / "compounds")
    assert main(["run", "compounds", "--jobs", "1", "--out", "elsewhere"]) == 0
    batch = contents(project / "elsewhere" / "compounds")
    for name in ("compounds.ipynb", "provenance.json"):
        del batch[name], direct[name]
    assert batch == direct


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_earlier_results_and_no_kernel(project, stop):
    place = project / "out" / "reading"
    place.mkdir(parents=True)
    (place / "claims.csv").write_text("earlier")
    (place / "provenance.json").write_text(json.dumps({"files": {"claims.csv": ""}}))
    before = contents(place)
    start = "import sys; from lexlib.batch.cli import main; sys.exit(main())"
    arguments = ["run", "reading", "-p", "pause", "600", "--out", "out"]
    (scratch := project / "tmp").mkdir()
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", start, *arguments], env=variables) as command:
        marker = project / "paused"
        while not (marker.exists() and marker.read_text()):
            assert command.poll() is None
            time.sleep(0.1)
        kernel = psutil.Process(int(marker.read_text()))
        for _ in range(3):  # as `timeout` and make do
            command.send_signal(getattr(signal, stop))
            time.sleep(0.002)
        assert command.wait(120) == {"SIGTERM": 130, "SIGKILL": -9}[stop]
    for _ in range(600):
        try:
            if kernel.status() == psutil.STATUS_ZOMBIE:
                break
        except psutil.NoSuchProcess:
            break
        time.sleep(0.1)
    else:
        pytest.fail("the kernel outlived the command")
    assert contents(place) == before and os.listdir(place.parent) == ["reading"]
    assert stop == "SIGKILL" or os.listdir(scratch) == []


def test_out_refuses_to_replace_a_file_that_is_not_ours(project, capsys):
    assert main(["run", "reading", "--out", "notebooks/profiles.yml"]) == 2
    (project / "out" / "reading").mkdir(parents=True)
    (project / "out" / "reading" / "claims.csv").write_text("mine")
    assert main(["run", "reading", "--out", "out"]) == 2
    assert "lexlib did not write it" in capsys.readouterr().err
    assert contents(project / "out") == {"reading/claims.csv": b"mine"}


def test_warnings_and_tracebacks_lose_their_folders():
    new = nbformat.v4
    warning = "/home/ann lee/env/lib/x.py:3: see https://example.org/a/b, 1/2/3 and and/or"
    outputs = [
        new.new_output("stream", name="stderr", text=warning),
        new.new_output("error", ename="E", evalue=r"C:\Users\ann\y.csv", traceback=["~/a/z.py:1"]),
    ]
    notebook = new.new_notebook(cells=[new.new_code_cell(outputs=outputs)])
    scrub.notebook(notebook, {})
    stream, error = notebook.cells[0].outputs
    assert stream.text == "x.py:3: see https://example.org/a/b, 1/2/3 and and/or"
    assert (error.evalue, error.traceback) == ("y.csv", ["z.py:1"])


def test_a_refusal_loads_no_slow_library(project):
    refuse = "from lexlib.batch.cli import main; main(['run', '-p', 'size', '1'])"
    report = "; import sys; print({'numpy', 'pandas', 'papermill', 'IPython'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", refuse + report]).strip() == b"set()"


@pytest.mark.parametrize(("number", "cause"), [(30, "read-only"), (28, "the disk is full")])
def test_an_unwritable_out_is_refused_before_training(project, capsys, monkeypatch, number, cause):
    def refuse(**_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert main(["run", "reading", "--out", "out"]) == 2
    said = capsys.readouterr().err
    assert cause in said and "started" not in said


def test_the_usual_studies_depend_on_the_profile(project):
    more = "your_words: {offline: {}}\nmegastudies: {paper: {}, smoke: {}}\nmine:\n"
    listed = project / "notebooks" / "profiles.yml"
    listed.write_text(listed.read_text() + more)
    assert profiles.usual("offline") == [*profiles.STUDIES]
    assert profiles.usual("paper") == [*profiles.STUDIES, "megastudies"]


def test_a_saved_parameter_cell_may_compute_but_not_misspell(project, capsys):
    source = project / "notebooks" / "reading.ipynb"
    original = source.read_text()
    source.write_text(original.replace("size = 12", "size = 3 * 300"))
    assert profiles.resolve("reading")["size"] == 900
    for line, message in [("size = TWELVE", "`size = TWELVE`"), ("sise = 5", "mean 'size'")]:
        source.write_text(original.replace("size = 12", line))
        assert main(["run", "reading"]) == 2
        assert message in capsys.readouterr().err


def test_a_copied_notebook_with_an_entry_is_a_study(project, capsys):
    notebooks = project / "notebooks"
    (notebooks / "mine.ipynb").write_text((notebooks / "reading.ipynb").read_text())
    with (notebooks / "profiles.yml").open("a") as file:
        file.write("mine:\n  offline: {size: 9}\n")
    assert main(["run", "mine"]) == 0
    (one,) = saved.find(["mine"], "offline", {}, [])
    assert (one.record["parameters"]["size"], one.claims.id[0]) == (9, "mine.1")
    assert one.finding.text.startswith("The slope is") and one.finding.figure == "slope"
    assert one.record["cold"] and one.record["cpu_seconds"] > 0
    assert main(["verify", "mine", "--profile", "offline", "--no-rerun"]) == 0
    assert cells.plan("mine", profiles.resolve("mine"), grids.read("mine", ["seed=1"]), project)
    pytest.importorskip("typst")
    assert main(["supplement", "mine"]) == 0
