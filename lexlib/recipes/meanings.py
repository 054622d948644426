"""A language's word meanings: from the user's vectors, encoder or corpus, or else from ours."""

import functools
import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexlib import cache, compute, data, dsm
from lexlib.cache import locations
from lexlib.data import encoders
from lexlib.data.texts import Corpus, joined
from lexlib.data.vectors import read
from lexlib.dsm.space import without_blanks
from lexlib.errors import InputError, Lacking
from lexlib.recipes.resources import Resources
from lexlib.words import listed, name, typed

NAMES = {"hal": "HAL", "lsa": "LSA", "ppmi": "PPMI-SVD", "beagle": "BEAGLE"}
NAMES |= {"skipgram": "Skip-gram", "cbow": "CBOW"}
"""The models that learn from a corpus."""
USUAL: dict[str, dict[str, Any]] = {
    "skipgram": {"dimensions": 300, "window": 10, "epochs": 5, "rate": 0.05, "vector": "sum"},
    "lsa": {"dimensions": 300, "unit": "paragraphs"},
    "ppmi": {"dimensions": 300},
}
"""The models whose blend gives a corpus's meanings, with settings that no response time chose."""
COMMON = 20_000
"""Neighbours and main axes come from this many of the commonest words, whatever the items."""
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_WIDE = ("hal", "beagle")
_LARGE = 10_000_000  # words in a corpus


def winners(trials: pd.DataFrame | None = None, task: str = "ldt200") -> dict[str, dict[str, Any]]:
    """Each model's best settings in a table of trials: by default, the priming study's search."""
    if trials is None:
        trials = pd.read_csv(locations.BUNDLED / "stored/priming/search.csv")
    ranked = trials[trials["task"] == task].sort_values("score", kind="stable")
    best = ranked.groupby("model")["settings"].last()
    return {model: json.loads(best[model]) for model in NAMES if model in best}


def suited(
    model: str, tuned: dict[str, Any], text: Corpus, largest: int = 300, min_count: int = 5
) -> dict[str, Any]:
    """Tuned settings with at most `largest` dimensions.

    A corpus of under a million words gets fewer, with a lower ``min_count`` and more epochs.
    """
    chosen, size = tuned | {"min_count": min_count}, len(text.tokens)
    if size < 1_000_000:
        largest = largest if model in _WIDE else min(largest, len(text.words) // 10)
        chosen["min_count"] = min(min_count, 1 + size // 100_000)
        if "epochs" in chosen:
            chosen["epochs"] = int(np.clip(2_000_000 // size, chosen["epochs"], 200))
            chosen["sample"] = float(np.clip(100 / size, chosen["sample"], 0.01))
        if "unit" in chosen and len(text.paragraphs) < 20:
            chosen["unit"] = "sentences"
    return chosen | {"dimensions": max(2, min(chosen["dimensions"], largest) // 2 * 2)}


def train(
    text: Corpus, model: str, settings: dict[str, Any], seed: int = 0, words: Iterable[str] = ()
) -> dsm.Space:
    """`dsm.train`, cached. HAL and BEAGLE are wide, so they keep only `words`, if given."""
    options: dict[str, Any] = dict(sorted(settings.items())) | {
        "seed": 0 if model == "hal" else seed
    }
    if model not in _WIDE or not (wanted := listed(words)):
        return cache.cached(dsm.train)(text, model, **options)
    return _trainer(text)(text, model, words=_entries(text, wanted), **options)


def variants(
    text: Corpus, model: str, settings: dict[str, Any], seed: int, words: Iterable[str]
) -> dict[str, dsm.Space]:
    """`dsm.train_variants` for some words, cached."""
    options: dict[str, Any] = dict(sorted(settings.items())) | {
        "seed": seed,
        "words": _entries(text, words),
    }
    return cache.cached(dsm.train_variants)(text, model, **options)


def _entries(text: Corpus, words: Iterable[str]) -> list[str]:
    rows = dsm.look_up(text, words)
    return [text.words[row] for row in np.unique(rows[rows >= 0])]


def _trainer(text: Corpus) -> Callable[..., dsm.Space]:
    """`dsm.train`, cached only where making a space again would cost more than keeping it."""
    return cache.cached(dsm.train) if len(text.tokens) > _LARGE else dsm.train


def wordnet(words: Iterable[str]) -> dsm.Taxonomy:
    """WordNet above some words, with information content from the Brown corpus."""
    return cache.cached(dsm.from_wordnet)(data.wordnet.load("brown-add1"), sorted(set(words)))


def corpus(resources: Resources) -> Corpus:
    """The user's corpus, or else ours for English, which in the paper profile adds Wikipedia."""
    if resources.corpus:
        if isinstance(resources.corpus, Corpus):
            return resources.corpus
        return data.corpus.read(resources.corpus, resources.language)
    if resources.language != "en":
        raise Lacking(
            f"lexlib has no {name(resources.language)} meanings: give text as `corpus`, "
            "a file of `vectors`, or a Hugging Face `encoder`"
        )
    return _english(resources.profile)


@functools.lru_cache(1)
def _english(profile: str) -> Corpus:
    text = data.corpus.bundled()
    if profile == "paper":
        return cache.cached(joined)(data.corpus.wikipedia(), text)
    return text.sample(100_000) if profile == "smoke" else text


def blended(text: Corpus, most: int, seed: int) -> dsm.Space:
    """The blend of the `USUAL` models of a corpus, on its `most` main axes."""
    is_large = len(text.tokens) > _LARGE

    def part(model: str) -> dsm.Space:
        usual = USUAL[model] | (
            {"sample": 1e-5 if is_large else 1e-4} if model == "skipgram" else {}
        )
        chosen = suited(model, usual, text, most, 10 if is_large else 5)
        return _trainer(text)(text, model, seed=seed, **dict(sorted(chosen.items())))

    return dsm.main_axes(dsm.blend(compute.each(part, USUAL)), most)


def from_corpus(resources: Resources) -> dsm.Space:
    """The meanings that `corpus` gives."""
    return cache.cached(blended)(corpus(resources), _dimensions(resources), resources.seed)


def _dimensions(resources: Resources) -> int:
    return resources.size(offline=300, paper=300, smoke=30)


def reads_text(resources: Resources) -> bool:
    """Whether a corpus is in use. Ours is not, if the user has brought meanings of another kind."""
    return bool(resources.corpus or not (resources.vectors or resources.encoder))


def usage(resources: Resources) -> pd.DataFrame:
    """`dsm.usage` for every word of the `corpus`."""
    return cache.cached(_usage)(corpus(resources), _dimensions(resources), resources.seed)


def _usage(text: Corpus, most: int, seed: int) -> pd.DataFrame:
    return dsm.usage(text, cache.cached(blended)(text, most, seed))


def pretrained(words: Iterable[str], name: str = ENCODER) -> dsm.Space:
    """An encoder's vectors for some words."""
    asked = sorted(set(map(typed, words)))
    return dsm.Space(asked, _encoded(encoders.load(name), asked))


def from_file(path: locations.PathLike, words: Iterable[str], language: str = "en") -> dsm.Space:
    """The vectors that a file has, or can build, for some words."""
    return for_language(Resources(language, vectors=path), words=words)


class Meanings(NamedTuple):
    """A space, the words that were `built` from their parts, and how many `common` ones lead it."""

    space: dsm.Space
    built: set[str]
    common: int


def _from_vectors(resources: Resources, words: list[str] | None, common: int) -> Meanings:
    if isinstance(resources.vectors, dsm.Space):
        found, rows, built = resources.vectors.words, resources.vectors.vectors, 0
    else:
        found, rows, built = read(resources.vectors, words, resources.language, common)
    size = len(found) - built
    first = int(rows[: min(common, size)].any(axis=1).sum())
    return Meanings(without_blanks(found, rows, resources.language), set(found[size:]), first)


def _from_encoder(resources: Resources, words: list[str], common: int) -> Meanings:
    model = encoders.load(resources.encoder)
    first = _commonest(resources, common) if common else []
    rest = [*dict.fromkeys([*first, *words])][len(first) :]
    rows = np.vstack([_encoded(model, first), _encoded(model, rest)])
    built = np.array(words, object)[~encoders.is_whole(model, words)] if words else []
    return Meanings(dsm.Space([*first, *rest], rows, resources.language), set(built), len(first))


def _encoded(model: encoders.Encoder, words: list[str]) -> np.ndarray:
    """`encoders.encode`, cached if the list is long."""
    return (cache.cached(encoders.encode) if len(words) > 2000 else encoders.encode)(model, words)


def _commonest(resources: Resources, most: int) -> list[str]:
    own = resources.own_lexicon is not None or not data.wordlist(resources.language)
    known = resources.lexicon["word"] if own else data.wordlist(resources.language)
    size = min(most, resources.size(offline=most, paper=most, smoke=300))
    return [*dict.fromkeys(word for word in known if word.isalpha())][:size]


def around(resources: Resources, words: Iterable[str] | None, common: int = 0) -> Meanings:
    """A space with at least `words` (None is all) and the `common` commonest.

    Vectors come before an encoder, and an encoder before a corpus.
    """
    asked = None if words is None else list(dict.fromkeys(map(typed, listed(words))))
    if resources.vectors:
        return _from_vectors(resources, asked, common)
    if resources.encoder:
        return _from_encoder(resources, asked or [], COMMON if asked is None else common)
    space = from_corpus(resources)
    return Meanings(space, set(), min(common, len(space.words)))


def for_language(
    resources: Resources, *, dimensions: int | None = None, words: Iterable[str] | None = None
) -> dsm.Space:
    """Word vectors in the resources' language, commonest first where that is known.

    Parameters
    ----------
    dimensions
        The most that are wanted. A wider space is cut to the main axes of its commonest words.
    words
        Give only these, spelt as here and in this order. One that has no vector is left out.
    """
    if dimensions is not None and dimensions < 1:
        raise InputError(f"dimensions must be at least 1, not {dimensions}")
    asked = None if words is None else listed(words)
    space, _, common = around(resources, asked, COMMON if dimensions else 0)
    axes = dsm.Space(space.words[:common], space.vectors[:common])
    if asked is not None:
        space = dsm.select(space, asked)
    return dsm.main_axes(space, dimensions, of=axes) if dimensions else space
