"""The files that describe the project agree with each other."""

import tomllib
from pathlib import Path

import nbformat
import pytest
import yaml
from packaging.requirements import Requirement

from lexlib.results import profiles

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def specifiers(lines):
    wanted = [Requirement(line) for line in lines if line and not line.startswith("#")]
    return {r.name.lower().replace("_", "-").removesuffix("-base"): r.specifier for r in wanted}


PINS = specifiers((ROOT / "constraints.txt").read_text().splitlines())


def test_every_dependency_is_pinned_within_its_range():
    extras = sum(PROJECT["optional-dependencies"].values(), [])
    for name, allowed in specifiers(PROJECT["dependencies"] + extras).items():
        (pin,) = PINS[name]
        assert pin.operator == "==" and pin.version in allowed, name


def test_the_conda_environment_is_in_step():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert listed[0] == "python=3.12"  # Binder takes no range
    conda = specifiers(line for line in listed[1:] if isinstance(line, str))
    pip = specifiers(PROJECT["dependencies"])
    assert conda.keys() - {"pip"} == pip.keys()
    for name, allowed in pip.items():
        assert conda[name] in (allowed, PINS[name]), name


def test_the_citation_has_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert citation["version"] == PROJECT["version"]


@pytest.mark.parametrize("study", profiles.STUDIES)
def test_a_notebooks_defaults_are_the_offline_profile(study):
    assert profiles.defaults(study) == profiles.settings(study)["offline"]
    for name in ("offline", "paper", "smoke"):
        assert profiles.name_of(study, profiles.resolve(study, name)) == name


@pytest.mark.parametrize("study", profiles.STUDIES)
def test_source_notebooks_are_valid_and_hold_no_outputs(study):
    notebook = nbformat.read(profiles.notebook(study), as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
