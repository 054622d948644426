"""Users' word vectors, in the text format of word2vec, GloVe and fastText."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lexlib.cache.locations import PathLike
from lexlib.data import sheets
from lexlib.errors import InputError

MAX_BYTES = 8_000_000_000
MAX_NUMBERS = 1_000_000_000
MAX_LINE = 1_000_000
_BLOCK = 2_000


def read_vectors(path: PathLike, keep: Iterable[str] | None = None) -> tuple[list[str], np.ndarray]:
    """Read a text file, plain or gzipped, with a word and its numbers on each line.

    Words are lower-cased. Where several then coincide, the first that was in lower case already
    is kept, or else the first.

    Parameters
    ----------
    path
        The file. Its first line may give the number of words and of dimensions.
    keep
        Read only these (lower-case) words, which saves most of the time and memory.

    Returns
    -------
    words, vectors
        The words in the file's order, and a float32 array with a row for each.
    """
    from lexlib.compute import progress

    file = sheets.open_own(path, MAX_BYTES)
    wanted = None if keep is None else set(keep)
    rows: dict[str, int] = {}
    lower: set[str] = set()
    vectors = np.empty((0, 0), np.float32)
    block: dict[int, tuple[int, str]] = {}  # by row: the line's number and its numbers

    def store() -> None:
        if block:
            vectors.resize((len(rows), dimensions), refcheck=False)
            vectors[list(block)] = _numbers(file.name, list(block.values()))
            block.clear()

    dimensions = 0
    for line, typed, numbers in progress(_entries(file), f"Reading {file.name}"):
        dimensions = dimensions or numbers.count(" ") + 1
        word = unicodedata.normalize("NFC", typed.lower())
        if wanted is not None and word not in wanted:
            continue
        is_lower = typed == typed.lower()
        if word not in rows or is_lower and word not in lower:
            block[rows.setdefault(word, len(rows))] = line, numbers
        if is_lower:
            lower.add(word)
        if len(block) == _BLOCK:
            _check_count(file.name, len(rows) * dimensions)
            store()
    store()
    return list(rows), vectors.reshape(len(rows), dimensions)


def _check_count(name: str, numbers: int) -> None:
    if numbers > MAX_NUMBERS:
        raise InputError(f"{name}: the vectors are over the limit of {MAX_NUMBERS:,} numbers")


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, numbered, with single spaces between their fields."""
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    number = size = 0
    try:
        with opener(file, "rt", encoding="utf-8-sig", errors="surrogateescape") as stream:
            while line := stream.readline(MAX_LINE):
                number, size = number + 1, size + len(line)
                if len(line) == MAX_LINE or size > MAX_BYTES:
                    limit = f"{MAX_LINE:,} characters a line or {MAX_BYTES / 1e9:.0f} GB in all"
                    raise InputError(f"{file.name}, line {number}: over the limit of {limit}")
                if not line.isascii():
                    line.encode()  # fails on the bytes that were not UTF-8
                line = line.replace("\t", " ").strip(" \n")
                if line:
                    yield number, " ".join(filter(None, line.split(" "))) if "  " in line else line
    except UnicodeError:
        raise InputError(
            f"{file.name}, line {number}: this is not UTF-8 text. Binary vectors must be saved "
            "as text first"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name}, line {number + 1}: the file is damaged ({error})") from None


def _entries(file: Path) -> Iterator[tuple[int, str, str]]:
    """Each line's number, its word, and the text of exactly as many numbers as the first has."""
    promised, dimensions, count, number = None, None, 0, 0
    for number, line in _lines(file):
        word, _, numbers = line.partition(" ")
        found = line.count(" ")
        if dimensions is None:
            if word.isdecimal() and numbers.isdecimal() and len(line) < 30:
                promised, dimensions = int(word), int(numbers)
                _check_count(file.name, promised * dimensions)
                continue
            dimensions = found
        if found > dimensions and not _is_number(line.split(" ")[-dimensions - 1]):
            word = line.rsplit(" ", dimensions)[0]  # GloVe has a few words with spaces
            numbers = line[len(word) + 1 :]
        elif found != dimensions or not found:
            raise InputError(
                f"{file.name}, line {number}: expected a word and {dimensions or 'its'} numbers "
                f"between spaces, but found {found} after {word[:30]!r}"
            )
        count += 1
        yield number, word, numbers
    if not count:
        raise InputError(f"{file.name}, line {number + 1}: the file holds no vectors")
    if promised is not None and promised != count:
        raise InputError(
            f"{file.name}, line {number}: the file ends after {count:,} words, but its first line "
            f"says {promised:,}. If it is whole, correct or delete that line"
        )


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _parse(texts: list[str]) -> np.ndarray | None:
    try:
        block = np.loadtxt(texts, np.float32, comments=None, delimiter=" ", ndmin=2)
    except ValueError:
        return None
    return block if np.isfinite(block).all() else None


def _numbers(name: str, lines: list[tuple[int, str]]) -> np.ndarray:
    block = _parse([text for _, text in lines])
    if block is None:
        number, text = next(line for line in sorted(lines) if _parse([line[1]]) is None)
        value = next(value for value in text.split(" ") if _parse([value]) is None)
        raise InputError(f"{name}, line {number}: {value[:30]!r} is not a finite number")
    return block
