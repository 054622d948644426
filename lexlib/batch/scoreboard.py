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
_MODELS = {
    "compounds": "Temporal self-organising map",
    "global_space": "Bilingual self-organising map",
    "reading": "SM89 and attractor networks",
    "priming": "Distributional models",
    "pseudowords": "Linear discriminative learning",
}
_INTRODUCTION = f"""{_MARK}
# Scoreboard

Every claim that the five notebooks test, from the runs in [`paper/`](paper). `make paper` makes
them again, and `lexlib verify` checks them.

Each verdict is computed by the rule in its row. A claim is *reproduced* if its whole 95% interval
obeys the rule, *not reproduced* if none of it does, and *inconclusive* otherwise. Where a rule has
several parts, the estimate is that of the first, which is the weakest. The totals count the
sources' claims, not our own questions."""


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
    counts = {one.study: one.totals().values() for one in runs}
    lines = [
        [f"[{text(saved.title(study))}]({link.format(study)})", _MODELS[study], *counts[study]]
        for study in counts
    ]
    total = ["**All**", "", *(f"**{sum(n)}**" for n in zip(*counts.values(), strict=True))]
    header = ["Study", "Model", *map(str.capitalize, claims.VERDICTS)]
    return _table(header, "llrrrr", [*lines, total])


def _section(one: saved.Saved) -> str:
    home = f"paper/{one.path.name}"
    links = {
        "Executed notebook": f"{one.study}.ipynb",
        "claims": "claims.csv",
        "provenance": "provenance.json",
    }
    found = [f"[{name}]({home}/{to})" for name, to in links.items() if (one.path / to).exists()]
    parts = [f"## {text(saved.title(one.study))}", " · ".join(found)]
    for figure in (output for output in one.record["outputs"] if output.get("key")):
        caption = text(figure["caption"])
        parts += [f"![{caption}]({home}/figures/{figure['name']}.png)", caption]
    for ours, rows in one.claims.groupby(one.claims.id.str.contains(".x", regex=False)):
        header = ["", "Claim", "Published", "Ours", "95% interval", "Rule", "Verdict"]
        lines = [_claim(row) for _, row in rows.iterrows()]
        if ours:
            header[1] = "Our own question"
            header, *lines = [[*line[:2], *line[3:]] for line in (header, *lines)]
        parts.append(_table(header, "l" * len(header), lines))
    if notes := [f"- **{numbers}.** {text(note)}" for numbers, note in one.notes().items()]:
        parts += ["<details><summary>Notes on the claims</summary>", "\n".join(notes), "</details>"]
    return "\n\n".join(parts)


def _claim(row: pd.Series) -> list[str]:
    value, low, high = (claims.number(row[name]) for name in ("estimate", "low", "high"))
    cells = [row.claim, row.published, value, f"{low} to {high}" * bool(low), row.rule]
    verdict = f"**{row.verdict}**" if row.verdict == claims.NOT_REPRODUCED else row.verdict
    return [row.id.partition(".")[2], *map(text, cells), verdict]


def _speed(benchmarks: Path) -> str:
    """Of each group of cases (``group: case``), the first and the one with the lowest ratio."""
    rows = saved.read_text_table(benchmarks).query("ratio != ''").astype({"ratio": float})
    hardest = rows.loc[rows.groupby("case", sort=False).ratio.idxmin()]
    lines = []
    for _, group in hardest.groupby([case.partition(":")[0] for case in hardest.case], sort=False):
        for row in group.loc[sorted({group.index[0], group.ratio.idxmin()})].itertuples():
            rough = " (extrapolated)" * ("extrapolated" in row.note)
            ratio = f"{row.ratio:,.0f}×" if row.ratio >= 10 else f"{row.ratio:#.2g}×"
            lines.append([text(row.case), text(row.peer) + rough, f"{row.ours_s} s", ratio])
    return _table(["Case", "Fastest peer", "Our time", "Speed against it"], "llrr", lines)
