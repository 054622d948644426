"""A corpus, as the arrays of word ids that models learn from."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexlib.errors import InputError

SENTENCE, PARAGRAPH, DOCUMENT = 1, 2, 3
LONGEST_SENTENCE = 1000
"""Unpunctuated text is cut after this many tokens, so that no model truncates it."""


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A tokenised corpus.

    Attributes
    ----------
    words, counts
        Every word type, by falling count and then alphabetically, and how often it occurs.
    tokens
        The running text as int32 indices into `words`, rare words included.
    sentences, paragraphs, documents
        int64 offsets into `tokens`, from 0 to ``len(tokens)``: sentence ``i`` is
        ``tokens[sentences[i]:sentences[i + 1]]``. None is empty, and each nests in the next.
    """

    words: list[str]
    counts: np.ndarray
    tokens: np.ndarray
    sentences: np.ndarray
    paragraphs: np.ndarray
    documents: np.ndarray
    language: str = "en"

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self.tokens):,} tokens, {len(self.words):,} types, "
            f"{len(self.sentences) - 1:,} sentences, {len(self.paragraphs) - 1:,} paragraphs, "
            f"{len(self.documents) - 1:,} documents)"
        )

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the content, by which models trained on it are cached."""
        digest = hashlib.sha256("\n".join([repr(self), self.language, *self.words]).encode())
        for array in (self.tokens, self.sentences, self.paragraphs, self.documents):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def head(self, n_tokens: int) -> "Corpus":
        """The first `n_tokens` tokens, with their own vocabulary, ids and counts."""
        if self._fits_in(n_tokens):
            return self
        return ranked(
            self.words, self.tokens[: int(n_tokens)], self._opens()[: int(n_tokens)], self.language
        )

    def sample(self, n_tokens: int, seed: int = 0) -> "Corpus":
        """Whole documents, drawn until they hold `n_tokens`, with their own vocabulary and ids."""
        if self._fits_in(n_tokens):
            return self
        lengths = np.diff(self.documents)
        order = np.random.default_rng(seed).permutation(len(lengths))
        chosen = np.zeros(len(lengths), bool)
        chosen[order[: np.searchsorted(lengths[order].cumsum(), n_tokens) + 1]] = True
        keep = np.repeat(chosen, lengths)
        return ranked(self.words, self.tokens[keep], self._opens()[keep], self.language)

    def _fits_in(self, n_tokens: int) -> bool:
        if n_tokens < 1:
            raise InputError(f"a corpus needs at least one token, not {n_tokens}")
        return len(self.tokens) <= n_tokens

    def _opens(self) -> np.ndarray:
        opens = np.zeros(len(self.tokens), np.uint8)
        opens[self.sentences[:-1]] = SENTENCE
        opens[self.paragraphs[:-1]] = PARAGRAPH
        opens[self.documents[:-1]] = DOCUMENT
        return opens


def ranked(words: list[str], tokens: np.ndarray, opens: np.ndarray, language: str) -> Corpus:
    """A corpus of these tokens, with the words that occur renumbered by falling count."""
    counts = np.zeros(len(words), np.int64)
    for start in range(0, len(tokens), 1 << 22):  # bincount copies its input as int64
        counts += np.bincount(tokens[start : start + (1 << 22)], minlength=len(words))
    order = np.array(sorted(np.flatnonzero(counts).tolist(), key=words.__getitem__))
    order = order[np.argsort(-counts[order], kind="stable")]
    rank = np.zeros(len(words), np.int32)
    rank[order] = np.arange(len(order))
    starts, paragraphs, documents = (
        np.append(np.flatnonzero(opens >= level), len(tokens)).astype(np.int64)
        for level in (SENTENCE, PARAGRAPH, DOCUMENT)
    )
    return Corpus(
        [words[n] for n in order.tolist()],
        counts[order],
        rank[tokens],
        starts,
        paragraphs,
        documents,
        language,
    )


def joined(first: Corpus, second: Corpus) -> Corpus:
    """One corpus after another."""
    ids = {word: n for n, word in enumerate(dict.fromkeys([*first.words, *second.words]))}
    renumbered = np.array([ids[word] for word in second.words], np.int32)
    tokens = np.concatenate([first.tokens, renumbered[second.tokens]])
    return ranked(list(ids), tokens, np.append(first._opens(), second._opens()), first.language)
