"""Where files are, how models are stored, and the keys that tell when one must be made again."""

from lexlib.cache.entries import cached, fingerprint

__all__ = ["cached", "fingerprint"]
