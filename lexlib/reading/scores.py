"""What any of the models says for a list of items, and how long it takes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexlib import compute
from lexlib.errors import InputError
from lexlib.reading import codes, notation, sequential
from lexlib.reading.models import Model
from lexlib.words import listed, lower

CHUNK = 4096


def measures(
    model: Model, words: str | Iterable[str], pronunciations: Iterable[str | None] | None = None
) -> pd.DataFrame:
    """Have a model read words or nonwords: monosyllables, unless it is the sequential reader.

    Parameters
    ----------
    pronunciations
        The right answers, in the networks' code (see `transcribe`), or in any notation for the
        sequential reader. Any may be missing.

    Returns
    -------
    DataFrame
        A row an item, in order: ``word``; the ``response``, in the code, and its ``ipa``;
        ``correct``, 1 or 0 where the answer was given; ``latency``; and the ``reason`` why an item
        could not be read, or "". The latency is SM89's squared error or the feedforward network's
        cross-entropy, against the answer or else the response; the attractor network's settling
        time; or, for the dual-route reader, 1 if its routes conflict. The sequential reader's
        is a log surprisal, its response is IPA between spaces, and it adds more columns.
    """
    if isinstance(model, sequential.Sequential):
        return sequential.measures(model, words, pronunciations)
    spelt = listed(words)
    given = [""] * len(spelt) if pronunciations is None else listed(pronunciations)
    known = [p if isinstance(p, str) else "" for p in given]
    if len(known) != len(spelt):
        raise InputError(f"{len(known):,} pronunciations were given for {len(spelt):,} words")
    cleaned = [lower(word) if isinstance(word, str) else "" for word in spelt]
    items = list(zip(cleaned, known, strict=True))
    reasons = {item: codes.fault(*item) for item in dict.fromkeys(items)}
    usable = [item for item, reason in reasons.items() if not reason]
    found: dict[tuple[str, str], tuple[str, str, float, float]] = {}
    for start in compute.progress(range(0, len(usable), CHUNK), "Reading"):
        chunk = usable[start : start + CHUNK]
        said, latencies = model.respond([w for w, _ in chunk], [p for _, p in chunk])
        for item, response, latency in zip(chunk, said, latencies.tolist(), strict=True):
            correct = float(response == item[1]) if item[1] else np.nan
            found[item] = response, notation.ipa(response), correct, latency
    unread = "", "", np.nan, np.nan
    rows = [(w, *found.get(i, unread), reasons[i]) for w, i in zip(spelt, items, strict=True)]
    table = pd.DataFrame(rows, columns=["word", "response", "ipa", "correct", "latency", "reason"])
    return table.astype({"correct": float, "latency": float})
