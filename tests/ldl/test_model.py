"""Cues and mappings against their equations, bad input, and saved models."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import linalg

from lexlib import data, ldl
from lexlib.errors import InputError

WORDS = ["walk", "walks", "talk", "talks", "stalk", "was"]
MEANINGS = np.random.default_rng(0).normal(size=(6, 4))


@pytest.mark.parametrize(
    ("form", "n", "names"),
    [
        ("wIz", 3, ["#wI", "wIz", "Iz#"]),
        ("banana", 2, ["#b", "ba", "an", "na", "a#"]),
        ("ab", 1, ["#", "a", "b"]),
        ("a", 5, ["#a#"]),
        ("{$=,", 4, ["#{$=", "{$=,", "$=,#"]),
        ("t\u0361ʃʰiː", 2, ["#t\u0361ʃʰ", "t\u0361ʃʰiː", "iː#"]),
        ("e\u0301", 3, ["#é#"]),
        (["SH", "IY"], 3, ["# SH IY", "SH IY #"]),
        (" SH  IY", 3, ["# SH IY", "SH IY #"]),
    ],
)
def test_cues(form, n, names):
    cues = ldl.cue_matrix([form], n)
    assert cues.names == names
    assert cues.matrix.toarray().tolist() == [[1] * len(names)]


@pytest.mark.parametrize("n", [1, 3, 6])
def test_cues_are_windows_in_order_of_first_appearance(n):
    rng = np.random.default_rng(n)
    forms = ["".join(rng.choice(list("abc"), rng.integers(1, 9))) for _ in range(60)]
    windows = [[f"#{w}#"[i : i + n] for i in range(max(len(w) + 3 - n, 1))] for w in forms]
    names = list(dict.fromkeys(cue for row in windows[:40] for cue in row))
    cues = ldl.cue_matrix(forms[:40], n)
    assert cues.names == names
    paths = [[names.index(cue) if cue in names else -1 for cue in row] for row in windows]
    assert cues.align(forms).paths == paths


def test_a_phrase_has_letter_cues():
    assert ldl.cue_matrix(["ice cream", "hot dog"]).names[:4] == ["#ic", "ice", "ce ", "e c"]


def test_the_same_sounds_give_the_same_numbers_in_every_notation():
    words = {
        "arpabet": ["CH IY1 Z", "L EY1 K", "CH IH1 N", "S IY1 D"],
        "ipa": ["t͡ʃ iː z", "ˈl e ɪ k", "/tʃɪn/", "siːd"],
        "sampa": ["tSi:z", "leIk", "tSIn", "si:d"],
        "disc": ["Jiz", "l1k", "JIn", "sid"],
    }
    items = {"arpabet": "CH IY D", "ipa": "tʃiːd", "sampa": "tSi:d", "disc": "Jid"}
    tables = [
        ldl.measures(model, [item], notation=asked)
        for learned, forms in words.items()
        for model in [ldl.fit(forms, MEANINGS[:4], language="en", notation=learned)]
        for asked, item in items.items()
    ]
    assert tables[0].unseen[0] == pytest.approx(1 / 3)
    assert all(table.equals(tables[0]) for table in tables)


def test_alignment_goes_by_name_and_drops_unseen_cues():
    aligned = ldl.cue_matrix(["cat", "dog"]).align(["dot", "cat"])
    assert aligned.matrix.toarray().tolist() == [[0, 0, 0, 1, 0, 0], [1, 1, 1, 0, 0, 0]]
    assert aligned.unseen.tolist() == [2 / 3, 0]


def test_another_boundary_frees_the_vowel_of_disc():
    model = ldl.fit(["b#n", "k#t"], [[1, 0, 0], [0, 1, 0]], boundary="+")
    assert ldl.measures(model).produced.tolist() == ["b#n", "k#t"]


@pytest.mark.parametrize("solver", ["ridge", "pinv"])
@pytest.mark.parametrize("weighted", [False, True])
def test_mappings_solve_their_equations(solver, weighted):
    """At this size, rare cues are eliminated before the dense factor."""
    words = data.english().word[:750]
    rng = np.random.default_rng(1)
    s, counts = rng.normal(size=(len(words), 5)), rng.integers(1, 99, len(words))
    model = ldl.fit(words, s, solver, frequencies=counts if weighted else None)
    assert len(model.comprehension) > 1000
    scale = np.sqrt(counts / counts.max())[:, None] if weighted else 1
    c, s = scale * model.cues.matrix.toarray(), scale * s
    for ours, x, y in ((model.comprehension, c, s), (model.production, s, c)):
        if solver == "pinv":
            expected = linalg.lstsq(x, y, cond=1e-10, lapack_driver="gelsy")[0]
        else:
            expected = np.linalg.solve(x.T @ x + 0.02 * np.eye(x.shape[1]), x.T @ y)
        np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-8)


def test_incremental_learning_is_the_widrow_hoff_rule():
    events = np.random.default_rng(2).integers(6, size=300)
    model = ldl.fit(WORDS, MEANINGS, "incremental", events=events, rate=0.05)
    c, s = model.cues.matrix.toarray(), MEANINGS
    paces = 1, c.sum() / (s**2).sum()
    for ours, x, y, pace in zip(
        (model.comprehension, model.production), (c, s), (s, c), paces, strict=True
    ):
        weights = np.zeros_like(ours)
        for row in events:
            weights += 0.05 * pace * np.outer(x[row], y[row] - x[row] @ weights)
        np.testing.assert_allclose(ours, weights, atol=1e-12)


def test_events_follow_the_seed_and_the_frequencies():
    options = {"frequencies": [9, 1, 1, 1, 0, 0], "epochs": 200}
    a, b, c = (ldl.fit(WORDS, MEANINGS, "incremental", seed=s, **options) for s in (0, 0, 1))
    assert a.events.tolist() == b.events.tolist() != c.events.tolist()
    assert np.bincount(a.events) / 1200 == pytest.approx(np.array([9, 1, 1, 1]) / 12, abs=0.04)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"meanings": MEANINGS[:5]}, "form 6, 'was', has none"),
        ({"forms": WORDS[:5]}, "6 meanings but only 5 forms"),
        ({"meanings": np.where(np.eye(6, 4, -2), np.nan, 1)}, "meaning 3, of 'talk', holds NaN"),
        ({"forms": ["a#b", *WORDS[1:]]}, "form 1, 'a#b', holds the boundary mark"),
        ({"forms": [*WORDS[1:], " "]}, "form 6, '', is empty"),
        ({"forms": [*WORDS[1:], np.nan]}, "form 6 is nan"),
        ({"forms": [*WORDS[1:], "a" * 101]}, "more than 100 segments"),
        ({"forms": "walker"}, "not one str"),
        ({"forms": []}, "no words"),
        ({"spellings": WORDS[:1]}, "'walks', has none"),
        ({"frequencies": [1, -1, 1, 1, 1, 1]}, "'walks' has the frequency -1"),
        ({"solver": "svd"}, "solver must be"),
        ({"n": 0}, "at least 1 segment"),
        ({"solver": "incremental", "rate": 1}, "would diverge"),
        ({"solver": "incremental", "events": [6]}, "from 0 to 5"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        ldl.fit(**{"forms": WORDS, "meanings": MEANINGS} | changes)


def test_a_model_is_the_same_after_saving(tmp_path):
    model = ldl.fit([list(w) for w in WORDS], MEANINGS, "incremental", spellings=WORDS, epochs=9)
    model.save(tmp_path / "model.zip")
    pd.testing.assert_frame_equal(
        ldl.measures(ldl.load(tmp_path / "model.zip")), ldl.measures(model)
    )


def test_the_first_saved_format_opens():
    model = ldl.load(Path(__file__).parents[1] / "saved" / "ldl-1.zip")
    assert model.words == WORDS
    fresh = ldl.fit(model.forms, model.meanings, spellings=WORDS, frequencies=[6, 5, 4, 3, 2, 1])
    pd.testing.assert_frame_equal(ldl.measures(model), ldl.measures(fresh))
    assert ldl.measures(model).produced[0] == "W AO K"


def test_simulated_meanings_are_sums_of_lexomes():
    features = {"stem": ["a", "b", "a", "b", None], "affix": ["s", "s", None, "", None]}
    s = ldl.simulate(features, 5000, noise=0)
    np.testing.assert_allclose(s[0] - s[2], s[1] - s[3], atol=1e-12)
    assert not s[4].any()
    assert s[2].std() == pytest.approx(4, abs=0.15)


def test_each_feature_may_have_its_own_spread():
    features = {"stem": ["a", None], "affix": [None, "s"]}
    for sd in ({"affix": 1}, (4, 1)):
        spreads = ldl.simulate(features, 5000, sd=sd, noise=0).std(axis=1)
        assert spreads == pytest.approx([4, 1], rel=0.05)
    for sd in ({"tense": 1}, (1, 2, 3), "wide"):
        with pytest.raises(InputError, match="stem, affix"):
            ldl.simulate(features, sd=sd)


def test_a_short_list_gives_pseudowords_that_are_not_words():
    lexicon = data.english()[3000:3060]
    made = ldl.pseudowords(lexicon, 70, seed=3, profile="smoke")
    assert made.word.nunique() == made.pronunciation.nunique() == 70
    assert not {*made.word} & data.wordlist("en").keys()
    assert made.source.isin(lexicon.word).all()
    assert made.word.str.len().equals(made.source.str.len())
    assert made.pronunciation.str.fullmatch(r"((\b[AEIOU][A-Z][012]|\b[^AEIOU ][A-Z]?) ?)+").all()
    again = ldl.pseudowords(lexicon, 20, avoid=made.word, seed=3, profile="smoke")
    assert len(again) == 20 and not {*again.word} & {*made.word}


def test_pronunciations_are_written_alike():
    assert ldl.unstressed(["K AE1 T", "d  ao g", None]) == ["K AE T", "D AO G", ""]
    assert ldl.unstressed(["d ɔ ɡ", "/ˈblɪ.kə/"]) == ["dɔg", "blɪkə"]
    assert ldl.unstressed(["tʃ ɪ p", "aɪ"]) == ["tʃ ɪ p", "aɪ"]
    assert ldl.unstressed(["gl1ts", "mEl5"]) == ["gl1ts", "mEl5"]
