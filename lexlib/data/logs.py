"""Text that is not a table: E-Prime's logs, jsPsych's JSON, ELP's raw files and CMUdict."""

import json
import re
from collections.abc import Iterable, Mapping

from lexlib import phones
from lexlib.errors import InputError

Records = list[dict[str, str]]

_PHONE = f"(?:{'|'.join(phones.ARPABET)})[012]?"
_ENTRY = re.compile(rf"(\S+?)(?:\(\d+\))? +({_PHONE}(?: {_PHONE})*) *(?:#.*)?")
_PLACE = ("Procedure", "Running")
_ELP = re.compile(r"(?m)^(\d+),\d+,([01]),(\d+),(-?\d+),([^\W\d][^,\n]*)$")


def records(name: str, text: str) -> Records | None:
    """A record for each trial or entry, or None if the text is in none of these forms."""
    start = text[:20_000].lstrip()
    if start.startswith("*** Header Start ***"):
        return _eprime(text)
    if start.startswith("Univ,Time,Date,Subject,DOB") and (trials := _elp(text)):
        return trials
    if re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', start):
        return _json(name, text)
    lines = [line for line in start.split("\n")[:200] if line and not line.startswith(";;;")][:20]
    entries = [_ENTRY.fullmatch(line) for line in lines]
    if all(entries) and any(re.search(r"[012 ]", entry[2]) for entry in entries if entry):
        return _cmudict(name, text)
    return None


def _eprime(text: str) -> Records:
    """The innermost frames. Each takes the values of those round it, which are written later."""
    header: dict[str, str] = {}
    frame, level = header, 0
    frames: list[tuple[int, dict[str, str]]] = []
    for line in map(str.strip, text.split("\n")):
        key, colon, value = line.partition(":")
        if line == "*** LogFrame Start ***":
            frames.append((level, frame := {}))
        elif key == "Level" and value.strip().isdecimal():
            level = int(value)
        elif colon and key != "LevelName":
            frame[key] = value.strip()
    found: Records = []
    around, later = {0: header}, 0
    for level, frame in reversed(frames):
        if found and level > later:
            found.pop()  # it holds this frame, and so is no trial
        around = {at: values for at, values in around.items() if at < level} | {level: frame}
        found.append({key: value for values in around.values() for key, value in values.items()})
        for at, values in list(around.items())[1:-1]:  # a block, too, may be marked as practice
            found[-1] |= {f"{k}[LogLevel{at}]": values[k] for k in _PLACE if k in values}
        later = level
    return found[::-1]


def _elp(text: str) -> Records:
    """One participant's lexical decisions, from between the blocks that describe the person."""
    subject = re.search(r"\n(?:[^,\n]*,){3}([^,\n]*)", text)
    return [
        {
            "subject": subject[1] if subject else "",
            "trial": trial,
            "word": word,
            "lexicality": lexicality,
            "accuracy": right if right in ("0", "1") else "",
            "rt": time if int(time) > 0 else "",
        }
        for trial, lexicality, right, time, word in _ELP.findall(text)
    ]


def _json(name: str, text: str) -> Records:
    """One list of trials, or several in a row, as JATOS writes them."""
    found, at, decoder, gap = [], 0, json.JSONDecoder(), re.compile(r"\s*")
    try:
        while (at := gap.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            value = value.get("trials", [value]) if isinstance(value, dict) else value
            found += list(map(_flat, value))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name}: this is not a JSON list of trials ({error})") from None
    return found


def _flat(trial: Mapping[str, object]) -> dict[str, str]:
    return {
        key: value if isinstance(value, str) else "" if value is None else json.dumps(value)
        for key, value in trial.items()
    }


def _cmudict(name: str, text: str) -> Records:
    found = []
    for row, line in _entries(text.split("\n")):
        if not (entry := _ENTRY.fullmatch(line)):
            raise InputError(f"{name}, row {row}: this is not a word and its ARPAbet phones")
        found.append({"word": entry[1], "ARPAbet": entry[2]})
    return found


def _entries(lines: Iterable[str]) -> Iterable[tuple[int, str]]:
    numbered = enumerate(map(str.strip, lines), 1)
    return ((row, line) for row, line in numbered if line and not line.startswith(";;;"))
