"""In a service: requests over loopback, Ctrl-C, and each feature on short and long input."""

import http.client
import json
import os
import pickle
import socket
import subprocess
import sys
import time
import timeit
from pathlib import Path

import numpy as np
import pytest

import pykernel as pk
from benchmarks import peers
from benchmarks.endless import ENDLESS, interrupted
from benchmarks.report import duration
from pykernel import sentiment
from pykernel.classify import METHODS, TextClassifier
from pykernel.compat import jieba

ROOT = Path(__file__).parent.parent
APPS = {"pykernel": "examples.service:app", "rjieba + scikit-learn": "benchmarks.peer_service:app"}


@pytest.fixture(scope="module")
def files(corpora, tmp_path_factory):
    folder, train = tmp_path_factory.mktemp("service"), corpora.labelled("tnews", "train")
    TextClassifier().fit(*train).save(folder / "model")
    (folder / "pipeline").write_bytes(pickle.dumps(peers.fit_pipeline(*train)))
    return {"MODEL": str(folder / "model"), "PIPELINE": str(folder / "pipeline")}


@pytest.mark.parametrize("tool", APPS)
def test_requests(report, corpora, files, tool):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.listen()
        command = [
            sys.executable,
            "-m",
            "uvicorn",
            APPS[tool],
            "--fd",
            str(listener.fileno()),
            "--log-level",
            "error",
        ]
        server = subprocess.Popen(
            command, cwd=ROOT, env=os.environ | files, pass_fds=[listener.fileno()]
        )
        connection, times = http.client.HTTPConnection(*listener.getsockname(), timeout=60), []
        try:
            for text in corpora.labelled("tnews", "test")[0][:3200]:
                body, start = json.dumps({"text": text}).encode(), time.perf_counter()
                connection.request("POST", "/classify", body, {"Content-Type": "application/json"})
                assert b"label" in connection.getresponse().read()
                times.append(time.perf_counter() - start)
        finally:
            connection.close()
            server.terminate()
            server.wait()
    for share in 50, 99:
        report.add("service", f"p{share}", tool, float(np.percentile(times[200:], share)))


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c(report, name):
    printed = subprocess.check_output(
        [sys.executable, "-c", interrupted(name)], cwd=ROOT, text=True
    )
    report.add("interrupts", name, "from Ctrl-C to the stop", float(printed.split()[-1]))


def text_classifier(method):
    return lambda texts, labels: TextClassifier(method).fit(texts, labels)


MODELS = {
    **{f"`TextClassifier`, {method}": text_classifier(method) for method in METHODS},
    "`TextVectorizer`": lambda texts, _: pk.features.TextVectorizer().fit(texts),
    "`LexiconPolarity`": lambda texts, _: sentiment.LexiconPolarity().fit(texts),
    "`HierarchicalPolarity`": lambda *data: sentiment.HierarchicalPolarity().fit(*data),
    "`SubjectivityClassifier`": lambda texts, y: sentiment.SubjectivityClassifier().fit(
        texts, np.equal(y, "positive")
    ),
    "`BayesEmotion`": lambda *_: sentiment.BayesEmotion().fit(),
    "`MIEmotion`": lambda texts, _: sentiment.MIEmotion().fit(texts),
}
CALLS = {
    "`pk.cut`": pk.cut,
    "`pk.polarity`": pk.polarity,
    "`jieba.lcut`": jieba.lcut,
    "`jieba.posseg.lcut`": jieba.posseg.lcut,
    "`jieba.analyse.extract_tags`": jieba.analyse.extract_tags,
}


def quickest(run, number=1):
    return min(timeit.repeat(run, number=number, repeat=3)) / number


def time_sizes(report, corpora, name, one):
    text = "".join(corpora.labelled("phones", "test")[0])
    for size in 10, 100, 1000:
        pieces = [text[i : i + size] for i in range(0, 60 * size, size)]
        time = quickest(lambda pieces=pieces: [*map(one, pieces)]) / len(pieces)
        report.add("one call", name, f"{size:,} characters", duration(time))


@pytest.mark.parametrize("name", CALLS)
def test_calls(report, corpora, name):
    time_sizes(report, corpora, name, CALLS[name])


@pytest.mark.parametrize("name", MODELS)
def test_models(report, corpora, tmp_path, name):
    (texts, labels), path = corpora.labelled("books", "train"), tmp_path / "model"
    model = MODELS[name](texts, labels)
    batch = getattr(model, "predict", None) or model.transform
    time_sizes(report, corpora, name, getattr(model, "predict_one", lambda text: batch([text])))
    steps = {
        "`fit`, a tenth": lambda: MODELS[name](texts[::10], labels[::10]),
        "`fit`": lambda: MODELS[name](texts, labels),
        "a batch of all": lambda: batch(texts),
        "`save`": lambda: model.save(path),
        "`load`": lambda: pk.load(path),
        "pickle and back": lambda: pickle.loads(pickle.dumps(model)),
    }
    for step, run in steps.items():
        report.add("life cycle", name, step, duration(quickest(run)))


@pytest.mark.parametrize("command", ["cut", "polarity", "predict"])
def test_commands(report, corpora, files, tmp_path, command):
    lines, options = corpora.lines("posts"), ["--model", files["MODEL"]] * (command == "predict")
    for count in 1, 10_000, 100_000:
        (tmp_path / "in.txt").write_text("\n".join(lines[:count]), encoding="utf-8")
        words = [sys.executable, "-m", "pykernel", command, tmp_path / "in.txt", *options]
        time = quickest(
            lambda words=words: subprocess.run(words, cwd=ROOT, check=True, capture_output=True)
        )
        report.add("commands", f"`pykernel {command}`", f"posts: {count:,}", duration(time))
