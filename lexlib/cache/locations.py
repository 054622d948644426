"""Where the project, its notebooks, its data and its cache are."""

import os
from pathlib import Path

import platformdirs

from lexlib.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent
BUNDLED = _SHIPPED / "data"

PathLike = str | os.PathLike[str]


def checkout() -> Path | None:
    """The checkout that holds the current folder, if there is one."""
    here = Path.cwd()
    found = (p for p in (here, *here.parents) if (p / "notebooks" / "profiles.yml").is_file())
    return next(found, None)


def root() -> Path:
    """The project's root: the checkout, or else the current folder."""
    return checkout() or Path.cwd()


def notebooks() -> Path:
    """The checkout's notebooks, or else those that were installed."""
    return (checkout() or _SHIPPED) / "notebooks"


def cache() -> Path:
    """The folder of trained models: ``$LEXLIB_CACHE``, or one in the user's cache folder."""
    return Path(os.environ.get("LEXLIB_CACHE") or platformdirs.user_cache_path("lexlib") / "models")


def kernels() -> Path:
    """The folder of compiled kernels: ``$NUMBA_CACHE_DIR``, or one in the user's cache folder."""
    return (
        Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("lexlib"))
        / "kernels"
    )


def locate(path: PathLike) -> Path:
    """A user's file or folder, looked for from the current folder and then from the root."""
    given = Path(path).expanduser()
    for place in (given, root() / given):
        if place.exists():
            return place.resolve()
    raise InputError(f"{path}: no such file or folder")


def shareable(path: PathLike) -> str:
    """A path that names no machine or user: relative to the root, or else only its last part."""
    full = Path(path).resolve()
    inside = full.is_relative_to(root()) and not Path.home().is_relative_to(root())
    return full.relative_to(root()).as_posix() if inside else full.name
