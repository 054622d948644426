from lexlib.results import folder


def test_the_study_runs_and_its_models_learn(smoke):
    place = smoke("pseudowords")
    claims = folder.read_table(place / "claims.csv").set_index("id")
    assert claims.query("kind == 'check'").verdict.eq("passed").all()
    assert (claims.estimate[[f"pseudowords.{n}" for n in ("6a", "10a", "11a", "11b")]] > 0.95).all()
    assert "lexlib run" in claims.note["pseudowords.15"]
    example = folder.read_table(place / "tables/own_items.csv").set_index("word")
    assert example.neighbour["brane"] == "brain"
    assert folder.read_provenance(place)["finding"]["figure"] == "vignette"


def test_the_published_branch_and_words_in_wikiprons_notation(smoke, published, tmp_path):
    items = tmp_path / "items.tsv"
    rows = "word\tpronunciation\nstate\ts t e ɪ t\neach\tiː t͡ʃ\nstate\ts t eɪ t\n"
    items.write_text(rows, "utf-8")
    options = ["-p", "published", "True", "-p", "items", items]
    place = smoke("pseudowords", *options, data=published)
    assert folder.read_table(place / "tables/own_items.csv").unseen.tolist() == [0, 0, 0]
    assert len(folder.read_table(place / "tables/response_times.csv").dropna()) == 6


def test_a_dutch_lexicon_takes_its_own_meanings(smoke, tmp_path):
    (tmp_path / "dutch.csv").write_text("word,language\nkind,Dutch\nboek,Dutch\nwind,Dutch\n")
    (tmp_path / "dutch.vec").write_text("kind 1 0 0\nboek 0 1 0\nwind 0 0 1\n")
    (tmp_path / "items.txt").write_text("boel\nwink\n")
    files = {"lexicon": "dutch.csv", "vectors": "dutch.vec", "items": "items.txt"}
    options = [part for name, file in files.items() for part in ("-p", name, tmp_path / file)]
    place = smoke("pseudowords", *options, "-p", "replicate", "False")
    assert folder.read_table(place / "tables/own_items.csv").neighbour.tolist() == ["boek", "wind"]
    assert not (place / "tables/accuracy.csv").exists()
