"""Checksums of the files that a run has read, for its provenance."""

import hashlib
from pathlib import Path

seen: dict[str, str] = {}
log: list[tuple[str, str]] = []
"""Every note in order, by which a run tells which cell read what."""


def checksum(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record(name: str, sha256: str) -> None:
    """Note an input, named ``bundled/FILE``, ``published/FILE`` or ``own/FILE``."""
    seen[name] = sha256
    log.append((name, sha256))
