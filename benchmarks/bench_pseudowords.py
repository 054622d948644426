"""LDL on the most frequent English words, against plain SciPy and the one Python package."""

import numpy as np
from harness import Case, Peer, Timing, timed

from lexlib import data, ldl

SEMANTIC = ["ALC", "NNC", "EDNN"]


def lexicon(words, dimensions, items=0):
    """Real forms and random meanings, since the time does not depend on what words mean."""
    table = data.english().query("word.str.len() > 1")[:words]
    table = table.assign(pronunciation=ldl.unstressed(table.pronunciation))
    meanings = np.random.default_rng(0).normal(0.1, 1, (words, dimensions))
    made = data.bundled.table("ldl/pseudowords.tsv")[:items]
    return table, meanings, made.assign(pronunciation=ldl.unstressed(made.pronunciation))


def warm_up():
    table, meanings, _ = lexicon(50, 10)
    model = ldl.fit(table.pronunciation, meanings)
    return ldl.accuracy(model), ldl.measures(model)


def comprehension():
    table, meanings, items = lexicon(20_000, 300, 10_000)

    def work():
        model = ldl.fit(table.pronunciation, meanings)
        strict = ldl.accuracy(model).strict.to_numpy()
        return strict, ldl.measures(model, items.pronunciation, SEMANTIC)[SEMANTIC].to_numpy()

    return timed(work, warm_up)


def plain_comprehension():
    """Sparse LU, and float64 products in blocks of 1,000."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    table, s, items = lexicon(20_000, 300, 10_000)

    def standard(x):
        x = x - x.mean(axis=1, keepdims=True)
        with np.errstate(invalid="ignore"):
            return x / np.linalg.norm(x, axis=1, keepdims=True)

    def work():
        cues = ldl.cue_matrix(table.pronunciation)
        c = cues.matrix
        gram = (c.T @ c + 0.02 * sparse.eye_array(c.shape[1])).tocsc()
        lu = splu(gram, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        f, z, squares = lu.solve(c.T @ s), standard(s), (s * s).sum(axis=1)
        best = [(block @ z.T).argmax(axis=1) for block in np.split(standard(c @ f), 20)]
        rows = []
        for block in np.array_split(cues.align(items.pronunciation).matrix @ f, 10):
            r, near = standard(block) @ z.T, (block @ s.T - squares / 2).argmax(axis=1)
            distance = np.where(block.any(axis=1), np.linalg.norm(block - s[near], axis=1), np.nan)
            rows.append(np.c_[r.mean(axis=1), r.max(axis=1), distance])
        return np.concatenate(best) == np.arange(len(s)), np.vstack(rows)

    return timed(work, lambda: None)


def same_answers(ours, theirs):
    np.testing.assert_array_equal(ours[0], theirs[0])
    np.testing.assert_allclose(ours[1], theirs[1], rtol=0, atol=1e-8)
    return f"the same words understood; {len(ours[1]):,} items' measures agree to 1e-8"


def spellings():
    """The package counts a repeated cue twice, so these words have none."""
    table, meanings, _ = lexicon(1100, 300)
    simple = [len(set(path)) == len(path) for path in ldl.cue_matrix(table.word).paths]
    return table.word[simple].tolist()[:1000], meanings[:1000]


def pseudoinverse():
    words, meanings = spellings()
    return timed(lambda: ldl.comprehend(ldl.fit(words, meanings, "pinv")))


def package():
    import xarray
    from discriminative_lexicon_model import mapping

    words, meanings = spellings()
    s = xarray.DataArray(meanings, coords={"word": words, "semantics": range(300)})

    def work():
        c = mapping.gen_cmat(words, count=False)
        return c.to_numpy() @ mapping.gen_fmat(c, s).to_numpy()

    return timed(work, lambda: None)


def same_estimates(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)
    return "estimated meanings agree to 1e-6"


def with_accuracy(run, found):
    note = (
        f"production accuracy {(found.produced == found.form).mean():.3f} on {len(found):,} words"
    )
    return Timing(run.seconds, None, note)


def path_learning():
    table, meanings, _ = lexicon(2000, 300)
    search = ldl.Search("positional", 0.01)

    def work():
        return ldl.measures(ldl.fit(table.pronunciation, meanings), names=["SCPP"], search=search)

    run = timed(work, warm_up)
    return with_accuracy(run, run.result)


def all_seven():
    table, meanings, items = lexicon(20_000, 1500, 10_000)

    def work():
        model = ldl.fit(table.pronunciation, meanings, spellings=table.word)
        ldl.measures(model, items.pronunciation, spellings=items.word)
        return model

    run = timed(work, warm_up)
    forms, aims = table.pronunciation[::40], meanings[::40]
    return with_accuracy(run, ldl.measures(run.result, forms, ["SCPP"], meanings=aims))


def predictors():
    """The costly steps of `predict`'s LDL columns, with nothing cached."""
    table, meanings, _ = lexicon(30_000, 100)
    items, counts = (
        data.english().word[30_000:70_000],
        table.per_million / table.per_million.median(),
    )
    names = ["NNC", "EDNN", "SemanticDensity", "FunctionalLoad", "L1Chat", "DistanceTravelledF"]

    def work():
        practised = ldl.fit(table.word, meanings, n=5, ridge=3 / counts.max(), frequencies=counts)
        ldl.measures(practised, items, ["L2Shat"])
        ldl.measures(ldl.fit(table.word, meanings, ridge=3), items, names)

    return timed(work, warm_up)


CASES = [
    Case(
        "ldl: fit, accuracy, ALC, NNC and EDNN; 20,000 words x 300, 10,000 pseudowords",
        comprehension,
        [Peer("plain SciPy", plain_comprehension, same_answers)],
        headline="Fit LDL to 20,000 words, and measure 10,000 pseudowords",
    ),
    Case(
        "ldl: cues and pseudoinverse; 1,000 words x 300",
        pseudoinverse,
        [Peer("discriminative_lexicon_model 2.0.1", package, same_estimates)],
    ),
    Case(
        "ldl: frequency-informed fit and JudiLing's measures; 30,000 words x 100, 40,000 items",
        predictors,
        note="random meanings",
    ),
    Case("ldl: fit and path learning; 2,000 words x 300", path_learning, note="random meanings"),
    Case(
        "ldl: fit and all seven measures; 20,000 words x 1,500, 10,000 pseudowords",
        all_seven,
        note="random meanings, which are easier to produce from than a corpus's",
    ),
]
