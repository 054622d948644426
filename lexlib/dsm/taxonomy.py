"""Similarity in WordNet's hierarchies of nouns and verbs, by six measures, as NLTK defines them."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexlib.cache import archive
from lexlib.cache.locations import PathLike
from lexlib.compute import kernel, progress
from lexlib.data.wordnet import WordNet
from lexlib.errors import InputError

MEASURES = ("path", "lch", "wup", "res", "lin", "jcn")
_NOUN_DEPTH, _VERB_DEPTH = 19, 13
_CLOSEST = 0.01  # the least Jiang-Conrath distance, so that synonyms have a finite similarity


@dataclass(frozen=True, eq=False, repr=False)
class Taxonomy:
    """The part of WordNet above some words, and a measure of similarity in it.

    Attributes
    ----------
    measure
        "path", "lch" (Leacock-Chodorow), "wup" (Wu-Palmer), "res" (Resnik), "lin", or "jcn"
        (Jiang-Conrath).
    words, first_sense, senses
        Word ``i`` has the synsets ``senses[first_sense[i]:first_sense[i + 1]]``.
    first_ancestor, ancestors, steps
        Likewise each synset's ancestors, itself included and in order, and the edges up to each.
    verb, depths, ic
        For each synset: whether it is a verb, its least and greatest depth, and its information
        content, which is infinite if it was never counted.
    """

    measure: str
    words: list[str]
    first_sense: np.ndarray
    senses: np.ndarray
    first_ancestor: np.ndarray
    ancestors: np.ndarray
    steps: np.ndarray
    verb: np.ndarray
    depths: np.ndarray
    ic: np.ndarray

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise InputError(f"no measure is called {self.measure!r}; use {', '.join(MEASURES)}")

    def __repr__(self) -> str:
        return f"Taxonomy({len(self.words):,} words, {self.measure})"

    def using(self, measure: str) -> "Taxonomy":
        """The same words under another measure."""
        return replace(self, measure=measure)

    def save(self, path: PathLike) -> None:
        """Write the taxonomy to a file that `dsm.load` opens."""
        archive.save(self, path)


def from_wordnet(
    wordnet: WordNet, words: Iterable[str], measure: str = "lch", *, verbs: bool = True
) -> Taxonomy:
    """The taxonomy of those `words` that are nouns or `verbs`, or inflected forms of them."""

    @functools.cache
    def above(synset: Any) -> dict[Any, int]:
        found = {synset: 0}
        for parent in synset.hypernyms() + synset.instance_hypernyms():
            for ancestor, steps in above(parent).items():
                found[ancestor] = min(steps + 1, found.get(ancestor, steps + 1))
        return found

    def information(synset: Any) -> float:
        counts = wordnet.ic[synset.pos()]
        count = counts.get(synset.offset(), 0)
        return -math.log(count / counts[0]) if count else math.inf

    senses = {}
    for word in progress(sorted(set(words)), "WordNet"):
        lemma = word.replace(" ", "_")
        if found := [s for pos in "nv"[: 1 + verbs] for s in wordnet.reader.synsets(lemma, pos)]:
            senses[word] = list(dict.fromkeys(found))
    synsets = sorted({a for found in senses.values() for s in found for a in above(s)}, key=str)
    number = {synset: n for n, synset in enumerate(synsets)}
    lines = [sorted((number[a], steps) for a, steps in above(s).items()) for s in synsets]
    ancestors, steps = np.array([p for line in lines for p in line], np.int32).reshape(-1, 2).T
    return Taxonomy(
        measure,
        list(senses),
        np.cumsum([0, *map(len, senses.values())]),
        np.array([number[s] for found in senses.values() for s in found], np.int32),
        np.cumsum([0, *map(len, lines)]),
        ancestors.copy(),
        steps.copy(),
        np.array([s.pos() == "v" for s in synsets], bool),
        np.array([(s.min_depth(), s.max_depth()) for s in synsets], np.int32).reshape(-1, 2),
        np.array([information(s) for s in synsets], float),
    )


def compare(
    model: Taxonomy, a: np.ndarray, b: np.ndarray, rng: np.random.Generator | None = None
) -> np.ndarray:
    """The similarity of each pair of word numbers: of its closest senses, or of two at random."""
    out = np.full(len(a), np.nan)
    draws = np.full(len(a), -1.0) if rng is None else rng.random(len(a))
    tree = (model.first_ancestor, model.ancestors, model.steps, model.verb, model.depths, model.ic)
    _compare(MEASURES.index(model.measure), a, b, draws, model.first_sense, model.senses, tree, out)
    return out


@kernel()
def _compare(
    measure: int,
    a: np.ndarray,
    b: np.ndarray,
    draws: np.ndarray,
    first: np.ndarray,
    senses: np.ndarray,
    tree: Any,
    out: np.ndarray,
) -> None:
    verb = tree[3]
    for i in range(len(a)):
        ours, theirs = senses[first[a[i]] : first[a[i] + 1]], senses[first[b[i]] : first[b[i] + 1]]
        chosen = -1
        if draws[i] >= 0:
            comparable = 0
            for s in ours:
                for t in theirs:
                    comparable += verb[s] == verb[t]
            chosen = int(draws[i] * comparable)
        seen = 0
        for s in ours:
            for t in theirs:
                if verb[s] == verb[t]:
                    if chosen < 0 or chosen == seen:
                        value = _similarity(measure, s, t, tree)
                        if math.isnan(out[i]) or value > out[i]:
                            out[i] = value
                    seen += 1


@kernel()
def _path(s: int, t: int, tree: Any) -> tuple[int, int, float]:
    """The shortest path, the deepest common ancestor, and the most information in any.

    Verbs have many roots, so an imaginary one (-1) stands above each verb's furthest ancestor.
    """
    first, ancestors, steps, verb, depths, ic = tree
    length, deepest, shared = 1000, -1, 0.0
    j, height, other_height, level = first[t], 0, 0, 0 if verb[s] else -1
    for i in range(first[s], first[s + 1]):
        height = max(height, steps[i])
        while j < first[t + 1] - 1 and ancestors[j] < ancestors[i]:
            j += 1
        common = ancestors[i]
        if common == ancestors[j]:
            length, shared = min(length, steps[i] + steps[j]), max(shared, ic[common])
            if depths[common, 0] > level or (depths[common, 0] == level and common == s):
                deepest, level = common, depths[common, 0]
    if verb[s]:
        for j in range(first[t], first[t + 1]):
            other_height = max(other_height, steps[j])
        length = min(length, height + other_height + 2)
    return length, deepest, shared


@kernel()
def _similarity(measure: int, s: int, t: int, tree: Any) -> float:
    first, _, steps, verb, depths, ic = tree
    length, deepest, shared = _path(s, t, tree)
    if measure == 0:
        return 1 / (length + 1)
    if measure == 1:
        return -math.log((length + 1) / (2 * (_VERB_DEPTH if verb[s] else _NOUN_DEPTH)))
    if measure == 2:
        depth, apart = depths[deepest, 1] + 1 if deepest >= 0 else 1, 0
        for end in (s, t):
            if deepest >= 0:
                apart += _path(end, np.int32(deepest), tree)[0]
            else:
                height = 0
                for i in range(first[end], first[end + 1]):
                    height = max(height, steps[i])
                apart += height + 1
        return 2 * depth / (apart + 2 * depth)
    if measure == 3:
        return shared if shared < math.inf else math.nan
    if ic[s] + ic[t] == math.inf and s != t:
        return math.nan
    if measure == 4:
        return 1.0 if s == t else 2 * shared / (ic[s] + ic[t])
    return 1 / max(0.0 if s == t else ic[s] + ic[t] - 2 * shared, _CLOSEST)
