"""The kinds of table that a user can bring, and which of them a file is."""

import re
from pathlib import Path

from lexlib import words
from lexlib.cache.locations import PathLike
from lexlib.data import cells, headers, names, sheets
from lexlib.data.names import Columns, Kind, Named
from lexlib.errors import InputError

WORDS = Kind("words", (("word",),), ("pronunciation",))
CODES = Kind("codes", (("code",),))
LEXICON = Kind("lexicon", (("word",),), ("pronunciation", "frequency"))
PAIRS = Kind("pairs", (("prime", "target"),))
COMPOUNDS = Kind("compounds", (("word",), ("c1", "c2")), ("boundary", "frequency"))
BOUNDARIES = (r" ?[|+_·] ?", r" ?[-\u2010-\u2014] ?", " ")  # the first that a word holds counts
_MARKED = re.compile(rf"[^\W\d_]+({BOUNDARIES[0]}|{BOUNDARIES[1]})[^\W\d_]+")


def kind_of(
    path: PathLike, language: str | None = None, columns: Columns = (), encoding: str | None = None
) -> str:
    """Whether a file holds "words", "pairs" or "compounds". The options are `read_words`'s.

    Pairs have a prime and a target column. Compounds have their constituents or boundary in
    columns, or a mark in most words, as in ``car-pet``.
    """
    named = names.parse(columns, WORDS, encoding)
    given = {role for role, found in named.headers.items() if found[0][0]}
    for kind in (PAIRS, COMPOUNDS):
        if given & {*kind.needs[-1], *kind.optional[:1]}:
            return kind.name
    code = words.language(language) if language else None
    files = cells.files(path)
    passes = (False, True) if len(files) > 1 else (True,)  # in a folder, notes have no header
    found = (_kind(file, code, named, plain) for plain in passes for file in files)
    return next(filter(None, found), "words")


def _kind(file: Path, language: str | None, named: Named, plain: bool) -> str | None:
    views, found = list(sheets.sheets(file, language, named.encoding)), {}
    for kind in (PAIRS, WORDS, COMPOUNDS):
        try:
            found[kind] = headers.find(views, kind, named)
        except headers.NoItems:
            continue
    headed = {kind for kind, layout in found.items() if layout.headed}
    if not headed and not plain:
        return None
    if PAIRS in headed and "word" not in named.headers and "prime" not in named.headers:
        return "pairs"
    if WORDS in found and (WORDS in headed or COMPOUNDS not in headed):
        return "compounds" if _has_boundaries(found[WORDS], named) else "words"
    if COMPOUNDS in headed:
        return "compounds"
    if PAIRS in found:
        raise InputError(
            f"{file.name}: two columns with no header could be pairs or compounds. Head them "
            "'prime' and 'target', or 'c1' and 'c2'; or set columns to word=HEADER"
        )
    return None


def _has_boundaries(layout: headers.Layout, named: Named) -> bool:
    """Whether most of the first rows say where their word divides."""
    wanted = [header for header, _ in named.headers.get("word", ())]
    divided = []
    for row in layout.sheet.top[layout.start :]:
        given = [(h, cell.lower()) for h, cell in zip(layout.names, row, strict=False) if cell]
        word, c1, c2, boundary = (
            [cell for header, cell in given if names.rank(header, role) is not None]
            for role in ("word", "c1", "c2", "boundary")
        )
        word = [cell for header, cell in given if names.find(header, wanted)] or word
        if word:
            spelled = any(a + b in word for a in c1 for b in c2)
            counted = any(cell.isdecimal() for cell in boundary)
            marked = any(map(_MARKED.fullmatch, word + boundary))
            divided.append(spelled or counted or marked and "non-word" not in word)
    return 2 * sum(divided) > len(divided)
