"""Word vectors as they are published: word2vec, GloVe and fastText, as text or binary."""

import bz2
import contextlib
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from lexlib import words
from lexlib.cache import locations
from lexlib.data import sheets
from lexlib.data import vector_formats as formats
from lexlib.errors import InputError

MAX_BYTES = 50_000_000_000
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_VECTORS = re.compile(r"(?i)(^|/)(\.|__MACOSX|readme|licen[cs]e|copying)|/$|\.(json|md|pdf)$")


class Vectors(NamedTuple):
    """A file's words and their rows. The last `built` are not in it, but made from subwords."""

    words: list[str]
    rows: np.ndarray
    built: int = 0


def read_vectors(
    path: locations.PathLike, keep: Iterable[str] | None = None, language: str | None = None
) -> tuple[list[str], np.ndarray]:
    """Read a file of word vectors. Words keep their case, and of repeats the first is kept.

    Parameters
    ----------
    path
        Text with a word and its numbers on each line, or word2vec's or fastText's binary format.
        It may be packed as .gz, .bz2, .xz or .zip. Name one file of several as ``all.zip/one.txt``.
    keep
        Read only the entries that these words would look up, which saves most of the time and
        memory. A fastText binary builds any that it lacks from their subwords.

    Returns
    -------
    words, vectors
        The words in the file's order, and a float32 array with a row for each.
    """
    return read(path, keep, language)[:2]


def read(
    path: locations.PathLike,
    keep: Iterable[str] | None = None,
    language: str | None = None,
    first: int = 0,
) -> Vectors:
    """As `read_vectors`, with the file's `first` entries beside those in `keep`."""
    code = words.language(language)
    asked = None if keep is None else list(dict.fromkeys(map(words.typed, words.listed(keep))))
    choice = formats.Choice(asked, first, code)
    with _opened(path) as (name, stream):
        found, rows, built = formats.parse(name, stream, choice)
    if asked is None:
        return Vectors(found, rows, built)
    used = np.union1d(words.look_up(asked, found, code), np.arange(min(first, len(found))))
    used = used[used >= 0]
    return Vectors([found[n] for n in used], rows[used], built)


@contextlib.contextmanager
def _opened(path: locations.PathLike) -> Iterator[tuple[str, IO[bytes]]]:
    """A file's name and its bytes, unpacked as they are read."""
    outer, member = re.fullmatch(r"(?is)(.*?)(?:(?<=\.zip)[/\\](.+))?", str(path)).groups()  # type: ignore[union-attr]
    if member and Path(outer).is_dir():
        outer, member = str(path), None
    file = sheets.open_own(outer, MAX_BYTES)
    try:
        with contextlib.ExitStack() as stack:
            name, stream = file.name, stack.enter_context(file.open("rb"))
            raw: Any = stream
            if file.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                name = member or _member(file.name, archive.namelist())
                if name not in archive.namelist():
                    raise InputError(f"{file.name}: it holds no {name}")
                raw = stack.enter_context(archive.open(name))
            if opener := _OPENERS.get(Path(name).suffix.lower()):
                raw = stack.enter_context(opener(raw))
            yield name, io.BufferedReader(raw, 1 << 20)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as why:
        raise InputError(f"{file.name}: the file is damaged ({why})") from None


def _member(archive: str, names: list[str]) -> str:
    """The one set of vectors in an archive: the binary, if it is there in both forms."""
    found = sorted(name for name in names if not _NOT_VECTORS.search(name))
    if len({Path(name).with_suffix("") for name in found}) == 1:
        return found[0]
    if not found:
        raise InputError(f"{archive}: it holds no vectors")
    raise InputError(
        f"{archive}: it holds {len(found)} files ({', '.join(found[:5])}). "
        f"Name one, as in {archive}/{found[0]}"
    )
