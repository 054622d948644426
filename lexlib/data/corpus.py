"""Running text as arrays of word ids: the bundled corpus, Wikipedia, or a user's files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexlib import words as spelt
from lexlib.cache import cached, inputs, locations
from lexlib.data import bundled as bundled_files
from lexlib.data import downloads, tokeniser
from lexlib.data.texts import DOCUMENT, LONGEST_SENTENCE, PARAGRAPH, SENTENCE, Corpus, ranked
from lexlib.errors import InputError


def bundled() -> Corpus:
    """The bundled English corpus: Webster's 1913 dictionary, books, speeches and MASC."""
    file = bundled_files.path("corpus.txt.xz")
    return cached(_tokenised)(_Files([file], inputs.seen["bundled/corpus.txt.xz"]), edited=True)


def wikipedia() -> Corpus:
    """64 million words of the English Wikipedia of 2015, which ``lexlib fetch`` downloads."""
    names = downloads.names("wikipedia/")
    files = [downloads.path(name) for name in names]
    checksum = _joint([inputs.seen[f"published/{name}"] for name in names])
    return cached(_tokenised)(_Files(files, checksum), edited=True)


def read(
    path: locations.PathLike, language: str | None = None, encoding: str | None = None
) -> Corpus:
    """Tokenise your own text, or fetch the result from the cache if the text is unchanged.

    Parameters
    ----------
    path
        A plain-text file or a folder of them, 2 GB at most, in any script that separates its
        words. Files may be packed as .gz, .bz2 or .xz.
    language
        It gives the rule for lower case, and the code page of a file that is not Unicode.
    encoding
        For a file that is neither Unicode nor in its language's Windows code page.

    Notes
    -----
    A word is a run of letters with their marks, inner apostrophes and any digits that follow, in
    lower case and NFC. English *'s* and French or Italian elisions (*l'*, *dell'*) are split off.
    A line is a paragraph, unless the file is hard-wrapped. A file is a document, and so is a
    ``<doc>`` element. Where that gives only one document, its paragraphs are the documents.
    """
    place = locations.locate(path)
    files = _text_files(place) if place.is_dir() else [place]
    if (size := sum(file.stat().st_size for file in files)) > tokeniser.LARGEST:
        raise InputError(f"{place.name}: {size / 1e9:.1f} GB is too large; {tokeniser.LIMIT}")
    try:
        checksum = _joint([inputs.checksum(file) for file in files])
    except OSError as error:
        raise InputError(f"{Path(error.filename).name}: {error.strerror}") from None
    inputs.record(f"own/{place.name}", checksum)
    source = _Files(files, checksum, place.name)
    return cached(_tokenised)(source, False, spelt.language(language), encoding)


@dataclass(frozen=True)
class _Files:
    files: list[Path]
    checksum: str
    name: str = "the corpus"


def _text_files(folder: Path) -> list[Path]:
    """A folder's files at any depth, without those that file managers and editors leave."""

    def is_clutter(name: str) -> bool:
        return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini", "__MACOSX")

    inside = sorted(file.relative_to(folder).parts for file in folder.rglob("*") if file.is_file())
    return [folder.joinpath(*parts) for parts in inside if not any(map(is_clutter, parts))]


def _joint(checksums: list[str]) -> str:
    if len(checksums) == 1:
        return checksums[0]
    return hashlib.sha256("".join(checksums).encode()).hexdigest()


def _tokenised(
    source: _Files, edited: bool, language: str = "en", encoding: str | None = None
) -> Corpus:
    """`edited` text has a paragraph a line, and headings: sentences under 4 tokens are dropped."""
    words, tokens, opens = tokeniser.tokenise(
        source.files, source.name, not edited, language, encoding
    )
    if edited:
        keep = _without_short_sentences(opens, 4)
        tokens, opens = tokens[keep], opens[keep]
    if not len(tokens):
        raise InputError(f"{source.name}: the corpus is empty: it holds no words")
    if np.count_nonzero(opens == DOCUMENT) == 1:
        opens[opens == PARAGRAPH] = DOCUMENT
    bounds = np.append(np.flatnonzero(opens), len(opens))
    for n in np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE):
        opens[bounds[n] + LONGEST_SENTENCE : bounds[n + 1] : LONGEST_SENTENCE] = SENTENCE
    return ranked(words, tokens, opens, language)


def _without_short_sentences(opens: np.ndarray, shortest: int) -> np.ndarray:
    """Which tokens stay. What a dropped sentence opened passes, in place, to the next one kept."""
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=len(opens))
    if len(kept := np.flatnonzero(lengths >= shortest)):
        levels = opens[starts[: kept[-1] + 1]]
        opens[starts[kept]] = np.maximum.reduceat(levels, np.append(0, kept[:-1] + 1))
    return np.repeat(lengths >= shortest, lengths)
