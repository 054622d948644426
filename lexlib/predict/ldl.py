"""What linear discriminative learning makes of a spelling and of a pronunciation."""

import numpy as np
import pandas as pd

from lexlib import cache, ldl, words
from lexlib.errors import InputError
from lexlib.predict.items import prepare
from lexlib.recipes import Resources
from lexlib.recipes import ldl as recipe

# For each model: our column, and the measure that fills it.
_READ = {"alc": "ALC", "nnc": "NNC", "ednn": "EDNN", "neighbour": "neighbour"}
_READ |= {"density": "SemanticDensity", "distance": "DistanceTravelledF"}
_READ |= {"c_precision": "CPrecision", "l1_chat": "L1Chat", "last_support": "LastSupport"}
_READ |= {"unseen": "unseen"}
_FOUR = {"four_l2": "L2Shat", "four_unseen": "unseen"}
_PRACTISED = {"fil_l2": "L2Shat", "fil_alc": "ALC", "fil_nnc": "NNC"}
_PRACTISED |= {"fil_support": "SemanticSupportForForm"}
_HEARD = {"heard_alc": "ALC", "heard_nnc": "NNC", "heard_l2": "L2Shat", "heard_unseen": "unseen"}

COLUMNS = {
    "alc": "The mean correlation of the meaning read from letter trigrams with the words' meanings",
    "nnc": "Its highest correlation with another word's meaning",
    "ednn": "Its distance to the nearest other word's meaning",
    "neighbour": "The word that has the highest correlation",
    "density": "The mean of the eight highest correlations",
    "distance": "How far the trigrams' meanings lie apart, summed from first to last",
    "c_precision": "The correlation of the trigrams that the meaning calls up with the item's own",
    "l1_chat": "The summed size of the meaning's supports for all trigrams",
    "last_support": "The meaning's support for the item's last trigram",
    "unseen": "The share of the item's trigrams that no word has",
    "four_l2": "The length of the meaning read from runs of four letters",
    "four_unseen": "The share of those runs that no word has",
    "fil_l2": "That length after frequency-informed learning",
    "fil_alc": "The mean correlation of that meaning with the words' meanings",
    "fil_nnc": "Its highest correlation with another word's meaning",
    "fil_support": "Its summed support for the item's own runs of four letters",
    "heard_alc": "The mean correlation of the meaning heard from triphones with the words'",
    "heard_nnc": "Its highest correlation with another word's meaning",
    "heard_l2": "Its length",
    "heard_unseen": "The share of the item's triphones that no word has",
    "agreement": "The correlation between the meanings read from trigrams and heard from triphones",
    "trained_on": "Whether the models learned the word",
}
"""The columns that `predict.words` takes, with their meanings."""


def for_items(resources: Resources, items: pd.DataFrame, shuffled: bool = False) -> pd.DataFrame:
    """`COLUMNS` and ``reason``. With `shuffled`, each word has learned another's meaning."""
    models = recipe.for_language(resources, shuffled)
    given = items.reset_index(drop=True)
    faults = _faults(given["spelling"], "spelling")
    written = given.loc[faults == "", "spelling"]
    read = _measured(models.reader, written, _READ)
    runs = _measured(models.fourgrams, written, _FOUR).drop(columns="reason")
    runs = runs.join(_measured(models.practised, written, _PRACTISED).drop(columns="reason"))
    runs[runs["four_unseen"] == 1] = runs.fillna(0)  # no run is known, so no meaning is evoked
    table = read.join(runs).reindex(given.index)

    unheard = _unheard(models, given)
    spoken = given.loc[(faults == "") & (unheard == "")]
    if models.listener and len(spoken):
        sounds, spellings = spoken["pronunciation"], spoken["spelling"]
        heard = _measured(models.listener, sounds, _HEARD, spellings=spellings, notation="ipa")
        by_ear = ldl.comprehend(models.listener, sounds, notation="ipa")
        heard["agreement"] = ldl.consistency(ldl.comprehend(models.reader, spellings), by_ear)
        unheard[spoken.index] = _within(heard.pop("reason"), "pronunciation")
        table = table.join(heard)
    faults[written.index] = _within(read["reason"], "spelling")
    table["trained_on"] = words.look_up(given["word"], models.lexicon["word"], models.language) >= 0
    reasons = ["; ".join(filter(None, pair)) for pair in zip(faults, unheard, strict=True)]
    return table.reindex(columns=list(COLUMNS)).assign(reason=reasons)


def _measured(
    model: ldl.Model, forms: pd.Series, names: dict[str, str], **more: pd.Series | str
) -> pd.DataFrame:
    wanted = [name for name in names.values() if name in ldl.ALL_MEASURES]
    found = ldl.measures(model, forms, wanted, **more).set_axis(forms.index)  # type: ignore[arg-type]
    return found[[*names.values(), "reason"]].set_axis([*names, "reason"], axis=1)


def _faults(forms: pd.Series, what: str, separator: str = "") -> pd.Series:
    found = [ldl.unusable(form, separator) for form in forms.fillna("").tolist()]
    return pd.Series([fault and f"the {what} {fault}" for fault in found], forms.index, object)


def _within(reasons: pd.Series, what: str) -> list[str]:
    return [reason and f"{reason} in the {what}" for reason in reasons.tolist()]


def _unheard(models: recipe.Models, items: pd.DataFrame) -> pd.Series:
    """Why each item's pronunciation cannot be used, or ""."""
    reasons = _faults(items["pronunciation"].astype(object), "pronunciation", " ")
    reasons[items["pronunciation"].isna()] = "there is no pronunciation"
    reasons = reasons.mask(items["fault"] != "", items["fault"])
    if models.listener is None:
        reasons[:] = "no word of the lexicon has a pronunciation"
    return reasons


def read(models: recipe.Models, spellings: pd.Series) -> pd.DataFrame:
    """The seven measures by letters. DRC sets that route against the one through triphones."""
    found = cache.cached(ldl.measures)(models.reader, spellings.tolist())
    found.insert(4, "DRC", np.nan)
    if models.listener:
        routes = ldl.comprehend(models.reader, spellings), ldl.indirect(models.listener, spellings)
        found["DRC"] = ldl.consistency(*routes)
    found.loc[found["DRC"].isna() & (found["reason"] == ""), "reason"] = (
        "DRC needs pronounced words"
    )
    return found.set_axis(spellings.index)


def columns(models: recipe.Models, items: pd.DataFrame) -> pd.DataFrame:
    """The seven measures of each item: by its phones if the table has any, or else by its letters.

    In a table with pronunciations, a word of the lexicon that lacks one takes the lexicon's.
    """
    given = prepare(items, models.language)
    for other in sorted(set(given["language"]) - {models.language}):
        raise InputError(
            f"some items are {words.name(other)}, and the model is {words.name(models.language)}: "
            "run one language at a time, or use `lexlib predict`"
        )
    reasons = _faults(given["spelling"], "word")
    by_ear = given["pronunciation"].notna().any() or (given["fault"] != "").any()
    if by_ear:
        if models.listener is None:
            raise InputError("your items have pronunciations, but no word of the lexicon has one")
        rows = words.look_up(given["word"], models.lexicon["word"], models.language)
        known = models.lexicon["pronunciation"].reindex(rows).set_axis(given.index)
        given["pronunciation"] = given["pronunciation"].astype(object).fillna(known)
        reasons = reasons.mask(reasons == "", _unheard(models, given))
    keys = ["spelling", "pronunciation"] if by_ear else ["spelling"]
    usable = given.loc[reasons == "", keys].drop_duplicates()
    if by_ear and models.listener:
        sounds, spellings = usable["pronunciation"].tolist(), usable["spelling"].tolist()
        measure = cache.cached(ldl.measures)
        found = measure(models.listener, sounds, spellings=spellings, notation="ipa")
    else:
        found = read(models, usable["spelling"])
    found = usable.join(found.drop(columns="form").set_axis(usable.index))
    table = given[keys].merge(found, how="left").drop(columns=keys)
    table = table.where(np.broadcast_to((reasons == "").to_numpy()[:, None], table.shape))
    return table.assign(reason=table["reason"].where(reasons == "", reasons))
