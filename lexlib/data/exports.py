"""Which rows of an experiment's raw output are trials."""

import html
import re

import pandas as pd

from lexlib.data import names, values
from lexlib.data.cells import Cells
from lexlib.errors import InputError

PRACTICE = r"(?i)prac|^train|^warm"
_ITEM_TIME = re.compile("response_time_.")  # OpenSesame's, for one item
_STAGES = ("task", "testpart", "trialpart", "phase", "display", "procedure", "running", "block")
_SCREENS = ("screen", "screenname", "screennumber", "screenid")
_LABELS = ("condition", "trialtype", "blocktype", "itemtype", "type", "metadata")


def trials(cells: Cells, named: names.Named) -> None:
    """Note the program that wrote the file, and leave out what is not a trial."""
    cells.program = names.program(cells.text)
    if cells.program == "Gorilla":
        cells.leave_out(cells.text.iloc[:, 0] == "END OF FILE", "marking the end of the file")
    if cells.program == "jsPsych" and "stimulus" in cells.text:
        shown = {text: _shown(text) for text in cells.text["stimulus"].unique()}
        cells.text = cells.text.assign(stimulus=cells.text["stimulus"].map(shown).astype(object))
    chosen: dict[str, list[str]] = {}
    for given, value in named.rows:
        if header := names.find(given, cells.text):
            chosen.setdefault(header, []).append(value.lower())
        else:
            raise InputError(
                f"{cells.name}: no column is headed {given!r}. "
                f"The columns found are {names.listing(cells.text)}"
            )
    for header, wanted in chosen.items():
        others = ~cells.text[header].str.lower().isin(wanted)
        if others.all():
            found = names.listing(cells.text[header].unique())
            raise InputError(f"{cells.name}: column {header!r} has only {found}")
        cells.leave_out(others, f"with another {header}")
    keys = set(map(names.key, chosen))
    if cells.program == "Gorilla" and keys.isdisjoint(["zonetype", "responsetype", "attempt"]):
        _gorilla(cells)
    if cells.program and keys.issubset(_SCREENS):
        if cells.program == "jsPsych":
            _jspsych(cells)
        _practice(cells)
    _time_outs(cells)


def responses(cells: Cells, headers: list[str]) -> list[str]:
    """Of some times, those that change with the trial, as an instruction screen's do not."""
    changes = {}
    for header in headers:
        column = cells.text[header]
        unlike = (column != column.shift()) & (column != column.shift(-1))
        changes[header] = (unlike & _filled(column)).sum()
    return [header for header in headers if 4 * changes[header] > max(changes.values())] or headers


def scored_in(cells: Cells, time: str) -> list[str]:
    """The headers under which a program scores the response that it times under `time`."""
    if cells.program == "Gorilla":
        return ["Correct"]
    if _ITEM_TIME.match(time):
        return [time.replace("response_time", "correct")]
    return [re.sub(r"(?i)\.(rt|time)\b", ending, time) for ending in (".corr", ".ACC")]


def settle(cells: Cells, time: str, item: str, subject: str, named: bool) -> None:
    """Once the time's column is known, leave out other routines' rows and copies of files."""
    text = cells.text
    if cells.program == "OpenSesame" and time == "response_time" and not named:
        each = responses(cells, list(filter(_ITEM_TIME.match, text)))
        if len(each) > 1 and any((text[h] != text[time]).mean() > 0.5 for h in each):
            raise InputError(
                f"{cells.name}: a trial has several responses, and {time!r} holds the last. "
                f"Set columns to {' or '.join(f'rt={header}' for header in each[:8])}"
            )
    if cells.program in ("PsychoPy", "E-Prime") and (stem := time[: time.rfind(".") + 1]):
        own = text[[header for header in text if header.startswith(stem)]]
        times = text[[header for header in text if names.rank(header, "rt") is not None]]
        scores = text[[header for header in text if names.rank(header, "correct") == 1]]
        other = times.apply(_filled).any(axis=1) | ~scores.isin(["", "NULL"]).all(axis=1)
        absent = own.isin(["", "NULL"]).all(axis=1)
        _leave_out_some(cells, absent & other | (text[time] == "NULL"), "of other routines")
    if text.index.nlevels > 1 and subject != "file":
        text = cells.text
        first = text.groupby([subject, item, time])["file"].transform("first")
        copied = (first != text["file"]).groupby([text["file"], text[subject]]).transform("all")
        cells.leave_out(copied, "that another file has too")


def _filled(column: pd.Series) -> pd.Series:
    return ~column.isin(["", "NULL", "null", "NA", "None", "undefined"])


def _leave_out_some(cells: Cells, rows: pd.Series, why: str) -> None:
    if not rows.all():
        cells.leave_out(rows, why)


def _shown(stimulus: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", stimulus)).split())


def _gorilla(cells: Cells) -> None:
    """Gorilla writes a row for every screen and event."""
    if (kind := cells.column("zonetype", "responsetype")) is None:
        return
    answered = kind.str.lower().str.startswith("response")
    late = kind.str.lower() == "timedout"
    if (flag := cells.column("timedout")) is not None:
        late |= flag.str.lower().isin(values.YES)
    screen = _joined(cells, "display", *_SCREENS)
    late &= screen.isin(screen[answered])
    _leave_out_some(cells, ~(answered | late), "of other screens")
    if (trial := cells.column("trialnumber")) is None or (trial == "").all():
        return
    if header := next((h for h in cells.text if names.key(h) in _SCREENS), None):
        trial += _joined(cells, "participantprivateid", "participantpublicid", "display")
        visit = trial + _joined(cells, *_SCREENS)
        again = (trial == trial.shift())[visit != visit.shift()]
        cells.leave_out(visit == visit.shift(), "after a screen's first response")
        if again.mean() > 0.25:
            screens = cells.text[header][again | again.shift(-1, fill_value=False)].value_counts()
            raise InputError(
                f"{cells.name}: a trial has responses on several screens. Set columns to "
                + " or ".join(f"rows={header}:{name}" for name in screens.index[:8])
            )


def _joined(cells: Cells, *keys: str) -> pd.Series:
    """Each row's cells under those of some headers that the file has."""
    found = (column + "\t" for column in map(cells.column, keys) if column is not None)
    return sum(found, pd.Series("\t", cells.text.index, object))


def _jspsych(cells: Cells) -> None:
    """jsPsych writes a row for every screen: instructions, fixation crosses, primes, feedback."""
    if (scored := cells.column("correct")) is not None:
        _leave_out_some(cells, scored.isin(["", "null"]), "of other screens")
    if (plugin := cells.column("trialtype")) is not None:
        others = plugin.str.match("instructions|survey|preload|fullscreen|call-|browser-|external")
        _leave_out_some(cells, others, "of other screens")
    if (shown := cells.column("stimulus")) is not None:
        prose = shown.str.contains(r"(?:\S+ ){5}|[.!?:]$|(?i:^press )")
        marks = (shown != "") & ~shown.map(lambda text: any(map(str.isalpha, text))).astype(bool)
        _leave_out_some(cells, prose | marks, "of other screens")
    stage, time = cells.column(*_STAGES), cells.column("rt")
    if stage is not None and time is not None:
        timed = stage[~time.str.lower().isin(values.MISSING)]
        _leave_out_some(cells, ~stage.isin(timed), "of other screens")


def _practice(cells: Cells) -> None:
    practice = pd.Series(False, cells.text.index)
    for header, column in cells.text.items():
        if names.key(header) in ("practice", "ispractice"):
            practice |= column.str.lower().isin(values.YES)
        elif names.key(header) in _STAGES:
            found = column.isin([text for text in column.unique() if re.search(PRACTICE, text)])
            practice |= found & ~found.all()
        elif names.key(header) in _LABELS:  # here "trained" may be a condition
            practice |= column.str.fullmatch("(?i)practi[cs]e([ _].*)?")
        elif header.endswith(".thisN") and re.search(PRACTICE, header):
            practice |= column != ""
    _leave_out_some(cells, practice, "of practice")


def _time_outs(cells: Cells) -> None:
    """Empty the times that are no response's, and unwrap PsychoPy's lists of key presses."""
    text = cells.text = cells.text.copy()
    for header in (h for h in text if names.rank(h, "rt") is not None or _ITEM_TIME.match(h)):
        if cells.program == "PsychoPy":
            text[header] = text[header].str.replace(r"^\[([^,\]]*).*\]$", r"\1", regex=True)
        elif cells.program in ("E-Prime", "jsPsych"):
            text.loc[text[header].isin(["0", "-1", "?"]), header] = ""
        elif cells.program == "OpenSesame" and (key := header.replace("_time", "")) in text:
            text.loc[text[key].isin(["None", "timeout"]), header] = ""
        elif cells.program == "Gorilla":
            for flag in (h for h in text if names.key(h) in ("timedout", "responsetype")):
                text.loc[text[flag].str.lower().isin([*values.YES, "timedout"]), header] = ""
