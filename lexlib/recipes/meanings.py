"""A language's word meanings: from the user's vectors, encoder or corpus, or else from ours."""

from collections.abc import Iterable

from lexlib import cache, data, dsm
from lexlib.errors import Lacking
from lexlib.recipes.resources import Resources
from lexlib.words import listed, look_up, name


def for_language(
    resources: Resources, *, dimensions: int | None = None, words: Iterable[str] | None = None
) -> dsm.Space:
    """Word vectors in the resources' language, commonest first where that is known.

    Parameters
    ----------
    dimensions
        The most that are wanted. A wider space is cut to its main axes.
    words
        Give only these, spelt as here and in this order. One that has no vector is left out.
    """
    if resources.vectors:
        space = dsm.Space(*data.read_vectors(resources.vectors))
    elif resources.corpus or resources.language == "en":
        if resources.corpus:
            text = data.corpus.read(resources.corpus)
        else:
            text = (
                data.corpus.wikipedia() if resources.profile == "paper" else data.corpus.bundled()
            )
            text = text.head(200_000) if resources.profile == "smoke" else text
        most = min(resources.size(offline=300, paper=300, smoke=30), dimensions or 300)
        few = min(5, 1 + len(text.tokens) // 100_000)
        space = cache.cached(dsm.train)(
            text, "ppmi", dimensions=most, min_count=few, seed=resources.seed
        )
    else:
        raise Lacking(
            f"lexlib has no {name(resources.language)} meanings: give text as `corpus`, "
            "a file of `vectors`, or a Hugging Face `encoder`"
        )
    if words is None:
        return space
    asked = list(dict.fromkeys(listed(words)))
    rows = look_up(asked, space.words, resources.language)
    known = [word for word, row in zip(asked, rows, strict=True) if row >= 0]
    return dsm.Space(known, space.vectors[rows[rows >= 0]])
