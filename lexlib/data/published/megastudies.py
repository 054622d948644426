"""Item means of the megastudies, and keystrokes.

Each table of means has ``word``, ``is_word``, ``rt`` in ms, its ``sd`` over the ``n`` correct
responses, and ``accuracy`` over ``trials``. What a study does not give is missing.
"""

import numpy as np
import pandas as pd

from lexlib.data import downloads
from lexlib.data.published.files import choose, read_r, select

_MEANS = ["word", "is_word", "rt", "sd", "n", "accuracy", "trials"]
BLP_READERS = 39
"""Half of the British Lexicon Project's 78 readers saw each item. Its file has no counts."""


def _means(table: pd.DataFrame, *extra: str) -> pd.DataFrame:
    if "trials" not in table and "n" in table:
        table["trials"] = (table["n"] / table["accuracy"]).replace(np.inf, np.nan).round()
    return table.dropna(subset="word").reindex(columns=[*_MEANS, *extra]).reset_index(drop=True)


def elp(task: str = "decision") -> pd.DataFrame:
    """The English Lexicon Project's 40,481 words, in "decision" or "naming"."""
    prefix = choose(task, {"decision": "I_", "naming": "I_NMG_"})
    options = {"keep_default_na": False, "na_values": ["#"], "thousands": ","}
    table = pd.read_csv(downloads.path("elp/Items.csv.gz"), **options)
    columns = {"word": "Word", "rt": f"{prefix}Mean_RT", "sd": f"{prefix}SD"}
    columns |= {"n": "Obs" if prefix == "I_" else "I_NMG_Obs", "accuracy": f"{prefix}Mean_Accuracy"}
    return _means(select(table, columns).assign(is_word=True))


def blp_means() -> pd.DataFrame:
    """The British Lexicon Project's words and nonwords, with counts estimated from accuracy."""
    items = read_r("blp/blp-items.Rdata")
    table = select(items, {"word": "spelling", "rt": "rt", "sd": "rt.sd", "accuracy": "accuracy"})
    counts = {"trials": BLP_READERS, "n": (BLP_READERS * table["accuracy"]).round()}
    return _means(table.assign(is_word=items["lexicality"] == "W", **counts))


def flp() -> pd.DataFrame:
    """The French Lexicon Project's 38,335 words and 38,807 pseudowords."""
    columns = {"word": "item", "rt": "rt", "sd": "sd", "n": "nused", "trials": "ntrials"}
    parts = [
        select(items, columns).assign(is_word=name == "words", accuracy=1 - items["err"])
        for name in ("words", "pseudowords")
        for items in [read_r(f"flp/flp-{name}.RData")]
    ]
    return _means(pd.concat(parts))


def megalex(modality: str = "visual") -> pd.DataFrame:
    """MEGALEX's French words, "visual" or "auditory". The latter also has ``duration`` in ms."""
    stems = {"visual": "visual", "auditory": "auditory"}
    items = read_r(f"megalex/Megalex-{choose(modality, stems)}.RData")
    places = {"word": 1, "rt": 2, "sd": 3, "n": 4, "accuracy": 8, "trials": 9}  # names are shifted
    extra = {"duration": 13} if modality.lower() == "auditory" else {}
    table = select(items, {name: items.columns[at] for name, at in (places | extra).items()})
    return _means(table.assign(is_word=True), *extra)


def chronolex() -> pd.DataFrame:
    """Chronolex's naming times for 1,482 French monosyllables."""
    table = select(read_r("chronolex/Chronolex.RData"), {"word": "item", "rt": "NMGrt"})
    return _means(table.assign(is_word=True))


def keystrokes() -> pd.DataFrame:
    """Typed picture names: a row for each key of each single word that was typed with no edit.

    The columns are ``subject``, ``word``, ``position`` (0 is the first letter), ``key`` and
    ``interval``, the ms before that key. At position 0 the interval is the naming latency.
    """
    keys = read_r("typing-snod/snod_EN_keydata_2.Rdata")
    columns = {"subject": "subno", "word": "word", "position": "letter.id", "key": "KE_KEY"}
    fluent = keys[keys["pwd_isfluent"].astype(float) == 1]
    table = select(fluent, columns | {"interval": "IKI"}).dropna()
    table["position"] = table["position"].astype(int) - 1
    rows = zip(table["word"], table["position"], table["key"], strict=True)
    in_place = [word.isalpha() and word[at : at + 1] == key for word, at, key in rows]
    return table[in_place].reset_index(drop=True)
