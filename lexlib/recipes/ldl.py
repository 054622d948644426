"""LDL models of a lexicon, by its letters and by its phones."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexlib import cache, dsm, ldl, neighbours, words
from lexlib.errors import InputError
from lexlib.ldl.model import RIDGE
from lexlib.recipes import meanings as meanings_recipe
from lexlib.recipes.resources import Resources

HELD_OUT_RIDGE = 10.0
"""The ridge for `predict`. It was chosen for how well held-out words are understood."""


@dataclass(frozen=True, eq=False, repr=False)
class Models:
    """Words with their meanings. Each model of them is fitted when it is first needed.

    Attributes
    ----------
    lexicon
        ``word``, ``spelling`` (in lower case), ``pronunciation`` (IPA, or NaN) and ``frequency``.
    meanings
        A row for each word.
    """

    lexicon: pd.DataFrame
    meanings: np.ndarray
    language: str = "en"
    ridge: float = RIDGE

    @cached_property
    def reader(self) -> ldl.Model:
        """From letter trigrams."""
        return self._fit(self.lexicon["spelling"], self.meanings, ridge=self.ridge, separator="")

    @cached_property
    def fourgrams(self) -> ldl.Model:
        """From runs of four letters, which come closer to stems and affixes."""
        forms = self.lexicon["spelling"]
        return self._fit(forms, self.meanings, n=4, ridge=self.ridge, separator="")

    @cached_property
    def practised(self) -> ldl.Model:
        """As `fourgrams`, but frequency-informed. The median word counts as each one does there."""
        given = self.lexicon["frequency"].where(self.lexicon["frequency"] > 0)
        counts = given.fillna(given.min()).fillna(1).to_numpy(float)
        ridge = float(self.ridge * np.median(counts) / counts.max())
        forms = self.lexicon["spelling"]
        return self._fit(forms, self.meanings, n=4, ridge=ridge, separator="", frequencies=counts)

    @cached_property
    def listener(self) -> ldl.Model | None:
        """From triphones. None if no word has a pronunciation."""
        voiced = self.lexicon["pronunciation"].notna().to_numpy()
        if not voiced.any():
            return None
        rows = self.lexicon[voiced]
        meanings = self.meanings if voiced.all() else self.meanings[voiced]
        sounds = {"language": self.language, "notation": "ipa", "ridge": self.ridge}
        spellings = rows["spelling"].tolist()
        return self._fit(rows["pronunciation"], meanings, spellings=spellings, **sounds)

    def shuffled(self, seed: int | list[int] = 0) -> "Models":
        """The control, in which each word is dealt another's meaning."""
        return replace(self, meanings=np.random.default_rng(seed).permutation(self.meanings))

    @cached_property
    def _checksum(self) -> str:
        return cache.fingerprint(self.meanings)

    def _fit(self, forms: pd.Series, meanings: np.ndarray, **settings: Any) -> ldl.Model:
        known = _Meanings(meanings, cache.fingerprint([self._checksum, forms.index.to_numpy()]))
        return replace(cache.cached(_learn)(forms.tolist(), known, settings), meanings=meanings)

    def __repr__(self) -> str:
        size, dimensions = self.meanings.shape
        return f"<{size:,} {words.name(self.language)} words, {dimensions:,} dimensions>"


@dataclass(frozen=True, eq=False)
class _Meanings:
    """Meanings that the cache knows by a checksum, which the models share."""

    rows: np.ndarray
    checksum: str


def _learn(forms: list[str], meanings: _Meanings, settings: dict[str, Any]) -> ldl.Model:
    """A model without its meanings, which need not be stored again."""
    return replace(ldl.fit(forms, meanings.rows, **settings), meanings=np.empty((0, 0)))


def models(
    lexicon: pd.DataFrame, space: dsm.Space, language: str | None = None, most: int | None = None
) -> Models:
    """Models of the first `most` words of a lexicon that have a vector.

    The lexicon has ``word``, and may have ``pronunciation`` (IPA) and ``frequency``.
    """
    code = words.language(language)
    table = lexicon.reindex(columns=["word", "pronunciation", "frequency"])
    table = table.assign(row=words.look_up(table["word"], space.words, code)).query("row >= 0")
    table = table.assign(spelling=[words.lower(word, code) for word in table["word"].tolist()])
    table = table[np.array([not ldl.unusable(form) for form in table["spelling"].tolist()], bool)]
    table = table[:most].reset_index(drop=True)
    meanings = space.vectors[table.pop("row").to_numpy()].astype(float)
    if len(table) < 2:
        raise InputError(
            f"fewer than two words of the {words.name(code)} lexicon have a vector: check the "
            "language of the meanings"
        )
    if (meanings == meanings[0]).all():
        raise InputError("LDL can learn nothing, since every word has the same vector")
    return Models(table, meanings, code)


def for_language(resources: Resources, shuffled: bool = False) -> Models:
    """Models of a language's commonest words, with meanings of length one."""
    asked, most = resources.size(
        offline=(50_000, 30_000), paper=(50_000, 50_000), smoke=(2000, 1000)
    )
    lexicon = resources.lexicon.head(asked)
    space = meanings_recipe.for_language(resources, dimensions=300, words=lexicon["word"])
    found = models(lexicon, space, resources.language, most)
    units = np.nan_to_num(neighbours.unit(found.meanings), copy=False)
    found = replace(found, meanings=units, ridge=HELD_OUT_RIDGE)
    return found.shuffled(resources.seed) if shuffled else found
