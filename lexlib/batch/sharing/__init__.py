"""A copy of a run that can be published: with no participant, and no column that went unused."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from lexlib.batch.saved import Saved
from lexlib.batch.sharing import labels, notebook, rows
from lexlib.cache import inputs
from lexlib.errors import InputError
from lexlib.results import csvs, folder, profiles


def copy(one: Saved, place: Path, trials: bool = False) -> Saved:
    """Copy a run to a new folder. With `trials`, participants' rows stay, under codes.

    If the run read a user's file, its provenance gains ``shared``: whether it has ``trials``,
    the tables that were ``reduced`` and the files that were ``withheld``.
    """
    record = json.loads(json.dumps(one.record))
    for name in (name for name in record["files"] if (one.path / name).is_file()):
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(one.path / name, place / name)
        if name.endswith(".csv") and record["format"] == 1:  # its cells may be formulas
            _rewrite(place / name, str)
    if _is_private(one):
        _reduce(record, place, trials)
    names = [name for name in record["files"] if (place / name).exists()]
    record["files"] = {name: inputs.checksum(place / name) for name in names}
    folder.write_json(record, place / folder.PROVENANCE)
    return Saved(place, record)


def own_files(one: Saved) -> bool:
    """Whether a run read a file of the user's, and not only the examples."""
    seen = one.record["inputs"]
    bundled = {sha256 for name, sha256 in seen.items() if name.startswith("bundled/")}
    read = any(name.startswith("own/") and sha256 not in bundled for name, sha256 in seen.items())
    return read or bool(_paths(one.record))


def _paths(record: dict[str, Any]) -> list[str]:
    """The parameters that name a file. Away from its notebook, any text may."""
    try:
        return list(profiles.given_paths(record["study"], record["parameters"]))
    except InputError:
        return [
            name for name, value in record["parameters"].items() if value and type(value) is str
        ]


def _is_private(one: Saved) -> bool:
    """A user's own study may have read anything, by any means."""
    marked = any("subject" in output.get("own", {}) for output in one.record["outputs"])
    return own_files(one) or marked or one.study not in profiles.usual("paper")


def _rewrite(file: Path, recode: Callable[[str], str]) -> None:
    table = csvs.read_text_table(file)
    if len(table.columns):
        csvs.write_table(table if recode is str else table.map(recode), file)


def _reduce(record: dict[str, Any], place: Path, trials: bool) -> None:
    study = record["study"]
    fits = place.glob("fits/own_*.json" if study in profiles.usual("paper") else "fits/*.json")
    analysis = rows.Analysis.of(json.loads(fit.read_text("utf-8"))["formula"] for fit in fits)
    files = {o["name"]: place / f"tables/{o['name']}.csv" for o in record["outputs"]}
    outputs = [o for o in record["outputs"] if o["kind"] != "fit" and files[o["name"]].exists()]
    tables = [rows.Rows.of(csvs.read_text_table(files[o["name"]]), o, study) for o in outputs]
    given = "".join(one.table[list(one.own)].to_csv() for one in tables if one.is_personal)
    secret = hashlib.sha256(given.encode()).digest()  # the same for a re-run, and never shared
    codes = labels.codes([part for one in tables for part in one.people(analysis)], secret)
    shared = record.setdefault("shared", {"reduced": [], "withheld": []})
    shared["trials"] = trials and any(one.is_personal for one in tables)
    changed: dict[str, tuple[pd.DataFrame, str] | None] = {}
    for output, one in zip(outputs, tables, strict=True):
        name = output["name"]
        kept = one.by_trial(analysis, codes) if trials and one.is_personal else one.public(analysis)
        output.pop("own", None)
        if kept is None:
            files[name].unlink()
            shared["withheld"].append(f"tables/{name}.csv")
        elif one.own:
            output["own"] = {column: role for column, role in one.own.items() if column in kept}
        if output["kind"] == "figure" and "subject" in one.own.values():  # it may show labels
            for picture in sorted(place.glob(f"figures/{name}.*")):
                picture.unlink()
                shared["withheld"].append(f"figures/{picture.name}")
            output["kind"] = "table"
        if kept is None and output["kind"] == "table":
            record["outputs"].remove(output)
            changed[name] = None
        elif kept is not None and not kept.equals(one.table):
            csvs.write_table(kept, files[name])
            shared["reduced"] = sorted({*shared["reduced"], name})
            if len(kept) < len(one.table):
                output["caption"] += f" Its {len(one.table):,} rows are shared as one an item."
            if output["kind"] == "table":
                changed[name] = kept, output["caption"]
    executed = place / f"{study}.ipynb"
    recode = labels.recoder(codes, notebook.code(executed))
    _recode(record, place, recode)
    for fit in place.glob("fits/*"):
        fit.write_text(labels.recoder(codes)(fit.read_text("utf-8")), "utf-8", newline="\n")
    if executed.exists():
        notebook.reduce(executed, changed, recode)


def _recode(record: dict[str, Any], place: Path, recode: Callable[[str], str]) -> None:
    """Labels can also reach a file's name, a caption or a claim's note."""
    values = record["parameters"]
    for name in {*_paths(record), "columns"} & values.keys():
        values[name] = notebook.recoded(values[name], recode)
    record["inputs"] = {
        recode(name) if name.startswith("own/") else name: sha256
        for name, sha256 in record["inputs"].items()
    }
    for output in record["outputs"]:
        output["caption"] = recode(output["caption"])
    if record.get("finding"):
        record["finding"]["text"] = recode(record["finding"]["text"])
    _rewrite(place / "claims.csv", recode)
