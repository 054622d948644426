import numpy as np
import pandas as pd
import pytest

from lexlib import predict, tsom
from lexlib.recipes import Resources

ENGLISH = Resources("en", "smoke")
WORDS = pd.DataFrame({"word": ["the", "carpet", "Blick", "дом", "a", "carpet"]})


def test_every_item_gets_its_numbers_or_a_reason():
    table = predict.tsom.for_items(ENGLISH, WORDS)
    assert list(table) == [*predict.tsom.COLUMNS, "reason"]
    assert table.trained_on.tolist() == [True, False, False, False, True, False]
    assert table.reason[3] == "the map never saw 'д', 'м', 'о'"
    assert table.iloc[:, :3].notna().all(axis=1).tolist() == (table.reason == "").tolist()
    assert table.mean_entropy[0] < table.mean_entropy[2]
    assert table.ngram_surprisal[0] < table.ngram_surprisal[2]


def test_an_items_numbers_do_not_depend_on_the_list_or_its_case():
    whole = predict.tsom.for_items(ENGLISH, WORDS)
    alone = predict.tsom.for_items(ENGLISH, pd.DataFrame({"word": ["blick"]}))
    assert alone.iloc[0].tolist() == whole.iloc[2].tolist()


def test_letters_add_up_to_the_words_and_their_boundaries():
    items = pd.DataFrame({"word": ["carpet", "the"], "c1": ["car", ""], "c2": ["pet", ""]})
    letters, table = predict.tsom.letters(ENGLISH, items), predict.tsom.for_items(ENGLISH, items)
    assert "".join(letters.letter) == "carpetthe" and letters.position.max() == 6
    assert table.mean_entropy[0] == pytest.approx(letters.entropy[:6].mean())
    assert table.entropy[0] == letters.entropy[3] and np.isnan(table.entropy[1])
    assert table["drop"][0] == letters.anticipation[2] - letters.anticipation[3]


def test_maps_learn_the_users_lexicon_and_no_other():
    lexicon = pd.DataFrame({"word": ["дом", "кот", "ток"], "frequency": 1.0})
    items = pd.DataFrame({"word": ["Кот", "cat"]})
    table = predict.tsom.for_items(Resources("ru", "smoke", 0, lexicon), items)
    assert table.trained_on.tolist() == [True, False]
    assert table.mean_entropy.notna().tolist() == [True, False]


def test_own_compounds_keep_their_order_and_their_repeats():
    rows = [("Carpet", "Car", "pet"), ("blick", "", ""), ("petcar", "pet", "car")] * 2
    items = pd.DataFrame(rows, columns=["word", "c1", "c2"])
    shown = tsom.stimuli.training_set(predict.tsom.trainable(items))
    assert shown.to_dict() == {"car": 10, "carpet": 1, "pet": 10, "petcar": 1}
    table, letters = predict.tsom.columns([tsom.train(shown.index, shown)], items)
    assert table.reason.tolist() == ["", "no boundary inside the word", ""] * 2
    assert table.iloc[3].tolist() == table.iloc[0].tolist()
    assert letters.x.tolist() == [-3, -2, -1, 0, 1, 2] * 2
