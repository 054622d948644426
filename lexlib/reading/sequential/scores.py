"""How hard a sequential reader finds an item, letter by letter and as a whole."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import entr

from lexlib import alignment, compute, phones, words
from lexlib.errors import InputError
from lexlib.phones import Phones
from lexlib.reading.sequential import descent, familiarity, network, responses
from lexlib.reading.sequential.model import Sequential, spellings

FADE = 0.7
"""Towards a word's start, each letter counts this much of the one before."""
_LEAST = 0.01  # added before a logarithm, so that differences between near-certainties fade
MEASURES = {
    "latency": "The reader's naming time: the mean of its networks' four surprisals, plus "
    "ngram_surprisal_start",
    "surprisal": "The log of the networks' surprisal at the pronunciation: what stays irregular",
    "surprisal_start": "The same, weighted to the item's start, where speech begins",
    "early_surprisal": "The same early in training, before rare patterns are learned",
    "early_surprisal_start": "The same, weighted to the item's start",
    "entropy": "The log of the networks' summed uncertainty: how strongly readings compete",
    "early_entropy": "The same, early in training",
    "stress_entropy": "The log of the early networks' uncertainty about which vowel is stressed",
    "ngram_surprisal": "How unfamiliar the letters with their sounds are, by weighted 6-grams",
    "ngram_surprisal_start": "The same, weighted to the item's start",
    "ngram_surprisal_peak": "The same at the least expected letter",
    "ngram_spelling": "How unfamiliar the letters alone are: low for a wordlike string",
    "ngram_spelling_end": "The same, weighted to the item's end: low after a common suffix",
    "ngram_spelling_peak": "The same at the least expected letter, where a nonword shows itself",
    "ngram_inconsistency": "How unexpected the sounds are given the letters, weighted to the start",
    "ngram_phonotactics": "How unfamiliar the pairs of phones are: practised ones are easier",
    "ngram_phonotactics_end": "The same, weighted to the item's end",
}
"""What `difficulty` gives, with each measure's reason."""


class _Steps:
    """Sums over each item's letters or phones, for items laid end to end."""

    def __init__(self, starts: np.ndarray) -> None:
        self.firsts = starts[:-1]
        places = np.arange(starts[-1]) - np.repeat(self.firsts, np.diff(starts))
        self.start, self.end = FADE**places, FADE ** places[descent.mirrored(starts)]

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.firsts)

    def peak(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.firsts)


def _doubt(
    model: Sequential, w: network.Weights, letters: np.ndarray, said: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """One network's surprisal, entropy and entropy of main stress, at each letter."""
    stressed = np.array(["ˈ" in "".join(sound) for sound in model.sounds], network.F)
    values = np.zeros((3, len(said)))
    for _, at in responses.batches(starts):
        p = network.probabilities(w, letters[at], said[at])
        chosen, stress = np.take_along_axis(p, said[at][..., None], 2)[..., 0], p @ stressed
        stress = stress.clip(0, 1)
        entropy = -np.einsum("ijk,ijk->ij", p, np.log(p))
        values[:, at] = -np.log(chosen), entropy, entr(stress) + entr(1 - stress)
    return values


@compute.one_thread
def _steps(
    model: Sequential, spelt: Sequence[str], paths: Sequence[responses.Path]
) -> tuple[dict[str, np.ndarray], familiarity.Views]:
    """Values for each letter (or phone) of spellings that have paths, in nats, and their tokens."""
    letters, starts = alignment.pack(spelt, model.aligner.letters)
    said, turn = (
        np.array([sound for path in paths for sound in path], int),
        descent.mirrored(starts),
    )
    values = {}
    for age, (forward, backward) in {"": model.networks, "early_": model.early}.items():
        both = _doubt(model, forward, letters, said, starts)
        both += _doubt(model, backward, letters[turn], said[turn], starts)[:, turn]
        values[f"{age}surprisal"], values[f"{age}entropy"], values["stress_entropy"] = both / 2
    views = familiarity.views(letters, said, starts, model.sounds)
    names = {"pairs": "surprisal", "letters": "spelling", "phones": "phonotactics"}
    for kind, name in names.items():
        values[f"ngram_{name}"] = model.familiar[kind].surprisals(*views[kind])
    return values, views


def difficulty(model: Sequential, spelt: Sequence[str], heard: Sequence[Phones]) -> pd.DataFrame:
    """The `MEASURES` of spellings that have no fault, said in these ways, and any ``reason``."""
    paths = responses.follow(model, spelt, heard)
    paths = [path if sound else [] for path, sound in zip(paths, heard, strict=True)]
    kept = [i for i, path in enumerate(paths) if path]
    each, views = _steps(model, [spelt[i] for i in kept], [paths[i] for i in kept])
    letters, spoken = _Steps(views["letters"][1]), _Steps(views["phones"][1])
    found = {}
    for name in ("surprisal", "early_surprisal"):
        found[name] = np.log(_LEAST + letters.sum(each[name]))
        found[f"{name}_start"] = np.log(_LEAST + letters.sum(each[name] * letters.start))
    settling = np.mean(list(found.values()), axis=0)
    for name in ("entropy", "early_entropy", "stress_entropy"):
        found[name] = np.log(_LEAST + letters.sum(each[name]))
    pairs, spelling, sounds = (
        each[f"ngram_{n}"] for n in ("surprisal", "spelling", "phonotactics")
    )
    found |= {
        "latency": settling + letters.sum(pairs * letters.start),
        "ngram_surprisal": letters.sum(pairs),
        "ngram_surprisal_start": letters.sum(pairs * letters.start),
        "ngram_surprisal_peak": letters.peak(pairs),
        "ngram_spelling": letters.sum(spelling),
        "ngram_spelling_end": letters.sum(spelling * letters.end),
        "ngram_spelling_peak": letters.peak(spelling),
        "ngram_inconsistency": letters.sum((pairs - spelling) * letters.start),
        "ngram_phonotactics": spoken.sum(sounds),
        "ngram_phonotactics_end": spoken.sum(sounds * spoken.end),
    }
    table = pd.DataFrame(found, pd.Index(kept, dtype=int), list(MEASURES))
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
    values, _ = _steps(model, [spelt], paths)
    del values["ngram_phonotactics"]
    sounds = [" ".join(model.sounds[at]) for at in paths[0]]
    return pd.DataFrame({"letter": list(spelt), "sound": sounds} | values)
