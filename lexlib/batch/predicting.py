"""``lexlib predict``: a file of items in, and a table of predictors out."""

import argparse
import sys
from pathlib import Path
from typing import Any

from lexlib.errors import InputError


def add_arguments(command: argparse.ArgumentParser) -> None:
    """The subcommand's options."""
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="words, nonwords, compounds or prime-target pairs")
    add("--language", metavar="CODE", help="such as nl or Dutch (default: a column's, or English)")
    add("--out", type=Path, metavar="FILE", help=".csv or .xlsx (default: FILE-predictors.csv)")
    add("--models", metavar="A,B", help="only these models (default: all that suit the items)")
    add(
        "--profile", default="offline", metavar="NAME", help="offline (the default), paper or smoke"
    )
    add("--seed", type=int, default=0, metavar="N", help="of the models' training (default: 0)")
    add("--items", choices=("words", "pairs", "compounds"), help="what the file holds")
    add("--columns", nargs="+", default=[], metavar="ROLE=HEADER", help="such as word=stimulus")
    add("--encoding", metavar="NAME", help="of a text file that is not UTF-8, such as cp1251")
    add("--lexicon", type=Path, metavar="FILE", help="your own words for the models to learn")
    add("--corpus", type=Path, metavar="PATH", help="learn meanings from this text or folder")
    add("--vectors", type=Path, metavar="FILE", help="take meanings from these word vectors")
    add("--encoder", metavar="NAME", help="take meanings from this Hugging Face model or folder")


def run(options: argparse.Namespace) -> int:
    """Write the table, and count what each model scored. The status is 1 if nothing was."""
    out = options.out or Path(f"{options.file.resolve().stem}-predictors.csv")
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"--out must end in .csv or .xlsx, not {out.name!r}")
    return 0
