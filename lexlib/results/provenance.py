"""What a run was made from."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Mapping
from importlib import metadata
from typing import Any

import numpy as np
from llvmlite import binding
from threadpoolctl import threadpool_info

from lexlib.cache import inputs, keys, locations
from lexlib.results import code, profiles

FORMAT = 1


def describe(study: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters, code, inputs and packages of the run in this process."""
    return {
        "format": FORMAT,
        "study": study,
        "profile": profiles.name_of(study, parameters),
        "parameters": profiles.shareable(study, parameters),
        "seed": parameters.get("seed"),
        "commit": _commit(),
        "code": code.checksums(study, code.cells(study)),
        "inputs": dict(sorted(inputs.seen.items())),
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
    return {name: metadata.version(name) for name in names}
