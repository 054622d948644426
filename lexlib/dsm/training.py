"""Training any model on a corpus."""

import inspect
import math
import numbers
import typing
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lexlib.compute import one_thread
from lexlib.data.texts import Corpus
from lexlib.dsm import beagle, count_models, word2vec
from lexlib.dsm.space import Space, without_blanks
from lexlib.errors import InputError

_MODELS: dict[str, Callable[..., Any]] = {
    "hal": count_models.hal,
    "lsa": count_models.lsa,
    "ppmi": count_models.ppmi,
    "beagle": beagle.beagle,
    "skipgram": word2vec.skipgram,
    "cbow": word2vec.cbow,
}
_VECTORS = {"beagle": beagle.VECTORS, "skipgram": word2vec.VECTORS, "cbow": word2vec.VECTORS}
_DEFAULT_VECTOR = {"beagle": "composite", "skipgram": "input", "cbow": "input"}
_MAY_BE_ZERO = ("exponent", "sample", "stop_words")
MAX_NUMBERS = 1_000_000_000


def train(
    corpus: Corpus,
    model: str,
    *,
    vector: str | None = None,
    min_count: int = 5,
    words: Iterable[str] | None = None,
    seed: int = 0,
    **settings: Any,
) -> Space:
    """Train a distributional model.

    Parameters
    ----------
    corpus
        From `lexlib.data.corpus`.
    model, **settings
        The model, and any of its settings, given here with their defaults:

        - "hal": ``dimensions=200, window=10, ramp=True, transform="raw"`` (or "sqrt", "ppmi").
        - "lsa": ``dimensions=300, exponent=1, unit="documents"`` (or "paragraphs", "sentences").
        - "ppmi": ``dimensions=300, window=5, smoothing=0.75, exponent=0.5``.
        - "beagle": ``dimensions=1024, span=7, stop_words=100``.
        - "skipgram" and "cbow": ``dimensions=300, window=5, negatives=5, sample=1e-4,
          rate=0.025, epochs=5``.

        HAL and the SVD give fewer dimensions if a small corpus has no more to give.
    vector
        For BEAGLE, "context", "order" or "composite" (the default). For skip-gram and CBOW,
        "input" (the default), "output" or "sum".
    min_count
        Rarer words get no vector. Nor does a word that has no context to learn from.
    words
        Keep only these words' vectors. They are the same vectors, and BEAGLE is much quicker.
    """
    _check(model, settings)
    if vector is not None and vector not in _VECTORS.get(model, ()):
        options = ", ".join(_VECTORS.get(model, ["none: it has one kind"]))
        raise InputError(f"{model} has no vector {vector!r}; its choices are {options}")
    kind = vector or _DEFAULT_VECTOR.get(model, "")
    return _train(corpus, model, (kind,), min_count, words, seed, settings)[kind]


def train_variants(
    corpus: Corpus,
    model: str,
    *,
    min_count: int = 5,
    words: Iterable[str] | None = None,
    seed: int = 0,
    **settings: Any,
) -> dict[str, Space]:
    """As `train`, but a space for each kind of `vector`, from one run. A lone kind is named ""."""
    _check(model, settings)
    return _train(corpus, model, _VECTORS.get(model, ("",)), min_count, words, seed, settings)


@one_thread
def _train(
    corpus: Corpus,
    model: str,
    kinds: tuple[str, ...],
    min_count: int,
    words: Iterable[str] | None,
    seed: int,
    settings: dict[str, Any],
) -> dict[str, Space]:
    if not isinstance(corpus, Corpus):
        raise InputError("train needs a corpus: read your text with lexlib.data.corpus.read")
    n = int(np.count_nonzero(corpus.counts >= min_count))
    if n < 2:
        raise InputError(f"fewer than two words occur {min_count} times: lower min_count")
    if n * (dimensions := settings.get("dimensions", 300)) > MAX_NUMBERS:
        raise InputError(
            f"{n:,} words of {dimensions:,} dimensions are over the limit of {MAX_NUMBERS:,} "
            "numbers: raise min_count or lower dimensions"
        )
    wanted = None if words is None else {words} if isinstance(words, str) else set(words)
    rows = [i for i in range(n) if wanted is None or corpus.words[i] in wanted]
    common = (corpus, n, np.array(rows, int), seed)
    if model in _VECTORS:
        found = _MODELS[model](*common, kinds, **settings)
    else:
        found = {"": _MODELS[model](*common, **settings)}
    names = [corpus.words[i] for i in rows]
    return {
        kind: without_blanks(names, vectors, corpus.language) for kind, vectors in found.items()
    }


def _check(model: str, settings: dict[str, Any]) -> None:
    """Hold the settings to the annotations of the model's function."""
    if model not in _MODELS:
        raise InputError(f"no model is called {model!r}; use {', '.join(_MODELS)}")
    parameters = inspect.signature(_MODELS[model]).parameters.values()
    known = {p.name: p.annotation for p in parameters if p.kind is p.KEYWORD_ONLY}
    for name, value in settings.items():
        if name not in known:
            raise InputError(f"{model} has no setting {name!r}; it has {', '.join(known)}")
        if choices := (True, False) if known[name] is bool else typing.get_args(known[name]):
            valid, need = value in choices, " or ".join(map(repr, choices))
        else:
            whole, zero = known[name] is int, name in _MAY_BE_ZERO
            valid = isinstance(value, numbers.Integral if whole else numbers.Real)
            valid = valid and math.isfinite(value) and (value > 0 or zero and value == 0)
            need = f"a {'whole ' * whole}number {'from' if zero else 'above'} 0"
        if not valid:
            raise InputError(f"{model}'s {name} must be {need}, not {value!r}")
