import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pykernel as pk
from pykernel.classify import TextClassifier
from pykernel.compat import jieba
from pykernel.features import TextVectorizer
from pykernel.neighbors import CosineIndex
from pykernel.segment import default_segmenter


@pytest.fixture(scope="module", params=["fudan", "shopping"])
def calls(request, corpora):
    """Each batch call, as a function of n_jobs that gives something to compare."""
    texts, labels = corpora.labelled(request.param, "train")
    if request.param == "fudan":
        texts, labels = texts[::3], labels[::3]
    vectorizer, classifier = TextVectorizer(), TextClassifier().fit(texts, labels)
    X = vectorizer.fit_transform(texts)
    index, Q = CosineIndex(X), X[:10_000]
    return corpora.title(request.param), {
        "cut_batch": lambda n: default_segmenter().cut_batch(texts, n),
        "fit_transform": lambda n: TextVectorizer(n_jobs=n).fit_transform(texts).data,
        "transform": lambda n: vectorizer.set_params(n_jobs=n).transform(texts).data,
        "search": lambda n: index.search(Q, 10, n)[1],
        "predict_proba": lambda n: classifier.set_params(n_jobs=n).predict_proba(texts),
    }


@pytest.mark.parametrize("n_jobs", [2, 1])
@pytest.mark.parametrize(
    "name", ["cut_batch", "fit_transform", "transform", "search", "predict_proba"]
)
def test_threads(measure, calls, name, n_jobs):
    corpus, call = calls[0], calls[1][name]
    kept = []  # freeing a result is not part of the call

    def run():
        kept.append(call(n_jobs))

    measure("threads", f"`{name}`, {corpus}", f"n_jobs={n_jobs}", run, rounds=11, setup=kept.clear)
    expected = call(1)
    assert kept[-1] == expected if name == "cut_batch" else np.array_equal(kept[-1], expected)


@pytest.mark.skipif(sys._is_gil_enabled(), reason="needs a free-threaded Python")
@pytest.mark.parametrize("threads", [2, 1])
@pytest.mark.parametrize("call", ["`pk.cut`", "`pk.polarity`", "`predict_one`", "`jieba.lcut`"])
def test_python_threads(measure, corpora, call, threads):
    texts = corpora.lines("shopping")
    answer = {"`pk.cut`": pk.cut, "`pk.polarity`": pk.polarity, "`jieba.lcut`": jieba.lcut}.get(
        call
    )
    answer = answer or TextClassifier().fit(*corpora.labelled("shopping", "train")).predict_one

    def serve(part):
        for text in part:
            answer(text)

    halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    with ThreadPoolExecutor(threads) as pool:
        where = "python threads", call, "two threads" if threads == 2 else "one thread"
        measure(*where, lambda: list(pool.map(serve, halves)), units=len(texts), rounds=9)
