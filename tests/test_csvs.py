import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from lexlib.results import csvs

FORMULAS = [
    '=HYPERLINK("x","y")',
    "=1+1",
    "=A1",
    " =1+1",
    "@SUM(1+1)",
    "+cmd|' /C x'!A0",
    "-2+3",
    "-1+SUM(A1)",
]
WORDS = ["@b6t", "'@b6t", "=Wt", "-ing", "+Wl", "-0.5", "-1e-05", "t͡ʃiːz", "null", 'a, "b"', "="]
WORDS += ["=y-g@", "=)l@n"]


def test_a_formula_is_marked_as_text_in_cells_and_headers(tmp_path):
    table = pd.DataFrame({"=1+1": [*FORMULAS, "x;=1+1", "'=1+1"], "n": -1.5})
    csvs.write_table(table, tmp_path / "t.csv")
    raw = pd.read_csv(tmp_path / "t.csv")
    assert [cell.lstrip()[0] for cell in raw["'=1+1"][: len(FORMULAS)]] == ["'"] * len(FORMULAS)
    assert raw["'=1+1"].iloc[-2] == "x;'=1+1"
    pd.testing.assert_frame_equal(csvs.read_table(tmp_path / "t.csv"), table)


def test_any_text_comes_back_as_it_was(tmp_path):
    rng = np.random.default_rng(0)
    cells = ["".join(rng.choice(list("=+-@';(|!a1 \n"), rng.integers(1, 8))) for _ in range(3000)]
    csvs.write_table(pd.DataFrame({"cell": cells, "n": 1}), tmp_path / "t.csv")
    assert csvs.read_text_table(tmp_path / "t.csv").cell.tolist() == cells


def test_only_a_file_outside_ascii_has_a_byte_order_mark(tmp_path):
    for word, content in (("cat", b"word\ncat\n"), ("kæt", "\ufeffword\nkæt\n".encode())):
        csvs.write_table(pd.DataFrame({"word": [word]}), tmp_path / "t.csv")
        assert (tmp_path / "t.csv").read_bytes() == content


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_phones_and_affixes_reach_r_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    csvs.write_table(pd.DataFrame({"word": WORDS, "n": 1}), tmp_path / "t.csv")
    script = ["Rscript", "-e", 'writeLines(read.csv("t.csv")$word)']
    read = subprocess.run(script, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert read.stdout.splitlines() == WORDS
