"""Pruned search, pairs, and an index that changes, against brute force."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.preprocessing import normalize

import pykernel as pk
from pykernel._container import ModelError
from pykernel._model import from_state, state_of
from pykernel.compat import sparse_dot_topn
from pykernel.neighbors import CosineIndex


def sentences(count, seed=0, width=3000, signed=False):
    """TF-IDF rows of words that follow Zipf's law."""
    draw = np.random.default_rng(seed)
    owners = np.repeat(np.arange(count), draw.integers(0, 14, count))
    words = (width ** draw.random(len(owners))).astype(int) - 1
    values = np.log(words + 1.5) * (draw.choice([-1, 1], len(words)) if signed else 1)
    return sparse.csr_matrix((values, (owners, words)), (count, width))


def cosines(queries, rows):
    return sparse.csr_matrix(normalize(queries) @ normalize(rows).T).toarray()


def check(index, queries, rows, ids, k=10):
    exact = cosines(queries, rows[ids])
    similarities, found = index.search(queries, k)
    assert_allclose(similarities, -np.sort(-exact)[:, :k], atol=1e-6)
    assert np.isin(found, ids).all() and (np.diff(np.sort(found)) > 0).all()
    assert_allclose(
        np.take_along_axis(exact, np.searchsorted(ids, found), 1), similarities, atol=1e-6
    )


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("k", [1, 10])
def test_a_large_index_is_exact(k, signed):
    X = sentences(105_013, signed=signed)
    check(CosineIndex(X), sentences(80, 1, signed=signed), X, np.arange(105_013), k)


def kinds(count):
    dense = np.random.default_rng(0).normal(size=(count, 20))
    return {"sparse": sentences(count), "signed": sentences(count, signed=True), "dense": dense}


@pytest.mark.parametrize("first", [0, 5, 700])
@pytest.mark.parametrize("kind", ["sparse", "signed", "dense"])
def test_adding_and_removing(kind, first, tmp_path):
    X = kinds(3000)[kind]
    draw = np.random.default_rng(first)
    index = CosineIndex(X[:first])
    held = np.arange(first)
    n_ids = first
    for step, count in enumerate([1, 0, 3, 40, 1, 600, 2, 100]):
        added = index.add(X[n_ids : n_ids + count])
        assert added.tolist() == list(range(n_ids, n_ids + count))
        n_ids += count
        held = np.append(held, added)
        gone = draw.choice(held, len(held) // 4, replace=False)
        index.remove(gone)
        held = np.setdiff1d(held, gone)
        if step % 3 == 2:
            index.save(tmp_path / "index.pk")
            index = pk.load(tmp_path / "index.pk")
        assert index.shape == (len(held), X.shape[1])
        check(index, X[-40:], X, held)


def test_a_very_wide_index_takes_new_columns():
    X = sparse.csr_matrix(([1.0, 1, 1], [5, 2**30, 5], [0, 1, 2, 3]), (3, 2**31 - 1))
    index = CosineIndex(X[:1])
    assert [*index.add(X[1]), *index.add(X[2])] == [1, 2]
    index.remove(0)
    assert index.search(X, 1)[1].tolist() == [[2], [1], [2]]


@pytest.mark.parametrize("kind", ["sparse", "dense"])
def test_a_refused_change_changes_nothing(kind):
    X = kinds(30)[kind]
    index = CosineIndex(X)
    index.remove(3)
    for ids in [0, 3], [0, 30], [-1]:
        with pytest.raises(ValueError, match="no such row"):
            index.remove(ids)
    with pytest.raises(TypeError, match="integers"):
        index.remove([True])
    with pytest.raises(ValueError, match="columns"):
        index.add(X[:2, :5])
    with pytest.raises(ValueError, match="NaN"):
        index.add(np.array([[1], [np.nan]]) * np.ones(X.shape[1]))
    check(index, X, X, np.delete(np.arange(30), 3))


def test_searches_go_on_while_another_thread_writes():
    X = sentences(4000)
    index = CosineIndex(X[:1000])
    queries = X[:20]
    expected = index.search(queries, 1)[0]

    def write():
        for start in range(1000, 4000, 20):
            index.remove(index.add(X[start : start + 20])[::2])

    writer = threading.Thread(target=write)
    writer.start()
    while writer.is_alive():
        assert_allclose(index.search(queries, 1)[0], expected, atol=1e-6)
    assert index.shape[0] == 2500


@pytest.mark.parametrize("part", ["scales", "terms", "postings", "order"])
def test_a_damaged_layout_is_refused(part):
    state = state_of(CosineIndex(sentences(500)))
    state["layout"][part] = np.full_like(state["layout"][part], 255)
    with pytest.raises((ModelError, ValueError), match="damaged"):
        from_state(CosineIndex, state)


def test_another_versions_layout_is_built_again():
    X = sentences(500)
    state = state_of(CosineIndex(X)) | {"layout": {"version": 0}}
    check(from_state(CosineIndex, state), X[:20], X, np.arange(500))


@pytest.mark.parametrize("threshold", [0.2, 0.55, 0.8, 1])
@pytest.mark.parametrize("kind", ["sparse", "signed", "dense"])
def test_pairs(kind, threshold):
    X = kinds(900)[kind][np.r_[:900, 5:10]]
    index = CosineIndex(X)
    index.remove([0, 7])
    exact = np.triu(cosines(X, X), 1)
    exact[[0, 7]] = exact[:, [0, 7]] = 0
    found = index.pairs(threshold, n_jobs=2).toarray()
    assert found.any() and (found[exact >= threshold - 1e-12] > 0).all()
    assert_allclose(found[found > 0], exact[found > 0], atol=1e-6)
    assert found[found > 0].min() > threshold - 1e-5


@pytest.mark.parametrize("threshold", [0, -1, 1.5, np.nan])
def test_a_threshold_is_a_cosine(threshold):
    with pytest.raises(ValueError, match="threshold"):
        CosineIndex([[1.0]]).pairs(threshold)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_drop_in_filters_by_its_threshold(dtype):
    A, B = (
        normalize(sentences(3000, seed)).astype(dtype) * scale for seed, scale in ((0, 2), (1, 3))
    )
    ours = sparse_dot_topn.sp_matmul_topn(A, B.T, 3, threshold=4.71, sort=True)
    theirs = pytest.importorskip("sparse_dot_topn").sp_matmul_topn(
        A, B.T, 3, threshold=4.71, sort=True
    )
    assert ours.nnz > 100 and ours.dtype == dtype and (ours.indptr == theirs.indptr).all()
    assert_allclose(ours.data, theirs.data, rtol=1e-5)
