"""How hard a sequential reader finds an item, letter by letter and as a whole."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import entr

from lexlib import alignment, compute, phones, words
from lexlib.errors import InputError
from lexlib.phones import Phones
from lexlib.reading.sequential import network, ngrams, responses
from lexlib.reading.sequential.model import Sequential, spellings

FADE = 0.7
"""Towards a word's start, each letter counts this much of the one before."""
_LEAST = 0.01  # added before a logarithm, so that differences between near-certainties fade


@compute.one_thread
def _letters(
    model: Sequential, spelt: Sequence[str], paths: Sequence[responses.Path]
) -> pd.DataFrame:
    """A row for each letter of spellings that have paths."""
    letters, starts = alignment.pack(spelt, model.aligner.letters)
    said = np.array([sound for path in paths for sound in path], int)
    values = np.zeros((4, len(said)))
    for _, at in responses.batches(starts):
        late, early = (
            network.probabilities(w, letters[at], said[at]) for w in (model.weights, model.early)
        )
        chosen = [np.take_along_axis(p, said[at][..., None], 2)[..., 0] for p in (late, early)]
        pairs = model.pairs.scores(ngrams.tokens(letters[at], said[at], len(model.sounds)))
        pairs[-2] += pairs[-1]
        values[:, at] = *-np.log(chosen), entr(late).sum(2), -pairs[:-1]
    item = np.arange(len(spelt)).repeat(np.diff(starts))
    table = pd.DataFrame(
        values.T, columns=["surprisal", "early_surprisal", "entropy", "ngram_surprisal"]
    )
    return table.assign(item=item, position=np.arange(len(said)) - starts[item], sound=said)


def difficulty(model: Sequential, spelt: Sequence[str], heard: Sequence[Phones]) -> pd.DataFrame:
    """The measures of spellings that have no fault, said in these ways, and any ``reason``."""
    paths = responses.follow(model, spelt, heard)
    kept = [i for i, path in enumerate(paths) if path]
    letters = _letters(model, [spelt[i] for i in kept], [paths[i] for i in kept])

    def total(name: str, fade: float = 1) -> np.ndarray:
        return np.bincount(letters["item"], letters[name] * fade ** letters["position"], len(kept))

    table = pd.DataFrame(index=pd.Index(kept, dtype=int))
    for name in ("surprisal", "early_surprisal"):
        table[name] = np.log(_LEAST + total(name))
        table[f"{name}_start"] = np.log(_LEAST + total(name, FADE))
    table["latency"] = table.mean(axis=1)
    table["entropy"] = np.log(_LEAST + total("entropy"))
    table["ngram_surprisal"] = total("ngram_surprisal")
    reasons = ["" if path else _unsayable(model, s) for path, s in zip(paths, heard, strict=True)]
    return table.reindex(range(len(spelt))).assign(reason=reasons)


def _unsayable(model: Sequential, sound: Phones) -> str:
    if not sound:
        return "its letters are all silent"
    for phone in phones.plain(sound, model.language):
        if phone not in model.aligner.phones:
            return f"no word of the reader's lexicon has /{phone}/"
    return "its pronunciation has more phones than its letters can say"


def _given(
    model: Sequential, count: int, pronunciations: Iterable[str | None] | None, notation: str | None
) -> tuple[list[Phones], list[str]]:
    """The phones of the pronunciations that were given, and why any could not be read."""
    texts = [None] * count if pronunciations is None else words.listed(pronunciations)
    if len(texts) != count:
        raise InputError(f"{len(texts):,} pronunciations were given for {count:,} words")
    heard, faults = phones.convert(texts, model.language, notation)
    blank = [not (isinstance(text, str) and text.strip()) for text in texts]
    return heard, ["" if none else fault for none, fault in zip(blank, faults, strict=True)]


def measures(
    model: Sequential,
    items: str | Iterable[str],
    pronunciations: Iterable[str | None] | None = None,
    notation: str | None = None,
) -> pd.DataFrame:
    """`reading.measures` for a sequential reader."""
    given, code = words.listed(items), model.language
    spelt = spellings(given, code)
    heard, faults = _given(model, len(given), pronunciations, notation)
    faults = [responses.fault(model, w) or fault for w, fault in zip(spelt, faults, strict=True)]
    usable = [i for i, fault in enumerate(faults) if not fault]
    distinct = list(dict.fromkeys(spelt[i] for i in usable))
    read = dict(zip(distinct, responses.read(model, distinct), strict=True))
    best = [next(iter(read[spelt[i]]), ((), np.nan)) for i in usable]
    said, answers = [sound for sound, _ in best], [heard[i] for i in usable]
    targets = [answer or sound for answer, sound in zip(answers, said, strict=True)]
    table = pd.DataFrame(
        {
            "response": [phones.write(sound, code) for sound in said],
            "correct": [_right(*pair, code) for pair in zip(said, answers, strict=True)],
            "probability": [chance for _, chance in best],
        }
    ).join(difficulty(model, [spelt[i] for i in usable], targets))
    table = table.set_axis(usable).reindex(range(len(given)))
    response = table.pop("response").fillna("").astype(str)
    first = {"word": given, "response": response, "ipa": response.str.replace(" ", "")}
    reason = table.pop("reason").fillna(pd.Series(faults)).astype(str)
    return pd.DataFrame(first).join(table.astype(float)).assign(reason=reason)


def _right(said: Phones, answer: Phones, code: str) -> float:
    """Whether the phones are those of the answer, whatever their stress."""
    return float(phones.plain(said, code) == phones.plain(answer, code)) if answer else np.nan


def by_letter(model: Sequential, word: str, pronunciation: str | None = None) -> pd.DataFrame:
    """Where one item is hard: each ``letter``, its ``sound``, and its measures, in nats."""
    (spelt,) = spellings([word], model.language)
    if fault := responses.fault(model, spelt):
        raise InputError(f"{word!r} cannot be read: {fault}")
    heard = (
        phones.parse(pronunciation, model.language)
        if pronunciation
        else next(iter(responses.read(model, [spelt])[0]), ((), 0))[0]
    )
    if not (paths := responses.follow(model, [spelt], [heard]))[0]:
        raise InputError(f"{word!r} cannot be read: {_unsayable(model, heard)}")
    table = _letters(model, [spelt], paths).drop(columns=["item", "position"])
    sounds = [" ".join(model.sounds[at]) for at in table.pop("sound")]
    return pd.DataFrame({"letter": list(spelt), "sound": sounds}).join(table)
