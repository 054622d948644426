from lexlib import data
from lexlib.results import folder


def claims_of(place):
    claims = folder.read_table(place / "claims.csv")
    return claims.set_index(claims.id.str.removeprefix("reading."))


def test_the_study_runs_and_its_networks_learn(smoke):
    place = smoke("reading")
    claims = claims_of(place)
    assert {int(n.rstrip("abcd")) for n in claims.index if n[0] != "x"} == set(range(1, 19))
    assert claims.verdict[["1", "5a", "5b", "10"]].eq("passed").all()
    assert claims.verdict["15a"] == "reproduced"  # sounds depend on their letters
    assert claims.estimate["18d"] > 10  # a severe lesion does harm
    for number in ("2", "8", "9b", "12"):  # a substitute cannot refute a published score
        assert claims.verdict[number] == "no data" and "lexlib fetch" in claims.note[number]
    right = folder.read_table(place / "tables/word_accuracy.csv").set_index("model").estimate
    assert right["Dual route"] == 100 and right.min() > 55
    assert folder.read_provenance(place)["finding"]["figure"] == "frequency_by_consistency"


def test_the_published_branches(smoke, published):
    place = smoke("reading", "-p", "published", "True", "-p", "fast_seeds", "1", data=published)
    claims = claims_of(place)
    assert set(claims.index[claims.verdict == "no data"]) <= {"12", "14a", "14b", "17"}
    assert claims.verdict["6"] == "passed" and claims.low["x2a"] > 0
    effects = folder.read_table(place / "tables/reader_consistency.csv")
    assert len(effects) == 12 and (effects.query("measure == 'rt'").estimate > 10).all()
    agreement = folder.read_table(place / "tables/item_by_item.csv").query("model == 'Dual route'")
    assert agreement.estimate.min() > 60  # even from the 600 words of this run


def test_own_items_lexicon_and_the_reader(smoke, tmp_path):
    rows = "gave,510\nhave,490\npint,600\nmave,640\nnust,660\nwindow,580\n"
    (tmp_path / "mine.csv").write_text(f"word,rt\n{rows}")
    options = ["-p", "items", tmp_path / "mine.csv", "-p", "replicate", "False"]
    place = smoke("reading", *options, "-p", "lexicon", data.example("monosyllables.csv"))
    found = folder.read_table(place / "tables/own_items.csv").set_index("word")
    assert found.dual_route["have"] == found.target["have"] == "hæv"
    assert found.settling_time.notna().tolist() == [True] * 5 + [False]
    assert found.reader_latency.notna().tolist() == [False] * 5 + [True]
    assert "more than one syllable" in found.reason["window"]
    assert (place / "tables/left_out.csv").exists()
    assert not (place / "tables/word_accuracy.csv").exists()
