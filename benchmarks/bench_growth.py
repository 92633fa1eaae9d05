"""How time and memory grow with awkward input."""

import sys
import textwrap

import numpy as np
import pytest

from benchmarks.processes import output_of
from benchmarks.report import duration
from benchmarks.timing import quickest
from pykernel.classify import METHODS, GISClassifier, TextClassifier
from pykernel.features import TextVectorizer
from pykernel.segment import read_dictionary


def report_growth(report, row, size, run):
    small, large = (quickest(lambda count=count: run(count)) for count in (size, 10 * size))
    report.add("growth", row, "size", f"{size:,}")
    report.add("growth", row, "time", duration(small))
    report.add("growth", row, "at ten times the size", f"{duration(large)} ({large / small:.1f}×)")


@pytest.mark.parametrize("method", ["knn", "gis"])
def test_copies(report, corpora, method):
    texts = corpora.labelled("tnews", "train")[0][:6]

    def fit(count):
        TextClassifier(method).fit(texts * (count // 6), [0, 1] * (count // 2))

    report_growth(report, f"`{method}` fit, copies of six titles", 3000, fit)


@pytest.mark.parametrize("name", ["tnews", "shopping"])
def test_gis(report, corpora, name):
    texts, labels = corpora.labelled(name, "train")
    order = np.random.default_rng(0).permutation(len(texts))
    X, y = TextVectorizer().fit_transform(texts)[order], np.array(labels)[order]
    row, size = f"`GISClassifier.fit`, rows of {name}", min(2000, len(texts) // 10)
    report_growth(report, row, size, lambda count: GISClassifier().fit(X[:count], y[:count]))


def test_a_dictionary_line(report, tmp_path):
    def read(count):
        (tmp_path / "words.txt").write_text("云" + " " * count + "端", encoding="utf-8")
        read_dictionary(tmp_path / "words.txt")

    report_growth(report, "`read_dictionary`, spaces in a line", 30_000, read)


PREPARE = """
    import pathlib, re, numpy as np, pykernel as pk
    from scipy import sparse
    from benchmarks.corpora import Corpora
    from pykernel.classify import TextClassifier
    titles, labels = Corpora(pathlib.Path({folder!r})).labelled("tnews", "train")
    small = TextClassifier().fit(titles[::100], labels[::100])
    many = np.arange(len(titles)) % 1000
    def peak():
        return int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
LONG_TEXT = "text = (''.join(titles) * 20)[:10_000_000]"
CALLS = {
    "`pk.polarity`, 10 million characters": (LONG_TEXT, "pk.polarity(text)"),
    "`explain`, 10 million characters": (LONG_TEXT, "small.explain(text)"),
    "`predict`, 200,000 titles, 1,000 classes": (
        "model = TextClassifier('bayes').fit(titles, many); new = (titles * 20)[:200_000]",
        "model.predict(new)",
    ),
    **{
        f"`{method}` fit, tnews in 1,000 classes": (
            "",
            f"TextClassifier({method!r}).fit(titles, many)",
        )
        for method in ("bayes", "linear")
    },
    "`Chameleon`, 60,000 rows that share no term": (
        "model = pk.cluster.Chameleon(); X = sparse.identity(60_000, format='csr')",
        "model.fit(X)",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("row", CALLS)
def test_memory(report, corpora, row):
    setup, call = CALLS[row]
    reset = "pathlib.Path('/proc/self/clear_refs').write_text('5')"
    steps = [setup, reset, "before = peak()", call, "print(peak() - before)"]
    code = textwrap.dedent(PREPARE.format(folder=str(corpora.folder))) + "\n".join(steps)
    report.add("memory", row, "added to the peak", f"{int(output_of('-c', code)) / 1024:,.0f} MB")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["tnews", "shopping"])
def test_calibration_on_copies(report, corpora, name, method):
    texts, labels = corpora.labelled(name, "train")
    step = len(texts) // 1000
    model = TextClassifier(method).fit(texts[::step] * 4, labels[::step] * 4)
    texts, labels = corpora.labelled(name, "test")
    confidence = model.predict_proba(texts).max(axis=1).mean()
    report.add("copies", name, method, f"{confidence:.3f}, {model.score(texts, labels):.3f}")
