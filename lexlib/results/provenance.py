"""What a run was made from."""

import contextlib
import os
import platform
import re
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any

import numpy as np
from llvmlite import binding
from threadpoolctl import threadpool_info

from lexlib.cache import inputs, keys, locations, store
from lexlib.results import code, profiles

FORMAT = 2
BEGAN = "LEXLIB_BEGAN"
"""The variable by which a command tells its notebooks when it began."""


class Clock:
    """What a run has cost since this was made."""

    def __init__(self) -> None:
        self._wall, self._cpu, self._read = time.monotonic(), sum(os.times()[:4]), len(store.log)
        self._began = float(os.environ.get(BEGAN) or time.time())

    def read(self) -> dict[str, Any]:
        """The seconds, and the cached models that were older than the command. None is cold."""
        older = {file for file, made in store.log[self._read :] if made < self._began}
        reused = sum(file.suffix == ".zip" for file in older)
        return {
            "seconds": round(time.monotonic() - self._wall, 1),
            "cpu_seconds": round(sum(os.times()[:4]) - self._cpu, 1),
            "cold": not reused,
            "reused": reused,
        }


def describe(
    study: str, parameters: Mapping[str, Any], cells: Sequence[str], read: Mapping[str, str]
) -> dict[str, Any]:
    """The parameters, code, inputs and packages of a run whose `cells` have `read` some files."""
    # A kernel keeps bundled and published tables in memory, so a second run notes none of them.
    kept = {name: sha for name, sha in inputs.seen.items() if not name.startswith("own/")}
    return {
        "format": FORMAT,
        "study": study,
        "profile": profiles.name_of(study, parameters),
        "parameters": profiles.shareable(study, parameters),
        "seed": parameters.get("seed"),
        "commit": _commit(),
        "code": code.checksums(study, cells),
        "inputs": dict(sorted({**kept, **read}.items())),
        "arithmetic": _arithmetic(),
        "python": platform.python_version(),
        "packages": _packages(),
    }


def _arithmetic() -> str:
    """A checksum of what decides the last digit: system, processor type and BLAS kernel."""
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    blas = sorted(f"{pool['version']} {pool.get('architecture')}" for pool in pools)
    target = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    system = platform.system(), platform.machine(), platform.libc_ver()
    return keys.digest(str([system, blas, target, np.show_config("dicts")["SIMD Extensions"]]))


def _commit() -> str | None:
    checkout = locations.checkout()
    if not (checkout and shutil.which("git")):
        return None
    asked = subprocess.run(["git", "rev-parse", "HEAD"], cwd=checkout, capture_output=True)
    return None if asked.returncode else asked.stdout.decode().strip()


def _packages() -> dict[str, str]:
    needed = [line for line in metadata.requires("lexlib") or () if "extra ==" not in line]
    names = ["lexlib", *(re.split(r"[^\w.-]", line)[0] for line in needed)]
    found = {}
    for name in names:
        with contextlib.suppress(metadata.PackageNotFoundError):  # one for another system
            found[name] = metadata.version(name)
    return found
