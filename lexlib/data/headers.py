"""Where a user's table starts, and which of its columns is which."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from lexlib.data.sheets import Rows, Sheet
from lexlib.errors import InputError

# Headers without case, spaces or punctuation. If a file has two of a kind, the earlier one wins.
_WORD = (
    "word words spelling spellings pseudoword pseudowords nonword nonwords compound compounds "
    "probe probes wordform orthography orth stimulus stimuli stim woord target string form "
    "item items"
)
_SOUND = (
    "pronunciation pronunciations pron phonology phon phones phonemes transcription phonetic "
    "ipa arpabet disc phondisc sampa"
)
_PART = "c{0} constituent{0} {1}constituent part{0} {1}part morpheme{0} word{0} {1} "
_TIME = "rt latency responsetime reactiontime meanrt rtmean responselatency naminglatency"
SYNONYMS = {
    role: names.split()
    for role, names in {
        "word": _WORD,
        "code": f"{_SOUND} {_WORD}",
        "pronunciation": _SOUND,
        "frequency": "frequency frequencies freq wordfrequency frequencypermillion "
        "freqpermillion permillion fpm count",
        "language": "language lang",
        "c1": _PART.format(1, "first") + "modifier left",
        "c2": _PART.format(2, "second") + "head right",
        "boundary": "boundary segmentation segmented parse split",
        "prime": "prime primes primeword cue word1",
        "target": "target targets targetword word2",
        "rt": " ".join(
            t + u for t in _TIME.split() for u in ("", "ms", "msec", "inms", "s", "sec")
        ),
        "subject": "subject participant subjectid participantid subjectnr subjectnumber "
        "participantnumber subjects participants subj subjid ppt pp pid listener",
    }.items()
}
# Likelier to be the first item of a list than its header.
_EVERYDAY = {"target", "string", "form", "first", "second", "left", "right", "head", "count"}
_EVERYDAY |= {"split", "language", "subject", "boundary", "listener"}


@dataclass(frozen=True)
class Kind:
    """A kind of table: the sets of columns of which it needs one, and those that it may have."""

    needs: tuple[tuple[str, ...], ...]
    optional: tuple[str, ...] = ()

    @property
    def roles(self) -> list[str]:
        needed = (role for need in self.needs for role in need)
        return [*needed, *self.optional, "rt", "subject"]


@dataclass(frozen=True)
class Layout:
    """The sheet that holds the table, its first row of items, and its columns."""

    sheet: Sheet
    start: int
    names: list[str]
    roles: dict[int, str]  # by position


def find(sheets: Iterable[Sheet], kind: Kind) -> Layout:
    """The table in a file, under its header or as a plain list."""
    views = list(sheets)
    filled = [sheet for sheet in views if any(map(any, sheet.top))]
    if not filled:
        raise InputError(f"{views[0].name}: the file is empty, or its first 50 rows are")
    if filled[0].separator:
        if "code" in kind.roles and any(len(row) == 1 for row in filled[0].top):
            filled.sort(key=lambda sheet: ", ".find(sheet.separator))  # DISC holds commas
        headed = [found for sheet in filled[:-1] if (found := _headed(sheet, kind))]
        spaced = _headed(filled[-1], kind)
        layouts = [
            *sorted(headed, key=lambda found: (-len(found.roles), -_count(found.names))),
            spaced if spaced and len(spaced.roles) > 1 else None,
            _plain(filled[0], kind),
            _plain(filled[-1], kind) if _width(filled[0].top) == 1 else None,
        ]
    else:  # sheets of notes go last
        filled.sort(key=lambda sheet: all(_is_prose(row) for row in sheet.top if any(row)))
        layouts = [_headed(sheet, kind) or _plain(sheet, kind) for sheet in filled]
    for layout in layouts:
        if layout:
            return layout
    raise _missing(filled[0], kind)


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).lower())


def _count(row: list[str]) -> int:
    return sum(map(bool, row))


def _width(rows: Rows) -> int:
    return max(map(_count, rows), default=0)


def _is_prose(row: list[str]) -> bool:
    """Whether a row reads as a title or a note. "ice cream" and "K AE1 T" do not."""
    first = next(filter(None, row), "")
    sentence = (
        " " in first and not first.isupper() and (not first.islower() or first.count(" ") > 1)
    )
    return sentence or bool(re.search(r"^# |^sep=|:$|[a-z]{3} ?\d", first))


def _gap_below(top: Rows, at: int) -> bool:
    return at + 1 < len(top) and not any(top[at + 1])


def _roles(row: list[str], kind: Kind) -> dict[int, str]:
    keys = [_key(cell) for cell in row]
    found: dict[str, int] = {}
    for role in kind.roles:
        name = next((name for name in SYNONYMS[role] if name in keys), None)
        if name:
            found[role] = keys.index(name)
    for need in kind.needs:  # half of a pair is no more than one of the user's own columns
        if not all(role in found for role in need):
            found = {role: at for role, at in found.items() if role not in need}
    return {at: role for role, at in found.items()}


def _headed(sheet: Sheet, kind: Kind) -> Layout | None:
    """The best header row. A list that holds the word "word" further down keeps its items."""
    top, best = sheet.top, {}
    for at, row in enumerate(top):
        roles = _roles(row, kind)
        if not any(need[0] in roles.values() for need in kind.needs):
            continue
        if _count(row) == 1 and not _names_a_list(next(filter(None, row))):
            continue
        items_above = [
            "".join(above)
            for i, above in enumerate(top[:at])
            if _count(above) >= _count(row)
            and not _is_prose(above)
            and not ("".join(above).istitle() and _gap_below(top, i) and not _gap_below(top, at))
        ]
        # One capitalised row above a clear header may name its groups of columns.
        grouped = len(items_above) == 1 and len(roles) > 1 and not items_above[0].islower()
        if grouped or not items_above:
            best[len(roles), not _gap_below(top, at), -at] = Layout(sheet, at + 1, row, roles)
    if not best:
        return None
    layout = best[max(best)]
    keys = [_key(name) for name in layout.names]
    for at in layout.roles:
        if keys.count(keys[at]) > 1:
            raise InputError(f"{sheet.name}: two columns are headed {layout.names[at]!r}; keep one")
    return layout


def _names_a_list(cell: str) -> bool:
    """Whether a lone cell is a header: "non-word" is, but "com-pound" is an item."""
    marked = re.search(r"\w(?<!non)(?<!pseudo)(?<!word)[- |+]\w|\w[,;\t]\w", cell.lower())
    return _key(cell) not in _EVERYDAY and not marked


def _plain(sheet: Sheet, kind: Kind) -> Layout | None:
    """A list with no header: one column, or two where the kind is a pair."""
    top, start = sheet.top, 0
    for at, row in enumerate(top):
        if any(row) and not _is_prose(row) and row[0] != "#":
            break
        if not any(row) or re.match(r"#( |$)|sep=", row[0]):
            start = at + 1
    rows = [row for row in top[start:] if any(row)]
    if not rows:
        rows, start = [row for row in top if any(row)], 0
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    need = next((need for need in kind.needs if len(need) == len(used)), None)
    if need is None:
        return None
    if len(need) > 1:
        known = {name for role in kind.roles for name in SYNONYMS[role]} - _EVERYDAY | set(need)
        numbers = any(re.fullmatch(r"[\d.,]+", cell) for row in rows for cell in row)
        if numbers or known & set(map(_key, rows[0])):
            return None
    roles = dict(zip(used, need, strict=True))
    return Layout(sheet, start, [roles.get(at, "") for at in range(used[-1] + 1)], roles)


def _missing(sheet: Sheet, kind: Kind) -> InputError:
    rows = [row for row in sheet.top if any(row)]
    header = next((row for row in rows if _count(row) > 1 and not _is_prose(row)), None)
    names = [name for name in header or max(rows, key=_count) if name]
    keys = set(map(_key, names))
    lacking = ([role for role in need if not keys & set(SYNONYMS[role])] for need in kind.needs)
    wanted = ", or ".join(
        " and ".join(map(repr, roles or need))
        for roles, need in zip(lacking, kind.needs, strict=True)
    )
    found = ", ".join(repr(name[:30]) for name in names[:20]) + ", ..." * (len(names) > 20)
    return InputError(
        f"{sheet.name}: no column is headed {wanted.replace('code', 'pronunciation')}. "
        f"The columns found are {found}. Rename one, or add a header row"
    )
