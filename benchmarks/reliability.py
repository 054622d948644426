"""Measure each column of `predict` across two seeds, and rewrite the table in docs/predict.md."""

import re
from pathlib import Path

import pandas as pd

from lexlib import data, predict, stimuli

PAGE = Path(__file__).resolve().parents[1] / "docs" / "predict.md"


def agreement(first: pd.Series, second: pd.Series) -> str:
    """The correlation of two seeds' numbers, or the share of their texts that is the same."""
    both = first.notna() & second.notna()
    if both.sum() < 30:
        return ""
    if first[both].equals(second[both]):
        return "exact"
    numeric = pd.api.types.is_numeric_dtype(first)
    return f"{first.corr(second):.2f}" if numeric else f"{(first == second)[both].mean():.0%} same"


def main() -> None:
    """Score 1,000 of the 30,000 commonest English words, and a pseudoword for each."""
    words = data.lexicon("en").word.head(30_000).sample(1000, random_state=0).tolist()
    items = pd.Series([*words, *stimuli.pseudowords(words).word.dropna()])
    tables = [predict.words(items, seed=seed) for seed in (0, 1)]
    lines = ["| Column | Meaning | Words | Nonwords |", "|---|---|--:|--:|"]
    for row in predict.columns().itertuples():
        first, second = (table[row.column] for table in tables)
        found = [agreement(first[part], second[part]) for part in (slice(1000), slice(1000, None))]
        lines.append(f"| `{row.column}` | {row.meaning} | {' | '.join(found)} |")
    table = "\n".join(["<!-- columns -->", "", *lines, "", "<!-- /columns -->"])
    page = re.sub(
        "(?s)<!-- columns -->.*<!-- /columns -->", lambda _: table, PAGE.read_text("utf-8")
    )
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
