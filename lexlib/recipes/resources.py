"""What the models of one language learn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from lexlib import data, words
from lexlib.errors import InputError

T = TypeVar("T")
PROFILES = ("offline", "paper", "smoke")


@dataclass(frozen=True, eq=False)
class Resources:
    """A language, with the size of its models and whatever the user has brought.

    Attributes
    ----------
    language
        An ISO 639 code.
    own_lexicon
        The user's words, in the form that `data.lexicon` gives.
    corpus, vectors, encoder
        The user's source of meanings: text, a file of vectors, or a Hugging Face name or folder.
    """

    language: str = "en"
    profile: str = "offline"
    seed: int = 0
    own_lexicon: pd.DataFrame | None = None
    corpus: Any = None
    vectors: Any = None
    encoder: Any = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", words.language(self.language))
        if self.profile not in PROFILES:
            raise InputError(f"profile must be one of {', '.join(PROFILES)}, not {self.profile!r}")

    @cached_property
    def lexicon(self) -> pd.DataFrame:
        """The user's words or else the language's, commonest first. It may raise `Lacking`."""
        return data.lexicon(self.language) if self.own_lexicon is None else self.own_lexicon

    def size(self, *, offline: T, paper: T, smoke: T) -> T:
        """The value for this profile."""
        return {"offline": offline, "paper": paper, "smoke": smoke}[self.profile]
