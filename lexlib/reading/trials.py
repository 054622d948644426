"""Networks as participants: a row for each item that each one reads, and its marking."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.reading.models import Model
from lexlib.reading.scores import measures
from lexlib.reading.sm89 import SM89

TESTS = (
    "Common regular words",
    "Rare regular words",
    "Common exceptions",
    "Rare exceptions",
    "Errors regularised",
    "Nonwords",
)
"""The six scores of a surface dyslexic patient."""


def read(networks: Sequence[Model], items: pd.DataFrame) -> pd.DataFrame:
    """The items' columns in each ``network``, with its ``response`` and ``latency``.

    A response is ``exact`` if it is the item's ``pronunciation``. That is also ``right``, except in
    SM89, which has its paper's lenient test.
    """
    table = items.reset_index(drop=True)

    def one(network: Model) -> pd.DataFrame:
        found = measures(network, table["word"], table.get("pronunciation"))
        right = exact = found["correct"] == 1
        if isinstance(network, SM89) and found["correct"].notna().all():
            right = network.accepts(table["word"].tolist(), table["pronunciation"].tolist())
        return table.join(found[["response", "latency"]]).assign(exact=exact, right=right)

    return compute.stack(one, networks, "network")


def among(trials: pd.DataFrame, answers: pd.DataFrame) -> np.ndarray:
    """Whether each ``response`` is a ``pronunciation`` of its word in `answers`.

    One cell may hold several pronunciations, between spaces.
    """
    pairs = zip(answers["word"], answers["pronunciation"], strict=True)
    allowed = [(word, one) for word, several in pairs for one in several.split()]
    return pd.MultiIndex.from_frame(trials[["word", "response"]]).isin(allowed)


def examination(
    words: pd.DataFrame, nonwords: pd.DataFrame, by_rule: Callable[[str], str]
) -> pd.DataFrame:
    """The items of `TESTS`, from those of `stimuli.Lists`.

    Each has its ``test``, its ``kind`` (regular, exception or nonword), each ``pronunciation``
    that is accepted, and the reading that is ``ruled``.
    """
    real = words[words["consistency"].isin(["regular consistent", "exception"])]
    exception = (real["consistency"] == "exception").to_numpy()
    real = real.assign(
        test=np.array(TESTS)[2 * exception + (real["band"] == "low").to_numpy()],
        kind=np.where(exception, "exception", "regular"),
    )
    novel = nonwords[nonwords["kind"] != "control"]
    novel = novel.assign(test="Nonwords", kind="nonword", pronunciation=novel["accepted"])
    table = pd.concat([real, novel], ignore_index=True)[["word", "pronunciation", "kind", "test"]]
    return table.assign(test=pd.Categorical(table["test"], TESTS), ruled=table["word"].map(by_rule))


def examine(trials: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Responses to an `examination`, each with its ``test`` and whether it is a ``hit``.

    An error on an exception has a second row, of the kind "error", which is a hit if the response
    is the rules'.
    """
    rows = trials.drop(columns=items.columns.drop("word"), errors="ignore")
    rows = rows.merge(items.drop(columns="pronunciation"), on="word")
    rows["hit"] = among(rows, items)
    errors = rows[~rows["hit"] & (rows["kind"] == "exception")]
    errors = errors.assign(hit=errors["response"] == errors["ruled"], kind="error")
    errors["test"] = pd.Categorical(["Errors regularised"] * len(errors), TESTS)
    return pd.concat([rows, errors], ignore_index=True).drop(columns="ruled")
