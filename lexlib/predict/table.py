"""One table for a list of words or nonwords: covariates, and every model's predictors."""

import importlib
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lexlib import compute, data
from lexlib import words as spelt
from lexlib.cache.locations import PathLike
from lexlib.errors import InputError, Lacking
from lexlib.predict import lexical
from lexlib.predict.items import join, languages, prepare
from lexlib.recipes import Resources

LABELS = {
    "reader": "the sequential reader",
    "reading": "the monosyllable networks",
    "ldl": "LDL",
    "meanings": "distributional meanings",
    "morphology": "word families",
    "tsom": "the TSOM",
    "global_space": "Global Space",
}
MODELS = tuple(LABELS)
"""The models, each a module of `predict`. A model's name is the prefix of its columns."""
_NEED_SOUNDS = ("reader", "reading", "ldl")
_MEASURED = "^(?!length$|corpus_|ngram_)"  # plain counts do not make an item scored
MAX_ITEMS = 500_000


def family(name: str) -> ModuleType:
    """The module that gives a model's columns."""
    return importlib.import_module(f"lexlib.predict.{name}")


def chosen(models: str | Iterable[str] | None) -> list[str]:
    """Checked names of models, in the table's order. None is all of them."""
    given = models.split(",") if isinstance(models, str) else MODELS if models is None else models
    names = {name.strip().lower() for name in given} - {""}
    if unknown := sorted(names.difference(MODELS)):
        raise InputError(f"unknown model {unknown[0]!r}: choose from {', '.join(MODELS)}")
    return [name for name in MODELS if name in names]


def columns(models: str | Iterable[str] | None = None) -> pd.DataFrame:
    """The ``model``, name and ``meaning`` of each ``column`` that `words` gives."""
    meanings = {"covariates": lexical.COLUMNS} | {
        name: {f"{name}_{column}": text for column, text in family(name).COLUMNS.items()}
        for name in chosen(models)
    }
    rows = [(model, *pair) for model, own in meanings.items() for pair in own.items()]
    return pd.DataFrame(rows, columns=["model", "column", "meaning"])


def words(
    items: pd.DataFrame | Iterable[str],
    language: str | None = None,
    *,
    models: str | Iterable[str] | None = None,
    profile: str = "offline",
    seed: int = 0,
    notation: str | None = None,
    lexicon: pd.DataFrame | PathLike | None = None,
    corpus: Any = None,
    vectors: Any = None,
    encoder: Any = None,
) -> pd.DataFrame:
    """Your rows and columns, then the covariates, the models' columns and ``reason``.

    The models learn from the language's lexicon, so an item's numbers do not depend on the list.

    Parameters
    ----------
    items
        Spellings, or a table with ``word``, and perhaps ``pronunciation``, ``language``, and a
        compound's ``c1`` and ``c2``.
    language
        For rows with no language of their own. The default is English.
    models
        Any of `MODELS`. The default is all.
    profile
        The size of the models: "offline", "paper" or "smoke".
    notation
        Of your pronunciations, where it could be either of two.
    lexicon
        Words for the models to learn, in place of the language's: a file, or a table with ``word``
        and perhaps ``pronunciation`` and ``frequency``.
    corpus, vectors, encoder
        Where meanings come from: text, a file of word vectors, or a Hugging Face model.

    Returns
    -------
    DataFrame
        ``attrs["scored"]`` has the number of rows that each model scored.
    """
    given = (
        items if isinstance(items, pd.DataFrame) else pd.DataFrame({"word": spelt.listed(items)})
    )
    if not 1 <= len(given) <= MAX_ITEMS:
        raise InputError(f"give from 1 to {MAX_ITEMS:,} items, not {len(given):,}")
    names, rows = chosen(models), prepare(given, language, notation)
    if {"c1", "c2"} <= set(given):
        rows[["c1", "c2"]] = given[["c1", "c2"]].fillna("").to_numpy()
    codes = rows["language"].unique()
    home = codes[0] if len(codes) == 1 else language or given.attrs.get("language")
    meanings = {"corpus": corpus, "vectors": vectors, "encoder": encoder}
    if not home and any(source is not None for source in meanings.values()):
        raise InputError("the items have several languages: set language to that of the meanings")
    own, parts = own_lexicons(lexicon, home), []
    for code, group in rows.groupby("language"):
        brought = meanings if code == spelt.language(home) else {}
        resources = Resources(str(code), profile, seed, own.get(str(code)), **brought)
        which = group.groupby(list(group), sort=False, dropna=False).ngroup()
        distinct = group[~which.duplicated()].reset_index(drop=True)
        parts.append(_score(resources, distinct, names).take(which).set_axis(group.index))
    found = pd.concat(parts).sort_index()
    scored = {name: int(found.pop(f"scored by {name}").sum()) for name in ("covariates", *names)}
    table = join(given, found)
    table.attrs["scored"] = scored
    return table


def own_lexicons(
    lexicon: pd.DataFrame | PathLike | None, language: str | None
) -> dict[str, pd.DataFrame]:
    """The user's lexicon by language, each part in the form that `data.lexicon` gives."""
    if lexicon is None:
        return {}
    if not isinstance(lexicon, pd.DataFrame):
        lexicon = data.read_lexicon(lexicon, language=language)
    filled = data.complete(lexicon, "ipa", language).reset_index(drop=True)
    codes = languages(filled, language)
    filled = filled[["word", "pronunciation", "frequency"]]
    parts = {}
    for code, part in filled.groupby(np.array(codes)):
        rates = part["frequency"]
        part = part.assign(frequency=rates.fillna(rates[rates > 0].min()).fillna(1))
        order = part.sort_values("frequency", ascending=False, kind="stable")
        parts[str(code)] = order.reset_index(drop=True)
    return parts


def _score(resources: Resources, items: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Every column for distinct items of one language. Models that need no sounds start at once."""

    def answer(name: str, rows: pd.DataFrame) -> pd.DataFrame:
        module = family(name)
        try:
            return module.for_items(resources, rows).set_axis(rows.index)
        except Lacking as error:
            return pd.DataFrame(np.nan, rows.index, list(module.COLUMNS)).assign(reason=str(error))

    def job(name: str, rows: pd.DataFrame) -> Callable[[], pd.DataFrame]:
        return lambda: answer(name, rows)

    def side_by_side(jobs: dict[str, Callable[[], pd.DataFrame]]) -> dict[str, pd.DataFrame]:
        return dict(zip(jobs, compute.each(lambda call: call(), jobs.values()), strict=True))

    guess = any(name in _NEED_SOUNDS for name in names)
    first = {"spoken": lambda: lexical.pronounce(resources, items, guess)}
    found = side_by_side(first | {n: job(n, items) for n in names if n not in _NEED_SOUNDS})
    spoken = found.pop("spoken")
    later = {name: job(name, spoken) for name in reversed(_NEED_SOUNDS) if name in names}
    found |= side_by_side(later | {"covariates": lambda: lexical.for_items(resources, spoken)})
    return _gather({name: found[name] for name in ("covariates", *names)})


def _gather(found: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The models' tables side by side, with their reasons in one column."""
    tables, reasons = [], []
    for name, table in found.items():
        values = table.drop(columns="reason")
        measured = values.select_dtypes("number").filter(regex=_MEASURED)
        named = values if name == "covariates" else values.add_prefix(f"{name}_")
        tables.append(named.assign(**{f"scored by {name}": measured.notna().any(axis=1)}))
        reasons.append([why and f"{name}: {why}" for why in table["reason"].fillna("").tolist()])
    joined = [" | ".join(filter(None, row)) for row in zip(*reasons, strict=True)]
    return pd.concat(tables, axis=1).assign(reason=joined)


def summary(table: pd.DataFrame) -> str:
    """A line for each model: how many of a table's items it scored, and why if none."""
    lines = []
    for name, count in table.attrs["scored"].items():
        lines.append(f"{name}: {count:,} of {len(table):,} items scored")
        if not count:
            reasons = table.iloc[0, -1].split(" | ")
            lines[-1] += "".join(
                f" ({why.partition(': ')[2]})" for why in reasons if why.startswith(f"{name}:")
            )
    return "\n".join(lines)
