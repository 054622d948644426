from lexlib import data
from lexlib.results import folder


def claims_of(place):
    claims = folder.read_table(place / "claims.csv")
    return claims.set_index(claims.id.str.removeprefix("compounds."))


def test_the_study_runs_and_its_maps_learn(smoke):
    place = smoke("compounds")
    quality, claims = folder.read_table(place / "tables/quality.csv"), claims_of(place)
    assert quality.recoding.min() > 0.98 and quality.predicted.min() > 0.35
    assert claims.verdict[["1", "3a", "13b"]].eq("reproduced").all()  # any sequence memory's
    assert claims.verdict["x4"] == "no data" and "lexlib fetch" in claims.note["x4"]
    assert folder.read_provenance(place)["finding"]["figure"] == "headline"
    example = data.read_compounds(data.example("compounds.csv"))
    assert folder.read_table(place / "tables/own_items.csv").word.tolist() == example.word.tolist()


def test_ladec_is_analysed_on_maps_that_have_learned(smoke, published):
    place = smoke("compounds", "-p", "published", "True", data=published)
    assert "no data" not in claims_of(place).verdict.tolist()
    assert folder.read_table(place / "tables/ladec_quality.csv").predicted.min() > 0.3


def test_own_items_in_another_script_keep_their_order(smoke, tmp_path):
    (tmp_path / "ru.csv").write_text("word\nПаро-ход\nдом\nводо-пад\nПаро-ход\n", "utf-8")
    options = ["-p", "items", tmp_path / "ru.csv", "-p", "language", "ru"]
    place = smoke("compounds", *options, "-p", "replicate", "False")
    table = folder.read_table(place / "tables/own_items.csv")
    assert table.word.tolist() == ["Пароход", "дом", "водопад", "Пароход"]
    assert table.entropy.notna().tolist() == [True, False, True, True]
    assert table.reason[1] == "no boundary inside the word"
    assert folder.read_table(place / "tables/own_quality.csv").recoding.min() > 0.95
    assert not (place / "tables/quality.csv").exists()
