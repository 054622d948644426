import threading
import time

import pytest

from lexlib import compute
from lexlib.running import bar


def test_each_keeps_the_order_and_limits_blas_in_every_worker(monkeypatch):
    monkeypatch.setenv("LEXLIB_JOBS", "2")
    limited, limit = set(), compute.limit_threads
    monkeypatch.setattr(
        compute, "limit_threads", lambda: limited.add(threading.get_ident()) or limit()
    )
    done = compute.each(lambda n: (n, threading.get_ident() in limited), range(6))
    assert done == [(n, True) for n in range(6)]


def test_an_error_ends_the_other_calls_however_deep(monkeypatch):
    monkeypatch.setenv("LEXLIB_JOBS", "2")
    steps, began = [], threading.Event()

    def train(_):
        for step in compute.progress(range(3000), "Net"):
            began.set()
            steps.append(step)
            time.sleep(0.01)

    def work(number):
        if number == 1 and began.wait():
            raise ValueError("failed")
        compute.each(train, range(4))

    with pytest.raises(ValueError, match="failed"):
        compute.each(work, range(5))
    assert max(steps) < 2999 and steps.count(0) <= 4
    assert not bar._open


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_one_line_on_a_terminal_and_nothing_in_a_log(terminal, capsys, monkeypatch):
    monkeypatch.setattr(bar, "DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    for _ in compute.progress(range(2), "Models"):
        for _ in compute.progress(range(4), "Epochs"):
            time.sleep(0.08)
    written = capsys.readouterr().err
    assert ("Models 1/2, Epochs" in written) == terminal
    assert "\n" not in written and not written.rstrip("\r").rpartition("\r")[2].strip()
