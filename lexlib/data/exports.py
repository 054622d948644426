"""Which rows of an experiment's raw output are trials."""

import html
import re

import pandas as pd

from lexlib.data import names, values
from lexlib.data.cells import Cells
from lexlib.errors import InputError

PRACTICE = r"(?i)prac|^train|^warm"
_SIGNS = {
    "Gorilla": r"(?i)event.index|zone.type|participant.private.id",
    "jsPsych": r"trial_index|time_elapsed|internal_node_id",
    "OpenSesame": r"opensesame_version|count_\w+|response_time_\w+|subject_parity",
    "PsychoPy": r".+\.(thisN|thisRepN|thisTrialN|keys|corr)|psychopyVersion",
    "E-Prime": r".+\.(RT|ACC|RESP)(\[\w+\])?|ExperimentName",
}
_STAGES = ("task", "testpart", "trialpart", "phase", "display", "procedure", "running", "block")


def trials(cells: Cells, named: names.Named) -> None:
    """Note the program that wrote the file, and leave out what is not a trial."""
    signed = (p for p, sign in _SIGNS.items() if any(re.fullmatch(sign, h) for h in cells.text))
    cells.program = next(signed, "")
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
    if cells.program and not chosen:
        if cells.program == "Gorilla":
            _gorilla(cells)
        if cells.program == "jsPsych":
            _jspsych(cells)
        _practice(cells)
    _time_outs(cells)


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
    if (screen := cells.column("screenname", "screen")) is not None:
        late &= screen.isin(screen[answered])
    _leave_out_some(cells, ~(answered | late), "of other screens")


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
        elif header.endswith(".thisN") and re.search(PRACTICE, header):
            practice |= column != ""
    _leave_out_some(cells, practice, "of practice")


def _time_outs(cells: Cells) -> None:
    """Empty the times that are no response's, and unwrap PsychoPy's lists of key presses."""
    text = cells.text = cells.text.copy()
    for header in (header for header in text if names.rank(header, "rt") is not None):
        if cells.program == "PsychoPy":
            text[header] = text[header].str.replace(r"^\[([^,\]]*).*\]$", r"\1", regex=True)
        elif cells.program in ("E-Prime", "jsPsych"):
            text.loc[text[header].isin(["0", "-1", "?"]), header] = ""
        elif cells.program == "OpenSesame" and "response" in text:
            text.loc[text["response"].isin(["None", "timeout"]), header] = ""
        elif cells.program == "Gorilla":
            for flag in (h for h in text if names.key(h) in ("timedout", "responsetype")):
                text.loc[text[flag].str.lower().isin([*values.YES, "timedout"]), header] = ""
