import re

import numpy as np
import pytest

from lexlib.cache import inputs, locations
from lexlib.data import bundled
from lexlib.errors import InputError


@pytest.fixture(scope="module")
def english():
    return bundled.english().set_index("word")


def test_the_bundle_is_under_30_mb():
    assert sum(f.stat().st_size for f in locations.BUNDLED.rglob("*") if f.is_file()) < 30e6


def test_every_bundled_file_has_its_origin_stated():
    readme = (locations.BUNDLED / "README.md").read_text("utf-8")
    files = [f.name for f in locations.BUNDLED.iterdir() if f.suffix != ".md" and f.name[0] != "."]
    assert [name for name in files if name not in readme] == []


def test_english_is_a_ranked_list_of_distinct_words(english):
    assert len(english) > 90_000 and english.index.is_unique
    assert english.index.str.fullmatch("[a-z]+").all() and english.notna().all(axis=None)
    assert english.index[0] == "the" and english["zipf"].is_monotonic_decreasing
    assert np.allclose(np.log10(english["per_million"]) + 3, english["zipf"])
    assert {"null", "nan", "true", "none", "na", "infinity"} <= set(english.index)


def test_english_has_one_ipa_phone_for_each_arpabet_phone(english):
    assert english.loc["butter", ["pronunciation", "ipa"]].tolist() == ["B AH1 T ER0", "b ʌ t ɚ"]
    assert english.loc["adjoin", "ipa"] == "ə dʒ ɔɪ n"
    assert english["ipa"].str.count(" ").equals(english["pronunciation"].str.count(" "))


def test_dutch_has_one_notation():
    dutch = bundled.dutch().set_index("word")
    assert list(dutch) == ["pronunciation", "zipf", "per_million"] and dutch.index.is_unique
    assert len(dutch) > 14_000 and dutch["zipf"].is_monotonic_decreasing
    spoken = dutch["pronunciation"]
    assert spoken[["tijd", "wijn", "huis"]].tolist() == ["t ɛi t", "ʋ ɛi n", "h œy s"]
    assert len(set(" ".join(spoken).split())) < 40


def test_compounds_sound_like_their_parts(english):
    pool = bundled.compounds()
    assert pool["word"].is_unique and (pool["c1"] + pool["c2"] == pool["word"]).all()
    assert pool["type"].value_counts().to_dict() == {"compound": 971, "pseudo": 93}
    for word, c1, c2, _ in pool[pool["type"] == "compound"].to_numpy():
        whole, *parts = (re.sub(r"\d", "", english.at[w, "pronunciation"]) for w in (word, c1, c2))
        assert whole == " ".join(parts)


def test_a_table_keeps_words_as_words(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "BUNDLED", tmp_path)
    monkeypatch.setattr(inputs, "seen", {})
    (tmp_path / "t.tsv").write_text('word\tprime\tn\ntrue\tnull\t1\nfalse\t"nan\t\n')
    table = bundled.table("t.tsv")
    assert table[["word", "prime"]].to_numpy().tolist() == [["true", "null"], ["false", '"nan']]
    assert table["n"].isna().tolist() == [False, True]
    with pytest.raises(InputError, match="absent.tsv"):
        bundled.table("absent.tsv")


def test_every_call_notes_its_input(monkeypatch):
    bundled.compounds()
    monkeypatch.setattr(inputs, "seen", {})
    bundled.compounds()
    sha256 = inputs.checksum(locations.BUNDLED / "compounds.tsv")
    assert inputs.seen == {"bundled/compounds.tsv": sha256}
