import json
import math
from pathlib import Path

import pytest

from lexlib.errors import InputError
from lexlib.results import above, below, claims, folder, near, weigh, within


@pytest.mark.parametrize(
    ("rule", "estimate", "verdict"),
    [
        (above(0), (1, 0.1, 2), "reproduced"),
        (above(0), (1, -0.1, 2), "inconclusive"),
        (above(0), (-1, -2, 0), "not reproduced"),
        (above(0), 0, "not reproduced"),
        (above(0), math.nan, "inconclusive"),
        (above(0), (1, math.nan, math.nan), "inconclusive"),
        (below(0), (-1, -2, -0.1), "reproduced"),
        (within(3, 3), 3, "reproduced"),
        (within(0, 1), (1, 0.5, 1.5), "inconclusive"),
        (near(0.7, 0.05), (0.8, 0.76, 0.84), "not reproduced"),
    ],
)
def test_a_verdict_needs_the_whole_interval(rule, estimate, verdict):
    assert rule.verdict(estimate) == verdict


def test_a_claim_is_as_good_as_its_weakest_part():
    row = weigh({"a": ((2, 1, 3), above(0)), "b": ((-2, -3, -1), above(0))})
    assert (row["estimate"], row["verdict"]) == (-2, "not reproduced")
    assert (row["rule"], row["note"]) == ("> 0", "Also a > 0: 2 [1, 3], reproduced.")
    assert weigh({})["verdict"] == "no data"


def write(place, files):
    for name, text in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(text)
    return place


def draft(place, files):
    return write(place, files | {"provenance.json": "{}"})


def texts(place):
    names = set(folder.listing(place)) - {"provenance.json"}
    return {name: (place / name).read_text() for name in names}


def test_publishing_replaces_our_files_and_keeps_the_users(tmp_path):
    target = tmp_path / "out" / "study"
    folder.publish(draft(tmp_path / "a", {"tables/old.csv": "1", "claims.csv": "1"}), target)
    mine = {"notes.txt": "mine", "tables/mine.csv": "mine"}
    write(target, mine)
    folder.publish(draft(tmp_path / "b", {"claims.csv": "2"}), target)
    assert texts(target) == mine | {"claims.csv": "2"}
    with pytest.raises(InputError, match="mine.csv is in the way"):
        folder.publish(draft(tmp_path / "c", {"tables/mine.csv": "3"}), target)
    assert texts(target) == mine | {"claims.csv": "2"}
    assert list(target.parent.iterdir()) == [target]


def test_an_interrupted_swap_puts_the_earlier_folder_back(tmp_path, monkeypatch):
    target = tmp_path / "study"
    folder.publish(draft(tmp_path / "a", {"claims.csv": "1"}), target)
    rename = Path.rename

    def interrupted(self, to):
        if self.name.endswith("new"):
            raise KeyboardInterrupt
        return rename(self, to)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        folder.publish(draft(tmp_path / "b", {"claims.csv": "2"}), target)
    assert texts(target) == {"claims.csv": "1"}


def test_a_near_miss_is_not_rounded_to_a_perfect_score():
    values = [99.98, 100, 0.9996, 1.002, 0.12345, 12345.6]
    assert [*map(claims.number, values)] == ["99.98", "100", "0.9996", "1", "0.123", "12,346"]


def test_an_edited_table_is_kept_beside_the_new_one(tmp_path):
    target = tmp_path / "study"
    for number in (1, 2, 3):
        notes = folder.publish(draft(tmp_path / "a", {"tables/t.csv": "ours"}), target)
        write(target, {"tables/t.csv": f"mine {number}"})
    assert notes == ["You had edited tables/t.csv: it is kept as tables/t.edited-2.csv."]
    assert sorted(texts(target).values()) == ["mine 1", "mine 2", "mine 3"]


def test_another_run_is_moved_aside_whole(tmp_path):
    def publish(seed, files):
        record = json.dumps({"profile": "custom", "parameters": {"seed": seed}})
        place = write(tmp_path / f"draft{seed}", files | {"provenance.json": record})
        return folder.publish(place, tmp_path / "out" / "study")

    first = {"claims.csv": "1", "tables/t.csv": "1"}
    assert publish(1, first) == publish(1, first) == []
    assert "earlier/study-1" in publish(2, {"claims.csv": "2"})[0]
    assert texts(tmp_path / "out/earlier/study-1") == first
    assert texts(tmp_path / "out/study") == {"claims.csv": "2"}


def test_a_full_disk_or_a_read_only_cache_loses_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LEXLIB_CACHE", str(tmp_path / "file" / "cache"))
    target = tmp_path / "out" / "study"
    folder.publish(draft(tmp_path / "a", {"claims.csv": "1"}), target)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copyfile", full)
    with pytest.raises(OSError, match="No space"):
        folder.publish(draft(tmp_path / "b", {"claims.csv": "2"}), target)
    assert texts(target) == {"claims.csv": "1"} and list(target.parent.iterdir()) == [target]
