"""Spaces that are not trained on a corpus: from association norms, or from other spaces."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from lexlib.compute import one_thread
from lexlib.dsm import svd
from lexlib.dsm.space import Space, without_blanks
from lexlib.errors import InputError


@one_thread
def from_associations(norms: pd.DataFrame, dimensions: int = 300, seed: int = 0) -> Space:
    """Free association norms (``cue``, ``target`` and ``forward`` strength), reduced by SVD.

    A word's row holds the square roots of its links in both directions, and a link of 1 to itself,
    so that words are alike if they are linked or share links. Vectors are ``U S**0.5``.
    """
    codes, words = pd.factorize(pd.concat([norms["cue"], norms["target"]]), sort=True)
    shape = (len(words), len(words))
    links = sparse.csr_array((norms["forward"].to_numpy(float), tuple(np.split(codes, 2))), shape)
    matrix = ((links + links.T).sqrt() + sparse.eye_array(len(words))).astype(np.float32)
    return without_blanks(list(words), svd.reduce(matrix.tocsr(), dimensions, 0.5, seed))


def blend(spaces: Sequence[Space]) -> Space:
    """The words that all the spaces share, with their vectors centred and set end to end.

    In each space the mean direction is taken away and the vectors are given unit length, so the
    blend's cosine is the mean of the centred spaces' cosines.
    """
    shared = set(spaces[0].words).intersection(*(space.words for space in spaces[1:]))
    if len(shared) < 2:
        raise InputError("the spaces share fewer than two words")
    words = [word for word in spaces[0].words if word in shared]
    sizes = [space.vectors.shape[1] for space in spaces]
    vectors = np.empty((len(words), sum(sizes)), np.float32)
    for space, part in zip(spaces, np.split(vectors, np.cumsum(sizes)[:-1], axis=1), strict=True):
        part[:] = space.vectors[pd.Index(space.words).get_indexer(words)]
        part /= np.linalg.norm(part, axis=1, keepdims=True).clip(1e-30)
        part -= part.mean(axis=0)
        part /= np.linalg.norm(part, axis=1, keepdims=True).clip(1e-30)
    return Space(words, vectors, spaces[0].language)


@one_thread
def main_axes(space: Space, dimensions: int, of: Space | None = None) -> Space:
    """A space turned to its main axes, and cut to `dimensions`. A narrower one is unchanged.

    The axes are those of the first 20,000 words, of this space or the one that it was taken `of`.
    """
    if space.vectors.shape[1] <= dimensions:
        return space
    common = (of or space).vectors[:20_000]
    axes = np.linalg.eigh((common.T @ common).astype(float))[1][:, : -dimensions - 1 : -1]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dimensions)])
    return Space(space.words, space.vectors @ axes.astype(np.float32), space.language)
