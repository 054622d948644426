"""Larger lexicons, nonwords, and the properties of words that the analyses use."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from lexlib import strings
from lexlib.errors import InputError
from lexlib.global_space import features


def pool(lexicons: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Words of 3 to 7 letters, one or two syllables and at least one use per million.

    `lexicons` maps each language to its ``word``, ``pronunciation`` (IPA) and ``per_million``. The
    result has ``frequency`` and ``language``, and ``half``: "tuning" or "check". No spelling is in
    both halves.
    """
    columns = ["word", "pronunciation", "per_million"]
    table = pd.concat(words[columns].assign(language=name) for name, words in lexicons.items())
    table = table[table["word"].str.len().between(3, 7) & (table["per_million"] >= 1)]
    table = table[[len(features.syllables(sound)) <= 2 for sound in table["pronunciation"]]]
    codes, spellings = pd.factorize(table["word"], sort=True)
    halves = np.random.default_rng(0).choice(["tuning", "check"], len(spellings))
    table = table.rename(columns={"per_million": "frequency"}).assign(half=halves[codes])
    return table.reset_index(drop=True)


def draw(words: pd.DataFrame, size: int, seed: int = 0) -> pd.DataFrame:
    """A random lexicon, with an equal share from each language."""
    share, languages = size // words["language"].nunique(), words.groupby("language")
    if not 1 <= share <= languages.size().min():
        most = languages.size().min() * len(languages)
        raise InputError(f"a drawn lexicon has from {len(languages)} to {most:,} words, not {size}")
    return languages.sample(share, random_state=seed).reset_index(drop=True)


def nonwords(words: Iterable[str], real: Iterable[str], seed: int = 0) -> dict[str, str]:
    """For each word that allows it, a nonword that differs from it in one letter.

    The nonword is not in `real`, but each of its letter trigrams is, counting the word's edges.
    """

    def trigrams(word: str) -> set[str]:
        return {f"#{word}#"[i : i + 3] for i in range(len(word))}

    words, rng = list(words), np.random.default_rng(seed)
    taken = {*real, *words}
    legal = set().union(*map(trigrams, taken))
    found = {}
    for word in words:
        changed = [word[:i] + c + word[i + 1 :] for i in range(len(word)) for c in ascii_lowercase]
        if options := [new for new in changed if new not in taken and trigrams(new) <= legal]:
            found[word] = options[rng.integers(len(options))]
            taken.add(found[word])
    return found


def primes(words: Iterable[str], seed: int = 0) -> pd.DataFrame:
    """A "Near" and an "Unrelated" ``prime`` for each ``word``, with the same primes in each.

    A near prime is the closest other word. The unrelated pairing is a random one among those that
    put most primes three or more edits from their targets.
    """
    targets = np.array(list(words), object)
    edits = strings.distances(targets, targets)
    near = np.where(edits > 0, edits, edits.max() + 1).argmin(1)
    costs = len(targets) * (edits[:, near] < 3) + np.random.default_rng(seed).random(edits.shape)
    chosen = {"Near": near, "Unrelated": near[linear_sum_assignment(costs)[1]]}
    tables = [{"word": targets, "condition": c, "prime": targets[at]} for c, at in chosen.items()]
    return pd.concat(map(pd.DataFrame, tables), ignore_index=True)


def describe(lexicon: pd.DataFrame) -> pd.DataFrame:
    """A row for each spelling in a table of word, pronunciation, frequency and language.

    ``frequency`` is summed over its entries, and ``neighbours`` is Coltheart's N among the
    spellings. ``shared`` is 1 if two languages have the spelling. ``sound_overlap`` is 1 less the
    smallest normalised edit distance to a pronunciation in another language.
    """
    sounds = ["".join(map("".join, features.syllables(p))) for p in lexicon["pronunciation"]]
    lengths, languages = np.array([len(s) for s in sounds]), lexicon["language"].to_numpy(str)
    likeness = 1 - strings.distances(sounds, sounds) / np.maximum.outer(lengths, lengths)
    overlap = (likeness * (languages[:, None] != languages)).max(1)
    entries = lexicon.assign(overlap=overlap).groupby("word", sort=False)
    table = entries["frequency"].sum().reset_index()
    return table.assign(
        length=table["word"].str.len(),
        neighbours=strings.coltheart(table["word"], table["word"]),
        shared=(entries["language"].nunique().to_numpy() > 1).astype(int),
        sound_overlap=entries["overlap"].max().to_numpy(),
    )
