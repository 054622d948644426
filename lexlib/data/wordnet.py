"""WordNet 3.0 and its information-content counts, through NLTK's reader."""

import functools
import io
import tarfile
import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexlib.cache import inputs
from lexlib.data import bundled
from lexlib.errors import InputError

COUNTS = ("brown", "bnc", "brown-add1", "bnc-add1")


@dataclass(frozen=True, eq=False, repr=False)
class WordNet:
    """WordNet, ready for NLTK's similarity measures.

    Attributes
    ----------
    reader
        NLTK's ``WordNetCorpusReader``, for English. It has no index of sense keys.
    ic
        The counts that ``res_similarity``, ``lin_similarity`` and ``jcn_similarity`` take.
    checksum
        Names the database and the counts, for the cache.
    """

    reader: Any
    ic: dict[str, dict[int, float]]
    checksum: str


def load(ic: str = "brown") -> WordNet:
    """The bundled WordNet 3.0. Nothing is downloaded or written to disk.

    Parameters
    ----------
    ic
        The corpus behind the information content: "brown" or "bnc". With "-add1" every count
        starts at one, so that no synset's information content is infinite.
    """
    if ic not in COUNTS:
        raise InputError(f"no information-content counts named {ic!r}; use {', '.join(COUNTS)}")
    file = bundled.path("wordnet.tar.xz")
    checksum = f"{inputs.seen['bundled/wordnet.tar.xz']}/{ic}"
    return WordNet(_reader(file), _counts(file, ic), checksum)


@functools.cache
def _members(file: Path) -> dict[str, bytes]:
    with tarfile.open(file) as tar:
        return {m.name: content.read() for m in tar if (content := tar.extractfile(m))}


@functools.cache
def _counts(file: Path, name: str) -> dict[str, dict[int, float]]:
    """Counts by part of speech and synset offset. NLTK looks for the total at offset 0."""
    counts: dict[str, dict[int, float]] = {"n": defaultdict(float), "v": defaultdict(float)}
    for line in _members(file)[f"ic-{name}.dat"].decode().splitlines()[1:]:
        synset, count, *is_root = line.split()
        counts[synset[-1]][int(synset[:-1])] = float(count)
        if is_root:
            counts[synset[-1]][0] += float(count)
    return counts


@functools.cache
def _reader(file: Path) -> Any:
    from nltk.corpus.reader.wordnet import WordNetCorpusReader  # NLTK is slow to import
    from nltk.data import PathPointer

    class InMemory(PathPointer):
        """A member of the unpacked archive, or its root."""

        def __init__(self, path: str = "") -> None:
            self.path = path

        def open(self, encoding: str | None = None) -> io.TextIOWrapper:
            return io.TextIOWrapper(io.BytesIO(_members(file)[self.path]), "utf-8", newline="")

        def file_size(self) -> int:
            return len(_members(file)[self.path])

        def join(self, fileid: str) -> "InMemory":
            return InMemory(fileid)

    class Reader(WordNetCorpusReader):
        def open(self, file: str) -> io.TextIOWrapper:
            return self.root.join(file).open()

        def get_version(self) -> str:
            return "3.0"  # NLTK would read it from a file for every pair of nouns

        def map_wn(self, version: str = "wordnet") -> None:
            """No other version of WordNet is at hand to map synsets to."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        reader = Reader(InMemory(), None)
    # The depths that Leacock-Chodorow needs, for which NLTK would parse every synset.
    reader._max_depth.update({("n", False): 19, ("v", True): 13})
    return reader
