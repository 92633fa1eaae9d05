import numpy as np
import pytest
import rjieba
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2, mutual_info_classif

import pykernel as pk
from benchmarks.baselines import features as plain
from pykernel import features
from pykernel.features import TextVectorizer
from pykernel.features.selection import SCORES

VECTORIZERS = {
    "pykernel": lambda texts: TextVectorizer().fit_transform(texts),
    "rjieba + CountVectorizer": lambda texts: CountVectorizer(analyzer=rjieba.cut).fit_transform(
        texts
    ),
    "`pk.cut` + plain Python": lambda texts: plain.tf_idf([pk.cut(text) for text in texts]),
}


@pytest.mark.parametrize("tool", VECTORIZERS)
@pytest.mark.parametrize("name", ["fudan", "tnews", "shopping"])
def test_fit_transform(measure, corpora, name, tool):
    texts, _ = corpora.labelled(name, "train")
    if "plain" in tool and name == "fudan":
        texts = texts[::10]
    size, vectorize = sum(map(len, texts)), VECTORIZERS[tool]
    measure("vectorize", corpora.title(name), tool, lambda: vectorize(texts), units=size, rounds=3)


@pytest.fixture(scope="module")
def matrix(corpora):
    texts, labels = corpora.labelled("fudan", "train")
    return TextVectorizer(max_features=160_000).fit_transform(texts), np.array(labels)


@pytest.mark.parametrize("tool", ["pykernel", "scikit-learn's `chi2`", "plain Python"])
@pytest.mark.parametrize("score", SCORES)
def test_score(measure, matrix, score, tool):
    X, y = matrix
    if tool == "plain Python":
        documents, labels = [row.indices.tolist() for row in X], y.tolist()
        function = getattr(plain, score)

        def run():
            return [function(table) for table in plain.contingencies(documents, labels, X.shape[1])]

        measure("scores", f"`{score}`", tool, run, rounds=1)
    else:
        function = getattr(features, score) if tool == "pykernel" else chi2
        measure("scores", f"`{score}`", tool, lambda: function(X, y), rounds=9)


def test_information_gain_is_mutual_info_classif(report, matrix):
    X, y = matrix
    present = X[:, ::40].sign()
    difference = np.abs(
        features.information_gain(present, y) - mutual_info_classif(present, y)
    ).max()
    assert difference < 1e-12
    row = f"largest difference, over {present.shape[1]:,} columns of 0 and 1"
    report.add("gain", row, "`information_gain` against `mutual_info_classif`", f"{difference:.0e}")
