"""Codes in place of participants' labels."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping

import pandas as pd

Codes = Mapping[str, Mapping[str, str]]
"""For each grouping, such as ``subject``, the code of each label."""


def codes(columns: Iterable[tuple[str, pd.Series]], secret: bytes) -> Codes:
    """P01, P02 and so on, in an order that only the holder of `secret` can work out."""
    labels: dict[str, set[str]] = {}
    for role, column in columns:
        labels.setdefault(role, set()).update(filter(None, column.unique()))
    found = {}
    for role, given in labels.items():
        order = sorted(given, key=lambda label: hashlib.sha256(secret + label.encode()).digest())
        letter, width = "P" if role == "subject" else "G", max(2, len(str(len(order))))
        found[role] = {label: f"{letter}{n:0{width}}" for n, label in enumerate(order, 1)}
    return found


def recoder(known: Codes, public: str | None = None) -> Callable[[str], str]:
    """A function that recodes a fit's terms, such as ``subject12``.

    Given the `public` text of a notebook, it also recodes labels that stand alone, but for short
    numbers and for words that are in that text anyway.
    """
    common, found = set(re.findall(r"[^\W_]+", public or "")), {}
    for role, coded in known.items():
        for label, code in coded.items():
            found[role + label] = role + code
            everyday = label in common or re.fullmatch(r"[\d.]{,4}|[a-z]{2}|.", label)
            if public is not None and not everyday:
                found[label] = code
    either = "|".join(map(re.escape, sorted(found, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![^\W_])(?<!\d\.)(?:{either})(?![^\W_])")
    return lambda text: pattern.sub(lambda label: found[label[0]], text)
