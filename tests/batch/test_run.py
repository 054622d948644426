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

from lexlib.batch import scrub
from lexlib.batch.cli import main
from lexlib.results import folder, profiles


def contents(place):
    return {name: (place / name).read_bytes() for name in folder.listing(place)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compunds"], "did you mean 'compounds'"),
        (["--profile", "papr"], "did you mean 'paper'"),
        (["-p", "sede", "1"], "did you mean 'seed'"),
        (["-p", "seed", "1.5"], "seed must be a whole number"),
        (["-p", "size", "-1"], "not negative"),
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


def test_own_files_go_to_a_custom_folder_that_names_no_machine(project, tmp_path):
    words = tmp_path / "privé" / "my words.txt"
    words.parent.mkdir()
    words.write_text("cat\nnull\n")
    assert main(["run", "reading", "-p", "items", str(words), "-p", "replicate", "false"]) == 0
    (place,) = (project / "results").glob("*/*")
    assert place.parent.name == "custom"
    assert os.listdir(place / "tables") == ["own_items.csv"]
    assert folder.read_table(place / "tables/own_items.csv").word.tolist() == ["cat", "null"]
    assert "own/my words.txt" in folder.read_provenance(place)["inputs"]
    for text in contents(place).values():
        assert str(tmp_path).encode() not in text
        assert f"/{getpass.getuser()}/".encode() not in text

    values = profiles.resolve("reading", changes={"items": str(words), "replicate": False})
    assert folder.destination("reading", values) == place
    words.write_text("dog\n")
    assert folder.destination("reading", values) != place


def test_plain_papermill_gives_the_same_files_and_refuses_a_typo(project):
    source = project / "notebooks" / "compounds.ipynb"
    papermill.execute_notebook(source, None, cwd=source.parent, progress_bar=False)
    direct = contents(project / "results" / "offline" / "compounds")
    assert main(["run", "compounds", "--jobs", "1", "--out", "elsewhere"]) == 0
    batch = contents(project / "elsewhere" / "compounds")
    del batch["compounds.ipynb"], batch["provenance.json"], direct["provenance.json"]
    assert batch == direct
    with pytest.raises(papermill.PapermillExecutionError, match="did you mean 'seed'"):
        papermill.execute_notebook(source, None, {"sede": 1}, progress_bar=False)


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
    with subprocess.Popen([sys.executable, "-c", start, *arguments]) as command:
        marker = project / "paused"
        while not (marker.exists() and marker.read_text()):
            assert command.poll() is None
            time.sleep(0.1)
        kernel = psutil.Process(int(marker.read_text()))
        command.send_signal(getattr(signal, stop))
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
    assert contents(place) == before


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
