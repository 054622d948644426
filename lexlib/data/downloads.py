"""The published data sets: where they are kept, whether they are whole, and their download."""

import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from lexlib import words
from lexlib.cache import inputs, locations
from lexlib.errors import InputError

_REGISTRIES = ("registry.txt", "registry-wikipedia.txt")


class _Entry(NamedTuple):
    sha256: str
    address: str


def _entries(registry: locations.PathLike | None = None) -> dict[str, _Entry]:
    files = [Path(registry)] if registry else [locations.BUNDLED / name for name in _REGISTRIES]
    lines = (line.split() for file in files for line in file.read_text("utf-8").splitlines())
    return {name: _Entry(sha256, address) for name, sha256, address in filter(None, lines)}


def _whole(file: Path, entry: _Entry) -> bool:
    return os.access(file, os.R_OK) and file.is_file() and inputs.checksum(file) == entry.sha256


def folder() -> Path:
    """Where the downloads are: ``$LEXLIB_DATA``, or else the user's cache folder."""
    if chosen := os.environ.get("LEXLIB_DATA"):
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("lexlib")


def names(prefix: str = "") -> list[str]:
    """The published files whose names start with `prefix`, such as ``"wikipedia/"``, sorted."""
    return sorted(name for name in _entries() if name.startswith(prefix))


def path(name: str) -> Path:
    """A downloaded file, checked by SHA-256 and noted as an input. This never downloads."""
    entry = _entries().get(name)
    if entry is None:
        raise InputError(f"{name} is not a published file; data.downloads.names() lists them")
    file = folder() / name
    if not _whole(file, entry):
        fault = "is damaged (wrong checksum)" if os.access(file, os.R_OK) else "cannot be read"
        fault = fault if os.path.exists(file) else "has not been downloaded"
        raise InputError(
            f"{name} {fault}. Run `lexlib fetch`, or set LEXLIB_DATA to a folder that holds it. "
            f"Its address is {entry.address}"
        )
    inputs.record(f"published/{name}", entry.sha256)
    return file


def fetch(registry: locations.PathLike | None = None, language: str | None = None) -> Path:
    """Download every published file that is missing or damaged, and return their folder.

    Parameters
    ----------
    registry
        A file with one ``name sha256 address`` a line, in place of the project's own.
    language
        Get only the pronunciations of this language, or of several between commas.

    Raises
    ------
    InputError
        Naming the files that failed. A bad file or a dropped connection does not stop the others.
    """
    from lexlib.data import transfers

    entries, home = _entries(registry), folder()
    if language:
        entries = {name: entries[name] for name in map(_pronunciations, language.split(","))}
    wanted = {name: entry for name, entry in entries.items() if not _whole(home / name, entry)}
    if faults := transfers.download(wanted, home):
        more = f"; and {len(faults) - 3} more" if len(faults) > 3 else ""
        raise InputError(
            f"Could not download {'; '.join(faults[:3])}{more}. "
            "Run `lexlib fetch` again: it keeps the files that it has"
        )
    return home


def _pronunciations(language: str) -> str:
    from lexlib.data.published import lexical  # which reads its files through this module

    if words.language(language) not in lexical.WIKIPRON:
        raise InputError(
            f"there is no download for {words.name(language)}, only for "
            f"{', '.join(lexical.WIKIPRON)}. Bring a lexicon of your own"
        )
    return lexical.wikipron_file(language)
