"""Lexical databases, lexical decision times and pronouncing dictionaries."""

import pandas as pd

from lexlib import phones, words
from lexlib.data import bundled
from lexlib.data.published.files import choose, read_csv, read_r, read_tsv, select

_LADEC = {
    "word": "stim",
    "c1": "c1",
    "c2": "c2",
    "c1_length": "c1len",
    "c2_length": "c2len",
    "is_plural": "isPlural",
    "is_profane": "profanity_stim",
    "transparency": "ratingcmp",
    "c1_transparency": "ratingC1",
    "c2_transparency": "ratingC2",
    "juhasz_transparency": "Juhasz_tran",
    "c1_family": "nc1_cmp",
    "c2_family": "nc2_cmp",
    "bigram": "bg_boundary",
    "bigram_subtlex": "bgSUBTLEX",
    "bigram_jones_mewhort": "bgJonesMewhort",
    "zipf": "Zipfvalue",
    "c1_log_frequency": "c1_SLlg10wf",
    "c2_log_frequency": "c2_SLlg10wf",
    "elp_rt": "elp_ld_rt",
    "elp_naming_rt": "elp_naming_mean_rt",
    "blp_rt": "BLPrt",
}
WIKIPRON = {"en": "eng_latn_uk", "nl": "nld_latn", "de": "deu_latn", "fr": "fra_latn"}
WIKIPRON |= {"it": "ita_latn", "es": "spa_latn_ca"}
_MALD_PHONES = {p.lower(): p for p in phones.ARPABET} | {"ax": "AH", "axr": "ER"}


def ladec() -> pd.DataFrame:
    """LADEC's 8,372 correctly parsed compounds. Three words have two parses.

    Returns
    -------
    DataFrame
        ``word``, ``c1``, ``c2``; ``is_plural``, ``is_profane``, ``zipf``; ``transparency`` (0-100)
        and ``juhasz_transparency``; for ``c1_`` and ``c2_``, ``length``, ``transparency``,
        ``family`` (its size) and ``log_frequency`` (SUBTLEX, base 10); the boundary ``bigram``
        with ``bigram_subtlex`` and ``bigram_jones_mewhort``; ``elp_rt``, ``elp_naming_rt`` and
        ``blp_rt``.
    """
    table = read_csv("ladec/LADECv1-2019.csv", usecols=["correctParse", *_LADEC.values()])
    return select(table[table["correctParse"] == "yes"], _LADEC).astype({"is_plural": bool})


def _lexicon_project(name: str) -> pd.DataFrame:
    items = read_r(name)
    items["is_word"] = items["lexicality"] == "W"
    measures = {name: name for name in ("is_word", "rt", "zscore", "accuracy")}
    return select(items, {"word": "spelling"} | measures)


def blp() -> pd.DataFrame:
    """The British Lexicon Project's item means.

    The columns are ``word``, ``is_word``, ``rt``, ``zscore`` and ``accuracy``. Two spellings
    are both a word and a nonword.
    """
    return _lexicon_project("blp/blp-items.Rdata")


def dlp() -> pd.DataFrame:
    """The Dutch Lexicon Project's item means as in `blp`, with its stimulus columns.

    Those keep their names, in lower case and with underscores: ``coltheart_n``, ``old20``,
    ``celex_frequency``, ``subtlex_frequency_million``, ``nsyl`` and so on. Five spellings are
    both a word and a nonword.
    """
    stimuli = read_r("dlp/dlp-stimuli.Rdata").rename(columns={"spelling": "word"})
    stimuli.columns = stimuli.columns.str.lower().str.replace(".", "_")
    items = _lexicon_project("dlp/dlp-items.Rdata")
    return items.merge(stimuli, how="left", on="word", validate="many_to_one")


def wikipron_file(language: str) -> str:
    """The name of a language's WikiPron file in the registry."""
    return f"wikipron/{choose(words.language(language), WIKIPRON)}_broad_filtered.tsv"


def wikipron(language: str) -> pd.DataFrame:
    """Wiktionary's pronunciations in one of six languages, a row each. English is British.

    ``word`` keeps its capitals, and ``pronunciation`` is IPA segments between spaces.
    """
    return read_tsv(wikipron_file(language), ["word", "pronunciation"])


def ipa_dict() -> pd.DataFrame:
    """Dutch pronunciations, a row each.

    ``word`` keeps its capitals. ``pronunciation`` is IPA, with ``'`` for stress and ``.``
    between syllables.
    """
    table = read_tsv("ipa-dict/nl.txt", ["word", "pronunciation"])
    table["pronunciation"] = table["pronunciation"].str.strip("/")
    return table.drop_duplicates(ignore_index=True)


def ldl_sample() -> pd.DataFrame:
    """The sample of LDLConvFunctions: 88 words, then 12 pseudowords.

    The columns are ``word``, ``pronunciation`` (DISC), ``affix`` (missing for none), ``base``
    and ``is_word``.
    """
    columns = {"word": "Word", "pronunciation": "DISC", "affix": "Affix", "base": "Base"}
    table = select(read_r(bundled.path("ldl/LDLConvFunctions_data.RData")), columns)
    return table.assign(is_word=table.index < 88)


def latin() -> pd.DataFrame:
    """672 Latin verb forms: word, lexeme, person, number, tense, voice and mood."""
    table = pd.read_csv(bundled.path("ldl/latin.csv"), index_col=0, keep_default_na=False)
    return table.rename(columns=str.lower).reset_index(drop=True)


def mald() -> pd.DataFrame:
    """5,000 trials of Massive Auditory Lexical Decision.

    Returns
    -------
    DataFrame
        ``subject``, ``word``, ``is_word``, ``rt``, ``correct``, ``phon_lev`` (the mean phone edit
        distance to the lexicon), ``frequency`` (a SUBTLEX count) and ``pronunciation``: ARPAbet
        between spaces, without stress. A word's comes from the bundled lexicon and a
        pseudoword's from its name. It is missing for the 24 names with an undocumented phone.
    """
    columns = {"subject": "Subject", "word": "Item", "is_word": "IsWord", "rt": "RT"}
    columns |= {"correct": "ACC", "phon_lev": "PhonLev", "frequency": "FreqSUBTLEX"}
    table = select(read_r("mald/mald_1_1.rds"), columns)
    table = table.assign(is_word=table["is_word"] == "TRUE", correct=table["correct"] == "correct")
    spoken = table["word"].map(bundled.table("english.tsv").set_index("word")["pronunciation"])
    spoken = spoken.str.replace(r"\d", "", regex=True)
    return table.assign(pronunciation=spoken.where(table["is_word"], table["word"].map(_phones)))


def _phones(name: str) -> str | None:
    """Run-together phones, split by the longest match that lets the rest be read."""
    if not name:
        return ""
    for size in (3, 2, 1):
        if name[:size] in _MALD_PHONES and (rest := _phones(name[size:])) is not None:
            return f"{_MALD_PHONES[name[:size]]} {rest}".rstrip()
    return None
