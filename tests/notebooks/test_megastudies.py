import pytest

from lexlib import data
from lexlib.batch.cli import main
from lexlib.results import folder


def test_every_task_is_scored_and_an_entrant_beside_ours(smoke, published, tmp_path):
    oracle = data.published.elp("naming").dropna(subset="rt").drop_duplicates("word")
    entrant = oracle[["word"]].assign(oracle=oracle.rt / 100)
    entrant.to_csv(tmp_path / "mine.csv", index=False)
    place = smoke("megastudies", "-p", "entrant", tmp_path / "mine.csv", data=published)

    board = folder.read_table(place / "tables/leaderboard.csv")
    assert board.columns[:8].tolist() == [
        "task",
        "model",
        "r2",
        "low",
        "high",
        "baseline",
        "ceiling",
        "n",
    ]
    assert board.task.nunique() == 14 and (board.low <= board.high).all()
    rows = board.set_index(["task", "model"])
    for task, ceiling in {"elp_naming": 0.83, "elp_decision": 0.77}.items():
        assert rows.low[task, "baseline"] > 0.3
        assert rows.ceiling[task, "all"] == pytest.approx(ceiling, abs=0.05)
    assert rows.r2["elp_naming", "yours"] > 0.99 > rows.r2["elp_naming", "all"] + 0.2
    assert ("flp_words", "yours") not in rows.index
    for file in (place / "tables").iterdir():
        assert not {"word", "rt"} & set(folder.read_table(file)), file.name


def test_without_the_downloads_it_names_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LEXLIB_DATA", str(tmp_path))
    assert main(["run", "megastudies", "--profile", "smoke", "--out", str(tmp_path / "out")])
    assert "lexlib fetch" in capsys.readouterr().err
