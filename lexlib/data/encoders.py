"""Vectors for bare words from a Hugging Face encoder, through sentence-transformers."""

import functools
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexlib.cache import inputs, locations
from lexlib.compute import progress
from lexlib.errors import InputError

_BATCH = 256


@dataclass(frozen=True, eq=False, repr=False)
class Encoder:
    """A ``SentenceTransformer``, with a checksum of its weights for the cache."""

    model: Any
    checksum: str


def load(name: locations.PathLike) -> Encoder:
    """Open an encoder from a folder, or by its name on the Hub. None of its own code is run."""
    folder = next(
        (f for f in (Path(name).expanduser(), locations.root() / name) if f.is_dir()), None
    )
    if not folder and not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", str(name)):
        raise InputError(f"{Path(name).name}: an encoder is a folder or a name on Hugging Face")
    encoder = _load(str(folder or name))
    inputs.record(f"own/{Path(name).name}", encoder.checksum)
    return encoder


@functools.lru_cache(1)
def _load(name: str) -> Encoder:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    except ImportError:
        raise InputError(
            "an encoder needs sentence-transformers: install lexlib's `encoders` extra"
        ) from None
    logging.disable_progress_bar()
    try:
        model = SentenceTransformer(name, device="cpu", trust_remote_code=False)
    except (OSError, ValueError) as error:
        why = str(error).strip().splitlines()[0]
        raise InputError(f"{Path(name).name}: this encoder cannot be opened ({why})") from None
    digest = hashlib.sha256(repr(model).encode())
    for weights in model.state_dict().values():
        digest.update(weights.float().contiguous().numpy().tobytes())
    return Encoder(model, digest.hexdigest())


def encode(encoder: Encoder, words: list[str]) -> np.ndarray:
    """A float32 row for each word, which is given to the encoder alone, as typed."""
    order = np.argsort(list(map(len, _tokens(encoder, words))), kind="stable")  # so none is padded
    rows = np.zeros((len(words), encoder.model.encode(["a"]).shape[1]), np.float32)
    for start in progress(range(0, len(words), _BATCH), "Encoding"):
        batch = order[start : start + _BATCH]
        texts = [words[n] for n in batch]
        rows[batch] = encoder.model.encode(texts, batch_size=_BATCH, show_progress_bar=False)
    return rows


def is_whole(encoder: Encoder, words: list[str]) -> np.ndarray:
    """Whether each word is one of the encoder's tokens, rather than built from several."""
    unknown = encoder.model.tokenizer.unk_token_id
    return np.array([len(ids) == 1 and ids[0] != unknown for ids in _tokens(encoder, words)], bool)


def _tokens(encoder: Encoder, words: list[str]) -> list[list[int]]:
    return encoder.model.tokenizer(words, add_special_tokens=False)["input_ids"] if words else []
