"""The scikit-learn and sparse_dot_topn drop-ins, against the originals."""

import pickle

import numpy as np
import pytest
import sparse_dot_topn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import feature_selection, neighbors
from sklearn.utils.estimator_checks import parametrize_with_checks

from pykernel.compat import sklearn as ours
from pykernel.compat import sparse_dot_topn as our_topn

X = sparse.random(200, 60, 0.3, "csr", random_state=0)
Q = sparse.random(400, 60, 0.3, "csr", random_state=1)
y = np.random.default_rng(0).choice(list("甲乙丙丁"), 200)


@parametrize_with_checks(
    [ours.KNeighborsClassifier(metric="cosine"), ours.NearestNeighbors(metric="cosine")]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("metric", ["cosine", "manhattan"])
@pytest.mark.parametrize("queries", [Q, Q.tocoo(), Q.toarray(), None], ids=type)
def test_nearest_neighbors(queries, metric):
    a, b = (kind.NearestNeighbors(metric=metric).fit(X) for kind in (ours, neighbors))
    assert (a._index is not None) == (metric == "cosine")
    for found, expected in zip(a.kneighbors(queries), b.kneighbors(queries), strict=True):
        assert_allclose(found, expected, atol=1e-14)
    assert (a.kneighbors_graph(queries, 3) != b.kneighbors_graph(queries, 3)).nnz == 0


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("weights", ["uniform", "distance", np.exp])
def test_classifier(weights, dtype):
    rows, queries = X.astype(dtype), sparse.vstack([Q, X[:5]]).astype(dtype)
    kinds = ours.KNeighborsClassifier, neighbors.KNeighborsClassifier
    a, b = (kind(7, metric="cosine", weights=weights).fit(rows, y) for kind in kinds)
    a = pickle.loads(pickle.dumps(a))
    assert_array_equal(a.predict(queries), b.predict(queries))
    assert_allclose(a.predict_proba(queries), b.predict_proba(queries), atol=1e-5)
    assert a.kneighbors(queries)[0].dtype == b.kneighbors(queries)[0].dtype
    with pytest.raises(ValueError, match="n_neighbors <= n_samples_fit"):
        a.kneighbors(queries, 201)


@pytest.mark.parametrize("classes", [2, 3, 4, 21])
@pytest.mark.parametrize("scale", [1, 300])
def test_chi2(classes, scale):
    rows = sparse.hstack([X * scale, np.zeros((200, 1))])
    found, expected = (
        kind.chi2(rows, np.arange(200) % classes) for kind in (ours, feature_selection)
    )
    assert_allclose(found, expected, rtol=1e-9)
    with pytest.raises(ValueError, match="non-negative"):
        ours.chi2(-X, y)


@pytest.mark.parametrize(
    "rows", [X.sign(), (X * 4).ceil(), (X * 4).ceil().toarray()], ids=["binary", "counts", "dense"]
)
def test_mutual_info_classif(rows):
    found, expected = (
        kind.mutual_info_classif(rows, y, random_state=0) for kind in (ours, feature_selection)
    )
    assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("options", [{}, {"threshold": 3.5}, {"sort": True, "n_threads": 2}])
@pytest.mark.parametrize("B", [X.T, X.T.tocsr(), X, X.T.astype(np.float32), -X.T], ids=range(5))
def test_sp_matmul_topn(B, options, monkeypatch):
    A = sparse.vstack([Q, sparse.csr_matrix((1, 60))], "csr").astype(B.dtype)
    if B.min() >= 0:
        monkeypatch.setattr(our_topn, "upstream", None)
    found, expected = (
        kind.sp_matmul_topn(A, B, 5, **options) for kind in (our_topn, sparse_dot_topn)
    )
    assert (type(found), found.dtype) == (type(expected), expected.dtype)
    assert_allclose(found.toarray(), expected.toarray(), rtol=1e-6)
    if options.get("sort"):
        assert_array_equal(found.indices, expected.indices)


@pytest.mark.parametrize("sort", [False, True])
def test_a_small_product_is_the_originals_entry_for_entry(sort):
    A, B = Q[:100, :10], X[:100, :10].T
    found, expected = (
        kind.sp_matmul_topn(A, B, 10, sort=sort) for kind in (our_topn, sparse_dot_topn)
    )
    assert_array_equal(found.indices, expected.indices)
    assert_array_equal(found.data, expected.data)


def test_two_csc_matrices_may_both_come_transposed(monkeypatch):
    monkeypatch.setattr(our_topn, "_repays_an_index", lambda *given: True)
    monkeypatch.setattr(our_topn, "upstream", None)
    found, expected = (
        kind.sp_matmul_topn(Q[:60].T, X.tocsc(), 5) for kind in (our_topn, sparse_dot_topn)
    )
    assert_allclose(found.toarray(), expected.toarray())
