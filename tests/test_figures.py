import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats as scipy_stats

from lexlib import figures, stats


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_marginal_plot_draws_the_fits_own_numbers():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=40), "kind": ["a", "b"] * 20})
    table["y"] = table.x * (table.kind == "b") + rng.normal(size=40)
    fit = stats.lm("y ~ x * kind", table)
    _, ax = figures.new()
    drawn = figures.marginal(fit, "x", "kind", at={"x": [0, 1]}, ax=ax)
    for line, band, (kind, rows) in zip(
        ax.lines, ax.collections, drawn.groupby("kind"), strict=True
    ):
        expected = fit.predict(pd.DataFrame({"x": [0, 1], "kind": kind}))
        np.testing.assert_allclose(line.get_ydata(), expected.estimate)
        heights = band.get_paths()[0].vertices[:, 1]
        assert (heights.min(), heights.max()) == (rows.low.min(), rows.high.max())
        assert line.get_label() == kind
    assert [line.get_color() for line in ax.lines] == list(figures.COLOURS[:2])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x", "y")


def test_categories_keep_their_order_and_stay_text(tmp_path):
    names = pd.Categorical([r"$\b$", "low"], ["low", r"$\b$"])
    table = pd.DataFrame({"x": names, "estimate": [2, 1], "low": [1, 0], "high": [3, 2]})
    fig, ax = figures.new()
    figures.estimates(table, "x", ax=ax)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["low", r"$\b$"]
    assert list(ax.lines[0].get_ydata()) == [1, 2]
    figures.save(fig, tmp_path / "a.png", tmp_path / "a.pdf")
    assert b"CreationDate" not in (tmp_path / "a.pdf").read_bytes()


def test_means_allow_for_the_unit_named():
    table = pd.DataFrame({"cell": "a", "item": [1, 1, 1, 2, 3], "y": [0, 0, 0, 3, 6]})
    (row,) = figures.means(table, "y", "cell", over="item").itertuples()
    assert (row.estimate, row.n) == (1.8, 5)
    se = np.sqrt(1.5 * (5.4**2 + 1.2**2 + 4.2**2)) / 5  # from the items' summed deviations
    assert (row.low, row.high) == pytest.approx((0, 1.8 + scipy_stats.t.ppf(0.975, 2) * se))


def test_a_singular_fit_leaves_its_plot_clean():
    table = pd.DataFrame({"x": [0, 1, 2] * 4, "y": [0, 2, 1] * 4, "group": np.repeat(range(4), 3)})
    _, ax = figures.new()
    figures.marginal(fit := stats.lmer("y ~ x + (1 | group)", table), "x", ax=ax)
    assert fit.singular and not ax.texts


@pytest.fixture(scope="module")
def choices():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=600), "kind": ["hf", "lf"] * 300})
    table["subject"] = np.repeat(range(20), 30)
    return table.assign(y=1 * (rng.logistic(size=600) < 2 + 2 * table.x))


def test_a_logistic_fit_is_drawn_over_its_data_in_the_readers_words(choices):
    fit = stats.glmer("y ~ x + kind + (1 | subject)", choices)
    _, ax = figures.new()
    names = {"hf": "Common", "lf": "Rare", "x": "Dose", "y": "Accuracy"}
    drawn = figures.marginal(fit, "x", "kind", ax=ax, observed=True, labels=names)
    data = drawn[drawn.shows == "data"]
    assert np.average(data.estimate, weights=data.n) == pytest.approx(choices.y.mean())
    assert_allclose(ax.containers[0][0].get_ydata().astype(float), data.estimate[:8])
    assert [text.get_text() for text in ax.get_legend().texts] == ["Common", "Rare", "Observed"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Dose", "Accuracy")


def test_no_impossible_value_is_drawn(choices):
    fit = stats.lm("y ~ x", choices)
    assert fit.marginal("x").high.max() > 1
    assert figures.marginal(fit, "x").high.max() == 1
    assert figures.marginal(fit, "x", bounds=(0.5, 2)).low.min() == 0.5


@pytest.mark.parametrize("x", ["x", "kind"])
def test_a_density_holds_every_row_on_the_scale_drawn(choices, x):
    fit = stats.lm("log(rt) ~ x + kind", choices.assign(rt=600 + 50 * choices.y + choices.x))
    _, ax = figures.new()
    drawn = figures.marginal(fit, x, ax=ax, observed="density", transform=np.exp)
    assert ax.collections[0].get_array().sum() == 600 and drawn.estimate.between(580, 700).all()
    assert ax.get_ylabel() == "rt"


def test_diagnostics_draw_the_residuals_and_each_groups_modes(choices):
    fit = stats.lmer("x ~ y + (1 | subject)", choices.assign(x=choices.x + choices.subject))
    normality, *_, modes = figures.diagnostics(fit).axes
    assert normality.lines[1].get_ydata()[-1] == fit.scaled_residuals().max()
    assert_allclose(modes.lines[1].get_ydata(), np.sort(fit.modes["subject"].iloc[:, 0]))
