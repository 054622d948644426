"""The tables that ship with lexlib. ``data/README.md`` gives their origins and licences."""

import csv
from pathlib import Path

import pandas as pd

from lexlib import phones
from lexlib.cache import inputs, locations
from lexlib.data import frequencies
from lexlib.errors import InputError


def path(name: str) -> Path:
    """A bundled file, noted as an input of the run. ``.gz`` or ``.xz`` may be left off."""
    for stored in (name, f"{name}.gz", f"{name}.xz"):
        if (file := locations.BUNDLED / stored).is_file():
            inputs.record(f"bundled/{stored}", inputs.checksum(file))
            return file
    raise InputError(f"{name}: no such file in lexlib's bundled data")


def table(name: str) -> pd.DataFrame:
    """A bundled tab-separated table, by its file name under ``data/``.

    Only an empty cell is missing. Words such as *null*, *nan* and *true* stay words.
    """
    file = path(name)
    options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "keep_default_na": False, "na_values": [""]}
    rows = pd.read_csv(file, low_memory=False, **options)
    # A column of nothing but such words (true, false; infinity) would pass for another type.
    if "word" in rows and not pd.api.types.is_string_dtype(rows["word"].dropna()):
        rows = pd.read_csv(file, dtype={"word": str}, **options)
    return rows


def example(name: str) -> Path:
    """One of the small example files, such as ``words.txt``."""
    return path(f"examples/{name}")


def english() -> pd.DataFrame:
    """The a-z words that CMUdict and wordfreq share, most frequent first.

    Returns
    -------
    DataFrame
        ``word``; ``pronunciation``, the first in CMUdict, as ARPAbet with stress digits;
        ``zipf`` and ``per_million``; ``ipa``, without stress. Spaces separate the phones.
    """
    words = frequencies.counted(table("english.tsv"), "en")
    spoken = [sound.split() for sound in words["pronunciation"].tolist()]
    ipa = {p: phones.to_ipa(p, "arpabet").lstrip("ˈˌ") for p in set().union(*spoken)}
    return words.assign(ipa=[" ".join([ipa[phone] for phone in sound]) for sound in spoken])


def dutch() -> pd.DataFrame:
    """The Dutch words that gruut and wordfreq share, most frequent first.

    Returns
    -------
    DataFrame
        ``word``; ``pronunciation``, as IPA phones between spaces, without stress; ``zipf`` and
        ``per_million``.
    """
    return frequencies.counted(table("dutch.tsv"), "nl")


def compounds() -> pd.DataFrame:
    """English compounds found by rule, and model-labelled pseudo-compounds such as *car-pet*.

    Returns
    -------
    DataFrame
        ``word``; its parts ``c1`` and ``c2``; ``type``, "compound" or "pseudo".
    """
    return table("compounds.tsv")
