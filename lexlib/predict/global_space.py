"""What Global Space makes of a spelling."""

import numpy as np
import pandas as pd

from lexlib import cache, compute, words
from lexlib import global_space as gs
from lexlib.recipes import Resources
from lexlib.recipes import global_space as recipe

COLUMNS = {
    "error": "The distance from the spelling to its best unit: how strange it looks",
    "trained_on": "Whether the map learned the spelling",
}
"""The columns that `predict.words` takes, with their meanings."""


def columns(maps: list[gs.Model], items: pd.DataFrame, settle: bool = True) -> pd.DataFrame:
    """A row for each item: means over the maps, and the word that most of them read."""
    spellings = pd.Index(items["word"].unique(), name="word")
    reasons = pd.Series(gs.reasons(spellings, slots=maps[0].slots), spellings)
    usable = spellings[reasons == ""].tolist()
    read = compute.stack(
        lambda m: (cache.cached(gs.measures) if settle else gs.read)(m, usable), maps, "map"
    )
    read["votes"] = read.groupby(["word", "read"])["unit"].transform("size")
    pooled = {
        "read": "first",
        "sound": "first",
        "steps": "mean",
        "error": "mean",
        "converged": "all",
    }
    by_word = read.sort_values(["votes", "error"], ascending=[False, True]).groupby("word")
    table = by_word.agg({name: how for name, how in pooled.items() if name in read})
    if settle:
        table["log_steps"] = np.log(table["steps"].astype(float))
    table = table.reindex(spellings).assign(trained_on=words.look_up(spellings, maps[0].words) >= 0)
    return table.assign(reason=reasons).loc[items["word"]].reset_index(drop=True)


def for_items(resources: Resources, items: pd.DataFrame) -> pd.DataFrame:
    """`COLUMNS` and ``reason``, from the language's own map."""
    return columns([recipe.for_language(resources)], items, settle=False)[[*COLUMNS, "reason"]]
