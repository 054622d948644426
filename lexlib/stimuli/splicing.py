"""New strings from a word, by splicing in letters that other words have in the same place."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

WIDTHS = (1, 2, 3)
"""How many letters one splice may replace."""
_EDGE = " "


def triples(item: Sequence[str]) -> set[tuple[str, str, str]]:
    """Each run of three letters or phones, where the item's two edges count as one each.

    An item of three is not a run of itself, or only words could be usual.
    """
    padded = (_EDGE, *item, _EDGE)
    return set(zip(padded, padded[1:], padded[2:], strict=False)) - {tuple(item)}


def usual(items: Sequence[Sequence[str]]) -> set[tuple[str, str, str]]:
    """The `triples` that one item in 5,000 has, so that a few names and loans do not count."""
    counts = Counter(triple for item in items for triple in triples(item))
    return {triple for triple, count in counts.items() if count >= len(items) / 5000}


class Splicer:
    """What the spellings of a language have between each two letters."""

    def __init__(self, spellings: Iterable[str]) -> None:
        spelt = [word for word in spellings if word.isprintable() and _EDGE not in word]
        self.usual = usual(spelt)
        self.between: dict[tuple[str, str, int], list[str]] = defaultdict(list)
        for word in (f"{_EDGE}{word}{_EDGE}" for word in spelt):
            for width in WIDTHS:
                for end in range(width + 1, len(word)):
                    key = word[end - width - 1], word[end], width
                    self.between[key].append(word[end - width : end])

    def splice(self, word: str, changes: int, rng: random.Random) -> str:
        """A string as long as `word`, with at least so many letters changed; or "" on a miss.

        Each of its `triples` is usual in the language, or is the word's own.
        """
        made, own = f"{_EDGE}{word}{_EDGE}", triples(word)
        for _ in range(10 * changes):
            width = rng.choice(WIDTHS[: len(word)])
            start = rng.randrange(len(word) - width + 1) + 1
            if not (fits := self.between.get((made[start - 1], made[start + width], width))):
                continue
            tried = made[:start] + rng.choice(fits) + made[start + width :]
            near = tried[max(start - 2, 0) : start + width + 2]
            new, whole = zip(near, near[1:], near[2:], strict=False), tuple(tried[1:-1])
            if all(t in self.usual or t in own or t == whole for t in new):
                made = tried
                if sum(map(str.__ne__, made[1:], word)) >= changes:
                    return made[1:-1]
        return ""
