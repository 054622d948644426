"""What a model is given: simulated meanings, made-up words and plain pronunciations."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from lexlib import phones, words
from lexlib.errors import InputError

_ROUNDS = 5
_ARPABET = {phones.plain([ipa])[0]: name for name, ipa in reversed(phones.ARPABET.items())}


def simulate(
    features: pd.DataFrame | Mapping[str, Sequence[object]],
    dimensions: int = 200,
    *,
    sd: float | Sequence[float] | Mapping[str, float] = 4.0,
    noise: float = 1.0,
    seed: int = 0,
) -> np.ndarray:
    """Meanings as JudiLing simulates them: the sum of a vector for each of a word's lexomes.

    Parameters
    ----------
    features
        A row a word, with columns such as lexeme, tense and number. Each level of each column is
        a lexome. A missing value adds nothing.
    sd
        The spread of a lexome's entries about its own mean, which is drawn from N(0, 1). Give one
        for all the columns, or one for each, as in ``{"lexeme": 4, "tense": 1}``. A column that
        is not named has 4.
    noise
        The spread of the noise added to each entry of each word.
    """
    table, rng = pd.DataFrame(features), np.random.default_rng(seed)
    spreads = _spreads(sd, list(table))
    if not (dimensions >= 2 and (spreads >= 0).all() and noise >= 0):
        raise InputError("dimensions must be 2 or more, and sd and noise 0 or more")
    meanings = rng.normal(0, noise, (len(table), dimensions))
    for (_, column), spread in zip(table.items(), spreads, strict=True):
        codes, levels = pd.factorize(column.mask(column.astype(object) == ""))
        lexomes = rng.normal(rng.normal(size=(len(levels), 1)), spread, (len(levels), dimensions))
        meanings[codes >= 0] += lexomes[codes[codes >= 0]]
    return meanings


def _spreads(sd: float | Sequence[float] | Mapping[str, float], columns: list[str]) -> np.ndarray:
    listed = ", ".join(map(str, columns))
    if isinstance(sd, Mapping):
        for name in sd.keys() - set(columns):
            raise InputError(f"sd names {name!r}, but the features are {listed}")
        sd = [sd.get(name, 4.0) for name in columns]
    try:
        return np.broadcast_to(np.array(sd, float), len(columns))
    except (TypeError, ValueError):
        raise InputError(f"sd must be one number, or one for each of {listed}") from None


def pseudowords(
    lexicon: pd.DataFrame,
    count: int,
    *,
    avoid: Iterable[str] = (),
    seed: int = 0,
    language: str | None = None,
    profile: str = "offline",
) -> pd.DataFrame:
    """`stimuli.pseudowords` for words drawn from a lexicon. None sounds like a word, or another.

    Parameters
    ----------
    lexicon
        Has ``word``. Those of four letters or more are used, each as often as the others.
    count
        How many to make. A very small lexicon may give fewer.
    avoid
        Spellings and pronunciations to leave out, besides the language's words.
    language, profile
        As in `predict.words`.

    Returns
    -------
    DataFrame
        ``word``, ``pronunciation`` and the ``source`` word. English is in ARPAbet, with stress
        digits if the lexicon's has any, and other languages are in IPA.
    """
    from lexlib import stimuli  # it reads with a trained model, which LDL does not otherwise need

    if count < 0:
        raise InputError(f"count must be 0 or more, not {count}")
    code = words.language(language or lexicon.attrs.get("language"))
    long = lexicon["word"][lexicon["word"].str.len() >= 4].drop_duplicates()
    sources = np.random.default_rng(seed).permutation(long.to_numpy(object))
    own = [sound for sound in lexicon.get("pronunciation", ()) if isinstance(sound, str)]
    stress, barred = any("1" in sound for sound in own), words.listed(avoid)
    taken = {*unstressed(own, code), *unstressed(barred, code)}
    barred += lexicon["word"].tolist()
    made: list[tuple[str, str, str]] = []
    for _ in range(_ROUNDS * bool(len(sources))):
        if (wanted := count - len(made)) <= 0:
            break
        some, each = sources[: wanted + 10], -(-wanted // len(sources))
        sources = np.roll(sources, -len(some))
        options = {"language": code, "avoid": barred, "profile": profile, "seed": seed}
        found = stimuli.pseudowords(some, each, **options).dropna(subset="word")  # type: ignore[arg-type]
        barred += found["word"].tolist()
        found = found[found["sounds_like"] == ""]
        sounds = [_arpabet(s, stress) if code == "en" else s for s in found["pronunciation"]]
        rows = zip(found["word"], sounds, found["source"], strict=True)
        for row, sound in zip(rows, unstressed(sounds, code), strict=True):
            if sound not in taken:
                taken.add(sound)
                made.append(row)
    return pd.DataFrame(made[:count], columns=["word", "pronunciation", "source"])


def _arpabet(written: str, stress: bool) -> str:
    """English phones, as `phones.write` gives them, in ARPAbet."""
    found = phones.split(written)
    names = [_ARPABET.get(phone, phone) for phone in phones.plain(found)]
    digits = [{"ˈ": "1", "ˌ": "2"}.get(p[0], "0") * (stress and phones.is_vowel(p)) for p in found]
    return " ".join(map(str.__add__, names, digits))


def is_arpabet(pronunciations: Iterable[str]) -> bool:
    """Whether at least half of these are ARPAbet phones between spaces, in either case."""
    found, _ = phones.convert(pronunciations, "en", "arpabet")
    return 2 * sum(map(bool, found)) >= len(found)


def unstressed(
    pronunciations: Iterable[object], language: str | None = None, notation: str | None = None
) -> list[str]:
    """Pronunciations from several sources, written alike. A missing one becomes "".

    If most are ARPAbet, all become ARPAbet in capitals, without digits. Otherwise, given a
    `language` or a `notation`, they become that language's phones, as IPA between spaces. Given
    neither they keep their symbols, and lose only the marks of stress and syllables. They lose
    their spaces too, unless every form of three characters or more has some.
    """
    sounds = [
        " ".join(s.split()) if isinstance(s, str) else "" for s in words.listed(pronunciations)
    ]
    code = words.language(language)
    if code == "en" and not notation and is_arpabet([s for s in sounds if s][:2000]):
        first, second = (phones.convert(sounds, code, way)[0] for way in ("arpabet", "ipa"))
        found = [phones.plain(a or b) for a, b in zip(first, second, strict=True)]
        written = [" ".join([_ARPABET.get(phone, phone) for phone in sound]) for sound in found]
    elif language or notation:
        found = phones.convert(sounds, code, notation)[0]
        written = [phones.write(phones.plain(sound, code), code) for sound in found]
    else:
        marks = str.maketrans({"ɡ": "g"} | dict.fromkeys("ˈˌ./[]"))
        sounds = [sound.translate(marks) for sound in sounds]
        spaced = all(" " in sound for sound in sounds if len(sound) > 2)
        written = [(" " * spaced).join(sound.split()) for sound in sounds]
    return [new or typed for new, typed in zip(written, sounds, strict=True)]
