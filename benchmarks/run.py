"""Run the benchmarks, and update their rows in results/benchmarks.csv.

``python benchmarks/run.py`` runs them all. A name picks a file (``lmer`` for bench_lmer.py), or
some of its cases (``lmer:InstEval`` for those with that text in their name). harness.py says how
to write one.
"""

import argparse
import csv
import importlib
import multiprocessing
import os
import re
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from filelock import FileLock
from harness import Case, Missing, Timing

HERE = Path(__file__).resolve().parent
TABLE = HERE.parent / "results" / "benchmarks.csv"
COLUMNS = ["case", "peer", "ours_s", "peer_s", "ratio", "ours_peak_mb", "note", "headline"]
THREADS = ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON", "JULIA"]

Row = dict[str, str]


def cases(name: str) -> list[Case]:
    """The cases of one benchmark file."""
    return importlib.import_module(f"bench_{name}").CASES


def run_side(name: str, index: int, peer: int | None) -> tuple[Timing, float]:
    """Run our side of a case, or a peer's. Returns its timing and the process's peak in MB."""
    case = cases(name)[index]
    timing = case.ours() if peer is None else case.peers[peer].run()
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would include the parent's peak
        return timing, int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 2**10
    return timing, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def afresh(name: str, index: int, peer: int | None = None) -> tuple[Timing, float]:
    """`run_side` in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(run_side, name, index, peer).result()


def measure(name: str, index: int) -> list[Row]:
    """The rows of one case. A peer whose result differs from ours is an error."""
    case = cases(name)[index]
    ours, peak = afresh(name, index)
    common = {"case": case.name, "ours_s": figure(ours.seconds), "ours_peak_mb": f"{peak:.0f}"}
    common["headline"] = case.headline

    def row(*notes: str | None, **columns: str) -> Row:
        note = "; ".join(filter(None, [case.note, ours.note, *notes, "CPU time, one thread"]))
        return dict.fromkeys(COLUMNS, "") | common | columns | {"note": note}

    rows = []
    for number, peer in enumerate(case.peers):
        try:
            theirs, _ = afresh(name, index, number)
        except (Missing, ModuleNotFoundError) as error:
            rows.append(row(f"peer not run: {error}", peer=peer.name))
            continue
        agreed = peer.check(ours.result, theirs.result) or "results agree"
        times = {"peer_s": figure(theirs.seconds), "ratio": figure(theirs.seconds / ours.seconds)}
        rows.append(row(theirs.note, agreed, peer=peer.name, **times))
    return rows or [row()]


def figure(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):g}"


def save(rows: list[Row], table: Path) -> None:
    """Replace one case's rows where they stand, and leave the rest."""
    table.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(table.with_suffix(".lock")):
        old = list(csv.DictReader(table.read_text("utf-8").splitlines())) if table.exists() else []
        same = [row["case"] == rows[0]["case"] for row in old]
        place = same.index(True) if any(same) else len(old)
        kept = [row for row in old if row["case"] != rows[0]["case"]]
        draft = table.with_suffix(".part")
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
            writer.writeheader()
            writer.writerows(kept[:place] + rows + kept[place:])
        draft.replace(table)


def main() -> int:
    """Run the chosen cases. One that fails does not stop the others, but sets the exit status."""
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME[:CASE]", help=", ".join(known))
    parser.add_argument("--out", type=Path, default=TABLE, help="the table to update")
    options = parser.parse_args()
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in THREADS}, LEXLIB_JOBS="1")
    os.environ["TQDM_DISABLE"] = "1"

    chosen = []
    for wanted in options.names or known:
        name, _, text = wanted.partition(":")
        if name not in known:
            parser.error(f"no benchmark {name!r}; choose from {', '.join(known)}")
        found = [(name, i, case) for i, case in enumerate(cases(name)) if text in case.name]
        if not found:
            parser.error(f"bench_{name}.py has no case with {text!r} in its name")
        chosen += found

    failed = False
    for name, index, case in chosen:
        try:
            rows = measure(name, index)
        except Missing as error:
            print(f"{case.name}: skipped: {error}", flush=True)
        except Exception as error:
            print(f"{case.name}: FAILED", file=sys.stderr)
            sys.excepthook(type(error), error, error.__traceback__)
            failed = True
        else:
            save(rows, options.out)
            for row in rows:
                print(
                    ", ".join(f"{key}={value}" for key, value in row.items() if value), flush=True
                )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
