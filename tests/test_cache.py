import sys

import numpy as np
import pytest

import lexlib
from lexlib import cache
from lexlib.cache import locations

MODEL = """
from lexlib import toy_helper
calls = []
def train(values, rate=1):
    calls.append(rate)
    return [toy_helper.OFFSET + rate]
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A model module, and a helper that it imports, inside a stand-in for the package."""
    package = tmp_path / "lexlib"
    package.mkdir()
    (package / "toy.py").write_text(MODEL)
    (package / "toy_helper.py").write_text("OFFSET = 10\n")
    monkeypatch.setattr(locations, "PACKAGE", package)
    monkeypatch.setattr(lexlib, "__path__", [*lexlib.__path__, str(package)])
    monkeypatch.setenv("LEXLIB_CACHE", str(tmp_path / "cache"))
    from lexlib import toy

    yield toy
    for name in ("toy", "toy_helper"):
        del sys.modules[f"lexlib.{name}"]
        delattr(lexlib, name)


def test_the_same_call_trains_once_however_it_is_written(toy):
    train = cache.cached(toy.train)
    assert train(np.ones(3)) == train(values=np.ones(3), rate=1) == [11]
    assert toy.calls == [1]


def test_other_parameters_or_inputs_retrain(toy, tmp_path):
    train, words = cache.cached(toy.train), tmp_path / "words.txt"
    for values in (np.ones(4), np.ones((2, 2)), np.ones(4, np.float32), np.zeros(4)):
        train(values)
    assert train(np.ones(4), rate=2) == [12]
    for text in ("cat", "dog", "cat"):
        words.write_text(text)
        train(words)
    assert len(toy.calls) == 7


def test_an_edit_to_an_imported_module_retrains(toy):
    cache.cached(toy.train)(0)
    (locations.PACKAGE / "toy_helper.py").write_text("OFFSET = 20\n")
    cache.cached(toy.train)(0)
    assert len(toy.calls) == 2


def test_a_damaged_entry_is_made_again(toy):
    cache.cached(toy.train)(0)
    (entry,) = locations.cache().rglob("*.zip")
    entry.write_bytes(entry.read_bytes()[:20])
    assert cache.cached(toy.train)(0) == [11]
    assert len(toy.calls) == 2


def test_functions_from_outside_lexlib_are_refused():
    with pytest.raises(TypeError, match="only lexlib"):
        cache.cached(lambda: 1)
