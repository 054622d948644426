"""One zip for a journal or a repository, made from finished runs."""

import hashlib
import json
import os
import tempfile
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexlib.batch import schedule, sharing
from lexlib.batch.saved import Saved
from lexlib.cache import keys, locations
from lexlib.errors import InputError
from lexlib.results import folder

try:
    from lexlib.batch.supplement import document, exports, readme
except ModuleNotFoundError as error:
    raise InputError(
        f'a supplement needs {error.name}: pip install ".[supplement]" in the checkout'
    ) from error

_PINS = ("constraints.txt", "environment.yml")


def write(runs: Sequence[Saved], target: Path, trials: bool = False) -> list[str]:
    """Write the zip, whole or not at all, and return what it holds of the user's own data.

    Participants' rows are left out. With `trials` they are kept, under codes.
    """
    _refuse_clash(target)
    for one in runs:
        one.check()
    with tempfile.TemporaryDirectory(prefix="lexlib-") as scratch:
        copies = [sharing.copy(one, Path(scratch, str(n)), trials) for n, one in enumerate(runs)]
        named = _named(copies)
        _pack(_contents(named), target)
        return readme.own_data(named)


def _contents(named: Mapping[str, Saved]) -> dict[str, bytes]:
    guide = readme.guide(named)
    text = document.Document(named, guide)
    files: dict[str, str | bytes] = {
        "README.md": f"# {document.TITLE}\n\n{guide}",
        "supplement.pdf": text.pdf(),
        "supplement.html": text.html(),
        "tables.xlsx": exports.workbook([s for pair in named.items() for s in _sheets(*pair)]),
        "DATA.md": (locations.BUNDLED / "README.md").read_bytes(),
        **_environment(named),
    }
    for home, one in named.items():
        for name in [*one.record["files"], folder.PROVENANCE]:
            files[f"{home}/{name}"] = (one.path / name).read_bytes()
        parameters = json.dumps(one.record["parameters"], indent=2, ensure_ascii=False)
        files[f"{home}/parameters.json"] = f"{parameters}\n"
        for fit in (output for output in one.record["outputs"] if output["kind"] == "fit"):
            name = fit["name"]
            table = exports.latex(one.path / f"fits/{name}.json", fit["caption"], f"{home}:{name}")
            files[f"{home}/fits/{name}.tex"] = table
    return {n: c.encode() if isinstance(c, str) else c for n, c in files.items()}


def _named(runs: Sequence[Saved]) -> dict[str, Saved]:
    """Each run's folder in the zip: its study, numbered if there are several of it."""
    totals, seen = Counter(one.study for one in runs), Counter[str]()
    named = {}
    for one in runs:
        seen[one.study] += 1
        named[one.study + f"-{seen[one.study]}" * (totals[one.study] > 1)] = one
    return named


def _sheets(home: str, one: Saved) -> list[tuple[str, Path, str]]:
    listed = {"claims.csv": "The claims and their verdicts."}
    for output in one.record["outputs"]:
        name = f"tables/{output['name']}.csv"
        if output["kind"] != "fit" and name in one.record["files"]:
            listed[name] = output["caption"]
    return [(f"{home}/{name}", one.path / name, caption) for name, caption in listed.items()]


def _environment(named: Mapping[str, Saved]) -> dict[str, str | bytes]:
    """Each run's versions as a pip constraints file, and the checkout's own pins."""
    files: dict[str, str | bytes] = {}
    for home, one in named.items():
        pins = [f"{n}=={v}\n" for n, v in one.record["packages"].items() if n != "lexlib"]
        files[f"environment/{home}.txt"] = "".join([f"# Python {one.record['python']}\n", *pins])
    checkout = locations.checkout()
    for name in _PINS:
        if checkout and (checkout / name).is_file():
            files[f"environment/{name}"] = (checkout / name).read_bytes()
    return files


def _seal(archive: zipfile.ZipFile) -> bytes:
    """A comment that marks a zip as lexlib's, for as long as nobody changes what is in it."""
    contents = [(entry.filename, entry.CRC) for entry in archive.infolist()]
    return f"lexlib supplement {keys.digest(json.dumps(contents))}".encode()


def _refuse_clash(target: Path) -> None:
    if not os.path.lexists(target):
        return
    if target.is_file() and zipfile.is_zipfile(target):
        with zipfile.ZipFile(target) as archive:
            if archive.comment == _seal(archive):
                return
    raise InputError(
        f"{schedule.place(target)} is in the way, and is not as lexlib wrote it: "
        "move it, or name another file with --out"
    )


def _pack(files: Mapping[str, bytes], target: Path) -> None:
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".lexlib-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        with zipfile.ZipFile(draft, "w") as archive:
            for name, data in {**files, "SHA256SUMS": sums.encode()}.items():
                entry = zipfile.ZipInfo(name)  # dated 1980, so that the same runs give the same zip
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            archive.comment = _seal(archive)
        _refuse_clash(target)
        draft.replace(target)
