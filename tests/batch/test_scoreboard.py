import mistune
from bs4 import BeautifulSoup

from lexlib.batch.cli import main
from lexlib.results import folder

README = "A\n<!-- verdicts -->old<!-- /verdicts -->\nB\n<!-- speed -->\n<!-- /speed -->\nC\n"
BENCHMARKS = """case,peer,ours_s,peer_s,ratio,ours_peak_mb,note,headline
lmer: one,slow,1,50,50,9,,Fit (1 | item)
lmer: one,quick,1,8,8,9,extrapolated from 2 epochs,Fit (1 | item)
lmer: easy,slow,1,90,90,9,,
lmer: hard,slow,2,1,0.5,9,,Fit a hard one
som: alone,absent,1,,,9,peer not run,Train a map
"""


def rows(markdown):
    page = BeautifulSoup(mistune.html(markdown), "html.parser")
    return [[cell.text for cell in row("td")] for row in page("tr") if row("td")]


def test_the_scoreboard_shows_the_paper_runs(project, capsys):
    assert main(["scoreboard"]) == 2
    notebook = project / "notebooks" / "reading.ipynb"
    claim = "<b>&amp; *y* | x_1_ $2$"
    notebook.write_text(notebook.read_text().replace("y rises with x", claim))
    assert main(["run", "reading", "--profile", "paper"]) == 0
    (project / "README.md").write_text(README)
    (project / "results" / "benchmarks.csv").write_text(BENCHMARKS)
    assert main(["scoreboard"]) == 0

    board = (project / "results" / "README.md").read_text()
    saved = folder.read_table(project / "results/paper/reading/claims.csv").iloc[0]
    ours = f"slope: {saved.estimate:.3g} [{saved.low:.3g}, {saved.high:.3g}]"
    assert ["1", claim, "a rise", ours, "reproduced"] in rows(board)
    assert board.index("These are reconstructions") < board.index("| Study")
    page = BeautifulSoup(mistune.html(board), "html.parser")
    links = {a["href"] for a in page("a")} | {image["src"] for image in page("img")}
    assert {"paper/reading/reading.ipynb", "paper/reading/figures/slope.png"} <= links
    assert all((project / "results" / link).exists() for link in links - {"../docs/verdicts.md"})

    readme = (project / "README.md").read_text()
    assert "[A toy reading study](notebooks/reading.ipynb)" in readme
    assert readme.startswith("A\n") and "\nB\n" in readme and readme.endswith("\nC\n")
    study, total, *speed = rows(readme)
    assert study[1:] == total[1:] == ["1", "0", "0", "1"]
    assert speed == [
        ["Fit (1 | item)", "1 s", "quick (extrapolated)", "8.0×"],
        ["Fit a hard one", "2 s", "slow", "0.50×"],
    ]
    assert main(["scoreboard"]) == 0
    assert (project / "README.md").read_text() == readme

    (project / "results" / "README.md").write_text("My notes")
    assert main(["scoreboard"]) == 2
    assert (project / "results" / "README.md").read_text() == "My notes"
    (project / "results/paper/reading/claims.csv").write_text("id\n")
    assert main(["scoreboard"]) == 2
    assert "altered" in capsys.readouterr().err
