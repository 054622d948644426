import json

from lexlib import data
from lexlib.results import folder


def test_the_example_is_scored_explained_and_analysed(smoke):
    place = smoke("your_words")
    items = folder.read_table(place / "tables/own_items.csv")
    assert items.word.tolist() == data.read_words(data.example("decisions.csv")).word.tolist()
    assert items[["old20", "reader_latency", "global_space_error"]].notna().all(axis=None)
    made = folder.read_table(place / "tables/own_pseudowords.csv")
    assert set(made.source) == set(items.word[items.is_word])
    comparison = folder.read_table(place / "tables/own_comparison.csv")
    assert comparison.groupby(["items", "outcome"]).n.nunique().tolist() == [1, 1, 1, 1]
    fit = json.loads((place / "fits/own_reader_latency.json").read_text("utf-8"))
    assert "zipf + length + old20 + condition + reader_latency" in fit["formula"]
    assert "68 errors" in folder.read_table(place / "tables/own_methods.csv").methods[0]


def test_pairs_get_similarities(smoke):
    options = ["-p", "items", data.example("trials.csv"), "-p", "models", "meanings"]
    place = smoke("your_words", *options)
    assert folder.read_table(place / "tables/own_items.csv").meanings_similarity.notna().any()
    assert (place / "fits/own_baseline.json").exists()


def test_a_list_that_no_model_can_take_still_gets_its_covariates(smoke, tmp_path):
    (tmp_path / "list.txt").write_text("пароход\nкошка\n", "utf-8")
    options = ["-p", "items", tmp_path / "list.txt", "-p", "language", "Russian"]
    place = smoke("your_words", *options, "-p", "models", "reader,meanings")
    items = folder.read_table(place / "tables/own_items.csv")
    assert items.zipf.notna().all() and items.reason.str.contains("no Russian lexicon").all()
    assert not (place / "fits").exists()
