"""Downloads that are tried again, checked, and written whole or not at all."""

import hashlib
import uuid
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from lexlib import compute
from lexlib.errors import InputError

# Without a Retry-After from the server, the waits are 0, 1, 2, 4 and 8 seconds.
RETRY = Retry(
    total=5,
    connect=2,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
)
_SECONDS = 30
_IN_A_ROW = 3
_CUT, _SILENT = "the transfer was cut off", "no answer"


def download(files: Mapping[str, tuple[str, str]], home: Path) -> list[str]:
    """Get files, given by name with their SHA-256 and address, and say which of them failed.

    After three failures in a row, the rest of that data set is left. After three files in a row
    with no answer, everything is.
    """
    faults, silent, in_a_row = [], 0, Counter[str]()
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        for name, (sha256, address) in compute.progress(files.items(), "Downloading"):
            dataset, fault = name.partition("/")[0], "not tried"
            if in_a_row[dataset] < _IN_A_ROW:
                fault = _get(session, address, sha256, home / name)
                if fault == _CUT:  # the library's retries end where the body begins
                    fault = _get(session, address, sha256, home / name)
                silent = silent + 1 if fault == _SILENT else 0
            in_a_row[dataset] = in_a_row[dataset] + 1 if fault else 0
            faults += [f"{name} from {address} ({fault})"] * bool(fault)
            if silent == min(_IN_A_ROW, len(files)):
                raise InputError(
                    f"No answer from {address}. Check the connection, then run `lexlib fetch` "
                    "again: it keeps the files that it has"
                )
    return faults


def _get(session: requests.Session, address: str, sha256: str, file: Path) -> str:
    """Download one file, with the umask's mode. Return the fault, if there is one."""
    part, digest = file.with_name(f".{file.name}.{uuid.uuid4().hex}.part"), hashlib.sha256()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with part.open("xb") as out, session.get(address, stream=True, timeout=_SECONDS) as got:
                if not got.ok:
                    return f"the server answered {got.status_code}"
                for chunk in got.iter_content(2**20):
                    out.write(chunk)
                    digest.update(chunk)
            if digest.hexdigest() != sha256:
                return "wrong checksum"
            part.replace(file)
        finally:
            part.unlink(missing_ok=True)
    except (requests.ConnectionError, requests.Timeout):
        return _SILENT
    except requests.RequestException:
        return _CUT
    except OSError as error:
        raise InputError(
            f"Cannot write to {file.parent} ({error.strerror}). Set LEXLIB_DATA to another folder"
        ) from error
    return ""
