"""Odd arrays give the right answer, and bad ones an error. scripts/sanitize runs these too."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from pykernel import _core, classify, cluster, features, sequence
from pykernel.compat import sklearn, sparse_dot_topn
from pykernel.neighbors import CosineIndex
from pykernel.segment import read_dictionary

GOOD = np.random.default_rng(0).integers(0, 4, (12, 12)) + np.eye(12)
y = np.arange(12) % 3

OF_MATRICES = {
    "search": lambda X: CosineIndex(X).search(X)[0],
    "queries": lambda X: CosineIndex(GOOD).search(X)[0],
    "score": lambda X: features.chi_square(X, y),
    "knn": lambda X: classify.KNNClassifier().fit(X, y).predict_proba(X),
    "gis": lambda X: classify.GISClassifier().fit(X, y).predict_proba(X),
    "bayes": lambda X: classify.NaiveBayes().fit(X, y).predict_proba(X),
    "partition": lambda X: np.bincount(cluster.partition_graph(X, 3)),
    "chameleon": lambda X: cluster.Chameleon(metric="cosine").fit_predict(X).max(),
    "graph": lambda X: cluster.Chameleon(metric="precomputed").fit_predict(X).max(),
    "affinity": lambda X: len(
        cluster.AffinityPropagation(affinity="precomputed", damping=0.9).fit_predict(X)
    ),
}
OF_SPARSE = OF_MATRICES | {
    "crf": lambda X: sequence.CRF().fit(X, y, [12]).predict_proba(X)[0].shape,
    "chi2": lambda X: sklearn.chi2(X, y)[0],
    "topn": lambda X: sparse_dot_topn.sp_matmul_topn(X, sparse.csr_matrix(GOOD), 1).data,
}
OF_ARRAYS = OF_MATRICES | {
    "viterbi": lambda X: sequence.viterbi(X, X)[1],
    "forward_backward": lambda X: sequence.forward_backward(X, X)[0],
}


def read_only(array):
    array.flags.writeable = False
    return array


LAYOUTS = {
    "fortran": np.asfortranarray(GOOD),
    "strided": np.repeat(GOOD, 2, axis=1)[:, ::2],
    "reversed": GOOD[::-1].copy()[::-1],
    "read-only": read_only(GOOD.copy()),
    "unaligned": np.frombuffer(b"\0" + GOOD.tobytes(), offset=1).reshape(GOOD.shape),
    "big-endian": GOOD.astype(">f8"),
    "half": GOOD.astype(np.float16),
    "bytes": GOOD.astype(np.uint8),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", OF_ARRAYS)
def test_any_layout(name, layout):
    assert_allclose(OF_ARRAYS[name](LAYOUTS[layout]), OF_ARRAYS[name](GOOD), atol=1e-6)


BAD = [
    GOOD * np.nan,
    GOOD[None],
    GOOD * 1j,
    GOOD.astype(str).astype(object) + "x",
    None,
    3,
    [[1], [1, 2]],
]


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("bad", BAD, ids=range(len(BAD)))
@pytest.mark.parametrize("name", OF_ARRAYS)
def test_bad_arrays(name, bad):
    with pytest.raises((TypeError, ValueError)):
        OF_ARRAYS[name](bad)


@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("indices", 3, 12),
        ("indices", 3, -1),
        ("indices", 3, 2**30),
        ("indptr", 4, 10**6),
        ("indptr", 4, -5),
        ("indptr", -1, 10**6),
    ],
)
@pytest.mark.parametrize("name", OF_SPARSE)
def test_broken_sparse_matrices(name, part, place, value):
    for X in sparse.csr_matrix(GOOD), sparse.csc_matrix(GOOD):
        OF_SPARSE[name](X.copy())
        getattr(X, part)[place] = value
        with pytest.raises(ValueError):
            OF_SPARSE[name](X)


LINES = st.lists(
    st.sampled_from(
        [
            b" ",
            b"\n",
            b"1",
            b"9" * 30,
            b"\xe4",
            b"\xb8\xad",
            b"\xf4\x90",
            b"a",
            b"\0",
            b",",
            b'"',
            b"\t",
        ]
    )
).map(b"".join)


@given(LINES)
def test_any_bytes_as_a_dictionary(tmp_path_factory, contents):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(contents + "\n中 1".encode())
    for read in (
        read_dictionary,
        lambda path: _core.JiebaWords(path.read_bytes()).first_words(),
        lambda path: _core.JiebaTags(path.read_bytes(), {}).to_dict(),
    ):
        try:
            words = read(path)
        except ValueError:
            continue
        assert all(words)


def test_any_bytes_as_jiebas_emissions():
    draw, pieces = (
        random.Random(0),
        [b"\n", b"s", b"V", b"VB", b"V\\u", b"4e00", b"ffffffff", b"F", b"-1.5", b"."],
    )
    refused = 0
    for _ in range(500):
        try:
            _core.read_jieba_emissions(b"".join(draw.choices(pieces, k=draw.randrange(12))), 0)
        except ValueError:
            refused += 1
    assert refused > 100
