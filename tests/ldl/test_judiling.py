"""JudiLingMeasures' measures against plain statements of their definitions."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy, rankdata

from lexlib import ldl
from lexlib.ldl import judiling


def cosines(rows, one):
    return rows @ one / np.linalg.norm(rows, axis=1) / np.linalg.norm(one)


def uncertainty(values):
    return ((values - values.min()) / np.ptp(values)) @ (rankdata(values) - 1)


def travelled(points):
    return np.linalg.norm(np.diff(points, axis=0, prepend=0), axis=1).sum()


def bits(supports):
    return entropy(np.clip(supports, 0, None), base=2)


@pytest.fixture(params=[0, 1])
def model(request):
    rng = np.random.default_rng(request.param)
    words = sorted({"".join(rng.choice(list("abc"), rng.integers(2, 6))) for _ in range(40)})
    return ldl.fit(words, rng.normal(0.5, 1, (len(words), 12)))


def positional(model, chat, path):
    c = model.cues.matrix.toarray()
    inverse = np.linalg.solve(c.T @ c + 0.02 * np.eye(c.shape[1]), c.T)
    have = [[gold[t : t + 1] == [cue] for gold in model.cues.paths] for t, cue in enumerate(path)]
    return np.array(have) @ (chat @ inverse)


@pytest.mark.parametrize("form", ["abcabc", "cabbac", "abx"])
def test_every_measure(model, form):
    ours = ldl.measures(model, ["ca", form], "all").iloc[1]
    f, g, s, cues = model.comprehension, model.production, model.meanings, model.align([form])
    c, path = cues.matrix.toarray()[0], [cue for cue in cues.paths[0] if cue >= 0]
    shat, chat = c @ f, c @ f @ g
    found = ldl.produce(model, [shat])
    winner = model.align(found.candidate[:1]).paths[0]
    placed = positional(model, chat, winner)
    expected = {
        "L1Shat": abs(shat).sum(),
        "L2Shat": np.linalg.norm(shat),
        "L1Chat": abs(chat).sum(),
        "SemanticDensity": np.sort(np.corrcoef(shat, s)[0, 1:])[-8:].mean(),
        "ComprehensionUncertainty": uncertainty(cosines(s, shat)),
        "ProductionUncertainty": uncertainty(cosines(model.cues.matrix.toarray(), chat)),
        "DistanceTravelledF": travelled(f[path]),
        "DistanceTravelledG": travelled(g.T[path]),
        "FunctionalLoad": np.corrcoef(shat, f[path])[0, 1:].mean(),
        "CPrecision": np.corrcoef(chat, c)[0, 1],
        "SemanticSupportForForm": chat[path].sum(),
        "LastSupport": chat[path[-1]] * (cues.paths[0][-1] >= 0),
        "TargetPathEntropy": bits(chat[path]),
        "TargetPathSum": positional(model, chat, cues.paths[0]).sum(),
        "PathCounts": len(found),
        "PathSum": placed.sum(),
        "PathSumChat": chat[winner].sum(),
        "MeanWordSupport": placed.mean(),
        "WithinPathEntropies": bits(placed),
        "lwlr": len(winner) / placed.min(),
        "lwlrChat": len(winner) / chat[winner].min(),
        "PathEntropiesSCP": bits(found.correlation),
        "PathEntropiesChat": bits(found.path_sum),
    }
    assert expected.keys() >= {*judiling.OF_FORMS, *judiling.OF_PATHS}
    assert ours[list(expected)].to_dict() == pytest.approx(expected)
    assert np.isnan(ours.TargetCorrelation) and ours.reason == "no meaning of its own"


def test_a_words_target_correlation_is_that_of_accuracy(model):
    ours = ldl.measures(model, model.forms[::-1], ["TargetCorrelation"]).TargetCorrelation
    np.testing.assert_allclose(ours[::-1], ldl.accuracy(model).correlation)


def test_the_functional_load_of_each_cue(model):
    table, shat = ldl.functional_load(model, ["abcx"]), ldl.comprehend(model, ["abcx"])[0]
    rows = pd.DataFrame(model.comprehension, model.cues.names).loc[table.cue]
    assert table.cue.tolist() == [cue for cue in ("#ab", "abc") if cue in model.cues.names]
    np.testing.assert_allclose(table.correlation, np.corrcoef(shat, rows)[0, 1:])
    np.testing.assert_allclose(table.mse, ((rows - shat) ** 2).mean(axis=1))


def test_an_item_with_no_known_cue_has_no_measure(model):
    table = ldl.measures(model, ["xyz"], "all")
    assert table.filter(ldl.ALL_MEASURES).drop(columns="PathCounts").isna().all(axis=None)
    assert table.reason[0] == "no known cue"
    assert ldl.measures(model, [], "all").empty
