"""Make the pseudoword study's stimuli, ``ldl/pseudowords.tsv``. It takes about three minutes."""

from pathlib import Path

from lexlib import data, ldl

TABLE = Path(__file__).resolve().parents[1] / "ldl/pseudowords.tsv"

if __name__ == "__main__":
    made = ldl.pseudowords(data.english().head(15_000), 10_000, seed=0)
    made.to_csv(TABLE, sep="\t", index=False, lineterminator="\n")
