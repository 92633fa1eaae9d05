"""The generalized-instance classifier, and the scikit-learn and sparse_dot_topn drop-ins."""

import time

import numpy as np
import pytest
import sparse_dot_topn
from matplotlib.figure import Figure
from sklearn import feature_selection, neighbors
from sklearn.metrics import f1_score

from pykernel.classify import GISClassifier, KNNClassifier
from pykernel.compat import sklearn as ours
from pykernel.compat.sparse_dot_topn import sp_matmul_topn
from pykernel.features import TextVectorizer

MODELS = {
    "GIS": GISClassifier,
    "our exact KNN": KNNClassifier,
    "scikit-learn's": lambda: neighbors.KNeighborsClassifier(
        10, metric="cosine", weights=lambda d: 1.001 - d
    ),
}


@pytest.fixture(scope="module", params=["fudan", "tnews", "shopping"])
def task(request, corpora):
    (train, y), (test, truth) = (
        corpora.labelled(request.param, part) for part in ("train", "test")
    )
    vectorizer = TextVectorizer(min_df=2)
    X, Q = vectorizer.fit_transform(train), vectorizer.transform(test)
    return corpora.title(request.param), X, np.array(y), Q, np.array(truth)


@pytest.mark.parametrize("tool", MODELS)
def test_gis(measure, report, task, tool):
    name, X, y, Q, truth = task
    start = time.perf_counter()
    model = MODELS[tool]().fit(X, y)
    report.add("gis", f"{name}, fit", tool, time.perf_counter() - start)
    rounds = 1 if "scikit" in tool else 3
    found = measure(
        "gis", f"{name}, a query", tool, lambda: model.predict(Q), units=len(truth), rounds=rounds
    )
    scores = f"{np.mean(found == truth):.4f} ({f1_score(truth, found, average='macro'):.3f})"
    report.add("gis", f"{name}, accuracy (macro-F1)", tool, scores)


@pytest.mark.parametrize("tool", [*MODELS][:2])
@pytest.mark.parametrize("stride", [10, 1])
def test_growth(measure, report, task, stride, tool):
    name, X, y, Q, truth = task
    model, row = MODELS[tool]().fit(X[::stride], y[::stride]), f"{name}, {len(y[::stride]):,} texts"
    found = measure("gis growth", row, tool, lambda: model.predict(Q), units=len(truth), rounds=3)
    report.add("gis growth", row, f"{tool}: accuracy", f"{np.mean(found == truth):.4f}")


@pytest.mark.parametrize("task", ["fudan"], indirect=True)
def test_k1_picture(task, pictures):
    name, X, y, Q, truth = task

    def point(model):
        start = time.perf_counter()
        accuracy = np.mean(model.predict(Q) == truth)
        return (time.perf_counter() - start) / len(truth) * 1e6, accuracy

    gis, figure = GISClassifier().fit(X, y), Figure((6, 3.2), layout="constrained")
    points = {k1: point(gis.set_params(k1=k1)) for k1 in (1, 2, 3, 5, 8, 16, 32)}
    axes = figure.subplots()
    axes.plot(*zip(*points.values(), strict=True), "o-", label="GIS, marked with k1")
    axes.plot(*point(KNNClassifier().fit(X, y)), "s", label="exact KNN")
    for k1, place in points.items():
        axes.annotate(str(k1), place, (4, 4), textcoords="offset points")
    axes.set(title=name, xlabel="µs a query", ylabel="accuracy", xlim=(0, None))
    axes.legend()
    figure.savefig(pictures / "gis.png", dpi=90)


@pytest.mark.parametrize("tool", ["pykernel", "the original"])
@pytest.mark.parametrize("task", ["fudan", "tnews"], indirect=True)
def test_drop_ins(report, task, tool):
    name, X, y, Q, _ = task
    X, Q = (part.astype(np.float64) for part in (X, Q[:: 1 + Q.shape[0] // 3000]))
    mine, columns, queries, some = (
        tool == "pykernel",
        X.T.tocsr(),
        list(Q[::60]),
        X[:, ::100].sign(),
    )
    model = (ours if mine else neighbors).KNeighborsClassifier(10, metric="cosine")
    scores, product = (
        ours if mine else feature_selection,
        sp_matmul_topn if mine else sparse_dot_topn.sp_matmul_topn,
    )
    calls = {
        "`fit`": lambda: model.fit(X, y),
        f"`kneighbors`, {Q.shape[0]:,} queries": lambda: model.kneighbors(Q),
        f"`predict`, {len(queries)} single queries": lambda: [*map(model.predict, queries)],
        f"`sp_matmul_topn`, {Q.shape[0]:,} rows": lambda: product(Q, columns, 10),
        "`chi2`": lambda: scores.chi2(X, y),
        f"`mutual_info_classif`, {some.shape[1]:,} columns": lambda: scores.mutual_info_classif(
            some, y
        ),
    }
    for call, run in calls.items():
        times = []
        for _ in range(9 if call == "`fit`" else 4 if mine or "chi2" in call else 1):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
        report.add("search drop-ins", f"{name}, {call}", tool, float(np.median(times)))
