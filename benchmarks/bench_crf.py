"""The CRFsuite drop-in, on chunking."""

import functools

import pytest
import sklearn_crfsuite

from pykernel.compat import sklearn_crfsuite as ours

THEIRS, THREADED = "sklearn-crfsuite", "pykernel, 2 threads"
SETTINGS = {
    "c2 = 1": {"c2": 1},
    "c1 = c2 = 0.1, 100 iterations": {"c1": 0.1, "c2": 0.1, "max_iterations": 100},
    "perceptron, 20 iterations": {"algorithm": "ap", "max_iterations": 20},
}


def window_features(rows):
    """The usual 19: words and tags at offsets -2 to 2, with pairs of words, and runs of tags."""
    words, tags = (["", "", *(row[column] for row in rows), "", ""] for column in (0, 1))
    templates = [
        *((f"w{k}", words, k, 1) for k in range(5)),
        *((f"ww{k}", words, k, 2) for k in (1, 2)),
        *((f"{'t' * n}{k}", tags, k, n) for n in (1, 2, 3) for k in range(6 - n)),
    ]
    return [
        {name: "|".join(column[i + k : i + k + n]) for name, column, k, n in templates}
        for i in range(len(rows))
    ]


@pytest.fixture(scope="module")
def data(corpora):
    parts = [corpora.chunked(part) for part in ("train", "test")]
    return [
        ([*map(window_features, part)], [[row[2] for row in rows] for rows in part])
        for part in parts
    ]


@pytest.fixture(scope="module")
def fit(data):
    @functools.cache
    def fit(tool, setting):
        kind = sklearn_crfsuite.CRF if tool == THEIRS else ours.CRF
        threads = {"n_jobs": 2} if tool == THREADED else {}
        return kind(**SETTINGS[setting], **threads).fit(*data[0])

    return fit


@pytest.mark.parametrize("tool", ["pykernel", THREADED, THEIRS])
@pytest.mark.parametrize("setting", SETTINGS)
def test_fit(measure, report, data, fit, setting, tool):
    if tool == THREADED and "perceptron" in setting:
        pytest.skip("the perceptron has no threads")
    model = measure("crf fit", setting, tool, lambda: fit(tool, setting), rounds=1)
    last = model.training_log_.last_iteration
    figures = f"{model.score(*data[1]):.4f}, {last['loss']:,.1f} after {last['num']}"
    report.add("crf quality", setting, tool, figures)


@pytest.mark.parametrize("tool", ["pykernel", THEIRS])
@pytest.mark.parametrize("call", ["predict", "predict_marginals", "tag", "open"])
def test_predict(measure, data, fit, call, tool):
    X, y = data[1]
    model = type(fit(tool, "c2 = 1"))(model_filename=fit(THEIRS, "c2 = 1").modelfile.name)
    if call == "open":
        run = functools.partial(type(model.tagger_)().open, model.model_filename)
        measure("crf predict", "`Tagger.open`, once", tool, run)
    elif call == "tag":
        run = functools.partial(map, model.tagger_.tag, X)
        measure("crf predict", "`Tagger.tag`", tool, lambda: [*run()], units=sum(map(len, y)))
    else:
        run = functools.partial(getattr(model, call), X)
        measure("crf predict", f"`{call}`", tool, run, units=sum(map(len, y)))
