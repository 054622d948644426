import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lexlib.cache import archive
from lexlib.errors import InputError


def round_trip(value, folder):
    archive.save(value, folder / "model.zip")
    return archive.load(folder / "model.zip", object)


def test_containers_come_back_as_they_were(tmp_path):
    value = {"words": ["null", "é"], (1, 2): (3.5, None, True), "set": frozenset("ab"), 4: range(3)}
    assert round_trip(value, tmp_path) == value


def test_arrays_keep_their_type_and_values(tmp_path):
    dense = np.random.default_rng(0).random((3, 4), np.float32)
    back, thin = round_trip([dense, sparse.csr_array(dense)], tmp_path)
    assert back.dtype == np.float32 and (back == dense).all()
    assert isinstance(thin, sparse.csr_array) and (thin.toarray() == dense).all()


@pytest.mark.parametrize("index", [None, "word", ["word", "n"]])
def test_tables_keep_their_types_and_index(tmp_path, index):
    table = pd.DataFrame(
        {
            "word": ["nan", "true", "null"],
            "gap": ["a", None, "c"],
            "n": [1, 2, 3],
            "rt": [0.1, np.nan, 2],
            "count": pd.array([1, None, 3], "Int64"),
            "kind": pd.Categorical(["b", "a", None], ["b", "a"]),
            "phones": [("k", "a"), ("t",), ()],
        }
    )
    table = table.set_index(index) if index else table
    pd.testing.assert_frame_equal(round_trip(table, tmp_path), table)
    pd.testing.assert_series_equal(round_trip(table.rt, tmp_path), table.rt)


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    archive.save([1], tmp_path / "model.zip")
    monkeypatch.setattr(np.lib.format, "write_array", lambda *a, **k: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        archive.save(np.ones(3), tmp_path / "model.zip")
    assert [file.name for file in tmp_path.iterdir()] == ["model.zip"]
    assert archive.load(tmp_path / "model.zip", list) == [1]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ({"format": 99, "value": 1}, "later lexlib"),
        ({"format": 1, "value": 1}, "holds a int, not a list"),
        ({"format": 1, "value": {"record": ["pathlib:Path", {"dict": [[], []]}]}}, "not a model"),
        (
            {"format": 1, "value": {"record": ["lexlib.cache.locations:Path", {"dict": [[], []]}]}},
            "not a",
        ),
        (
            {"format": 1, "value": {"record": ["lexlib.cache.locations:Gone", {"dict": [[], []]}]}},
            "not a",
        ),
    ],
)
def test_other_files_are_refused(tmp_path, manifest, message):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as file:
        file.writestr("manifest.json", json.dumps(manifest))
    with pytest.raises(InputError, match=message):
        archive.load(tmp_path / "model.zip", list)
