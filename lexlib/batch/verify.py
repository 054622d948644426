"""Check saved runs against their checksums, today's code, and a fresh run with no cache."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexlib.batch import compare, saved, schedule, sharing
from lexlib.batch.compare import CLOSE, DIFFERENT, IDENTICAL, Finding
from lexlib.batch.jobs import Job
from lexlib.batch.saved import Saved
from lexlib.cache import locations
from lexlib.data import downloads
from lexlib.errors import InputError
from lexlib.results import profiles
from lexlib.results.claims import COLUMNS

DRIFTED = "same verdicts, other digits"
STATUS = {IDENTICAL: 0, CLOSE: 0, DRIFTED: 3, DIFFERENT: 1}
"""The exit status of each conclusion."""


def verify(
    runs: Sequence[Saved], given: Mapping[str, str], rerun: bool = True, cores: int | None = None
) -> int:
    """Print what has changed, and return the exit status. `given` says where own files are."""
    own = [_own_files(one, given) for one in runs]
    altered = [one.altered() for one in runs]
    stale = [one.stale(files) for one, files in zip(runs, own, strict=True)]
    for one, edits, changes in zip(runs, altered, stale, strict=True):
        lines = [f"ALTERED since it was written: {saved.few(edits)}"] * bool(edits)
        lines += [f"STALE: it is older than {saved.few(changes)}"] * bool(changes)
        lines += ["INTERACTIVE: its cells were not run once from top to bottom"] * one.interactive
        for line in lines or ["checksums match; code and inputs are unchanged"]:
            print(f"{schedule.place(one.path)}: {line}", flush=True)
    if not rerun:
        return int(any(altered) or any(stale))

    conclusions = []
    with tempfile.TemporaryDirectory(prefix="lexlib-verify-") as scratch:
        jobs = [_job(one, own[n], Path(scratch, str(n))) for n, one in enumerate(runs)]
        for n, (one, outcome) in enumerate(zip(runs, schedule.run_all(jobs, cores), strict=True)):
            print(f"\n{schedule.place(one.path)}")
            if outcome.error:
                conclusions.append((DIFFERENT, f"the re-run failed: {outcome.error}"))
                continue
            if not _readable(one):
                conclusions.append((DIFFERENT, "claims.csv cannot be read"))
                continue
            fresh = saved.load(outcome.job.target)
            if shared := one.record.get("shared"):  # it is from a supplement
                fresh = sharing.copy(fresh, Path(scratch, f"shared-{n}"), shared["trials"])
            findings = compare.runs(one, fresh)
            width = max((len(finding.name) for finding in findings), default=0)
            for kind, name, result, detail, _ in findings:
                print(f"  {kind:5}  {name:{width}}  {result}{f': {detail}' * bool(detail)}")
            conclusions.append(_conclude(one, fresh, findings, bool(altered[n])))
    print(f"\nThe tolerance is a relative difference of {compare.TOLERANCE:g}.")
    for one, (conclusion, why) in zip(runs, conclusions, strict=True):
        print(f"{schedule.place(one.path)}: {conclusion} ({why})")
    statuses = {STATUS[conclusion] for conclusion, _ in conclusions}
    return 1 if 1 in statuses else max(statuses)


def _readable(one: Saved) -> bool:
    try:
        return list(one.claims.columns) == COLUMNS
    except (OSError, ValueError, KeyError):
        return False


def _own_files(one: Saved, given: Mapping[str, str]) -> dict[str, Path]:
    """The user's files that the run read, of those that can be found."""
    if one.study not in profiles.studies():
        return {}
    recorded = one.record["parameters"]
    for name, text in given.items():
        if name not in recorded:
            continue
        value = profiles.parse(one.study, name, text)
        if not profiles.files(one.study, {name: value}) and value != recorded[name]:
            raise InputError(f"{schedule.place(one.path)} was run with {name} = {recorded[name]!r}")
    found = {}
    for name, path in profiles.given_paths(one.study, recorded).items():
        with contextlib.suppress(InputError):
            found[name] = locations.locate(given.get(name, path))
    return found


def _job(one: Saved, own: Mapping[str, Path], scratch: Path) -> Job:
    """The run again, from its recorded parameters, with a cache of its own that starts empty."""
    defaults = profiles.settings(one.study)["offline"]
    values = {name: value for name, value in one.record["parameters"].items() if name in defaults}
    for name, value in profiles.given_paths(one.study, values).items():
        if name not in own:
            raise InputError(f"{one.study} read {value}: say where it is with -p {name} PATH")
    for name in downloads.names():
        if f"published/{name}" in one.record["inputs"]:
            downloads.path(name)  # refuses a missing download now, not after an hour
    values |= {name: str(path) for name, path in own.items()}
    profile = one.record["profile"]  # it gives the parameters that are newer than the run
    values = profiles.resolve(
        one.study, profile if profile in profiles.settings(one.study) else "offline", values
    )
    return Job(one.study, values, scratch / one.study, {"LEXLIB_CACHE": str(scratch / "cache")})


def _conclude(
    old: Saved, new: Saved, findings: Sequence[Finding], altered: bool
) -> tuple[str, str]:
    """A run's conclusion and its grounds. Only another setting can excuse other digits."""
    counts = Counter(finding.result for finding in findings)
    tally = ", ".join(f"{counts[r]} {r}" for r in (IDENTICAL, CLOSE, DIFFERENT) if counts[r])
    if altered:
        return DIFFERENT, f"{tally}; files were altered after the run"
    if not (counts[CLOSE] or counts[DIFFERENT]):
        return IDENTICAL, tally

    def changed(*fields: str) -> list[str]:
        return [field for field in fields if old.record.get(field) != new.record.get(field)]

    setting = changed("arithmetic", "packages", "python")
    recipe = changed("code") + ["inputs"] * (
        sorted(old.record["inputs"].values()) != sorted(new.record["inputs"].values())
    )
    if not (setting or recipe):
        return DIFFERENT, f"{tally}; the same code on the same arithmetic gives the same digits"
    grounds = f"{tally}; the re-run had other {' and '.join(setting + recipe)}"
    if not counts[DIFFERENT]:
        return CLOSE, grounds
    if not recipe and all(finding.drift for finding in findings if finding.result == DIFFERENT):
        return DRIFTED, grounds
    return DIFFERENT, grounds
