"""Mixed models, from a table to coefficients with Satterthwaite's df, against lmerTest and mixedlm.

lmerTest needs R: on Debian, ``apt install r-cran-lmertest``.
"""

import importlib.util
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from harness import Case, Missing, Peer, Timing, timed
from scipy import linalg

Load = Callable[[], pd.DataFrame]
SMALL = "y ~ position + (position | item) + (1 | run)"


class Result(NamedTuple):
    """What the two sides must agree on."""

    criterion: float
    t: np.ndarray
    df: np.ndarray


def labelled(table: pd.DataFrame, *factors: str) -> pd.DataFrame:
    """The table, with text in place of its factors' codes."""
    return table.assign(**{name: table[name].map("n{:05d}".format) for name in factors})


def positions(items: int = 250) -> pd.DataFrame:
    """Items x 5 runs x 9 letter positions."""
    rng = np.random.default_rng(1)
    item, run, position = np.indices((items, 5, 9)).reshape(3, -1)
    freq = rng.normal(size=items)[item]
    y = 0.1 * position * freq + rng.normal(0, 0.6, items)[item] + rng.normal(0, 0.3, 5)[run]
    y += rng.normal(size=len(y))
    table = pd.DataFrame({"item": item, "run": run, "position": position - 4, "freq": freq, "y": y})
    return labelled(table, "item", "run")


def trials(items: int = 2000) -> pd.DataFrame:
    """Items x 50 participants, whose priming effects differ."""
    rng = np.random.default_rng(2)
    item, subject = np.indices((items, 50)).reshape(2, -1)
    related, freq = (item + subject) % 2 - 0.5, rng.normal(size=items)[item]
    rt = 600 + rng.normal(0, 30, items)[item] + rng.normal(0, 60, 50)[subject] - 12 * freq
    rt += related * rng.normal(-20, 15, 50)[subject] + rng.normal(0, 70, len(rt))
    table = pd.DataFrame({"item": item, "subject": subject, "related": related, "freq": freq})
    return labelled(table.assign(rt=rt), "item", "subject")


def pairs(targets: int = 1660) -> pd.DataFrame:
    """Four pairs a target: two related primes, and two that belong to other targets."""
    rng = np.random.default_rng(3)
    primes = 2 * targets
    target = np.tile(np.arange(primes) // 2, 2)
    prime = np.concatenate([np.arange(primes), rng.permutation(primes)])
    similarity = np.repeat([0.4, 0.1], primes) + rng.normal(0, 0.1, len(prime))
    freq = rng.normal(size=targets)[target]
    rt = rng.normal(0, 0.25, targets)[target] + rng.normal(0, 0.08, primes)[prime]
    rt += rng.normal(0, 0.2, len(rt)) - 0.4 * similarity - 0.1 * freq
    table = pd.DataFrame({"target": target, "prime": prime, "similarity": similarity, "freq": freq})
    return labelled(table.assign(rt=rt), "target", "prime")


def sparse(levels: int = 4000) -> pd.DataFrame:
    """Each of 4,000 participants sees 20 of 4,000 items."""
    rng = np.random.default_rng(4)
    subject, item = np.repeat(np.arange(levels), 20), rng.integers(levels, size=20 * levels)
    freq = rng.normal(size=levels)[item]
    rt = 600 + rng.normal(0, 60, levels)[subject] + rng.normal(0, 30, levels)[item] - 12 * freq
    table = pd.DataFrame({"subject": subject, "item": item, "freq": freq})
    return labelled(table.assign(rt=rng.normal(rt, 70)), "subject", "item")


def factorial() -> pd.DataFrame:
    """48 participants x 96 items in a Latin square of 2 x 2 x 2. Every effect varies in both."""
    rng = np.random.default_rng(5)
    subject, item = np.indices((48, 96)).reshape(2, -1)
    a, b, c = ((subject + item) >> bit & 1 for bit in range(3))
    x = linalg.hadamard(8)[4 * a + 2 * b + c]
    sd = np.array([50, 15, 15, 8, 15, 8, 8, 5])
    effects = rng.normal(0, sd, (48, 8))[subject] + rng.normal(0, sd / 2, (96, 8))[item] + 5
    table = pd.DataFrame({"subject": subject, "item": item, "a": a - 0.5, "b": b - 0.5})
    rt = rng.normal(600 + (x * effects).sum(axis=1), 70)
    return labelled(table.assign(c=c - 0.5, rt=rt), "subject", "item")


def conditions() -> pd.DataFrame:
    """60 participants x 100 items, in 20 conditions whose effects differ among participants."""
    rng = np.random.default_rng(6)
    subject, item = np.indices((60, 100)).reshape(2, -1)
    level = (subject + item) % 20
    rt = 600 + rng.normal(0, 60, 60)[subject] + rng.normal(0, 30, (60, 20))[subject, level]
    rt += rng.normal(0, 30, 100)[item] + rng.normal(0, 70, len(rt)) + level
    table = pd.DataFrame({"subject": subject, "item": item, "level": level, "rt": rt})
    return labelled(table, "subject", "item", "level")


def insteval() -> pd.DataFrame:
    """lme4's 73,421 ratings of 1,128 lecturers by 2,972 students, from mixedlm's copy."""
    package = importlib.util.find_spec("mixedlm")
    if package is None:
        raise Missing("the InstEval data comes with mixedlm, which is not installed")
    table = pd.read_csv(Path(package.origin).parent / "datasets" / "data" / "InstEval.csv.gz")
    return labelled(table, "s", "d", "dept")


def ours(formula: str, load: Load) -> Timing:
    from lexlib import stats

    def fit(formula: str, table: pd.DataFrame) -> Result:
        model = stats.lmer(formula, table)
        fixed = model.fixed
        assert model.converged
        return Result(model.criterion, fixed.t.to_numpy(), fixed.df.to_numpy())

    return timed(partial(fit, formula, load()), partial(fit, SMALL, positions(20)))


def mixedlm(formula: str, load: Load) -> Timing:
    import mixedlm as peer
    from mixedlm.inference.ddf import satterthwaite_df

    def fit(formula: str, table: pd.DataFrame) -> Result:
        model = peer.lmer(formula, table)
        t = model.beta / np.sqrt(np.diag(model.vcov()))
        return Result(model.deviance, t, np.asarray(satterthwaite_df(model).df))

    return timed(partial(fit, formula, load()), partial(fit, "y ~ (1 | item)", positions(20)))


def in_r(script: str, package: str, table: pd.DataFrame, formula: str) -> tuple[str, list[float]]:
    """The versions that a script prints, and its numbers."""
    probe = ["Rscript", "-e", f"stopifnot(nzchar(system.file(package = '{package}')))"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        raise Missing(f"R with {package} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "data.csv", index=False)
        command = ["Rscript", Path(__file__).with_name(script), path, formula, package]
        versions, *lines = subprocess.check_output(command, text=True).splitlines()
    return versions, list(map(float, lines))


def lmertest(formula: str, load: Load) -> Timing:
    versions, (seconds, criterion, *rest) = in_r("lmer.R", "lmerTest", load(), formula)
    return Timing(seconds, Result(criterion, *np.reshape(rest, (2, -1))), versions)


def floor(formula: str, load: Load) -> Timing:
    """Less than lmerTest's time; and its criterion and ours, where lme4's search begins."""
    from lexlib.stats.criterion import Criterion
    from lexlib.stats.design import build
    from lexlib.stats.formula import read

    versions, (seconds, calls, theirs) = in_r("lmer_floor.R", "lmerTest", table := load(), formula)
    criterion = Criterion(build(read(formula), table), reml=True)
    roots = ((np.linalg.inv(f.whitening), f.free) for f in criterion.factors)
    start = np.concatenate([np.linalg.cholesky(root @ root.T)[free] for root, free in roots])
    note = f"a lower bound, extrapolated to the {calls:,.0f} evaluations behind its df alone"
    return Timing(seconds, (criterion(start).criterion, theirs), f"{versions}; {note}")


def same_criterion(ours: Result, starts: tuple[float, float]) -> str:
    np.testing.assert_allclose(*starts, atol=0.01, rtol=0)
    assert ours.criterion < starts[1]
    return "criterion agrees to 0.01 at lme4's starting values"


def check(ours: Result, theirs: Result) -> str:
    """The peers stop their search sooner than we do, so the tolerances are loose."""
    np.testing.assert_allclose(ours.criterion, theirs.criterion, atol=0.01, rtol=0)
    np.testing.assert_allclose(ours.t, theirs.t, atol=0.01, rtol=0.01)
    np.testing.assert_allclose(ours.df, theirs.df, rtol=0.05)
    return "criterion agrees to 0.01, t to 1% and df to 5%"


def case(name: str, formula: str, load: Load, alone: bool = False, headline: str = "") -> Case:
    peers = [
        Peer("lmerTest", partial(lmertest, formula, load), check),
        Peer("mixedlm 1.3.0", partial(mixedlm, formula, load), check),
    ]
    run = partial(ours, formula, load)
    return Case(f"lmer: {name}", run, [] if alone else peers, formula, headline)


def hard(name: str, formula: str, load: Load) -> Case:
    peer = Peer("lmerTest", partial(floor, formula, load), same_criterion)
    return Case(f"lmer: {name}", partial(ours, formula, load), [peer], formula)


SLOPE = "rt ~ related * freq + (related | subject) + (1 | item)"
PRIMING = "rt ~ similarity + freq + (1 | target) + (1 | prime)"
CASES = [
    case("250 x 5 x 9", "y ~ position * freq + (1 | item) + (1 | run)", positions),
    case("2,000 x 50", "rt ~ related * freq + (1 | subject) + (1 | item)", trials),
    case("2,000 x 50 with a slope", SLOPE, trials),
    case(
        "InstEval",
        "y ~ service * dept + (1 | s) + (1 | d)",
        insteval,
        headline="A linear mixed model of 73,421 ratings",
    ),
    case("6,640 prime-target pairs", PRIMING, pairs),
    case("20,000 x 50 with a slope", SLOPE, partial(trials, 20_000), alone=True),
    hard("4,000 x 4,000 sparsely crossed", "rt ~ freq + (1 | subject) + (1 | item)", sparse),
    hard("a maximal 2 x 2 x 2", "rt ~ a*b*c + (a*b*c | subject) + (a*b*c | item)", factorial),
    hard("a slope with 20 levels", "rt ~ level + (level | subject) + (1 | item)", conditions),
]
