"""Where files are, how models are stored, and the keys that tell when one must be made again."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexlib.cache.entries import cached, fingerprint

__all__ = ["cached", "fingerprint"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line can refuse a mistake without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lexlib.cache import entries

    return getattr(entries, name)
