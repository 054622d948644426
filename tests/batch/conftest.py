import nbformat
import pytest
import yaml

from lexlib.results import profiles

PARAMETERS = {
    "seed": 0,
    "published": False,
    "size": 12,
    "effect": 1.0,
    "levels": [1, 2],
    "label": "toy",
    "fail": False,
    "pause": 0.0,
    "items": "",
    "columns": [],
    "replicate": True,
}
CELLS = [
    """import os, time
import numpy as np
import pandas as pd
from lexlib import compute, data, figures, results, stats

run = results.start("STUDY", globals())""",
    """if items:
    run.table("own_items", data.read_words(items, columns=columns), "Your items.")
if not replicate:
    run.finish_early()""",
    """rng = np.random.default_rng(seed)
trials = pd.DataFrame({"x": rng.normal(size=size)})
trials["y"] = effect * trials.x + 0.1 * rng.normal(size=size)
trials["word"] = label
run.table("trials", trials, "The trials.")""",
    """if pause:
    open("paused", "w").write(str(os.getpid()))
    time.sleep(pause)
if fail:
    raise RuntimeError("asked to fail")""",
    """fit = run.fit("slope", stats.lm("y ~ x", trials), "A slope.")""",
    """fig, ax = figures.new()
run.figure("slope", fig, figures.marginal(fit, "x", ax=ax), "The slope, with its band.")""",
    """run.claim(1, "y rises with x", "a rise", {"slope": (fit.interval("x"), results.above(0))})
run.claim(2, "Nobody measured this", "3", {})
run.finding(f"The slope is {fit.interval('x')}.", figure="slope")
run.verdicts()""",
    "run.finish()",
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A checkout, made the current folder, whose five notebooks are toy studies."""
    root = tmp_path / "project"
    (root / "notebooks").mkdir(parents=True)
    new = nbformat.v4
    for study in profiles.STUDIES:
        values = "\n".join(f"{name} = {value!r}" for name, value in PARAMETERS.items())
        cells = [
            new.new_markdown_cell(f"# A toy {study} study\n\nWe fit $y = \\beta x + \\epsilon$."),
            new.new_code_cell(values, metadata={"tags": ["parameters"]}),
            *(new.new_code_cell(cell.replace("STUDY", study)) for cell in CELLS),
        ]
        kernel = {"kernelspec": {"name": "python3", "display_name": "3", "language": "python"}}
        notebook = new.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, root / "notebooks" / f"{study}.ipynb")
    listed = {"offline": PARAMETERS, "paper": {"published": True, "size": 20}, "smoke": {"size": 6}}
    listed["limits"] = {"size": {"min": 3, "max": 1000}, "levels": {"min": 1, "items": 1}}
    settings = yaml.safe_dump(dict.fromkeys(profiles.STUDIES, listed))
    (root / "notebooks" / "profiles.yml").write_text(settings)
    monkeypatch.chdir(root)
    return root
