"""The error for input that the user can mend."""

import errno


class InputError(ValueError):
    """A bad file, item or parameter. Jupyter and the command line show it as one line."""

    def _render_traceback_(self) -> list[str]:
        return [f"InputError: {self}"]


class Lacking(InputError):
    """A resource that a language does not have. The message says what to bring."""


def reason(error: OSError) -> str:
    """Why a file could not be read or written, in plain words."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return (error.strerror or str(error)).lower()
