from lexlib import data
from lexlib.results import folder


def test_the_study_runs_and_its_map_learns(smoke):
    place = smoke("global_space")
    claims = folder.read_table(place / "claims.csv").set_index("id")
    assert claims.verdict[["global_space.5a", "global_space.5b"]].eq("passed").all()
    assert claims.verdict["global_space.1"] == "reproduced"  # a map puts similar vectors together
    assert claims.low["global_space.2"] > 0.2  # chance is 1 in 80
    assert "lexlib run" in claims.note["global_space.x7"]
    assert folder.read_provenance(place)["finding"]["figure"] == "accuracy"


def test_a_dutch_lexicon_gets_dutch_sounds(smoke, tmp_path):
    (tmp_path / "dutch.csv").write_text("word\nkind\nboek\nwind\n")
    options = ["-p", "lexicon", tmp_path / "dutch.csv", "-p", "language", "nl"]
    options += ["-p", "items", data.example("probes.txt"), "-p", "replicate", "False"]
    place = smoke("global_space", *options)
    lexicon = folder.read_table(place / "tables/own_lexicon.csv")
    assert lexicon.pronunciation.str.replace(" ", "").tolist() == ["kɪnt", "buk", "ʋɪnt"]
    assert set(folder.read_table(place / "tables/own_items.csv").read) <= set(lexicon.word)
    assert not (place / "tables/quality.csv").exists()
