import time

import numpy as np
import pytest

from benchmarks import peers
from benchmarks.baselines.classify import linear_scores
from benchmarks.processes import output_of, run_python
from benchmarks.report import duration
from pykernel.classify import METHODS, TextClassifier

OURS, FASTTEXT, SCIKIT = "pykernel", "rjieba + fastText", "rjieba + scikit-learn"


def calibration_error(confidences, right):
    """Over 15 equal bins: the mean gap between confidence and accuracy."""
    bins = np.minimum((confidences * 15).astype(int), 14)
    return np.abs(np.bincount(bins, confidences - right)).sum() / len(right)


class Task:
    """One corpus, and the models fitted on it so far."""

    def __init__(self, corpora, name, folder):
        self.title, self.folder, self.models = corpora.title(name), folder, {}
        self.train, self.test = (corpora.labelled(name, part) for part in ("train", "test"))

    def fit(self, tool):
        if tool == OURS:
            self.models[tool] = TextClassifier().fit(*self.train)
        elif tool == SCIKIT:
            self.models[tool] = peers.fit_pipeline(*self.train)
        else:
            self.models[tool] = peers.fit_fasttext(*self.train, self.folder)
        return self.models[tool]

    def model(self, tool):
        return self.models[tool] if tool in self.models else self.fit(tool)

    def predictor(self, tool):
        if tool == "plain Python":
            (_, vectorizer), (_, machine) = self.model(SCIKIT).steps
            terms, bias = vectorizer.get_feature_names_out(), machine.intercept_.tolist()
            idf = dict(zip(terms, vectorizer.idf_.tolist(), strict=True))
            weights = dict(zip(terms, machine.coef_.T.tolist(), strict=True))
            return lambda text: linear_scores(peers.words_and_grams(text), idf, weights, bias)
        model = self.model(tool)
        if tool == FASTTEXT:
            return peers.fasttext_predictor(model)
        return model.predict_one if tool == OURS else lambda text: model.predict([text])


@pytest.fixture(scope="module", params=["fudan", "tnews", "shopping"])
def task(request, corpora, tmp_path_factory):
    TextClassifier().fit(["好", "差"], [1, 0])  # imports are not part of any contender's time
    return Task(corpora, request.param, tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize("tool", [OURS, SCIKIT, FASTTEXT])
def test_fit(measure, report, task, tool):
    model = measure("fit", task.title, tool, lambda: task.fit(tool), rounds=1)
    texts, labels = task.test
    if tool == FASTTEXT:
        predicted = [
            best[0][1].removeprefix("__label__") for best in map(task.predictor(tool), texts)
        ]
    else:
        predicted = model.predict(texts)
    report.add("accuracy", task.title, tool, f"{np.mean(np.array(labels) == predicted):.4f}")


@pytest.mark.parametrize("method", METHODS)
def test_methods(report, task, method):
    model = task.model(OURS) if method == "linear" else TextClassifier(method).fit(*task.train)
    probabilities = model.predict_proba(task.test[0])
    right = model.classes_[probabilities.argmax(axis=1)] == task.test[1]
    error = calibration_error(probabilities.max(axis=1), right)
    model.save(task.folder / "method.pk")
    size = (task.folder / "method.pk").stat().st_size / 1e6
    report.add("methods", task.title, method, f"{right.mean():.4f}, {error:.3f}, {size:.0f} MB")


@pytest.mark.parametrize("tool", [OURS, FASTTEXT, SCIKIT, "plain Python"])
def test_predict_one(report, task, tool):
    predict, texts = task.predictor(tool), task.test[0]
    if tool not in (OURS, FASTTEXT):
        texts = texts[:: 1 + len(texts) // 500]
    for text in task.train[0][:500]:
        predict(text)
    times = []
    for text in texts:  # each once, as a service meets them
        start = time.perf_counter()
        predict(text)
        times.append(time.perf_counter() - start)
    for share in (50, 99):
        report.add("latency", f"{task.title}, p{share}", tool, float(np.percentile(times, share)))


@pytest.mark.parametrize("tool", [OURS, FASTTEXT])
def test_load_to_first_answer(measure, task, tool):
    path = str(task.folder / "served")
    if tool == OURS:
        task.model(tool).save(path)
        code = f"import pykernel; pykernel.load({path!r}).predict_one('质量很好')"
    else:
        task.model(tool).save_model(path)
        code = (
            f"import fasttext, rjieba; model = fasttext.load_model({path!r})\n"
            "model.f.predict(' '.join(rjieba.cut('质量很好')) + '\\n', 1, 0.0, 'strict')"
        )
    measure("load", task.title, tool, lambda: run_python(code), rounds=11)


FITS = """
import csv, time, pykernel as pk
with open("examples/topics.csv", encoding="utf-8") as file:
    examples = [*zip(*((row["text"], row["label"]) for row in csv.DictReader(file)))]
for _ in range(2):
    start = time.perf_counter()
    pk.classify.TextClassifier().fit(*examples)
    print(time.perf_counter() - start)
"""


def test_first_fit(report):
    first, second = np.median([[*map(float, output_of("-c", FITS).split())] for _ in range(7)], 0)
    report.add("first fit", "100 headlines", "the first", duration(first))
    report.add("first fit", "100 headlines", "the second", duration(second))
