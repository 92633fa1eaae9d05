"""Each text feature beside its peer: on short and long input, and through each way in."""

import functools
import pickle

import jieba_fast_dat.analyse
import pytest
import rjieba

import pykernel as pk
from benchmarks import peers
from benchmarks.bench_segment import forget_strings
from benchmarks.contenders import MODELS, PEERS
from benchmarks.processes import output_of
from benchmarks.report import duration, ratio
from benchmarks.timing import quickest
from pykernel.compat import jieba

CALLS = {
    "`pk.cut`": (pk.cut, "rjieba", rjieba.cut),
    "`jieba.lcut`": (jieba.lcut, "rjieba", rjieba.cut),
    "`jieba.posseg.lcut`": (jieba.posseg.lcut, "rjieba", rjieba.tag),
    "`jieba.analyse.extract_tags`": (
        jieba.analyse.extract_tags,
        "jieba-fast-dat",
        jieba_fast_dat.analyse.extract_tags,
    ),
}
CUT_SCRIPT = """
import sys, rjieba
for line in open(sys.argv[1], encoding="utf-8"):
    sys.stdout.write(" ".join(rjieba.cut(line)))
"""
LABEL_SCRIPT = r"""
import sys, fasttext, rjieba
predict = fasttext.load_model(sys.argv[2]).f.predict
for line in open(sys.argv[1], encoding="utf-8"):
    (probability, label), = predict(" ".join(rjieba.cut(line)), 1, 0.0, "strict")
    sys.stdout.write(f"{label}\t{probability:.3f}\t{line}")
"""


def beside(ours, theirs):
    return duration(ours) + ("" if theirs is None else ratio(theirs, ours))


def time_sizes(report, corpora, name, ours, peer, theirs):
    text = "".join(corpora.labelled("phones", "test")[0])
    report.add("one call", name, "beside", peer)
    for size in 10, 100, 1000:
        pieces = [text[i : i + size] for i in range(0, min(1000 * size, 60_000), size)]
        runs = (lambda one=one, pieces=pieces: [*map(one, pieces)] for one in (ours, theirs))
        times = (quickest(run, forget_strings) / len(pieces) for run in runs)
        report.add("one call", name, f"{size:,} characters", beside(*times))


@pytest.mark.parametrize("name", CALLS)
def test_calls(report, corpora, name):
    time_sizes(report, corpora, name, *CALLS[name])


def test_polarity(report, corpora, tmp_path):
    theirs = PEERS["fastText"](*corpora.labelled("shopping", "train"), tmp_path)
    time_sizes(report, corpora, "`pk.polarity`", pk.polarity, "fastText", theirs.one)


def life_cycle(fit, texts, labels, folder):
    """The fitted model, and the time of each step that it has."""
    model, path = fit(texts, labels, folder), folder / "model"
    steps = {"a batch of all": lambda: model.batch(texts)}
    if model.save:
        steps |= {
            "`fit`, a tenth": lambda: fit(texts[::10], labels[::10], folder),
            "`fit`": lambda: fit(texts, labels, folder),
            "`save`": lambda: model.save(path),
            "`load`": lambda: model.load(path),
        }
    if model.picklable is not None:
        steps["pickle and back"] = lambda: pickle.loads(pickle.dumps(model.picklable))
    times = {step: quickest(run) for step, run in steps.items()}
    return fit(texts, labels, folder), times


@pytest.fixture(scope="module")
def live(corpora, tmp_path_factory):
    # The stand-in is far larger, and NearestCentroid makes its matrix dense.
    books = [part[:: 1 + len(part) // 2000] for part in corpora.labelled("books", "train")]
    return functools.cache(lambda fit: life_cycle(fit, *books, tmp_path_factory.mktemp("model")))


@pytest.mark.parametrize("name", MODELS)
def test_models(report, corpora, live, name):
    fit, peer = MODELS[name]
    (ours, times), (theirs, their_times) = live(fit), live(PEERS[peer])
    time_sizes(report, corpora, name, ours.one, peer, theirs.one)
    for step, time in times.items():
        report.add("life cycle", name, step, beside(time, their_times.get(step)))


@pytest.mark.parametrize("command", ["cut", "polarity", "predict"])
def test_commands(report, corpora, tmp_path, command):
    texts, row = tmp_path / "in.txt", f"`pykernel {command}`"
    ours, theirs = ["-m", "pykernel", command, texts], ["-c", CUT_SCRIPT, texts]
    if command != "cut":
        train = corpora.labelled("tnews" if command == "predict" else "shopping", "train")
        peers.fit_fasttext(*train, tmp_path).save_model(str(tmp_path / "theirs"))
        theirs = ["-c", LABEL_SCRIPT, texts, tmp_path / "theirs"]
    if command == "predict":
        pk.classify.TextClassifier().fit(*train).save(tmp_path / "ours")
        ours += ["--model", tmp_path / "ours"]
    lines = corpora.lines("posts")
    for count in 1, 10_000, 100_000:
        texts.write_text("".join(f"{line}\n" for line in lines[:count]), encoding="utf-8")
        times = (quickest(functools.partial(output_of, *words)) for words in (ours, theirs))
        report.add("commands", row, f"posts: {len(lines[:count]):,}", beside(*times))
