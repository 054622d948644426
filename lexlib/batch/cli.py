"""The ``lexlib`` command. Each subcommand imports what it needs, so that refusals are quick."""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from lexlib.batch import predicting
from lexlib.errors import InputError
from lexlib.results import profiles

_STUDIES = f"{', '.join(profiles.STUDIES)} (the default), or any other in notebooks/profiles.yml"


def _run(options: argparse.Namespace) -> int:
    from lexlib.batch import schedule

    jobs = schedule.plan(options.studies, options.profile, dict(options.parameters), options.out)
    outcomes = schedule.run_all(jobs, options.jobs)
    if table := schedule.summary(outcomes):
        print(table)
    failures = [schedule.failure(outcome) for outcome in outcomes if outcome.error]
    for line in failures:
        print(line, file=sys.stderr)
    return int(bool(failures))


def _fetch(options: argparse.Namespace) -> int:
    from lexlib.data import downloads

    downloads.fetch(language=options.language)
    print(f"The published data is in {downloads.folder()}")
    return 0


def _sweep(options: argparse.Namespace) -> int:
    from lexlib.batch.sweep import sweep

    return sweep(
        options.study,
        options.grid,
        options.profile,
        dict(options.parameters),
        options.out,
        options.jobs,
        options.scheduler,
    )


def _verify(options: argparse.Namespace) -> int:
    from lexlib.batch import saved, verify

    given = dict(options.parameters)
    runs = saved.find(options.studies, options.profile, given, options.places)
    return verify.verify(runs, given, options.rerun, options.jobs)


def _supplement(options: argparse.Namespace) -> int:
    from lexlib.batch.supplement import command

    return command.run(options)


def _scoreboard(options: argparse.Namespace) -> int:
    from lexlib.batch import schedule, scoreboard

    print(f"Wrote {' and '.join(map(schedule.place, scoreboard.write()))}")
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def _parameter_option(command: argparse.ArgumentParser, meaning: str) -> None:
    command.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help=f"{meaning}; may be repeated",
    )


def _jobs_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")


def _running_options(command: argparse.ArgumentParser) -> None:
    """The options of every subcommand that runs notebooks with parameters."""
    command.add_argument(
        "--profile", default="offline", metavar="NAME", help="offline (the default), paper or smoke"
    )
    _parameter_option(command, "set a notebook parameter")
    command.add_argument("--out", type=Path, metavar="DIR", help="write under DIR, not results/")
    _jobs_option(command)


def _choosing_options(command: argparse.ArgumentParser, default: str) -> None:
    """The options of every subcommand that reads finished runs."""
    command.add_argument("studies", nargs="*", metavar="STUDY", help=_STUDIES)
    command.add_argument(
        "--profile", metavar="NAME", help=f"paper, offline or custom (default: {default})"
    )
    _parameter_option(command, "take the run that `lexlib run` made with this parameter")
    command.add_argument(
        "--from",
        dest="places",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="take the run in DIR, or the runs in its subfolders; may be repeated",
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lexlib", description="Five studies of the mental lexicon."
    )
    parser.add_argument("--version", action="version", version=metadata.version("lexlib"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run studies side by side")
    run.add_argument("studies", nargs="*", metavar="STUDY", help=_STUDIES)
    _running_options(run)
    run.set_defaults(command=_run)

    predict = commands.add_parser("predict", help="every model's predictors for a list of items")
    predicting.add_arguments(predict)
    predict.set_defaults(command=predicting.run)

    fetch = commands.add_parser("fetch", help="download and check the published data")
    fetch.add_argument("--language", metavar="CODE", help="only this language's pronunciations")
    fetch.set_defaults(command=_fetch)

    sweep = commands.add_parser("sweep", help="run a study over a grid of parameters and seeds")
    sweep.add_argument("study", metavar="STUDY", help="any study in notebooks/profiles.yml")
    sweep.add_argument(
        "--grid",
        nargs="+",
        action="extend",
        required=True,
        metavar="NAME=A,B,C",
        help="the values to cross, such as alpha=0.1,0.2 seed=0..4; a list is [A,B]",
    )
    _running_options(sweep)
    sweep.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    sweep.set_defaults(command=_sweep)

    verify = commands.add_parser(
        "verify",
        help="run studies again without the cache, and compare",
        epilog="Exit status: 0 identical or within tolerance; 1 different; 2 refused; "
        "3 the same verdicts with other digits, on another processor or other packages.",
    )
    _choosing_options(verify, "paper")
    verify.add_argument(
        "--no-rerun",
        dest="rerun",
        action="store_false",
        help="only check for altered and stale results",
    )
    _jobs_option(verify)
    verify.set_defaults(command=_verify)

    supplement = commands.add_parser("supplement", help="pack finished runs for a journal")
    _choosing_options(supplement, "whichever of paper and offline was run last")
    supplement.add_argument(
        "--out",
        type=Path,
        default=Path("supplement.zip"),
        metavar="FILE.zip",
        help="the file to write (default: supplement.zip)",
    )
    supplement.add_argument(
        "--trials", action="store_true", help="add your trials, with the participants recoded"
    )
    supplement.set_defaults(command=_supplement)

    scoreboard = commands.add_parser(
        "scoreboard", help="write results/README.md from the paper runs"
    )
    scoreboard.set_defaults(command=_scoreboard)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 1 if it failed, 2 if it was refused, 130 if interrupted."""
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return options.command(options)
    except (InputError, OSError) as error:
        print(f"lexlib: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lexlib: interrupted; earlier results are as they were", file=sys.stderr)
        return 130
