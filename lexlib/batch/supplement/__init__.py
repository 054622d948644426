"""One zip for a journal or a repository, made from finished runs."""

import hashlib
import json
import os
import shlex
import tempfile
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexlib.batch import schedule
from lexlib.batch.saved import Saved
from lexlib.cache import keys, locations
from lexlib.errors import InputError
from lexlib.results import folder

try:
    from lexlib.batch.supplement import document, exports
except ModuleNotFoundError as error:
    raise InputError(
        f'a supplement needs {error.name}: pip install ".[supplement]" in the checkout'
    ) from error

_PINS = ("constraints.txt", "environment.yml")
_GUIDE = """\
## What this archive holds

| File | Content |
|---|---|
| `supplement.pdf`, `supplement.html` | Methods, figures, tables, fits, claims and references |
| `tables.xlsx` | Every table in full, a sheet each |
| `STUDY/STUDY.ipynb` | The executed notebook, if the run was made by `lexlib run` |
| `STUDY/figures/` | Each figure as vectors (PDF) and as a picture (PNG) |
| `STUDY/tables/`, `STUDY/claims.csv` | Every table and each figure's numbers, exactly |
| `STUDY/fits/` | Each fit as a LaTeX table, as JSON and as text |
| `STUDY/parameters.json` | The notebook's parameters |
| `STUDY/provenance.json` | The commit, package versions and checksums of code, inputs and results |
| `environment/` | Pinned package versions |
| `DATA.md` | Origins, credits and licences of the data, none of which is included |
| `SHA256SUMS` | Checksums, for `sha256sum -c SHA256SUMS` |

## Making it again

The runs used lexlib {version}{commit} on Python {python}. {own}From the root of lexlib's source:

```
{commands}
```

To check this archive against a fresh run, unpack it and run `lexlib verify --from FOLDER`.
"""


def write(runs: Sequence[Saved], target: Path) -> None:
    """Write the zip, whole or not at all."""
    _refuse_clash(target)
    for one in runs:
        one.check()
    named = _named(runs)
    guide = _guide(named)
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
    _pack({n: c.encode() if isinstance(c, str) else c for n, c in files.items()}, target)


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
        if output["kind"] != "fit":
            listed[f"tables/{output['name']}.csv"] = output["caption"]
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


def _guide(named: Mapping[str, Saved]) -> str:
    records = [one.record for one in named.values()]

    def each(values: Sequence[str | None]) -> str:
        return " and ".join(dict.fromkeys(filter(None, values)))

    commands = [f'pip install -c FOLDER/environment/{next(iter(named))}.txt ".[supplement]"']
    inputs = [name for record in records for name in record["inputs"]]
    commands += ["lexlib fetch"] * any(name.startswith("published/") for name in inputs)
    places = {
        home: "again" if home == one.study else f"again/{home}" for home, one in named.items()
    }
    commands += [f"{one.command()} --out {places[home]}" for home, one in named.items()]
    origins = [word for place in dict.fromkeys(places.values()) for word in ("--from", place)]
    commands.append(shlex.join(["lexlib", "supplement", *origins]))
    commit = each([(record.get("commit") or "")[:12] for record in records])
    own = any(name.startswith("own/") for name in inputs)
    return _GUIDE.format(
        version=each([record["packages"]["lexlib"] for record in records]),
        commit=f" (commit {commit})" * bool(commit),
        python=each([record["python"] for record in records]),
        own="They read files of the authors' own, which are not included. " * own,
        commands="\n".join(commands),
    )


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
