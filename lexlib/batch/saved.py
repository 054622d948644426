"""Finished runs on disk: finding them, and telling whether they are whole and up to date."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from lexlib.batch import jobs, schedule
from lexlib.cache import inputs, locations
from lexlib.errors import InputError
from lexlib.results import claims, code, folder, profiles, provenance, stored
from lexlib.results.csvs import read_text_table as read_text_table
from lexlib.results.values import typed as typed

_FIELDS = {"format": int, "study": str, "profile": str, "outputs": list} | dict.fromkeys(
    ("parameters", "code", "inputs", "packages", "files"), dict
)


class Finding(NamedTuple):
    """What a run found, in Markdown, with the name and caption of the figure that shows it."""

    text: str
    figure: str
    caption: str


@dataclass(frozen=True)
class Saved:
    """A run's folder and its provenance."""

    path: Path
    record: dict[str, Any]

    @property
    def study(self) -> str:
        """The study that was run."""
        return self.record["study"]

    @property
    def interactive(self) -> bool:
        """Whether its cells were skipped, repeated or run out of order."""
        return bool(self.record.get("interactive"))

    @property
    def claims(self) -> pd.DataFrame:
        """The claims, with text as text."""
        numbers = dict.fromkeys(("estimate", "low", "high"), float)
        rows = read_text_table(self.path / "claims.csv")
        if "kind" not in rows:  # format 1
            rows = rows.assign(kind=rows.id.map(claims.kind_of), quantity="")
            worded = dict(zip(claims.KINDS["prediction"], claims.KINDS["question"], strict=True))
            rows["verdict"] = rows.verdict.mask(
                rows.kind == "question", rows.verdict.replace(worded)
            )
        return rows.replace(dict.fromkeys(numbers, {"": "nan"})).astype(numbers)

    @property
    def finding(self) -> Finding | None:
        """What the notebook gave `run.finding`. A run in format 1 has a figure but no text."""
        found = self.record.get("finding") or {}
        for output in self.record["outputs"]:
            chosen = output["name"] == found["figure"] if found else output.get("key")
            if chosen and output["kind"] == "figure":
                return Finding(found.get("text", ""), output["name"], output["caption"])
        return None

    def totals(self) -> dict[str, int]:
        """How many of the source's predictions have each verdict."""
        return claims.totals(self.claims)

    def notes(self) -> dict[str, str]:
        """Each note on the claims once, by the numbers of the claims that have it."""
        shared = self.claims.query("note != ''").groupby("note", sort=False).id
        return {", ".join(i.partition(".")[2] for i in ids): str(note) for note, ids in shared}

    def altered(self) -> list[str]:
        """The results that are missing, or are not the bytes that the run wrote."""
        present = {name for name in folder.listing(self.path) if (self.path / name).is_file()}
        return [
            name if name in present else f"{name} (missing)"
            for name, sha256 in self.record["files"].items()
            if name not in present or inputs.checksum(self.path / name) != sha256
        ]

    def check(self) -> None:
        """Refuse a run whose results were altered."""
        if altered := self.altered():
            where = schedule.place(self.path)
            raise InputError(f"{where} was altered after its run ({few(altered)}): run it again")

    def stale(self, own: Mapping[str, Path] = {}) -> list[str]:
        """The code and inputs that have changed since the run. `own` are the user's files."""
        if self.study not in profiles.studies() or not profiles.notebook(self.study).is_file():
            return [f"notebooks/{self.study}.ipynb (missing)"]
        if self.record["format"] == 1:  # its checksums are of whole files, comments included
            changed = ["this version of lexlib"]
        else:
            now = code.checksums(self.study, code.cells(self.study))
            changed = code.changed(self.record["code"], now)
        profile, values = self.record["profile"], self.record["parameters"]
        if profile != "custom" and profiles.settings(self.study).get(profile) != values:
            changed.append("notebooks/profiles.yml")
        registries = "".join(f.read_text("utf-8") for f in locations.BUNDLED.glob("registry*.txt"))
        for name, then in self.record["inputs"].items():
            kind, _, relative = name.partition("/")
            if kind == "bundled":
                file = locations.BUNDLED / relative
                changed += [name] * (not file.is_file() or inputs.checksum(file) != then)
                if relative.startswith("stored/") and file.is_file() and stored.outdated(file):
                    changed.append(f"the models behind data/{relative}")
            elif kind == "published":
                changed += [name] * (then not in registries)
        for parameter, file in own.items():
            then = self.record["inputs"].get(f"own/{Path(values.get(parameter, '')).name}")
            if then and file.is_file() and inputs.checksum(file) != then:
                changed.append(f"own/{file.name}")
        return changed

    def command(self) -> str:
        """The ``lexlib run`` command that makes this run, from its nearest profile."""
        values = self.record["parameters"]
        listed = self.study in profiles.studies()
        profiled = profiles.settings(self.study) if listed else {}
        changes = {
            profile: [name for name in values if name in own and values[name] != own[name]]
            for profile, own in profiled.items()
        } or {"offline": list(values)}
        profile = min(changes, key=lambda name: len(changes[name]))
        words = ["lexlib", "run", self.study, "--profile", profile]
        for name in changes[profile]:
            words += ["-p", name, typed(values[name])]
        return shlex.join(words)


def few(names: Sequence[str], most: int = 4) -> str:
    """The first names of a list, and how many more there are."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def load(path: Path) -> Saved:
    """The run in a folder."""
    where = schedule.place(path / folder.PROVENANCE)
    try:
        record = folder.read_provenance(path)
    except ValueError:
        record = None
    if not (isinstance(record, dict) and all(type(record.get(f)) is t for f, t in _FIELDS.items())):
        raise InputError(f"{where} is damaged, or is not that of a run")
    if record["format"] > provenance.FORMAT:
        raise InputError(f"{where} was written by a later lexlib: upgrade to read it")
    if not re.fullmatch(r"\w[\w .-]*", record["study"]):
        raise InputError(f"{where} is damaged: {record['study']!r} is no study's name")
    return Saved(path, record)


def under(place: Path) -> list[Saved]:
    """The run in a folder, or else those in its subfolders, in the order of the studies."""
    own = place / folder.PROVENANCE
    files = [own] if own.exists() else sorted(place.glob(f"[!.]*/{folder.PROVENANCE}"))
    runs = [load(file.parent) for file in files]
    ranks = {study: rank for rank, study in enumerate(profiles.studies())}
    return sorted(runs, key=lambda saved: ranks.get(saved.study, len(ranks)))


def find(
    studies: Sequence[str],
    profile: str | None,
    parameters: Mapping[str, str],
    places: Sequence[Path],
) -> list[Saved]:
    """The runs in `places`, or else those that ``lexlib run`` wrote with the same options."""
    for study in () if places else studies:
        profiles.known(study, profiles.studies(), "study")
    if places and profile:
        raise InputError("give --from or --profile, not both: a folder's runs have their own")
    if not places and profile == "smoke":
        raise InputError("a smoke run has no fixed folder: name it with --from DIR")
    whole = not (studies or places or parameters or profile == "custom")
    if places:
        if absent := [str(place) for place in places if not place.is_dir()]:
            raise InputError(f"{absent[0]}: no such folder")
    elif parameters:
        places = [job.target for job in jobs.plan(studies, profile or "offline", parameters, None)]
    else:
        names = {name: None for study in profiles.studies() for name in profiles.settings(study)}
        names["custom"] = None
        places = [
            locations.root() / "results" / profiles.known(profile or "paper", names, "profile")
        ]
    runs = {saved.path: saved for place in places for saved in under(place.resolve())}
    chosen = [saved for saved in runs.values() if not studies or saved.study in studies]
    lacking = [study for study in studies if all(saved.study != study for saved in chosen)]
    if lacking or not chosen:
        raise InputError(
            f"no run of {few(lacking) or 'any study'} in {few([*map(schedule.place, places)])}: "
            "make one with `lexlib run`, or choose another with --profile or --from"
        )
    usual = profiles.usual(profile or "paper")
    if whole and (left := [s for s in usual if all(one.study != s for one in chosen)]):
        print(f"{schedule.place(places[0])} has no run of {few(left)}", file=sys.stderr)
    return chosen


def latest_profile(studies: Sequence[str]) -> str:
    """Of ``paper`` and ``offline``, the one with most of these studies, and then the last run."""

    def standing(profile: str) -> tuple[int, float]:
        place = locations.root() / "results" / profile
        files = [place / study / folder.PROVENANCE for study in studies or profiles.STUDIES]
        times = [file.stat().st_mtime for file in files if file.exists()]
        return len(times), max(times, default=0)

    return max(("paper", "offline"), key=standing)


def title(study: str) -> str:
    """The first heading of a study's notebook."""
    texts = ("".join(c["source"]) for c in profiles.cells(study) if c["cell_type"] == "markdown")
    lines = (line for text in texts for line in text.splitlines())
    return next((line[2:].strip() for line in lines if line.startswith("# ")), study)
