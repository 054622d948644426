"""What the rules and the networks make of an English monosyllable."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from lexlib import compute, data, reading, recipes
from lexlib.errors import Lacking
from lexlib.predict import lexical, reader
from lexlib.predict.items import prepare
from lexlib.reading import codes, feedforward, lexicons, sm89
from lexlib.recipes import Resources
from lexlib.recipes import reading as recipe

COLUMNS = {
    "rules": "What the grapheme-phoneme rules alone say, in IPA",
    "irregular": "1 if the rules miss the item's pronunciation, and 0 if they give it",
    "feedforward": "The feedforward networks' commonest response, in IPA",
    "cross_entropy": "Their error from the item's pronunciation",
    "own_cross_entropy": "Their error from their own response: how unsure they are",
    "squared_error": "The SM89 networks' error from the item's pronunciation",
    "trained_on": "Whether the networks learned the spelling",
}
"""The columns that `predict.words` takes, with their meanings."""
CHUNK = 4096
Found = dict[str, Any]


def _commonest(responses: list[list[str]]) -> list[str]:
    """For each item, the response that most networks give, in IPA. A tie goes to the first."""
    votes = zip(*responses, strict=True)
    return [reading.ipa(Counter(said).most_common(1)[0][0]) for said in votes]


def _dual_route(models: list[reading.DualRoute], words: list[str], targets: list[str]) -> Found:
    ruled = [models[0].by_rule(word) for word in words]
    said = [models[0].lexicon.get(word, rule) for word, rule in zip(words, ruled, strict=True)]
    return {
        "rules": list(map(reading.ipa, ruled)),
        "irregular": np.not_equal(ruled, targets) * 1.0,
        "dual_route": list(map(reading.ipa, said)),
        "conflict": np.not_equal(ruled, said) * 1.0,
    }


def _sm89(nets: list[reading.SM89], words: list[str], targets: list[str]) -> Found:
    errors = [sm89.squared_error(net.activity(words), targets) for net in nets]
    return {"squared_error": np.mean(errors, axis=0)}


def _sm89_responses(nets: list[reading.SM89], words: list[str], targets: list[str]) -> Found:
    said, errors = zip(*(net.respond(words, [""] * len(words)) for net in nets), strict=True)
    found = {"sm89": _commonest(list(said))} | _sm89(nets, words, targets)
    return found | {"own_squared_error": np.mean(errors, axis=0)}


def _feedforward(nets: list[reading.Feedforward], words: list[str], targets: list[str]) -> Found:
    inputs, wanted = codes.graphemes(words), codes.phonemes(targets)
    said, errors, own = [], [], []
    for net in nets:
        output = net.net_input(inputs)
        said.append(codes.decode(special.expit(output)))
        errors.append(feedforward.cross_entropy(output, wanted))
        own.append(feedforward.cross_entropy(output, codes.phonemes(said[-1])))
    return {
        "feedforward": _commonest(said),
        "cross_entropy": np.mean(errors, axis=0),
        "own_cross_entropy": np.mean(own, axis=0),
    }


def _attractor(nets: list[reading.Attractor], words: list[str], targets: list[str]) -> Found:
    said, times = zip(*(net.respond(words, targets) for net in nets), strict=True)
    return {"attractor": _commonest(list(said)), "settling_time": np.mean(times, axis=0)}


_READERS = {
    "Dual route": _dual_route,
    "SM89": _sm89_responses,
    "Feedforward": _feedforward,
    "Attractor": _attractor,
}
_FROM_TARGET = ["target", "irregular", "squared_error", "cross_entropy"]


def _score(models: recipe.Models, items: pd.DataFrame, readers: dict[str, Any]) -> pd.DataFrame:
    """A row for each of `prepare`'s, whose ``pronunciation`` is the target."""
    asked = items[["spelling", "pronunciation", "language"]].rename(columns={"spelling": "word"})
    asked.attrs = {"notation": "ipa"}
    screened = lexicons.screen(asked.reset_index(drop=True))
    reason = screened["reason"].mask(screened["reason"] == "", items["fault"].to_numpy())
    keys = ["word", "pronunciation"]
    usable = screened.loc[reason == "", keys].drop_duplicates()
    # A stand-in gives the columns their names and types when nothing is usable.
    batch = usable if len(usable) else pd.DataFrame({"word": ["a"], "pronunciation": [""]})

    def read(start: int) -> pd.DataFrame:
        chunk = batch.iloc[start : start + CHUNK]
        words, targets = chunk["word"].tolist(), [p or "^" for p in chunk["pronunciation"].tolist()]
        found: Found = {"target": list(map(reading.ipa, targets))}
        for name, measure in readers.items():
            found |= measure(models[name], words, targets) if name in models else {}
        return chunk.assign(**found)

    table = pd.concat(compute.each(read, range(0, len(batch), CHUNK)))
    table.loc[table["pronunciation"] == "", table.columns.intersection(_FROM_TARGET)] = np.nan
    table = screened[keys].merge(table, how="left", on=keys).drop(columns=keys).where(reason == "")
    learned = screened["word"].isin(models["Dual route"][0].lexicon) & (
        screened["language"] == "en"
    )
    return pd.concat([reason, learned.rename("trained_on"), table], axis=1)


def columns(
    models: recipe.Models, items: pd.DataFrame, language: str | None = None
) -> pd.DataFrame:
    """A row for each item: each model's commonest response, and its mean latency measures.

    An item with no ``pronunciation`` takes the training lexicon's, or else the bundled one's.
    """
    table = prepare(items, language)
    silent = table["pronunciation"].isna() & (table["language"] == "en") & (table["fault"] == "")
    taught = table["spelling"].map(models["Dual route"][0].lexicon).map(reading.ipa, "ignore")
    listed = table["spelling"].map(data.lexicon("en").set_index("word")["pronunciation"])
    known = taught.astype(object).combine_first(listed.astype(object))
    sounds = table["pronunciation"].astype(object).mask(silent, known)
    return _score(models, table.assign(pronunciation=sounds), _READERS)


def from_reader(
    items: pd.DataFrame,
    refused: Iterable[bool],
    language: str | None = None,
    profile: str = "offline",
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each item, which the sequential reader of its language fills if it was `refused`.

    The ``reader_latency`` is that of the ``reader_target``: the item's pronunciation, or else the
    lexicon's, or else the reader's own response. No reader is trained unless one is needed.
    """
    table = prepare(items, language)
    texts = dict.fromkeys(["response", "target"], np.nan)
    found = pd.DataFrame(texts | {"latency": np.nan, "trained_on": np.nan}, table.index)
    found = found.astype(dict.fromkeys([*texts, "trained_on"], object)).assign(reason="")
    for code, rows in table[np.fromiter(refused, bool)].groupby("language"):
        resources = Resources(str(code), profile, seed)
        spoken = lexical.pronounce(resources, rows)
        found.loc[rows.index, "reason"] = spoken["fault"]
        if (spoken := spoken[spoken["fault"] == ""]).empty:
            continue
        try:
            read = reader.columns(recipes.reader.for_language(resources), spoken)
        except Lacking as error:
            found.loc[spoken.index, "reason"] = str(error)
            continue
        read = read.set_axis(spoken.index)
        read = read.assign(
            response=read["ipa"], target=spoken["pronunciation"].str.replace(" ", "")
        )
        found.loc[spoken.index] = read[list(found)].astype(found.dtypes.to_dict())
    return found.add_prefix("reader_")


def for_items(resources: Resources, items: pd.DataFrame) -> pd.DataFrame:
    """`COLUMNS` and ``reason``, from networks of the commonest English monosyllables."""
    table = _score(recipe.for_language(resources), items, _READERS | {"SM89": _sm89})
    return table[[*COLUMNS, "reason"]]
