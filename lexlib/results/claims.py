"""Claims, and the rules that turn an estimate into a verdict."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

VERDICTS = REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NO_DATA = (
    "reproduced",
    "not reproduced",
    "inconclusive",
    "no data",
)
COLUMNS = ["id", "claim", "published", "estimate", "low", "high", "rule", "verdict", "note"]
COLUMNS += ["kind", "quantity"]
KINDS = {
    "prediction": (REPRODUCED, NOT_REPRODUCED),
    "check": ("passed", "failed"),
    "question": ("supported", "not supported"),
}
"""Each kind of claim, with its words for a rule that holds and for one that does not."""
SLACK = 0.1
"""The tolerance on a published value, as a share of its distance from no effect."""
Estimate = float | tuple[float, float, float]
"""An exact value, or an estimate with the two ends of its interval."""


@dataclass(frozen=True)
class Rule:
    """Where a claim says that a quantity lies. With `null`, the interval need only meet that."""

    text: str
    low: float = -math.inf
    high: float = math.inf
    closed: bool = False
    null: float | None = None

    def verdict(self, estimate: Estimate) -> str:
        """Reproduced if the whole interval obeys the rule, and not if none of it does."""
        value, low, high = _triple(estimate)
        if not isinstance(estimate, tuple):
            low = high = value
        if self.closed:
            inside = self.low <= low and high <= self.high
            outside = high < self.low or low > self.high
        else:
            inside = self.low < low and high < self.high
            outside = high <= self.low or low >= self.high
        if self.null is not None:
            inside = low > self.null or high < self.null
        return NOT_REPRODUCED if outside else REPRODUCED if inside else INCONCLUSIVE


def above(bound: float) -> Rule:
    """The quantity exceeds `bound`."""
    return Rule(f"> {bound:g}", low=bound)


def below(bound: float) -> Rule:
    """The quantity is under `bound`."""
    return Rule(f"< {bound:g}", high=bound)


def within(low: float, high: float) -> Rule:
    """The quantity lies from `low` to `high`, ends included."""
    return Rule(f"= {low:g}" if low == high else f"in [{low:g}, {high:g}]", low, high, closed=True)


def near(published: float, tolerance: float) -> Rule:
    """The quantity is within `tolerance` of a published value."""
    text = f"within {tolerance:g} of {published:g}"
    return Rule(text, published - tolerance, published + tolerance, closed=True)


def differs(null: float = 0) -> Rule:
    """The quantity is not `null`, where the source gives no direction."""
    return Rule(f"not {null:g}", null=null)


def matches(published: float, null: float = 0, tolerance: float | None = None) -> Rule:
    """The interval meets a published size, give or take `tolerance`, and excludes `null`."""
    slack = SLACK * abs(published - null) if tolerance is None else tolerance
    low, high = published - slack, published + slack
    return Rule(f"meets [{low:.3g}, {high:.3g}], and excludes {null:.3g}", low, high, True, null)


def reaches(published: float, null: float = 0, tolerance: float | None = None) -> Rule:
    """As `matches`, for a score: one that lies still further from `null` passes too."""
    band = matches(published, null, tolerance)
    low, high = (band.low, math.inf) if published > null else (-math.inf, band.high)
    edge = low if published > null else high
    return Rule(f"reaches {edge:.3g}, and excludes {null:.3g}", low, high, True, null)


Parts = Mapping[str, tuple[Estimate | None, Rule]]
"""A claim's quantity by its name and unit, with its estimate (None for no data) and its rule."""


def order(number: str) -> tuple[bool, int, str]:
    """Where a claim's number sorts: 3, 3a, 3b, 10, then x1."""
    if not (found := re.fullmatch(r"(x?)(\d+)([a-z]?)", number)):
        raise ValueError(f"a claim's number is like 3, '3a' or 'x1', not {number!r}")
    return bool(found[1]), int(found[2]), found[3]


def kind_of(number: str) -> str:
    """The kind that a number implies: an x marks a question of ours."""
    return "question" if number.rpartition(".")[2].startswith("x") else "prediction"


def totals(rows: Any) -> dict[str, int]:
    """How many of the predictions in a table of claims have each verdict."""
    verdicts = rows.verdict[rows.kind == "prediction"]
    return {verdict: int((verdicts == verdict).sum()) for verdict in VERDICTS}


def weigh(parts: Parts, kind: str = "prediction") -> dict[str, Any]:
    """A claim's estimate, interval, rule, verdict and note. The weakest of its parts counts."""
    if kind not in KINDS:
        raise ValueError(f"a claim's kind is one of {', '.join(KINDS)}, not {kind!r}")
    worded = dict(zip((REPRODUCED, NOT_REPRODUCED), KINDS[kind], strict=True))
    ranks = [NOT_REPRODUCED, NO_DATA, INCONCLUSIVE, REPRODUCED]
    judged = [
        (NO_DATA if estimate is None else rule.verdict(estimate), name, estimate, rule.text)
        for name, (estimate, rule) in parts.items()
    ]
    judged.sort(key=lambda part: ranks.index(part[0]))
    (verdict, quantity, estimate, text), *others = judged or [(NO_DATA, "", None, "")]
    also = [f"Also {n} {t}: {describe(e)}, {worded.get(v, v)}." for v, n, e, t in others]
    return {
        **dict(zip(("estimate", "low", "high"), _triple(estimate), strict=True)),
        "rule": text,
        "verdict": worded.get(verdict, verdict),
        "note": " ".join(also),
        "kind": kind,
        "quantity": quantity,
    }


def _triple(estimate: Estimate | None) -> tuple[float, float, float]:
    estimate = math.nan if estimate is None else estimate
    value, low, high = estimate if isinstance(estimate, tuple) else (estimate, math.nan, math.nan)
    return float(value), float(low), float(high)


def number(value: float) -> str:
    """A number to three significant figures; five if it would pass for a perfect 1 or 100."""
    if math.isnan(value):
        return ""
    if 1e3 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    short = f"{value:.3g}"
    return f"{value:.5g}" if short in ("1", "100") and value < float(short) else short


def describe(estimate: Estimate | None) -> str:
    """An estimate and its interval, as text."""
    value, low, high = map(number, _triple(estimate))
    return f"{value} [{low}, {high}]" if low else value or "undefined"


def table(rows: Any) -> Any:
    """A table of claims as people read it, all in text: in a notebook, a supplement or a README."""
    ours = [
        "" if row.verdict == NO_DATA else describe((row.estimate, row.low, row.high))
        for row in rows.itertuples()
    ]
    shown = rows.assign(id=[name.rpartition(".")[2] for name in rows.id], ours=ours)
    names = ["kind", "claim", "published", "quantity", "ours", "rule", "verdict"]
    titles = {"id": "No."} | {name: name.capitalize() for name in names}
    return shown[list(titles)].rename(columns=titles).fillna("")
