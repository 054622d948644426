"""What a model makes of words and pseudowords: meanings, accuracy, candidates and measures."""

from collections.abc import Iterable
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lexlib import neighbours, strings, words
from lexlib.compute import one_thread
from lexlib.errors import InputError
from lexlib.ldl import judiling
from lexlib.ldl.cues import Cues, Form, segments, split_by
from lexlib.ldl.model import Model, checked_meanings, match_rows
from lexlib.ldl.production import Candidates, Search, candidates

MEASURES = ("ALC", "NNC", "EDNN", "DRC", "ALDC", "SCPP", "MWS")
"""Those of LDLConvFunctions, which `measures` gives by default."""
ALL_MEASURES = (
    *MEASURES,
    "SemanticDensity",
    "TargetCorrelation",
    *judiling.OF_FORMS,
    *judiling.OF_PATHS,
)
"""Those and JudiLingMeasures'."""
DENSITY = 8
_PRODUCED = {"ALDC", "SCPP", "MWS", *judiling.OF_PATHS}
_NEAREST = {"NNC", "EDNN", "SemanticDensity"}


def comprehend(
    model: Model, forms: Iterable[Form] | Cues | None = None, *, notation: str | None = None
) -> np.ndarray:
    """The meanings that the model gives these forms, or its own words: the matrix Ŝ = CF."""
    return model.align(forms, notation).matrix @ model.comprehension


def indirect(model: Model, spellings: Iterable[str] | None = None) -> np.ndarray:
    """The meanings of spellings by the indirect route, which passes through the forms' cues."""
    letters = model.letters if spellings is None else model.letters.align(spellings)
    return letters.matrix @ model.indirect


def consistency(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """The correlation of each row of one matrix with the same row of another; NaN if constant."""
    if np.shape(first) != np.shape(second) or np.ndim(first) != 2:
        raise InputError(f"cannot pair the rows of shapes {np.shape(first)} and {np.shape(second)}")
    units = neighbours.unit(first, centre=True), neighbours.unit(second, centre=True)
    return np.einsum("ij,ij->i", *units).clip(-1, 1)


def accuracy(
    model: Model,
    forms: Iterable[Form] | None = None,
    meanings: ArrayLike | None = None,
    *,
    density: int = DENSITY,
) -> pd.DataFrame:
    """How well the model understands its own words, or held-out ones with their meanings.

    A word is understood as the one whose meaning correlates best with its estimate. Held-out
    words compete with each other and with the model's words.

    Returns
    -------
    DataFrame
        A row a word: its ``form``; the form it was ``understood`` as; whether that is the same
        word (``strict``) or at least a homophone (``lenient``); the ``correlation`` with its own
        meaning, and that meaning's ``rank``; and ``density``, the mean of the `density` highest
        correlations.
    """
    cues, pool, names = model.align(forms), model.meanings, model.forms
    if (forms is None) != (meanings is None):
        raise InputError("held-out words need both forms and meanings")
    if meanings is not None:
        pool, names = np.vstack([_given(model, meanings, cues), pool]), cues.forms + names
    estimates, own = cues.matrix @ model.comprehension, np.arange(len(cues.forms))
    found = neighbours.search(estimates, pool, min(density, len(pool)), centre=True, targets=own)
    table = pd.DataFrame({"form": cues.forms, "understood": _named(names, found.rows[:, 0])})
    return table.assign(
        strict=found.rows[:, 0] == own,
        lenient=table["understood"] == table["form"],
        correlation=found.target,
        rank=np.where(found.rank > 0, found.rank, np.nan),
        density=found.similarity.mean(axis=1),
    )


@one_thread
def produce(
    model: Model, meanings: ArrayLike | None = None, search: Search | str = "ranked"
) -> pd.DataFrame:
    """The candidate forms for each meaning, or for each of the model's words.

    Returns
    -------
    DataFrame
        A row a candidate: the meaning's row (``item``), its ``rank`` from 1, the ``candidate``,
        its ``correlation`` by synthesis by analysis, its ``path_sum`` of supports, its number of
        ``cues``, the ``order`` in which it was found, and whether the search was ``cut_short``.
    """
    targets = model.meanings if meanings is None else _given(model, meanings, None)
    rows = [
        (item, rank, model.separator.join(form), *numbers, found.cut_short)
        for item, found in enumerate(candidates(model, targets, _search(search)))
        for rank, (form, *numbers) in enumerate(zip(*found[:5], strict=True), 1)
    ]
    names = ["item", "rank", "candidate", "correlation", "path_sum", "cues", "order", "cut_short"]
    return pd.DataFrame(rows, columns=names)


@one_thread
def measures(
    model: Model,
    forms: Iterable[Form] | Cues | None = None,
    names: Iterable[str] | None = None,
    *,
    spellings: Iterable[str] | None = None,
    meanings: ArrayLike | None = None,
    search: Search | str = "ranked",
    notation: str | None = None,
) -> pd.DataFrame:
    """The measures of LDLConvFunctions and JudiLingMeasures, for pseudowords or words.

    Parameters
    ----------
    forms
        Written as for `fit`. Cues that no word had are dropped. The default is the model's words.
    names
        Which of `ALL_MEASURES` to work out, or "all" that the model and the arguments allow. The
        default is ALC, NNC, EDNN, DRC, ALDC, SCPP and MWS.
    spellings
        One for each form; DRC needs them. A word of the lexicon is never its own neighbour, and
        without spellings any word of the same form counts as the item itself.
    meanings
        What production should express. The default is each form's estimated meaning or, with no
        `forms`, each word's true one.
    search
        How production finds its candidates.
    notation
        That of the forms, if the model has a language and they could be either of two.

    Returns
    -------
    DataFrame
        A row an item, in order: ``form``, the measures, the share of its cues that were
        ``unseen``, and a ``reason`` for any NaN. NNC comes with its ``neighbour``. The production
        measures come with the form ``produced``, the number of ``candidates``, the ``search``,
        and whether a limit left it ``cut_short``.
    """
    cues = model.align(forms, notation)
    written = model.spellings if forms is None and spellings is None else None
    if spellings is not None:
        written = split_by(spellings, "", model.spelling_n, model.boundary).forms
        match_rows(len(written), "spellings", cues.forms)
    wanted, plan = _wanted(model, names, written), _search(search)
    targets = estimates = cues.matrix @ model.comprehension
    if meanings is not None or forms is None:
        targets = model.meanings if meanings is None else _given(model, meanings, cues)
    units = neighbours.unit(estimates, centre=True)
    blank = np.isnan(units[:, 0])
    reasons = {"no known cue": cues.unseen == 1, "a constant meaning": blank}

    found: dict[str, Any] = {}
    if "ALC" in wanted:
        found["ALC"] = units @ _mean_direction(model.meanings)
    del units
    if wanted & {*_NEAREST, "TargetCorrelation"}:
        groups, own = _identities(model, cues.forms, written)
    if "TargetCorrelation" in wanted:
        true = np.where(own[:, None] < 0, np.nan, model.meanings[own])
        found["TargetCorrelation"] = consistency(
            estimates, true if targets is estimates else targets
        )
        reasons["no meaning of its own"] = np.isnan(found["TargetCorrelation"])
    if wanted & _NEAREST:
        found |= _nearest(model, estimates, groups, own, wanted)
        found["EDNN"][blank] = np.nan
        reasons["no other word"] = np.isnan(found["NNC"])
    if "DRC" in wanted:
        found["DRC"] = consistency(estimates, indirect(model, written))
        reasons["no known cue in the spelling"] = np.isnan(found["DRC"])
    items = judiling.Items(model, cues, estimates, targets)
    for name in wanted & judiling.OF_FORMS.keys():
        found[name] = np.where(cues.unseen == 1, np.nan, judiling.OF_FORMS[name](items))
    if wanted & _PRODUCED:
        said = list(candidates(model, targets, plan))
        found |= _produced(model, said, cues.forms) | {"search": plan.method}
        reasons["no candidate"] = found["candidates"] == 0
        if wanted & {*judiling.OF_PATHS}:
            found |= judiling.of_paths(items, said)
    gaps = np.isnan([found[name] for name in wanted]).any(axis=0)
    reasons["no support"] = gaps & ~np.any([*reasons.values()], axis=0)

    columns = [name for name in ALL_MEASURES if name in wanted] + ["neighbour"] * ("NNC" in wanted)
    columns += ["produced", "candidates", "search", "cut_short"] * bool(wanted & _PRODUCED)
    table = pd.DataFrame({"form": cues.forms} | {name: found[name] for name in columns})
    return table.assign(unseen=cues.unseen, reason=_explain(reasons))


@one_thread
def functional_load(
    model: Model, forms: Iterable[Form] | None = None, meanings: ArrayLike | None = None
) -> pd.DataFrame:
    """How much each cue of a form says about its estimated meaning, or about the one given.

    Returns
    -------
    DataFrame
        A row for each cue that some word has: the form's row (``item``), the cue's ``position``
        from 0, the ``cue``, the ``correlation`` of its row of F with the meaning and their mean
        squared difference (``mse``), and the meaning's ``support`` for it in Ĉ.
    """
    cues, f = model.align(forms), model.comprehension
    s = cues.matrix @ f if meanings is None else _given(model, meanings, cues)
    items = judiling.Items(model, cues, s, s)
    rows, positions, columns = items.steps
    squares = (s * s).sum(axis=1)[rows] + (f * f).sum(axis=1)[columns]
    table = pd.DataFrame({"item": rows, "position": positions})
    return table.assign(
        cue=_named(cues.names, columns),
        correlation=judiling.loads(items),
        mse=(squares - 2 * judiling.products(s, rows, f, columns)).clip(0) / s.shape[1],
        support=items.supports,
    )


def _mean_direction(meanings: np.ndarray) -> np.ndarray:
    """The mean of the standardised meanings. A product with it is a mean of correlations."""
    units = neighbours.unit(meanings, centre=True)
    defined = np.isfinite(units[:, :1])
    return units.sum(axis=0, where=defined) / max(defined.sum(), 1)


def _explain(reasons: dict[str, np.ndarray]) -> list[str]:
    """The reasons that hold in each row. Either of the first two makes the others needless."""
    rows = [list(compress(reasons, row)) for row in np.transpose([*reasons.values()]).tolist()]
    return ["; ".join(row[:1] if "a constant meaning" in row else row) for row in rows]


def _identities(
    model: Model, forms: list[str], written: list[str] | None
) -> tuple[list[int], np.ndarray]:
    """The first row that is the same word: for each of the model's words, then for each item."""
    spelt = written is not None and model.spellings is not None
    firsts: dict[tuple[str, str], int] = {}
    entries = enumerate(zip(model.forms, model.words if spelt else model.forms, strict=True))
    groups = [firsts.setdefault(word, row) for row, word in entries]
    items = zip(forms, written if written and spelt else forms, strict=True)
    return groups, np.array([firsts.get(item, -1) for item in items], int)


def _nearest(
    model: Model, estimates: np.ndarray, groups: list[int], own: np.ndarray, wanted: set[str]
) -> dict[str, Any]:
    k, far = DENSITY if "SemanticDensity" in wanted else 1, "EDNN" in wanted
    found = neighbours.search(
        estimates, model.meanings, k, centre=True, exclude=own, groups=groups, distance=far
    )
    return {
        "NNC": found.similarity[:, 0],
        "neighbour": _named(model.words, found.rows[:, 0]),
        "EDNN": found.distance,
        "SemanticDensity": pd.DataFrame(found.similarity).mean(axis=1).to_numpy(),
    }


def _produced(model: Model, found: list[Candidates], forms: list[str]) -> dict[str, Any]:
    counts = np.array([len(item.forms) for item in found], int)
    owners = np.repeat(np.arange(len(found)), counts)
    aims = [segments(form, model.separator) for form in forms]
    edits = strings.paired([aims[i] for i in owners], chain.from_iterable(f.forms for f in found))
    return {
        "ALDC": np.bincount(owners, edits, len(found)) / np.where(counts, counts, np.nan),
        "SCPP": np.array([f.correlation[0] if f.forms else np.nan for f in found]),
        "MWS": np.array([f.path_sum[0] / f.cues[0] if f.forms else np.nan for f in found]),
        "produced": [model.separator.join(f.forms[0]) if f.forms else None for f in found],
        "candidates": counts,
        "cut_short": np.array([item.cut_short for item in found], bool),
    }


def _wanted(model: Model, names: Iterable[str] | None, written: list[str] | None) -> set[str]:
    asked = [] if names is None else [str(name).upper() for name in words.listed(names)]
    if names is None or asked == ["ALL"]:
        barred = {"DRC"} if written is None else set()
        barred |= _PRODUCED if model.n < 2 else set()
        return set(ALL_MEASURES if asked else MEASURES) - barred
    known = {name.upper(): name for name in ALL_MEASURES}
    for name in sorted(set(asked) - set(known)):
        raise InputError(f"no measure is called {name!r}; use {', '.join(ALL_MEASURES)}")
    wanted = {known[name] for name in asked}
    if "DRC" in wanted and written is None:
        raise InputError("DRC needs spellings= in both ldl.fit and ldl.measures")
    return wanted


def _search(search: Search | str) -> Search:
    return Search(search) if isinstance(search, str) else search


def _named(names: list[str], rows: np.ndarray) -> list[str | None]:
    return [names[row] if row >= 0 else None for row in rows.tolist()]


def _given(model: Model, meanings: ArrayLike, cues: Cues | None) -> np.ndarray:
    vectors = checked_meanings(meanings, cues.forms if cues else None)
    if vectors.shape[1] != (dimensions := model.meanings.shape[1]):
        raise InputError(f"the model's meanings have {dimensions} columns, not {vectors.shape[1]}")
    return vectors
