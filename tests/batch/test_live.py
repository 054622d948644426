"""A person at a real kernel, who sends cells as JupyterLab does."""

import json
import os
import re
import time

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from lexlib.batch import saved
from lexlib.results import folder

PARAMETERS, SETUP, OWN, TRIALS, PAUSE, FIT, FIGURE, CLAIMS, LAST = range(9)


class Lab:
    def __init__(self):
        self.manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.manager.start_kernel(env=os.environ | {"LEXLIB_JOBS": "2", "JPY_SESSION_NAME": ""})
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(300)

    def open(self, project):
        self.file = project / "notebooks" / "reading.ipynb"
        self.book = nbformat.read(self.file, as_version=4)
        self.cells = self.book.cells[1:]
        self.home, self.ids = project / "results", True
        self.offline = self.home / "offline" / "reading"
        self.type(f"%reset -f\nimport os\nos.chdir({str(self.file.parent)!r})")
        self.type(f"os.environ['JPY_SESSION_NAME'] = {str(self.file)!r}")

    def send(self, code, id=None):
        content = {"code": code, "silent": False, "allow_stdin": True, "stop_on_error": False}
        metadata = {"cellId": id or f"new{hash(code)}"} if self.ids else {}
        message = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(message)
        self.request = message["header"]["msg_id"]
        return self.request

    def reply(self):
        while True:
            message = self.client.get_shell_msg(timeout=300)
            if message["parent_header"]["msg_id"] == self.request:
                return message["content"]

    def messages(self, request):
        while True:
            message = self.client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return
                yield message

    def type(self, code, id=None):
        """Everything that a cell shows, as text."""
        shown = (m for m in self.messages(self.send(code, id)) if m["msg_type"] != "execute_input")
        text = "".join(str(m["content"]) for m in shown)
        self.failed = self.reply()["status"] != "ok"
        return text

    def run(self, *numbers):
        return [self.type(self.cells[n].source, self.cells[n].id) for n in numbers][-1]

    def run_all(self, first=PARAMETERS):
        for number in range(first, LAST + 1):
            if (text := self.run(number)) and self.failed:
                break
        return text

    def edit(self, number, old, new):
        assert old in self.cells[number].source
        self.cells[number].source = self.cells[number].source.replace(old, new)

    def files(self):
        return {name: (self.home / name).read_bytes() for name in folder.listing(self.home)}


@pytest.fixture(scope="module")
def kernel():
    lab = Lab()
    yield lab
    lab.client.stop_channels()
    lab.manager.shutdown_kernel(now=True)


@pytest.fixture
def lab(kernel, project):
    kernel.open(project)
    return kernel


def test_run_all_saves_the_notebook_as_it_ran_and_links_to_the_files(lab):
    lab.run(PARAMETERS, SETUP, OWN, TRIALS)
    lab.type("trials.head()")
    lab.type("trails")  # a look at a value, even a mistaken one, is no part of the run
    links = re.findall(r'href="([^"]+)"', lab.run_all(PAUSE))
    assert {(lab.file.parent / link).resolve() for link in links} == {
        lab.offline / name for name in folder.listing(lab.offline)
    }
    one = saved.load(lab.offline)
    assert not (one.interactive or one.stale() or one.altered())
    executed = nbformat.read(lab.offline / "reading.ipynb", as_version=4)
    nbformat.validate(executed)
    assert "image/png" in str(executed) and "trails" not in str(executed)
    lab.run(LAST)
    assert not lab.failed and os.listdir(lab.home) == ["offline"]


@pytest.mark.parametrize("ids", [True, False])
def test_no_order_of_cells_loses_results_or_saves_a_contradiction(lab, ids):
    lab.ids = ids
    lab.run_all()
    before = lab.files()
    lab.edit(FIT, "y ~ x", "y ~ 0 + x")
    assert "Not saved yet" in lab.run(FIT)
    assert "used another `fit`" in lab.run(LAST)
    assert "no table, figure or claim" in lab.run(SETUP, LAST)
    assert "used another `fit`" in lab.run(FIGURE, LAST)  # the fit is that of an earlier run
    lab.edit(PAUSE, "if fail:", "if not fail:")
    assert "asked to fail" in lab.run_all()
    assert "stopped before its end" in lab.run(LAST)
    assert lab.files() == before


def test_an_edited_cell_is_saved_apart(lab):
    lab.edit(PAUSE, "if fail:", "if not fail:\n    rows = None\nelse:")
    lab.edit(FIT, ", trials)", ", trials[:rows])")
    lab.type("rows = None")  # as an earlier Run All left it, so that the branch changes nothing
    lab.run_all()
    before = lab.files()
    lab.edit(FIGURE, "with its band", "and its band")
    assert "results/interactive/reading-1" in lab.run(FIGURE, FIGURE, LAST)
    one = saved.load(lab.home / "interactive" / "reading-1")
    assert one.interactive and one.finding.caption == "The slope, and its band."
    assert one.stale() == ["notebooks/reading.ipynb"]  # the edit is not in the file
    assert before.items() < lab.files().items()


def test_provenance_has_the_parameters_and_files_that_ran(lab, project):
    for name in ("cat", "dog"):
        (project / f"{name}.txt").write_text(f"{name}\nfox\n")
    lab.edit(PARAMETERS, "items = ''", "items = 'cat.txt'")
    assert "results/custom/reading-" in lab.run_all()
    lab.edit(PARAMETERS, "cat.txt", "dog.txt")
    assert "dog" in lab.run(PARAMETERS, OWN)
    lab.type("size = 7")
    assert "used another `size`" in lab.run(LAST)
    lab.run_all(TRIALS)
    one = saved.load(lab.home / "interactive" / "reading-1")
    assert one.record["parameters"]["size"] == len(
        folder.read_table(one.path / "tables/trials.csv")
    )
    assert [name for name in one.record["inputs"] if "own/" in name] == ["own/dog.txt"]


def test_a_bad_parameter_is_named_at_once_and_works_when_corrected(lab):
    lab.run(PARAMETERS, SETUP, OWN, TRIALS)
    for old, new, message in [
        ("size = 12", "size = 1", "size must be at least 3 and at most 1,000"),
        ("seed = 0", "seed = 0\nseeed = 5", "did you mean 'seed'"),
    ]:
        lab.edit(PARAMETERS, old, new)
        for cell in (PARAMETERS, SETUP, TRIALS, LAST):
            assert message in lab.run(cell) or (cell == PARAMETERS and "seeed" in new)
        lab.edit(PARAMETERS, new, old)
    assert not lab.home.exists()
    lab.edit(PARAMETERS, "True", "FALSE")
    nbformat.write(lab.book, lab.file)
    lab.edit(PARAMETERS, "FALSE", "3 * 300 > 1")
    assert "results/offline/reading" in lab.run_all()


def test_a_renamed_notebook_runs_and_an_edited_copy_keeps_to_itself(lab):
    copy = lab.file.with_name("copy.ipynb")
    lab.file.rename(copy)
    assert "results/offline/reading" in lab.run_all()
    nbformat.write(lab.book, lab.file)
    lab.edit(TRIALS, "0.1 *", "0.2 *")
    nbformat.write(lab.book, copy)
    lab.type(f"os.environ['JPY_SESSION_NAME'] = {str(copy)!r}")
    assert "results/custom/copy-" in lab.run_all()


def test_finishing_early_is_a_whole_run(lab, project):
    (project / "cat.txt").write_text("cat\n")
    lab.edit(PARAMETERS, "items = ''", "items = 'cat.txt'")
    lab.edit(PARAMETERS, "replicate = True", "replicate = False")
    assert "tables/own_items.csv" in lab.run_all()
    (one,) = saved.under(lab.home / "custom")
    assert not (one.interactive or one.stale())


def test_stop_ends_every_thread_and_the_bar_leaves_nothing(lab):
    lab.run(PARAMETERS, SETUP, OWN, TRIALS)
    training = """epochs = []
def train(_):
    for epoch in compute.progress(range(6000), "Epochs"):
        epochs.append(time.sleep(0.05))
compute.each(train, range(4))"""
    bars, interrupted = [], False
    for message in lab.messages(lab.send(training, lab.cells[PAUSE].id)):
        assert message["msg_type"] != "stream"
        if "display_data" in message["msg_type"]:
            bars.append(message["content"])
            if not interrupted:
                interrupted = lab.manager.interrupt_kernel() is None
    assert lab.reply()["ename"] == "KeyboardInterrupt"
    assert len({json.dumps(bar["transient"]) for bar in bars}) == 1
    assert "<progress" in str(bars[0]) and bars[-1]["data"] == {}
    count = lab.type("len(epochs)")
    time.sleep(0.3)
    assert re.findall(r"plain': '(\d+)", count) == re.findall(
        r"plain': '(\d+)", lab.type("len(epochs)")
    )
    assert "stopped before its end" in lab.run_all(FIT)
