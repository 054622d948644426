"""Where a word lies among meanings, and how alike the two words of a pair are."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lexlib import data, dsm, strings, words
from lexlib.dsm.scores import Model
from lexlib.errors import InputError, Lacking
from lexlib.predict.items import join, languages, spellings
from lexlib.predict.table import MAX_ITEMS
from lexlib.recipes import Resources
from lexlib.recipes import meanings as recipe

NEAREST = 10
COLUMNS = {
    "density": "The mean cosine with its 10 nearest common words, whose meanings it rouses",
    "neighbour_zipf": "Their mean frequency: a word among familiar ones has more support",
    "expected_zipf": "The frequency that its meaning predicts: how everyday a thing it names",
    "expected_length": "The length that its meaning predicts: simple ideas have short names",
    "everyday": "How near it is to words of childhood, and far from learned ones: learnt early",
    "concreteness": "How near it is to objects, and far from ideas: it has a richer meaning",
    "valence": "How near it is to pleasant words, and far from unpleasant ones, which slow people",
    "consistency": "Its mean cosine with the words that begin with it: how well its letters cue it",
    "diversity": "1 less the mean cosine of passages that use it: more senses ease recognition",
    "corpus_zipf": "Its frequency in the corpus, as log10 per billion words, with 1 use added",
    "corpus_contexts": "log10 of 1 more than the passages of 1,000 words that use it",
    "trained_on": "Whether it has a vector of its own, and not one built from its parts",
}
"""The columns that `predict.words` takes, with their meanings."""
PAIR_COLUMNS = {
    "prime_zipf": "The prime's frequency, as log10 per billion words",
    "target_zipf": "The target's",
    "prime_length": "The prime's letters",
    "target_length": "The target's",
    "edit_distance": "The letters to add, drop or change to turn one into the other",
    "meanings_similarity": "The cosine of their vectors",
    "meanings_association": "How much more often than by chance they share a sentence, as log2",
    "meanings_trained_on": "Whether both have vectors of their own",
    "encoder_similarity": "Their cosine in a pretrained encoder (English, paper profile)",
    "wordnet_similarity": "Leacock-Chodorow similarity of their closest senses (English)",
}
"""The columns of `pairs`."""
_SCALES = ["everyday", "concreteness", "valence"]
_COUNTED = ["diversity", "corpus_zipf", "corpus_contexts"]
_RAREST = 1.0  # the Zipf value at which wordfreq's lists end


def for_items(resources: Resources, items: pd.DataFrame) -> pd.DataFrame:
    """`COLUMNS` and ``reason``. Neighbours are among the first `recipe.COMMON` words."""
    asked = items["word"].tolist()
    poles = _poles(resources.language)
    anchors = [word for ends in poles.values() for end in ends for word in end]
    space, built, common = recipe.around(resources, [*asked, *anchors], recipe.COMMON)
    zipf, has_vector = _zipf(space, common), dsm.look_up(space, asked) >= 0
    rows, cosines = dsm.nearest(space, asked, NEAREST, common)
    table = pd.DataFrame({"density": cosines.mean(axis=1)})
    table["neighbour_zipf"] = np.where(rows[:, -1] < 0, np.nan, zipf[rows].mean(axis=1))
    table["expected_zipf"] = dsm.project(space, zipf[:common], asked)
    lengths = np.array([len(word) for word in space.words[:common]], float)
    table["expected_length"] = dsm.project(space, lengths, asked)
    for name in _SCALES:
        table[name] = dsm.scale(space, *poles[name], asked) if poles else np.nan
    table["consistency"] = dsm.consistency(space, 10**zipf, asked, common)
    table[_COUNTED] = _usage(resources, asked) if recipe.reads_text(resources) else np.nan
    table["trained_on"] = has_vector & ~items["word"].isin(built).to_numpy()
    gaps = {
        "no vector: it is unknown or too rare": ~has_vector,
        f"there are under {NEAREST + 1} words with vectors": table["density"].isna(),
        "a scale lacks the words that mark its ends": table[_SCALES].isna().any(axis=1),
        "diversity and counts need a `corpus`": table["corpus_zipf"].isna(),
        "diversity needs two passages that use it, of three or more": table["diversity"].isna(),
    }
    return table.assign(reason=np.select(list(gaps.values()), list(gaps), ""))


def _poles(language: str) -> dict[str, tuple[list[str], list[str]]]:
    """The model-labelled words at the two ends of each scale."""
    rows = data.bundled.table("meaning_scales.tsv")
    own = rows[rows["language"] == language].itertuples()
    return {row.scale: (row.high.split(), row.low.split()) for row in own}


def _zipf(space: dsm.Space, common: int) -> np.ndarray:
    """wordfreq's value for each word or, in a language that it lacks, that of Zipf's law."""
    if data.wordlist(space.language):
        return np.nan_to_num(data.zipf(space.words, space.language), nan=_RAREST)
    return 8 - np.log10(np.arange(len(space.words)).clip(max=common) + 1)


def _usage(resources: Resources, asked: list[str]) -> np.ndarray:
    text = recipe.corpus(resources)
    found = recipe.usage(resources).reindex(dsm.look_up(text, asked))
    uses, contexts = (found[name].fillna(0) + 1 for name in ("count", "contexts"))
    zipf = np.log10(uses / len(text.tokens)) + 9
    return np.column_stack([found["diversity"], zipf, np.log10(contexts)])


def language_of(items: pd.DataFrame, language: str | None) -> str:
    """The language that a table's models should be of: the setting, or else its commonest."""
    return words.language(language or pd.Series(languages(items, None)).mode()[0])


def columns(models: Mapping[str, Model], items: pd.DataFrame, language: str) -> pd.DataFrame:
    """Each named model's similarity for the pairs that are in its `language`, and ``reason``."""
    if not models:
        raise Lacking(
            f"no {words.name(language)} model is chosen: give `corpus`, `vectors` or `encoder`"
        )
    table = dsm.measures(models, items["prime"], items["target"])
    foreign = np.array(languages(items, language)) != words.language(language)
    table.loc[foreign, list(models)] = np.nan
    table.loc[foreign, "reason"] = f"the models are of {words.name(language)}"
    return table


def pairs(
    items: pd.DataFrame | Iterable[tuple[str, str]],
    language: str | None = None,
    *,
    models: str | Iterable[str] | None = None,
    profile: str = "offline",
    seed: int = 0,
    corpus: Any = None,
    vectors: Any = None,
    encoder: Any = None,
) -> pd.DataFrame:
    """Your rows and columns, then `PAIR_COLUMNS` and ``reason``.

    Parameters
    ----------
    items
        Pairs of spellings, or a table with ``prime``, ``target`` and perhaps ``language``.
    models
        Any of "meanings", "wordnet" and "encoder". The default is "meanings", with "wordnet" if
        there are English pairs, and also "encoder" in the paper profile.
    language, profile, seed, corpus, vectors, encoder
        As in `predict.words`.
    """
    given = _table(items)
    rows = pd.DataFrame({side: spellings(given[side], side) for side in ("prime", "target")})
    codes = pd.Series(languages(given, language))
    brought = {"corpus": corpus, "vectors": vectors, "encoder": encoder}
    home = codes[0] if codes.nunique() == 1 else language or given.attrs.get("language")
    if not home and any(source is not None for source in brought.values()):
        raise InputError("the items have several languages: set language to that of the meanings")
    usual = ["meanings"]
    if "en" in set(codes):
        usual += ["encoder", "wordnet"] if profile == "paper" else ["wordnet"]
    names, parts = usual if models is None else _chosen(models), []
    for code, group in rows.groupby(codes):
        own = brought if code == words.language(home) else {}
        resources = Resources(str(code), profile, seed, **own)
        which = group.groupby(["prime", "target"], sort=False).ngroup()
        found = _score(resources, group[~which.duplicated()].reset_index(drop=True), names)
        parts.append(found.take(which).set_axis(group.index))
    table = join(given, found := pd.concat(parts).sort_index())
    table.attrs["scored"] = {name: int(found[f"{name}_similarity"].count()) for name in names}
    return table


def _table(items: pd.DataFrame | Iterable[tuple[str, str]]) -> pd.DataFrame:
    if not isinstance(items, pd.DataFrame):
        listed = words.listed(items)
        if any(isinstance(pair, str) or np.shape(pair) != (2,) for pair in listed):
            raise InputError("give pairs of a prime and a target, such as [('cat', 'dog')]")
        items = pd.DataFrame(listed, columns=["prime", "target"])
    if not {"prime", "target"} <= set(items):
        have = ", ".join(map(str, items))
        raise InputError(f"the pairs need columns 'prime' and 'target', and have {have}")
    if not 1 <= len(items) <= MAX_ITEMS:
        raise InputError(f"give from 1 to {MAX_ITEMS:,} pairs, not {len(items):,}")
    return items


def _chosen(models: str | Iterable[str]) -> list[str]:
    given = models.split(",") if isinstance(models, str) else models
    names = {name.strip().lower() for name in given} - {""}
    if unknown := sorted(names.difference(_MODELS)):
        raise InputError(f"{unknown[0]!r} is no model of pairs: choose from {', '.join(_MODELS)}")
    return [name for name in _MODELS if name in names]


def _score(resources: Resources, rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Every column for distinct pairs of one language."""
    code, reasons = resources.language, []
    lowered = {side: [words.lower(word, code) for word in rows[side]] for side in rows}
    table = {f"{side}_zipf": data.zipf(rows[side], code) for side in rows}
    table |= {f"{side}_length": np.array(list(map(len, lowered[side]))) for side in rows}
    table["edit_distance"] = strings.paired(*lowered.values())
    for name in names:
        try:
            found = _MODELS[name](resources, rows["prime"].tolist(), rows["target"].tolist())
        except Lacking as error:
            own = [c.partition("_")[2] for c in PAIR_COLUMNS if c.startswith(name)]
            found = pd.DataFrame(np.nan, rows.index, own).assign(reason=str(error))
        reasons.append([why and f"{name}: {why}" for why in found.pop("reason")])
        table |= {f"{name}_{column}": found[column].to_numpy() for column in found}
    joined = [" | ".join(filter(None, row)) for row in zip(*reasons, strict=True)]
    return pd.DataFrame(table).assign(reason=joined or "")


def _similarity(model: Model, primes: list[str], targets: list[str]) -> pd.DataFrame:
    table = dsm.measures({"similarity": model}, primes, targets)
    return table.assign(reason=table["reason"].str.removesuffix(" in similarity"))


def _meanings(resources: Resources, primes: list[str], targets: list[str]) -> pd.DataFrame:
    space, built, _ = recipe.around(resources, [*primes, *targets])
    table = _similarity(space, primes, targets).assign(association=np.nan)
    if recipe.reads_text(resources):
        text = recipe.corpus(resources)
        table["association"] = dsm.pairs.association(text, primes, targets)
    whole = [built.isdisjoint(pair) for pair in zip(primes, targets, strict=True)]
    return table.assign(trained_on=table["similarity"].notna() & np.array(whole))


def _encoder(resources: Resources, primes: list[str], targets: list[str]) -> pd.DataFrame:
    if resources.language != "en":
        raise Lacking("lexlib's own encoder is English: name another as `encoder`")
    return _similarity(recipe.pretrained([*primes, *targets]), primes, targets)


def _wordnet(resources: Resources, primes: list[str], targets: list[str]) -> pd.DataFrame:
    if resources.language != "en":
        raise Lacking("WordNet is English")
    return _similarity(recipe.wordnet([*primes, *targets]), primes, targets)


_MODELS: dict[str, Callable[[Resources, list[str], list[str]], pd.DataFrame]] = {
    "meanings": _meanings,
    "encoder": _encoder,
    "wordnet": _wordnet,
}
