"""The scoreboard in ``results/README.md``, and the totals and ratios in the main README."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from lexlib.batch import saved, schedule
from lexlib.cache import locations
from lexlib.errors import InputError
from lexlib.results import claims

_MARK = "<!-- Written by `lexlib scoreboard`. Edits here will be lost. -->"
_INTRODUCTION = f"""{_MARK}
# Scoreboard

**These are reconstructions.** Each source leaves out stimuli, settings or code, and we filled the
gaps. A verdict is about our version of a model, and a failure may be ours.

The totals count the sources' predictions. One is *reproduced* or *not reproduced* when its 95%
interval settles it, and *inconclusive* otherwise; [one policy](../docs/verdicts.md) covers them
all. Checks of our code, our own questions and the notes on each claim are in the notebooks.
"Model-labelled" there means labelled by a language model. `make paper` makes these runs again."""


def write() -> list[Path]:
    """Write the scoreboard, and the main README between its markers. Return the files written."""
    root = locations.root()
    board, readme = root / "results" / "README.md", root / "README.md"
    runs = saved.find([], "paper", {}, [])
    for one in runs:
        one.check()
    if board.exists() and not board.read_text("utf-8").startswith(_MARK):
        raise InputError(
            f"{schedule.place(board)} is in the way, and lexlib did not write it: move it"
        )
    overview = _totals(runs, "paper/{0}/{0}.ipynb")
    texts = {board: "\n\n".join([_INTRODUCTION, overview, *map(_section, runs)]) + "\n"}
    if readme.exists():
        before = readme.read_text("utf-8")
        after = _between(before, "verdicts", _totals(runs, "notebooks/{0}.ipynb"))
        if (benchmarks := root / "results" / "benchmarks.csv").exists():
            after = _between(after, "speed", _speed(benchmarks))
        if after != before:
            texts[readme] = after
    for file, text in texts.items():
        file.write_text(text, "utf-8", newline="\n")
    return list(texts)


def text(words: object) -> str:
    """Text that GitHub shows as it was typed, even in a table."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(str(words).split()))


def _table(header: Sequence[str], align: str, rows: Iterable[Sequence[object]]) -> str:
    rule = [{"l": "---", "r": "--:"}[side] for side in align]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, rule, *rows))


def _between(page: str, name: str, content: str) -> str:
    pattern = rf"(<!-- {name} -->).*?(<!-- /{name} -->)"
    return re.sub(pattern, lambda m: f"{m[1]}\n\n{content}\n\n{m[2]}", page, flags=re.DOTALL)


def _totals(runs: Sequence[saved.Saved], link: str) -> str:
    counts = {one.study: [*one.totals().values()] for one in runs if any(one.totals().values())}
    lines = [[f"[{text(saved.title(s))}]({link.format(s)})", *counts[s]] for s in counts]
    total = ["**All**", *(f"**{sum(n)}**" for n in zip(*counts.values(), strict=True))]
    return _table(["Study", *map(str.capitalize, claims.VERDICTS)], "lrrrr", [*lines, total])


def _section(one: saved.Saved) -> str:
    """A run's finding and figure, and its predictions; or its questions if it has no source."""
    home = f"paper/{one.path.name}"
    parts = [f"## {text(saved.title(one.study))}"]
    if finding := one.finding:
        caption = text(finding.caption)
        parts += [finding.text, f"![{caption}]({home}/figures/{finding.figure}.png)", caption]
    kind = "prediction" if any(one.totals().values()) else "question"
    rows = claims.table(one.claims[one.claims.kind == kind])
    rows["Ours"] = [
        ": ".join(filter(None, (r.Ours and r.Quantity, r.Ours))) for r in rows.itertuples()
    ]
    shown = rows[["No.", "Claim", *["Published"] * (kind == "prediction"), "Ours", "Verdict"]].map(
        text
    )
    shown = shown.replace({"Verdict": {claims.NOT_REPRODUCED: f"**{claims.NOT_REPRODUCED}**"}})
    header = [{"Ours": "Ours [95% interval]"}.get(name, name) for name in shown]
    parts.append(_table(header, "l" * len(header), shown.to_numpy()))
    links = {"Notebook": f"{one.study}.ipynb", "every claim": "claims.csv"}
    links |= {"leaderboard": "tables/leaderboard.csv", "provenance": "provenance.json"}
    found = [f"[{name}]({home}/{to})" for name, to in links.items() if (one.path / to).exists()]
    return "\n\n".join(filter(None, [*parts, " · ".join(found)]))


def _speed(benchmarks: Path) -> str:
    """The cases that have a ``headline``, each against its fastest peer."""
    rows = saved.read_text_table(benchmarks).query("ratio != ''").astype({"ratio": float})
    rows = rows[rows.get("headline", pd.Series("", rows.index)) != ""]
    lines = []
    for row in rows.loc[rows.groupby("case", sort=False).ratio.idxmin()].itertuples():
        rough = " (extrapolated)" * ("extrapolated" in row.note)
        ratio = f"{row.ratio:,.0f}×" if row.ratio >= 10 else f"{row.ratio:#.2g}×"
        lines.append([text(row.headline), f"{row.ours_s} s", text(row.peer) + rough, ratio])
    return _table(["Work", "lexlib", "Fastest peer", "Times as fast"], "lrlr", lines)
