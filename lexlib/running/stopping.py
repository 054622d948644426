"""Stopping threads. Python interrupts only the main one, so the others look between steps."""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

_flags: ContextVar[tuple[threading.Event, ...]] = ContextVar("flags", default=())


class Stopped(BaseException):
    """Ends a thread whose result nobody waits for."""


@contextlib.contextmanager
def scope() -> Iterator[threading.Event]:
    """A flag that stops the work begun in this block's context, and any that it begins in turn."""
    flag = threading.Event()
    token = _flags.set((*_flags.get(), flag))
    try:
        yield flag
    finally:
        _flags.reset(token)


def check() -> None:
    """End this thread's work if it was stopped."""
    if any(flag.is_set() for flag in _flags.get()):
        raise Stopped
