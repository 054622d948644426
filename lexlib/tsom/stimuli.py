"""Draws from a pool of compounds, a table with the columns ``word, c1, c2, type``."""

import numpy as np
import pandas as pd

from lexlib.errors import InputError


def _take(rows: pd.DataFrame, n: int, used: set[str]) -> list[int]:
    """Up to `n` rows, from the top, that share no word with `used` or each other."""
    taken: list[int] = []
    for row in rows.itertuples():
        if len(taken) < n and used.isdisjoint(parts := (row.word, row.c1, row.c2)):
            used.update(parts)
            taken.append(row.Index)
    return taken


def _fill(rows: pd.DataFrame, n: int, used: set[str], what: str) -> list[int]:
    taken = _take(rows, n, used)
    if len(taken) < n:
        raise InputError(f"the pool gives {len(taken)} {what} that share no constituent, not {n}")
    return taken


def _shuffled(pool: pd.DataFrame, kind: str, seed: int) -> pd.DataFrame:
    rows = pool.reset_index(drop=True).sample(frac=1, random_state=np.random.default_rng(seed))
    return rows[rows.type == kind]


def draw(pool: pd.DataFrame, compounds: int, pseudo: int, *, seed: int = 0) -> pd.DataFrame:
    """Compounds and pseudo-compounds in which no constituent occurs twice."""
    used: set[str] = set()
    chosen = _fill(_shuffled(pool, "pseudo", seed), pseudo, used, "pseudo-compounds")
    chosen += _fill(_shuffled(pool, "compound", seed), compounds, used, "compounds")
    return pool.iloc[chosen].sort_values(["type", "word"], ignore_index=True)


def distinct(*tables: pd.DataFrame) -> pd.DataFrame:
    """The rows of the tables, from the top, without any that repeats an earlier constituent."""
    rows = pd.concat(tables, ignore_index=True)
    return rows.loc[_take(rows, len(rows), set())].reset_index(drop=True)


def families(
    pool: pd.DataFrame, shared: str, sizes: list[int], compounds: int, *, seed: int = 0
) -> dict[int, pd.DataFrame]:
    """For each size, as many `compounds`, in which the same targets have families of that size.

    A family shares its ``"c1"`` or its ``"c2"``, and no other constituent occurs twice. Unrelated
    compounds make up the number. The column ``target`` marks one member of each family.
    """
    true, other = _shuffled(pool, "compound", seed), {"c1": "c2", "c2": "c1"}[shared]
    used: set[str] = set()
    found: list[pd.Index] = []
    for head, members in true.groupby(shared, sort=False):
        free = members[~members[other].isin(used)].head(max(sizes))
        if (
            head not in used
            and len(free) == max(sizes)
            and (len(found) + 1) * len(free) <= compounds
        ):
            used.update([head, *free[other], *free.word])
            found.append(free.index)
    if len(found) < 2:
        raise InputError(f"{compounds} compounds cannot hold two families of {max(sizes)}")
    fillers = _fill(true, compounds - len(found), used, "unrelated compounds")
    sets = {}
    for size in sizes:
        rows = [*(row for family in found for row in family[:size]), *fillers][:compounds]
        target = np.isin(rows, [family[0] for family in found])
        sets[size] = pool.iloc[rows].assign(target=target).reset_index(drop=True)
    return sets


def training_set(items: pd.DataFrame, ratio: float = 10) -> pd.Series:
    """Presentations an epoch, by word: one for each item and `ratio` for each constituent.

    Items with a ``frequency`` are shown in proportion to it, once on average.
    """
    distinct = items.drop_duplicates("word").set_index("word")
    given = distinct.get("frequency", pd.Series(np.nan, distinct.index)).astype(float)
    shown = (given / given.mean()).fillna(1).to_dict()
    return pd.Series(shown | dict.fromkeys([*items.c1, *items.c2], float(ratio))).sort_index()
