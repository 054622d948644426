"""The corpus, test lists and results of Plaut et al. (1996), and human naming times."""

import re

import numpy as np
import pandas as pd

from lexlib.data import downloads
from lexlib.data.published.files import choose, read_csv, read_r, read_tsv, select

_LISTS = {
    "corpus": "SM-nsyl",
    "taraban": "taraban-nsyl",
    "triples": "tarabanNRE-nsyl",
    "glushko": "glushkoNW-nsyl",
    "besner": "besnerNW-nsyl",
    "surface": "surface-nsyl",
    "human": "megaNW-nsyl.alts",
}
_NAMES = _LISTS | {
    name.lower(): stem for stem in _LISTS.values() for name in (stem.partition("-")[0], stem)
}

_GLUSHKO_1 = {"word": "Glushko 1: exceptions", "pseudoword": "Glushko 1: inconsistent nonwords"}
_GLUSHKO_3 = {"exception": "Glushko 3: exceptions", "regular": "Glushko 3: inconsistent words"}
_JARED = {True: "Jared: exceptions", False: "Jared: inconsistent words"}


def _examples(name: str) -> str:
    stem = choose(name.removesuffix(".ex"), _NAMES)
    return downloads.path(f"pmsp/{stem}.ex").read_text("ascii")


def pmsp(name: str = "corpus") -> pd.DataFrame:
    """One list of items: ``word``, ``pronunciation`` (a character a phoneme), ``weight``, ``tag``.

    Parameters
    ----------
    name
        The file's stem, such as "SM-nsyl" or "SM", or one of these:

        - "corpus": the 2,998 training words; the weight is ln(frequency + 2) / 12.
        - "taraban": 192 words, tagged by frequency and consistency.
        - "triples": 48 body-matched runs of a nonword, a regular word and an exception.
        - "glushko": 43 consistent (GPR) and 43 inconsistent (GPE) nonwords.
        - "besner": 80 control nonwords (ctrl) and 80 pseudohomophones (ph).
        - "surface": 252 words, tagged by frequency and regularity.
        - "human": people's readings of 591 nonwords; the weight is the percentage who gave each.
    """
    rows = re.findall(r"(?m)^# \d+ (\S+) (\S+) (\S+) (\S+)", _examples(name))
    table = pd.DataFrame(rows, columns=["word", "pronunciation", "weight", "tag"])
    return table.astype({"weight": float})


def pmsp_vectors(name: str = "corpus") -> tuple[np.ndarray, np.ndarray]:
    """The stored 105 grapheme and 61 phoneme units of each row of `pmsp`, as float32."""
    bits = re.sub(r"#.*|[\s,;]+", "", _examples(name))
    units = (np.frombuffer(bits.encode(), np.uint8) == ord("1")).reshape(-1, 105 + 61)
    return units[:, :105].astype(np.float32), units[:, 105:].astype(np.float32)


def pmsp_results() -> pd.DataFrame:
    """The original networks' result for each row of ``pmsp("corpus")``.

    The columns are ``word``, ``pronunciation`` and ``type``; the cross-entropies ``sim1``,
    ``sim2_raw`` and ``sim2_sqrt``; and the settling time ``sim3``.
    """
    columns = ["word", "pronunciation", "type", "sim1", "sim2_raw", "sim2_sqrt", "sim3"]
    table = read_tsv("pmsp/pmsp-data.tsv", columns, skiprows=1)
    return table.assign(
        word=table["word"].str.lstrip("*"), pronunciation=table["pronunciation"].str.strip("/")
    )


def naming() -> pd.DataFrame:
    """Young adults' mean naming times for 2,197 words (Spieler & Balota, 1997), a row a word.

    The columns are ``word``, ``rt`` (ms), ``log_rt`` (natural), ``log_frequency`` (written),
    ``length``, ``neighbours``, and the first phoneme's ``voice`` and ``frication``.
    """
    table = read_r("naming/english.rda")
    young = table[table["AgeSubject"] == "young"].drop_duplicates("Word")
    columns = {
        "word": "Word",
        "rt": "rt",
        "log_rt": "RTnaming",
        "log_frequency": "WrittenFrequency",
    }
    columns |= {"length": "LengthInLetters", "neighbours": "Ncount"}
    columns |= {"voice": "Voice", "frication": "Frication"}
    return select(young.assign(rt=np.exp(young["RTnaming"])), columns)


def naming_classics() -> pd.DataFrame:
    """Mean naming times in three experiments on consistency, as typed by Cooper Borkenhagen.

    They are Experiments 1 and 3 of Glushko (1979), and Jared's (1990) Experiment 1, which has
    polysyllables. A ``comparison`` sets the items that are ``inconsistent`` (1) against their
    controls (0). The other columns are ``word`` and ``rt`` (ms).
    """
    one = read_csv("naming-classics/glushko_a1.csv")
    one["comparison"] = one["word_type"].map(_GLUSHKO_1)
    one["inconsistent"] = one["regularity"] == "exception"
    three = read_csv("naming-classics/glushko_a3.csv")
    three["comparison"] = three["regularity"].str.removesuffix("_control").map(_GLUSHKO_3)
    three["inconsistent"] = three["consistency"] == "inconsistent"
    jared = read_csv("naming-classics/jared_etal_1990_e1.csv")
    # ``original`` has the paper's labels. One word's ``group_id`` disagrees with its label.
    jared["comparison"] = jared["original"].str.contains("Exc").map(_JARED)
    jared["inconsistent"] = jared["condition"] != "regular"
    glushko = pd.concat([one, three]).rename(columns={"orth": "word", "latency": "rt"})
    glushko["word"] = glushko["word"].replace("ppail", "pail")  # a slip in the typed copy
    table = pd.concat([glushko, jared], ignore_index=True)
    return table[["comparison", "word", "inconsistent", "rt"]].astype({"inconsistent": int})
