"""Memory follows the job. How time grows is in benchmarks/bench_growth.py."""

import textwrap

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from pykernel import _batches
from pykernel._sparse import Csr
from pykernel.classify import METHODS, KNNClassifier, NaiveBayes, TextClassifier, instances, nbsvm
from pykernel.segment import read_dictionary
from tests.marks import linux

PREPARE = """
    import pathlib, random, re
    import numpy as np, pykernel as pk
    from scipy import sparse
    from pykernel.classify import TextClassifier
    draw = random.Random(0)
    characters = [chr(0x4E00 + i) for i in range(200)]
    def titles(count): return ["".join(draw.choices(characters, k=12)) for _ in range(count)]
    status = pathlib.Path("/proc/self/status")
    def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1])
"""


@pytest.fixture
def growth(run_python):
    """The megabytes by which a call raises the peak of a process's memory."""

    def growth(setup, call):
        reset = "pathlib.Path('/proc/self/clear_refs').write_text('5')"
        steps = [setup, reset, "before = peak()", call, "print((peak() - before) / 1024)"]
        return float(run_python(textwrap.dedent(PREPARE) + "\n".join(steps)))

    return growth


@linux
@pytest.mark.parametrize("call", ["pk.polarity(text)", "model.explain(text)"])
def test_a_long_text(growth, call):
    setup = "model = TextClassifier().fit(['很好', '很差'], 'ab'); text = '不太好。' * 10**6"
    assert growth(setup, call) < 30


@linux
@pytest.mark.parametrize("method", ["centroid", "knn"])
def test_predicting_among_many_classes(growth, method):
    setup = (
        f"model = TextClassifier({method!r}).fit(titles(1000), range(1000)); new = titles(40_000)"
    )
    assert growth(setup, "model.predict(new)") < 100  # all the scores would take 320


@linux
@pytest.mark.parametrize("method", ["bayes", "centroid"])
def test_fitting_many_classes(growth, method):
    setup = "TextClassifier().fit(titles(20), 'ab' * 10); texts = titles(20_000)"
    call = f"TextClassifier({method!r}).fit(texts, np.arange(20_000) % 1000)"
    assert growth(setup, call) < 350  # the model takes 110, and one table of its doubles 440


@linux
def test_clustering_rows_that_share_nothing(growth):
    setup = "model = pk.cluster.Chameleon(3); X = sparse.identity(40_000, format='csr')"
    assert growth(setup, "model.fit(X)") < 150


@pytest.mark.parametrize("method", METHODS)
def test_batches_change_no_answer(method, topics, monkeypatch):
    whole = TextClassifier(method).fit(*topics)
    monkeypatch.setattr(_batches, "CELLS", 30)
    monkeypatch.setattr(nbsvm.NBSVM, "CLASSES_AT_ONCE", 3)
    batched = TextClassifier(method).fit(*topics)
    probabilities = batched.predict_proba(topics[0])
    assert_allclose(probabilities, whole.predict_proba(topics[0]), atol=0.02)
    assert (batched.predict(topics[0]) == batched.classes_[probabilities.argmax(axis=1)]).all()


@pytest.mark.parametrize("kind", [KNNClassifier, NaiveBayes])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_nor_do_they_for_matrices(kind, form, monkeypatch):
    X = form(np.random.default_rng(0).random((50, 20)))
    model = kind().fit(X, np.arange(50) % 7)
    monkeypatch.setattr(_batches, "CELLS", 30)
    assert (model.predict(X) == model.predict_proba(X).argmax(axis=1)).all()


def test_a_large_class_is_halved_between_its_topics(monkeypatch):
    monkeypatch.setattr(instances, "BLOCK", 100)
    draw = np.random.default_rng(0)
    topic = draw.permutation(200) % 2
    X = (draw.random((200, 60)) < 0.3) * (np.arange(60) % 2 == topic[:, None])
    clusters = instances.cluster_classes(Csr.of(X * 1.0), np.zeros(200, np.int32), 8, 1)
    assert np.bincount(clusters).max() <= 8 and clusters.max() < 60
    assert set(clusters[topic == 0]).isdisjoint(clusters[topic == 1])


def test_a_dictionary_line_of_many_spaces(tmp_path):
    (tmp_path / "words.txt").write_text("网关" + " " * 1_000_000 + "5\n云" + " " * 1_000_000 + "端")
    assert read_dictionary(tmp_path / "words.txt")["网关"] == 5
