"""BEAGLE (Jones and Mewhort, 2007), with its binding done in the frequency domain.

Jones and Mewhort bind two vectors by permuting each and convolving them. Here each vector of `D`
numbers is a spectrum of ``D / 2`` complex ones (real parts, then imaginary), so convolution is a
product, and the permutation turns the left spectrum by one place::

    bind(x, y)[k] = x[k + 1] * y[k]

Like theirs, this binding is linear in each vector, keeps the expected length, and is neither
commutative nor associative. It needs no Fourier transform, and spans can share their factors.
"""

import numpy as np

from lexlib.compute import kernel, progress
from lexlib.data.texts import Corpus
from lexlib.errors import InputError

VECTORS = ("context", "order", "composite")
_BATCH = 20_000


def environment(n: int, dimensions: int, seed: int, margin: int = 0) -> np.ndarray:
    """Random spectra of unit power: for `n` words, for all rarer ones, and for the placeholder.

    The shape is (n + 2, 2, D / 2), with `margin` more places that wrap round at each end.
    """
    rng, half = np.random.default_rng(seed), dimensions // 2
    spectra = np.empty((n + 2, 2, half + 2 * margin), np.float32)
    wrapped = np.arange(-margin, half + margin) % half
    for block in np.array_split(spectra, n // 1024 + 1):
        drawn = rng.standard_normal((len(block), 2, half), np.float32) * np.float32(0.5**0.5)
        block[:] = drawn.take(wrapped, axis=2)
    return spectra


def beagle(
    corpus: Corpus,
    n: int,
    rows: np.ndarray,
    seed: int,
    wanted: tuple[str, ...],
    *,
    dimensions: int = 1024,
    span: int = 7,
    stop_words: int = 100,
) -> dict[str, np.ndarray]:
    """Memory vectors, summed over a word's occurrences with no scaling of each.

    The `stop_words` most frequent words, but at most a tenth of all, are no part of any context.
    """
    if dimensions % 2 or span < 2:
        raise InputError("BEAGLE needs an even number of dimensions, and a span of at least 2")
    spectra = environment(n, dimensions, seed, span)
    slots = np.full(len(corpus.words), -1, np.int32)
    slots[rows] = np.arange(len(rows))
    shape = (len(rows), 2, dimensions // 2)
    memory = {
        name: np.zeros(shape, np.float32)
        for name in ("context", "order")
        if name in wanted or "composite" in wanted
    }
    lefts = np.repeat(spectra[-1:, :, span:-span], span, axis=0)
    real, imag = np.zeros((2, dimensions // 2), np.float32)
    total = np.zeros((2, span + dimensions // 2), np.float32)
    stop = min(stop_words, n // 10)
    for first in progress(range(0, len(corpus.sentences) - 1, _BATCH), "BEAGLE"):
        text = (corpus.tokens, corpus.sentences[first : first + _BATCH + 1], slots, spectra, span)
        if "context" in memory:
            _add_context(*text, stop, real, memory["context"])
        if "order" in memory:
            _add_order(*text, lefts, real, imag, total, memory["order"])
    if "composite" in wanted:
        memory["composite"] = memory["context"] + memory["order"]
    for name in wanted:
        memory[name] *= np.float32((2 / dimensions) ** 0.5)  # as if entries were N(0, 1 / D)
    return {name: memory[name].reshape(len(rows), dimensions) for name in wanted}


@kernel()
def _add_context(
    tokens: np.ndarray,
    sentences: np.ndarray,
    slots: np.ndarray,
    spectra: np.ndarray,
    margin: int,
    stop: int,
    total: np.ndarray,
    memory: np.ndarray,
) -> None:
    n, half, start = len(spectra) - 2, np.uint64(memory.shape[2]), np.uint64(margin)
    for s in range(len(sentences) - 1):
        wanted, content = False, 0
        for i in range(sentences[s], sentences[s + 1]):
            wanted |= slots[tokens[i]] >= 0
            content += stop <= tokens[i] < n
        if not wanted:
            continue
        for part in range(2):
            for k in range(half):
                total[k] = 0
            for i in range(sentences[s], sentences[s + 1]):
                word = tokens[i]
                if stop <= word < n:
                    for k in range(half):
                        total[k] += spectra[word, part, start + k]
            for i in range(sentences[s], sentences[s + 1]):
                word, slot, own = tokens[i], slots[tokens[i]], np.float32(tokens[i] >= stop)
                if slot >= 0 and content > own:
                    for k in range(half):
                        memory[slot, part, k] += total[k] - own * spectra[word, part, start + k]


@kernel(fastmath={"contract"})
def _add_order(
    tokens: np.ndarray,
    sentences: np.ndarray,
    slots: np.ndarray,
    spectra: np.ndarray,
    span: int,
    lefts: np.ndarray,
    real: np.ndarray,
    imag: np.ndarray,
    total: np.ndarray,
    memory: np.ndarray,
) -> None:
    """Add every span around each word, as a product of a left and a right factor.

    ``lefts[a]`` sums the bindings of the placeholder with up to `a` words before it. Spans that go
    on for `b` words after it are then ``lefts[span - 1 - b]`` times one factor, turned `b` places.
    `real` and `imag` hold the growing factor. Unsigned offsets let the loops be vectorised.
    """
    n, half, middle = len(spectra) - 2, np.uint64(memory.shape[2]), np.uint64(span)
    for s in range(len(sentences) - 1):
        for i in range(sentences[s], sentences[s + 1]):
            slot = slots[tokens[i]]
            if slot < 0:
                continue
            before, after = min(i - sentences[s], span - 1), min(sentences[s + 1] - i, span) - 1
            for k in range(half):
                real[k], imag[k] = lefts[0, 0, k], lefts[0, 1, k]
            for a in range(1, before + 1):
                word, at = min(tokens[i - a], n), np.uint64(span + a)
                for k in range(half):
                    x, y = spectra[word, 0, at + k], spectra[word, 1, at + k]
                    real[k], imag[k] = real[k] * x - imag[k] * y, real[k] * y + imag[k] * x
                for k in range(half):
                    lefts[a, 0, k] = lefts[a - 1, 0, k] + real[k]
                for k in range(half):
                    lefts[a, 1, k] = lefts[a - 1, 1, k] + imag[k]
            for part in range(2):
                for k in range(middle):
                    total[part, k] = 0
                for k in range(half):  # the placeholder alone is no span
                    total[part, middle + k] = lefts[before, part, k] - lefts[0, part, k]
            for k in range(half):
                real[k], imag[k] = 1, 0
            for b in range(1, after + 1):
                word, at, a = min(tokens[i + b], n), np.uint64(span - b), min(before, span - 1 - b)
                for k in range(half):
                    x, y = spectra[word, 0, at + k], spectra[word, 1, at + k]
                    real[k], imag[k] = real[k] * x - imag[k] * y, real[k] * y + imag[k] * x
                for k in range(half):
                    total[0, at + k] += lefts[a, 0, k] * real[k] - lefts[a, 1, k] * imag[k]
                for k in range(half):
                    total[1, at + k] += lefts[a, 0, k] * imag[k] + lefts[a, 1, k] * real[k]
            for part in range(2):
                for k in range(half):
                    memory[slot, part, k] += total[part, middle + k]
                for b in range(1, span):  # what was turned off the front wraps round
                    memory[slot, part, -b % memory.shape[2]] += total[part, span - b]
