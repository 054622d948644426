"""The three formats of vector file, each read in one pass that holds only the wanted rows."""

import codecs
import io
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

import numpy as np
from scipy import sparse

from lexlib import words
from lexlib.errors import InputError

MAX_NUMBERS = 1_000_000_000
MAX_LINE = 1_000_000
_BLOCK = 2_000
_FASTTEXT = struct.pack("<i", 793712314)
_HEADER = re.compile(rb"(\d{1,12}) (\d{1,6}) ?\r?\n")
_TEXT_ROW = re.compile(rb"[^\n]*[ \t][-+.\deE]+[ \t\r]*(\n|$)")


class Choice:
    """Which entries to read: all, or else the `first` few and any case of the `asked` words."""

    def __init__(self, asked: list[str] | None, first: int, language: str) -> None:
        self.asked, self.first, self.language = asked, first, language
        lowered = {words.lower(word, language) for word in asked or ()}
        self._lowered = lowered | {word.partition(" ")[0] for word in lowered}
        self._waiting, self._taken = set(asked or ()), set[str]()

    def may_want(self, word: str) -> bool:
        """Whether an entry that is, or begins with, this word could be wanted."""
        if self.asked is None or len(self._taken) < self.first:
            return True
        return words.lower(word, self.language) in self._lowered

    def take(self, word: str) -> bool:
        """Whether an entry is wanted and new. One that is not UTF-8 never is."""
        if word in self._taken or not self.may_want(word) or _is_broken(word):
            return False
        self._taken.add(word)
        self._waiting.discard(word)
        return True

    @property
    def done(self) -> bool:
        """Whether nothing later in the file could matter."""
        return self.asked is not None and not self._waiting and len(self._taken) >= self.first


def parse(name: str, stream: IO[bytes], choice: Choice) -> tuple[list[str], np.ndarray, int]:
    """The chosen words, their rows, and how many at the end were built from subwords."""
    head = stream.read(4096)
    stream.seek(0)
    if head.startswith(_FASTTEXT):
        return _fasttext(name, stream, choice)
    header = _HEADER.match(head)
    if header and (
        re.search(rb"[\0-\x08]", head) or ".bin" in name and not _TEXT_ROW.match(head, header.end())
    ):
        stream.read(header.end())
        return *_word2vec(name, stream, int(header[1]), int(header[2]), choice), 0
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in head and not wide:
        raise InputError(
            f"{name}: this is neither text nor a word2vec or fastText binary. "
            "Save a gensim model with save_word2vec_format"
        )
    with io.TextIOWrapper(stream, "utf-16" if wide else "utf-8-sig", "surrogateescape") as text:
        return *_text(name, text, choice), 0


def _is_broken(word: str) -> bool:
    return not word.isascii() and re.search("[\udc80-\udcff]", word) is not None


def _check_count(name: str, numbers: int) -> None:
    if numbers > MAX_NUMBERS:
        raise InputError(
            f"{name}: the vectors are over the limit of {MAX_NUMBERS:,} numbers; "
            "name the words that you need with keep="
        )


def _progress(items: Iterable, name: str, total: int | None = None) -> Iterable:
    from lexlib.compute import progress  # Numba is slow to import

    return progress(items, f"Reading {name}", total)


def _text(name: str, text: IO[str], choice: Choice) -> tuple[list[str], np.ndarray]:
    found: list[str] = []
    rows, entries = np.empty((0, 0), np.float32), _entries(name, text, choice)
    while block := list(islice(entries, _BLOCK)):
        numbers = _numbers(name, [(line, values) for line, _, values in block])
        named = [n for n, (_, word, _) in enumerate(block) if word]
        found += [block[n][1] for n in named]
        _check_count(name, len(found) * numbers.shape[1])
        rows.resize((len(found), numbers.shape[1]), refcheck=False)
        rows[len(found) - len(named) :] = numbers[named]
    return found, rows


def _entries(name: str, text: IO[str], choice: Choice) -> Iterator[tuple[int, str, str]]:
    """The line, word and numbers of each chosen entry. The first is there, unnamed, in any case."""
    promised, dimensions, seen, number, foreign, broken = None, 0, 0, 0, 0, []
    for number, line in enumerate(_progress(iter(lambda: text.readline(MAX_LINE), ""), name), 1):
        if len(line) == MAX_LINE:
            raise InputError(f"{name}, line {number}: over the limit of {MAX_LINE:,} characters")
        word = line[:200].replace("\t", " ").lstrip(" ").partition(" ")[0]
        if not word.isascii():
            foreign += 1
            if _is_broken(word) and len(word) < 20:  # word2vec cuts long words within a letter
                broken.append(number)
        if seen and len(word) > 1 and word[0] != "#" and not choice.may_want(word):
            seen += 1
            continue
        fields = line.replace("\t", " ").strip(" \n")
        fields = " ".join(filter(None, fields.split(" "))) if "  " in fields else fields
        word, _, numbers = fields.partition(" ")
        found = fields.count(" ")
        if not fields or word[0] == "#" and _is_comment(numbers, dimensions):
            continue
        if not dimensions and word.isdecimal() and numbers.isdecimal() and len(fields) < 30:
            promised, dimensions = int(word), int(numbers)
            _check_count(name, promised * dimensions if choice.asked is None else 0)
            continue
        dimensions = dimensions or found
        if found > dimensions and not _is_number(fields.split(" ")[-dimensions - 1]):
            word = fields.rsplit(" ", dimensions)[0]  # GloVe has a few words with spaces
            numbers = fields[len(word) + 1 :]
        elif found != dimensions or not found:
            raise InputError(
                f"{name}, line {number}: expected a word and {dimensions or 'its'} numbers "
                f"between spaces, but found {found} after {word[:30]!r}"
            )
        seen += 1
        word = words.typed(word) or word
        if (taken := choice.take(word)) or seen == 1:
            yield number, word if taken else "", numbers
        if choice.done:
            return
    if len(broken) > foreign / 2:
        raise InputError(f"{name}, line {broken[0]}: this is not UTF-8; save the file as UTF-8")
    if not seen:
        raise InputError(f"{name}, line {number + 1}: the file holds no vectors")
    if promised is not None and promised != seen:
        raise InputError(
            f"{name}, line {number}: the file ends after {seen:,} words, but its first line "
            f"says {promised:,}. If it is whole, correct or delete that line"
        )


def _is_comment(rest: str, dimensions: int) -> bool:
    """Whether a line that begins with # lacks the numbers that would make it an entry."""
    fields = rest.split(" ")
    return len(fields) < (dimensions or 2) or not all(map(_is_number, fields[-dimensions:]))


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
        number, text = next(line for line in lines if _parse([line[1]]) is None)
        value = next(value for value in text.split(" ") if _parse([value]) is None)
        raise InputError(f"{name}, line {number}: {value[:30]!r} is not a finite number")
    return block


def _bytes(stream: IO[bytes], size: int) -> bytes:
    if len(read := stream.read(size)) < size:
        raise EOFError("it ends early")
    return read


def _word(stream: IO[bytes], end: bytes) -> str:
    """The text up to the next `end`."""
    letters = bytearray()
    while (letter := stream.read(1)) != end:
        if not letter or len(letters) > MAX_LINE:
            raise EOFError("it ends early")
        letters += letter
    return words.typed(letters.decode(errors="surrogateescape"))


def _finite(name: str, found: list[str], rows: np.ndarray) -> np.ndarray:
    for row in np.flatnonzero(~np.isfinite(rows.sum(axis=1)))[:1]:
        raise InputError(f"{name}: the vector of {found[row]!r} is not finite")
    return rows


def _word2vec(
    name: str, stream: IO[bytes], size: int, dimensions: int, choice: Choice
) -> tuple[list[str], np.ndarray]:
    _check_count(name, size * dimensions if choice.asked is None else 0)
    found, numbers = [], bytearray()
    for _ in _progress(range(size), name):
        word, row = _word(stream, b" "), _bytes(stream, 4 * dimensions)
        if choice.take(word):
            found.append(word)
            numbers += row
        if choice.done:
            break
    return found, _finite(name, found, np.frombuffer(numbers, "<f4").reshape(-1, dimensions))


def _fasttext(name: str, stream: IO[bytes], choice: Choice) -> tuple[list[str], np.ndarray, int]:
    """A word's vector is the mean of its own row, if it has one, and those of its subwords."""
    try:
        from gensim.models.fasttext import ft_ngram_hashes
    except ImportError:
        raise InputError(
            f"{name}: a fastText binary needs gensim: install lexlib's `vectors` extra, "
            "or give the .vec file"
        ) from None
    _, _, dimensions, *_, buckets, shortest, longest, _, _, entries, size, _, _, pruned = (
        struct.unpack("<14id3i2q", _bytes(stream, 92))
    )
    _check_count(name, size * dimensions if choice.asked is None else 0)
    own = {}
    for entry in _progress(range(entries), name):
        word, _ = _word(stream, b"\0"), _bytes(stream, 9)
        if entry < size and choice.take(word):
            own[word] = [entry]
    quantised, height, width = struct.unpack("<?2q", _bytes(stream, 17))
    if quantised or pruned > 0 or width != dimensions or not 0 < width < MAX_LINE:
        raise InputError(f"{name}: a quantised fastText model cannot be read; give the .bin file")

    asked, subwords = choice.asked or [], longest > 0 and buckets > 0
    lacking = np.array(asked, object)[words.look_up(asked, own, choice.language) < 0]
    built = [word for word in lacking if subwords and len(word) + 2 >= shortest]
    own |= {word: [] for word in built}
    for word, parts in own.items():
        if subwords and word != "</s>":
            parts += [size + row for row in ft_ngram_hashes(word, shortest, longest, buckets)]
    sizes = np.array([len(parts) for parts in own.values()], int)
    places = np.repeat(np.arange(len(own)), sizes), np.concatenate([[], *own.values()]).astype(int)
    shares = sparse.csc_array((1 / sizes[places[0]], places), (len(own), height), np.float32)
    rows = np.zeros((len(own), width), np.float32)
    for start in _progress(range(0, height, 50_000), name):
        part = shares[:, start : start + 50_000]
        block = np.frombuffer(_bytes(stream, 4 * width * part.shape[1]), "<f4").reshape(-1, width)
        used = np.unique(part.indices)
        rows[used] += part.tocsr()[used] @ block
    return list(own), _finite(name, list(own), rows), len(built)
