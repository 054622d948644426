"""The published data sets: where they are kept, whether they are whole, and their download."""

import os
from pathlib import Path
from typing import NamedTuple

from lexlib.cache import inputs, locations
from lexlib.errors import InputError

_REGISTRIES = ("registry.txt", "registry-wikipedia.txt")
_FAILURES_IN_A_ROW = 3


class _Entry(NamedTuple):
    sha256: str
    address: str


def _entries(registry: locations.PathLike | None = None) -> dict[str, _Entry]:
    files = [Path(registry)] if registry else [locations.BUNDLED / name for name in _REGISTRIES]
    lines = (line.split() for file in files for line in file.read_text("utf-8").splitlines())
    return {name: _Entry(sha256, address) for name, sha256, address in filter(None, lines)}


def _whole(file: Path, entry: _Entry) -> bool:
    return file.is_file() and inputs.checksum(file) == entry.sha256


def folder() -> Path:
    """Where the downloads are: ``$LEXLIB_DATA``, or else the user's cache folder."""
    if chosen := os.environ.get("LEXLIB_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("lexlib"))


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
        fault = "is damaged (wrong checksum)" if file.exists() else "has not been downloaded"
        raise InputError(
            f"{name} {fault}. Run `lexlib fetch`, or set LEXLIB_DATA to a folder that holds it. "
            f"Its address is {entry.address}"
        )
    inputs.record(f"published/{name}", entry.sha256)
    return file


def _download(file: Path, entry: _Entry) -> str | None:
    """Download one file, which appears whole or not at all. Return the fault, if there is one."""
    import pooch
    import requests

    try:
        pooch.retrieve(entry.address, entry.sha256, file.name, file.parent)
    except (requests.ConnectionError, requests.Timeout) as error:
        raise InputError(
            f"No answer from {entry.address}. Check the connection, then run `lexlib fetch` "
            "again: it keeps the files that it has"
        ) from error
    except requests.HTTPError as error:
        return f"the server answered {getattr(error.response, 'status_code', 'with an error')}"
    except requests.RequestException:
        return "the transfer was cut off"
    except ValueError:
        return "wrong checksum"
    except OSError as error:
        raise InputError(
            f"Cannot write to {file.parent} ({error.strerror or 'no permission'}). "
            "Set LEXLIB_DATA to another folder"
        ) from error
    return None


def fetch(registry: locations.PathLike | None = None) -> Path:
    """Download every published file that is missing or damaged, and return their folder.

    Parameters
    ----------
    registry
        A file with one ``name sha256 address`` a line, in place of the project's own.

    Raises
    ------
    InputError
        Naming the files that failed. One bad file does not stop the others; three in a row
        do, and so does a server that cannot be reached.
    """
    import pooch
    from tqdm import tqdm

    pooch.get_logger().setLevel("WARNING")
    home = folder()
    wanted = [item for item in _entries(registry).items() if not _whole(home / item[0], item[1])]
    faults, in_a_row = [], 0
    with tqdm(wanted, desc="Downloading", unit="file", disable=not wanted) as bar:
        for name, entry in bar:
            fault = _download(home / name, entry)
            in_a_row = in_a_row + 1 if fault else 0
            if fault:
                faults.append(f"{name} from {entry.address} ({fault})")
            if in_a_row == _FAILURES_IN_A_ROW:
                break
    if faults:
        more = f"; and {len(faults) - 3} more" if len(faults) > 3 else ""
        raise InputError(
            f"Could not download {'; '.join(faults[:3])}{more}. "
            "Run `lexlib fetch` again: it keeps the files that it has"
        )
    return home
