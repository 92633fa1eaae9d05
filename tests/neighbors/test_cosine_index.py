import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

import pykernel as pk
from benchmarks.baselines.neighbors import PlainIndex, unit_rows
from pykernel.neighbors import CosineIndex


def documents(random, rows, length, skew=1.0, values="positive", width=3000):
    """Rows whose columns follow Zipf's law, unsorted and with repeats."""
    odds = 1 / np.arange(1, width + 1) ** skew
    starts = np.cumsum([0, *random.integers(0, length + 1, rows)])
    columns = random.choice(width, starts[-1], p=odds / odds.sum())
    data = {
        "positive": lambda n: random.random(n),
        "signed": lambda n: random.normal(size=n),
        "ones": np.ones,
        "far apart": lambda n: 10 ** random.uniform(-12, 12, n),
    }[values](len(columns))
    return sparse.csr_array((data.astype(np.float32), columns, starts), shape=(rows, width))


def assert_exact(X, Q, k):
    similarities, ids = CosineIndex(X).search(Q, k)
    exact = cosine_similarity(*(M.toarray().astype(np.float64) for M in (Q, X)))
    assert_allclose(similarities, -np.sort(-exact)[:, :k], atol=1e-6)
    assert_allclose(similarities, np.take_along_axis(exact, ids, axis=1), atol=1e-6)
    falls = np.diff(similarities) < 0
    assert (falls | (np.diff(similarities) == 0) & (np.diff(ids) > 0)).all()


@pytest.mark.parametrize("values", ["positive", "signed", "ones", "far apart"])
@pytest.mark.parametrize(("length", "skew"), [(3, 0), (8, 0.5), (10, 1), (200, 1), (20, 2)])
@pytest.mark.parametrize(("rows", "k"), [(1, 1), (63, 10), (65, 100), (2500, 10), (2500, 50)])
def test_the_answer_is_brute_force(rows, k, length, skew, values):
    random = np.random.default_rng(rows + k)
    assert_exact(*(documents(random, n, length, skew, values) for n in (rows, 25)), k)


def test_signed_queries_against_positive_rows():
    random = np.random.default_rng(0)
    assert_exact(documents(random, 900, 50), documents(random, 40, 50, values="signed"), 10)


def test_the_plain_index_agrees():
    random = np.random.default_rng(1)
    X, Q = documents(random, 300, 40), documents(random, 10, 40)
    plain = PlainIndex(unit_rows(X))
    expected = [[number for _, number in plain.search(query, 5)] for query in unit_rows(Q)]
    assert CosineIndex(X).search(Q, 5)[1].tolist() == expected


def test_ties_go_to_the_lowest_row_whatever_the_threads():
    index = CosineIndex(np.tile([[1, 0, 0], [1, 1, 0], [0, 0, 0]], (400, 1)))
    for n_jobs in (1, 2):
        similarities, ids = index.search(np.tile([[1, 1, 0], [0, 0, 0]], (3000, 1)), 3, n_jobs)
        assert ids.tolist() == [[1, 4, 7], [0, 1, 2]] * 3000
        assert_allclose(similarities, [[1, 1, 1], [0, 0, 0]] * 3000)


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("stretch", [1, 3334])
def test_any_format_and_ten_million_columns(kind, index_type, stretch, tmp_path):
    def stretched(M):
        shape = M.shape[0], M.shape[1] * stretch
        wide = sparse.csr_array((M.data.copy(), M.indices * stretch, M.indptr), shape=shape)
        wide.indices, wide.indptr = wide.indices.astype(index_type), wide.indptr.astype(index_type)
        return kind(wide)

    random = np.random.default_rng(2)
    X, Q = documents(random, 200, 30), documents(random, 20, 30)
    expected = CosineIndex(X).search(Q)
    index = CosineIndex(stretched(X))
    index.save(tmp_path / "index.pk")
    for each in (index, pk.load(tmp_path / "index.pk"), pickle.loads(pickle.dumps(index))):
        similarities, ids = each.search(stretched(Q))
        assert_allclose(similarities, expected[0], atol=1e-6)
        assert_array_equal(ids, expected[1])


def test_shapes():
    index = CosineIndex(np.eye(3))
    assert index.search(np.ones(3), k=10)[1].shape == (1, 3)
    assert index.search([0, 1, 0], k=1)[1].tolist() == [[1]]
    assert index.search(np.zeros((0, 3)), k=2)[1].shape == (0, 2)
    assert CosineIndex(np.zeros((0, 3))).search(np.eye(3))[1].shape == (3, 0)


def test_all_neighbours_need_memory_for_the_answer_only():
    X = documents(np.random.default_rng(3), 20_000, 8, skew=0.5)
    index = CosineIndex(X)
    tracemalloc.start()
    index.search(X, 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * 20_000 * 5 * 12


def broken(**arrays):
    matrix = sparse.csr_array(np.eye(2))
    vars(matrix).update({name: np.array(values) for name, values in arrays.items()})
    return matrix


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[np.nan, 0]], "NaN"),
        ([[np.inf, 0]], "too large"),
        ([[1j, 0]], "real numbers"),
        (broken(indices=[0, 2]), "out of range"),
        (broken(indices=[0, 2**32]), "out of range"),
        (broken(indices=np.int32([-1, 0])), "out of range"),
        (broken(indptr=[0, 2, 1]), "indptr"),
        (broken(indptr=[0, 1, 9]), "indptr"),
        (broken(data=[1.0]), "differ in length"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(ValueError, match=message):
        CosineIndex(matrix)
    index = CosineIndex(np.eye(2))
    with pytest.raises(ValueError, match=message):
        index.search(matrix)
    assert index.search([[0, 1]], 1)[0].tolist() == [[1]]


def test_bad_queries():
    with pytest.raises(ValueError, match="3 columns, but the index has 2"):
        CosineIndex(np.eye(2)).search(np.eye(3))
    with pytest.raises(ValueError, match="k must be"):
        CosineIndex(np.eye(2)).search(np.eye(2), k=0)


def test_embeddings_get_the_sparse_kernels_answers(tmp_path):
    pytest.importorskip("faiss")
    random = np.random.default_rng(0)
    X, Q = random.normal(size=(300, 24)), random.normal(size=(40, 24))
    X[7], Q[3] = 0, 0
    index, expected = CosineIndex(X), CosineIndex(sparse.csr_array(X)).search(Q, 5)
    assert type(index._index).__name__ == "DenseIndex"
    index.save(tmp_path / "index.pk")
    for each in index, pk.load(tmp_path / "index.pk"):
        for similarities, ids in each.search(Q, 5), each.search(sparse.csr_array(Q), 5, n_jobs=2):
            np.testing.assert_array_equal(ids, expected[1])
            np.testing.assert_allclose(similarities, expected[0], atol=1e-6)
    with pytest.raises(ValueError, match="NaN"):
        index.search(Q * np.nan)
    with pytest.raises(ValueError, match="columns"):
        index.search(Q[:, 1:])
