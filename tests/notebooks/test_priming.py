import pandas as pd
import pytest

from lexlib import data
from lexlib.results import folder


def table(place, name):
    return folder.read_table(place / "tables" / f"{name}.csv")


def verdicts(place):
    claims = folder.read_table(place / "claims.csv")
    return claims.set_index(claims.id.str.removeprefix("priming."))


def test_every_claim_but_those_about_missing_material_is_judged(smoke, published):
    place = smoke("priming", "-p", "published", True, "-p", "tokens", 1_500_000, data=published)
    claims = verdicts(place)
    assert sorted(claims.index[claims.verdict == "no data"]) == ["13", "16", "8b", "x6"]
    assert set(claims.verdict[["5a", "6a", "6b", "12a", "14"]]) == {"passed"}
    sizes = table(place, "simulated_priming").query("condition == 'Direct'").set_index("model")
    assert (sizes.low[["HAL", "LSA", "PPMI-SVD", "BEAGLE", "Skip-gram", "CBOW"]] > 0).all()
    gains = table(place, "regressions").query("task == 'Lexical decision, 200 ms'")
    assert (gains.slope < 0).all()


def test_offline_it_judges_the_lists_and_names_the_download(smoke):
    place = smoke("priming")
    claims = verdicts(place)
    assert claims.estimate[["9a", "10a", "10b", "11a"]].notna().all()
    assert claims.verdict["1a"] == "no data" and "lexlib fetch" in claims.note["1a"]
    own, given = table(place, "own_items"), data.read_pairs(data.example("pairs.csv"))
    assert own.target.tolist() == given.target.tolist()
    means = own.groupby("condition")[["ppmi", "skipgram", "wordnet"]].mean()
    assert (means.loc["related"] > means.loc["unrelated"]).all()


def test_german_pairs_get_their_own_vectors_and_nothing_english(smoke, tmp_path):
    (tmp_path / "de.vec").write_text("3 3\nWeg 3 4 0\nweg 0 0 5\nPfad 4 3 0\n")
    pairs = pd.DataFrame({"prime": ["Pfad", "Hand"], "target": ["Weg", "Arm"], "language": "de"})
    pairs.to_csv(tmp_path / "de.csv", index=False)
    given = ["-p", "items", tmp_path / "de.csv", "-p", "vectors", tmp_path / "de.vec"]
    own = table(smoke("priming", "-p", "replicate", False, *given), "own_items")
    assert list(own) == ["prime", "target", "language", "vectors", "reason"]
    assert own.vectors[0] == pytest.approx(0.96) and "no 'Hand'" in own.reason[1]
