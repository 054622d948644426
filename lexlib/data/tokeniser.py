"""Text files to word ids, with the starts of sentences, paragraphs and documents."""

import bz2
import functools
import gzip
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lexlib.compute import kernel, progress
from lexlib.data import codepages
from lexlib.data.texts import DOCUMENT, SENTENCE
from lexlib.errors import InputError
from lexlib.words import lower

LARGEST = 2_000_000_000
LIMIT = "the limit is 2 GB of text"
BLOCK = 1 << 22
_ADVICE = "Save it as UTF-8, or set its language"

# The classes of character. Those up to _MARK continue a word.
_LOWER, _LETTER, _MARK, _JOINER, _QUOTE, _SPACE, _STOP, _FULL_STOP, _LINE, _DOC, _OTHER = range(11)
_SPECIAL = {
    _JOINER: "'׳״·",
    _QUOTE: '"*_',
    _SPACE: "\t\u200b",
    _STOP: ".!?…",
    _FULL_STOP: "।॥۔؟׃։።፧။។。！？",
    _LINE: "\n\v\f\x85\u2028\u2029",
    _DOC: "\0",
}
_DOC_TAG = re.compile(r"</?doc(?: [^\n>]*)?>")
_CLITIC = re.compile(r"'(?i:(?=s\b)|(?:(?<=\b[cdjlmnst]')|(?<=qu'|ll'|un'))(?=[aeiouhyàâéèêîôœ]))")
_HEBREW_ACRONYM = re.compile('"(?<=[א-ת]")(?=[א-ת]\\b)')
_STOPS = f"[{_SPECIAL[_STOP]}{_SPECIAL[_FULL_STOP]}]"
# Soft hyphens, tatweel, direction marks and the like are no part of a word's spelling.
_SPELLING = str.maketrans(
    "׳", "'", "\xadـ\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
)
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]{6}|[\u0e00-\u0eff\u1780-\u17ff]{16}")
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def tokenise(
    files: list[Path], name: str, may_wrap: bool, language: str, encoding: str | None
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The word types; each token's index among them; and the largest unit that it opens, or 0."""
    words: dict[str, int] = {}
    slots = np.zeros((1, 2), np.uint64)
    spelt = np.zeros(1, np.int32)  # the word of each written form: The and the are two forms
    forms = 0
    ids, opens = [np.zeros(0, np.int32)], [np.zeros(0, np.uint8)]
    size = 0
    for file in progress(files, "Tokenising") if len(files) > 1 else files:
        state = np.array([DOCUMENT, 0])
        for n, text in enumerate(_blocks(file, language, encoding)):
            if (size := size + len(text)) > LARGEST:
                raise InputError(f"{name}: too large once unpacked; {LIMIT}")
            if n == 0:
                start = text[:100_000]
                _check_spaced(text[:5000], file)
                width, capitals = _wrapped_width(start) if may_wrap else 0, not start.islower()
            text = _prepared(text, width)
            points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
            hashes, starts, ends, levels = _scan(points, _classes(), state, capitals)
            if (needed := forms + len(hashes)) > 0.7 * len(slots):
                slots = _grown(slots, 2 * needed)
                spelt = np.resize(spelt, len(slots))
            codes, new = _number(hashes, slots, forms)
            spans = zip(starts[new].tolist(), ends[new].tolist(), strict=True)
            found = [words.setdefault(_spelling(text[a:b], language), len(words)) for a, b in spans]
            spelt[forms : forms + len(found)] = found
            forms += len(found)
            ids.append(spelt[codes])
            opens.append(levels.copy())
    return list(words), np.concatenate(ids), np.concatenate(opens)


def _blocks(file: Path, language: str, encoding: str | None) -> Iterator[str]:
    """A file's text, in pieces that end with a line or, in a very long line, with a word."""
    opener = _OPENERS.get(file.suffix.lower(), open)
    try:
        with opener(file, "rb") as raw:
            head = raw.read(BLOCK)
        if len(head) == BLOCK:  # end the sample between characters, in UTF-8 and UTF-16 alike
            head = head[: next((n for n in range(BLOCK - 2, 0, -2) if head[n] <= 32), BLOCK)]
        if not head:
            return
        with opener(file, "rt", encoding=_encoding(file, head, language, encoding)) as stream:
            while text := stream.read(BLOCK):
                text += stream.readline(BLOCK // 4)
                while not text[-1].isspace() and len(text) < 2 * BLOCK and (c := stream.read(1)):
                    text += c
                if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
                    raise InputError(f"{file.name}: not plain text; save it as UTF-8 text")
                yield text
    except UnicodeError:
        raise InputError(f"{file.name}: not plain text in one encoding; save it as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{file.name}: cannot be read ({error})") from None


def _encoding(file: Path, head: bytes, language: str, named: str | None) -> str:
    """Unicode, or the encoding named, or the language's code page if the words then fit it."""
    if b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")) and not named:
        raise InputError(f"{file.name}: not plain text; save it as UTF-8 text")
    try:
        text, encoding = codepages.decode(file.name, head, language, named)
    except InputError as error:
        raise InputError(str(error).replace(codepages.ADVICE, _ADVICE)) from None
    if not named and not encoding.startswith("utf"):
        accented = [w for w in re.findall(r"[^\W\d_]+", text[:100_000]) if not w.isascii()][:300]
        odd = [
            word
            for word in accented
            if codepages.foreign([word], encoding, None if language == "en" else language)
        ]
        if len(odd) > max(len(accented) / 4, 2):
            raise InputError(f"{file.name}: {odd[0]!r} looks garbled in {encoding}. {_ADVICE}")
    return "utf-8-sig" if encoding == "utf-8" else encoding


def _check_spaced(text: str, file: Path) -> None:
    """Refuse Chinese, Japanese, Thai, Lao or Khmer that has not been split into words."""
    if len(_UNSPACED.findall(text)) > len(text.split()) / 2:
        raise InputError(f"{file.name}: the words are not separated; put spaces between them")


def _wrapped_width(text: str) -> int:
    """The width at which punctuated text was hard-wrapped, or 0 if its lines are its own."""
    lines = [line.rstrip() for line in text.split("\n")]
    inner = [line for line, after in zip(lines, lines[1:], strict=False) if line and after]
    if not inner or len(re.findall(_STOPS, text)) < len(inner) / 20:
        return 0
    usual, width = np.percentile([len(line) for line in inner], [50, 95])
    stopped = np.mean([bool(re.search(rf"{_STOPS}\W*$", line[-5:])) for line in inner])
    return int(width) if stopped < 0.5 and 25 <= width <= 200 and usual >= 0.75 * width else 0


def _prepared(text: str, width: int) -> str:
    """Mark documents with NUL, split clitics off, and rejoin lines that run to the margin."""
    text = _CLITIC.sub(" ", _DOC_TAG.sub("\0", text).replace("’", "'"))
    text = _HEBREW_ACRONYM.sub("״", text)
    if not width:
        return text
    lines = text.splitlines(keepends=True)
    return "".join(s[:-1] + " " if s[-1] == "\n" and len(s) > 0.6 * width else s for s in lines)


def _spelling(word: str, language: str) -> str:
    if word.isascii() and "I" not in word:
        return word.lower()
    plain = unicodedata.normalize("NFC", word.translate(_SPELLING))
    return lower(plain.replace("İ", "i"), language)


@functools.cache
def _classes() -> np.ndarray:
    """The class of each code point. The last stands for all higher ones, which are ideographs."""
    by_category = {"Ll": _LOWER, "Zs": _SPACE}
    by_category |= dict.fromkeys(["Lu", "Lt", "Lm", "Lo"], _LETTER)
    by_category |= dict.fromkeys(["Mn", "Mc", "Me", "Cf", "Nd"], _MARK)
    by_category |= dict.fromkeys(["Ps", "Pe", "Pi", "Pf"], _QUOTE)
    categories = map(unicodedata.category, map(chr, range(0x20001)))
    classes = np.array([by_category.get(category, _OTHER) for category in categories], np.uint8)
    classes[0x10D0:0x10FB] = _LETTER  # Georgian sentences start with no capital
    classes[ord("ـ")] = _MARK
    classes[0xFE00:0xFE10] = _OTHER  # the variation selectors of emoji
    for kind, characters in _SPECIAL.items():
        classes[[ord(c) for c in characters]] = kind
    return classes


@kernel()
def _scan(
    points: np.ndarray, classes: np.ndarray, state: np.ndarray, capitals: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each word's 64-bit hash, start, end and the unit that it opens.

    `state` carries over to the next block: the unit that the next word opens, and whether a stop
    (1) or a stop and a space (2) came last. If the text has `capitals`, a stop before a lower-case
    word is an abbreviation's.
    """
    size, top = len(points), len(classes) - 1
    hashes, opens = np.empty(size // 2 + 1, np.uint64), np.empty(size // 2 + 1, np.uint8)
    starts, ends = np.empty(size // 2 + 1, np.int32), np.empty(size // 2 + 1, np.int32)
    level, stop = state[0], state[1]
    n = i = 0
    while i < size:
        kind = classes[min(points[i], top)]
        if kind <= _LETTER:
            if stop == 2 and (kind == _LETTER or not capitals):
                level = max(level, SENTENCE)
            starts[n], opens[n] = i, level
            code = np.uint64(0xCBF29CE484222325)
            while i < size:
                kind = classes[min(points[i], top)]
                if kind > _MARK and not (
                    kind == _JOINER and i + 1 < size and classes[min(points[i + 1], top)] <= _LETTER
                ):
                    break
                code = (code ^ np.uint64(points[i])) * np.uint64(0x9E3779B97F4A7C15)
                code ^= code >> np.uint64(32)
                i += 1
            hashes[n], ends[n] = code, i
            level = stop = 0
            n += 1
            continue
        if kind == _SPACE:
            stop = 2 if stop else 0
        elif kind == _STOP:
            stop = 1
        elif _FULL_STOP <= kind <= _DOC:
            level = max(level, SENTENCE + kind - _FULL_STOP)
        elif stop == 1 and kind != _QUOTE and kind != _JOINER:
            stop = 0
        i += 1
    state[0], state[1] = level, stop
    return hashes[:n], starts[:n], ends[:n], opens[:n]


@kernel()
def _number(hashes: np.ndarray, slots: np.ndarray, known: int) -> tuple[np.ndarray, np.ndarray]:
    """Number hashes in order of first sight, and say which are new.

    `slots` is a hash table of rows (hash, number + 1), whose length is a power of two.
    """
    codes, new = np.empty(len(hashes), np.int32), np.zeros(len(hashes), np.bool_)
    mask = len(slots) - 1
    for i in range(len(hashes)):
        slot = np.int64(hashes[i]) & mask
        while slots[slot, 1] and slots[slot, 0] != hashes[i]:
            slot = (slot + 1) & mask
        if not slots[slot, 1]:
            known += 1
            slots[slot, 0], slots[slot, 1], new[i] = hashes[i], known, True
        codes[i] = np.int64(slots[slot, 1]) - 1
    return codes, new


def _grown(slots: np.ndarray, size: int) -> np.ndarray:
    used = slots[slots[:, 1] > 0]
    larger = np.zeros((1 << size.bit_length(), 2), np.uint64)
    _number(used[np.argsort(used[:, 1]), 0], larger, 0)
    return larger
