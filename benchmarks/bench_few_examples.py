"""Word vectors, few examples, uneven and several labels, and groups of texts."""

import json

import numpy as np
import pytest
import rjieba
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, Normalizer

import pykernel as pk
from benchmarks.bench_segment import forget_strings
from pykernel.classify import TextClassifier
from pykernel.cluster import TextClusterer
from pykernel.features import default_vectors

DRAWS = 5
VECTORS = {"default": "auto", "`vectors=None`": None}


@pytest.fixture(autouse=True)
def _needs_corpora(corpora):
    if not corpora.public:
        pytest.skip("needs the public corpora")


def drawn(labels, sizes, seed):
    """The places of so many texts of each class, from the commonest class."""
    random = np.random.default_rng(seed)
    names, counts = np.unique(labels, return_counts=True)
    names = names[np.argsort(-counts, kind="stable")]
    sizes = np.broadcast_to(sizes, len(names))
    of_each = (random.permutation(np.flatnonzero(labels == name)) for name in names)
    return np.concatenate([each[:size] for each, size in zip(of_each, sizes, strict=True)])


def arrays(corpora, name, part):
    texts, labels = corpora.labelled(name, part)
    return np.array(texts, object), np.array(labels)


@pytest.mark.parametrize("column", VECTORS)
@pytest.mark.parametrize(
    ("name", "size", "n_unlabelled"),
    [
        *(("tnews", 8, 0), ("tnews", 8, 10_000), ("tnews", 64, 0), ("tnews", None, 0)),
        *(("intents", 8, 0), ("fudan", 8, 0), ("fudan", None, 0)),
    ],
)
def test_few_examples(report, corpora, name, size, n_unlabelled, column):
    (texts, labels), (queries, truth) = (arrays(corpora, name, part) for part in ("train", "test"))
    scores = []
    for seed in range(DRAWS if size else 1):
        places = drawn(labels, size or len(labels), seed)
        others = np.random.default_rng(seed).permutation(np.delete(texts, places))[:n_unlabelled]
        model = TextClassifier(vectors=VECTORS[column])
        model.fit(texts[places], labels[places], unlabelled=others)
        found, confidences = zip(*model.predict_many(queries), strict=True)
        scores.append((np.mean(truth == found), np.mean(confidences)))
    row = f"{name}, {size or 'all'}" + (
        f", and {n_unlabelled:,} unlabelled" if n_unlabelled else ""
    )
    report.add("few examples", row, column, "{:.3f} ({:.2f})".format(*np.mean(scores, axis=0)))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_uneven_classes(report, corpora, class_weight):
    (texts, labels), (queries, truth) = (
        arrays(corpora, "tnews", part) for part in ("train", "test")
    )
    scores = []
    for seed in range(DRAWS):
        places = drawn(labels, np.geomspace(500, 10, 15).round().astype(int), seed)
        model = TextClassifier(class_weight=class_weight).fit(texts[places], labels[places])
        scores.append(f1_score(truth, model.predict(queries), average="macro"))
    row = f"tnews with 500 down to 10 a class, `class_weight={json.dumps(class_weight)}`: macro-F1"
    report.add("real labels", row.replace("null", "None"), "score", f"{np.mean(scores):.3f}")


def test_several_labels(report, corpora):
    train, test = (corpora.records("finance-news", part) for part in ("train", "test"))
    model = TextClassifier().fit([row["text"] for row in train], [row["labels"] for row in train])
    as_table = MultiLabelBinarizer(classes=model.classes_).fit_transform
    found = as_table(model.predict([row["text"] for row in test]))
    score = f1_score(as_table([row["labels"] for row in test]), found, average="micro")
    report.add("real labels", "finance-news, several labels: micro-F1", "score", f"{score:.3f}")


@pytest.mark.parametrize("column", VECTORS)
@pytest.mark.parametrize("name", ["tnews", "shopping"])
@pytest.mark.parametrize("call", ["fit", "predict_one"])
def test_cost_of_vectors(measure, corpora, call, name, column):
    examples, queries = corpora.labelled(name, "train"), corpora.lines(name)
    model = TextClassifier(vectors=VECTORS[column]).fit(*examples)
    cell = "cost of vectors", f"`{call}`, {name}", column
    if call == "fit":
        measure(*cell, lambda: model.fit(*examples), rounds=3)
    else:
        measure(*cell, lambda: [*map(model.predict_one, queries)], units=len(queries), rounds=9)


@pytest.mark.parametrize("tool", ["`embed`", "`pk.cut`"])
def test_embed(measure, corpora, tool):
    lines = corpora.lines("posts")

    def cut():
        for line in lines:
            pk.cut(line)

    run = cut if tool == "`pk.cut`" else lambda: default_vectors().embed(lines)
    measure("embed", "posts", tool, run, units=sum(map(len, lines)), setup=forget_strings)


def usual_pipeline(n_groups):
    return make_pipeline(
        TfidfVectorizer(analyzer=rjieba.cut, min_df=2, sublinear_tf=True),
        TruncatedSVD(100, random_state=0),
        Normalizer(),
        KMeans(n_groups, random_state=0),
    )


CLUSTERERS = {"`TextClusterer`": TextClusterer, "rjieba, TF-IDF, LSA and KMeans": usual_pipeline}


@pytest.mark.parametrize("tool", CLUSTERERS)
@pytest.mark.parametrize("name", ["tnews", "intents", "fudan"])
def test_groups(report, corpora, name, tool):
    texts, truth = corpora.labelled(name, "test")
    groups = CLUSTERERS[tool](len(set(truth))).fit_predict(texts)
    largest = np.bincount(groups).max() / len(groups)
    cell = f"{normalized_mutual_info_score(truth, groups):.3f} ({largest:.0%})"
    report.add("text groups", name, tool, cell)


@pytest.mark.parametrize("tool", CLUSTERERS)
def test_grouping_time(measure, corpora, tool):
    posts, model = corpora.lines("posts"), CLUSTERERS[tool](20)
    measure("text groups", "time, 100,000 posts", tool, lambda: model.fit(posts), rounds=3)
