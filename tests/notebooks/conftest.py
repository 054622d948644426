import sys
from pathlib import Path

import nbformat
import pytest

from lexlib.batch.cli import main
from lexlib.results import folder

ROOT = Path(__file__).parents[2]


@pytest.fixture
def smoke(tmp_path, monkeypatch):
    """Runs `lexlib run ARGUMENTS` at small size, checks that it is clean, and gives its folder.

    The downloads are hidden from the run, unless the test asks for the `published` fixture's.
    """
    monkeypatch.chdir(ROOT)

    def run(study, *arguments, data=None, jobs=1):
        monkeypatch.setenv("LEXLIB_DATA", str(data or tmp_path / "nothing"))
        out = tmp_path / f"out{len(list(tmp_path.glob('out*')))}"
        options = ["--profile", "smoke", "--out", str(out), "--jobs", str(jobs)]
        assert main(["run", study, *map(str, arguments), *options]) == 0
        place = out / study
        cells = nbformat.read(place / f"{study}.ipynb", as_version=4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", ())]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
        for name in folder.listing(place):
            for private in (ROOT, out, Path(sys.prefix)):
                assert str(private).encode() not in (place / name).read_bytes(), name
        return place

    return run
