"""The models' equations, stated as plainly as possible."""

import numpy as np

from lexlib.data.corpus import Corpus


def corpus_of(sentences, per_document=3):
    """A corpus of lists of words."""
    words, tokens, counts = np.unique(
        np.concatenate(sentences), return_inverse=True, return_counts=True
    )
    order = np.argsort(-counts, kind="stable")
    ends = np.cumsum([0, *map(len, sentences)])
    documents = np.union1d(ends[::per_document], ends[-1])
    ids = order.argsort()[tokens].astype(np.int32)
    return Corpus(words[order].tolist(), counts[order], ids, ends, ends, documents)


def random_corpus(seed, types=60, sentences=150):
    rng = np.random.default_rng(seed)
    zipf = 1 / np.arange(1, types + 1)
    words = [f"w{n}" for n in range(types)]
    lengths = rng.integers(1, 18, sentences)
    return corpus_of([rng.choice(words, length, p=zipf / zipf.sum()) for length in lengths])


def pieces(corpus, offsets=None):
    return np.split(corpus.tokens, (corpus.sentences if offsets is None else offsets)[1:-1])


def before(corpus, n, weights):
    counts = np.zeros((n, n))
    for sentence in pieces(corpus):
        for i, word in enumerate(sentence):
            for d, weight in enumerate(weights, 1):
                if i >= d and word < n and sentence[i - d] < n:
                    counts[word, sentence[i - d]] += weight
    return counts


def ppmi(counts, smoothing):
    contexts = counts.sum(0) ** smoothing / (counts.sum(0) ** smoothing).sum()
    with np.errstate(all="ignore"):
        return np.where(counts > 0, np.log(counts / np.outer(counts.sum(1), contexts)), 0).clip(0)


def log_entropy(corpus, n, offsets):
    f = np.array([np.bincount(d, minlength=n)[:n] for d in pieces(corpus, offsets)]).T
    q = f / f.sum(1, keepdims=True)
    g = 1 + (q * np.log(np.where(q > 0, q, 1))).sum(1) / np.log(f.shape[1])
    return g[:, None] * np.log1p(f)


def reduced(matrix, k, exponent):
    u, s, _ = np.linalg.svd(matrix, full_matrices=False)
    return u[:, :k] * s[:k] ** exponent


def bind(x, y):
    return np.roll(x, -1) * y


def order(corpus, n, vectors, span, bind=bind):
    """BEAGLE's order memory. `vectors` ends with one for rarer words, and the placeholder."""
    memory = np.zeros_like(vectors[:n])
    for sentence in pieces(corpus):
        for i in np.flatnonzero(sentence < n):
            row = list(vectors[np.minimum(sentence, n)])
            row[i] = vectors[-1]
            for start in range(max(0, i - span + 1), i + 1):
                for end in range(max(i, start + 1), min(len(row), start + span)):
                    bound = row[start]
                    for vector in row[start + 1 : end + 1]:
                        bound = bind(bound, vector)
                    memory[sentence[i]] += bound
    return memory


def context(corpus, n, vectors, stop):
    memory = np.zeros_like(vectors[:n])
    for sentence in pieces(corpus):
        for i, word in enumerate(sentence):
            for j, other in enumerate(sentence):
                if i != j and word < n and stop <= other < n:
                    memory[word] += vectors[other]
    return memory


def word2vec(skip, words, sentences, reach, negatives, share, rates, v, u):
    """One pass of negative sampling, with the draws given. It returns the new v and u."""

    def learn(hidden, i):
        rows = [words[i], *(n for n in negatives[i // share] if n != words[i])]
        wanted = np.arange(len(rows)) == 0
        steps = rates[i] * (wanted - 1 / (1 + np.exp(-u[rows] @ hidden)))
        change = np.zeros_like(hidden)
        for row, step in zip(rows, steps, strict=True):
            change += step * u[row]
            u[row] += step * hidden
        return change

    for start, end in zip(sentences, sentences[1:], strict=False):
        for i in range(start, end):
            window = [words[c] for c in range(start, end) if 0 < abs(c - i) <= reach[i]]
            if skip:
                for word in window:
                    v[word] += learn(v[word].copy(), i)
            elif window:
                np.add.at(v, window, learn(v[window].mean(axis=0), i))
    return v, u
