import faiss
import numpy as np
import pytest
import similaripy
from sklearn.neighbors import NearestNeighbors
from sparse_dot_topn import sp_matmul_topn

from benchmarks.baselines.neighbors import PlainIndex, unit_rows
from pykernel.features import TextVectorizer
from pykernel.neighbors import CosineIndex

K = 10


def with_pykernel(X):
    index = CosineIndex(X)
    return lambda Q: index.search(Q, K)


def with_sparse_dot_topn(X):
    columns = X.T.tocsr()
    return lambda Q: sp_matmul_topn(Q, columns, K, sort=True)


def with_similaripy(X):
    columns = X.T.tocsr()
    return lambda Q: similaripy.dot_product(Q, columns, k=K, verbose=False, num_threads=1)


def with_scikit_learn(X):
    return NearestNeighbors(n_neighbors=K, metric="cosine").fit(X).kneighbors


def with_faiss(X):
    if X.shape[0] * X.shape[1] * 4 > 7e9:
        pytest.skip("faiss needs the matrix dense, which would take over 7 GB")
    index = faiss.IndexFlatIP(X.shape[1])
    index.add(X.toarray())
    return lambda Q: index.search(Q.toarray(), K)


def with_plain_python(X):
    index = PlainIndex(unit_rows(X))
    return lambda Q: [index.search(query, K) for query in unit_rows(Q)]


TOOLS = {
    "pykernel": with_pykernel,
    "sparse_dot_topn": with_sparse_dot_topn,
    "similaripy": with_similaripy,
    "scikit-learn": with_scikit_learn,
    "faiss": with_faiss,
    "plain Python": with_plain_python,
}


@pytest.fixture(scope="module", params=["fudan", "tnews", "tnews, words of 2+ characters"])
def matrices(request, corpora):
    """All terms; or without single characters and punctuation, as scikit-learn would have them."""
    name, _, long_only = request.param.partition(",")
    train, test = (corpora.labelled(name, part)[0] for part in ("train", "test"))
    vectorizer = TextVectorizer(
        stop_words=set("".join(train)) if long_only else None, min_df=1 + (name == "fudan")
    )
    X = vectorizer.fit_transform(train)
    return corpora.title(request.param), X, vectorizer.transform(test[:: 1 + len(test) // 2000])


@pytest.mark.parametrize("tool", TOOLS)
def test_batch(measure, matrices, tool):
    name, X, Q = matrices
    Q = Q[:: {"plain Python": 100, "faiss": 8}.get(tool, 1)]
    search, rounds = TOOLS[tool](X), {"pykernel": 9, "faiss": 1}.get(tool, 3)
    measure("search", name, tool, lambda: search(Q), units=Q.shape[0], rounds=rounds)


@pytest.mark.parametrize("tool", ["pykernel", "sparse_dot_topn"])
def test_one_query_a_call(measure, matrices, tool):
    name, X, Q = matrices
    search, queries = TOOLS[tool](X), list(Q[::2])
    measure("search one", name, tool, lambda: [search(q) for q in queries], units=len(queries))


def test_answers_are_brute_force(matrices):
    _, X, Q = matrices
    similarities, ids = CosineIndex(X).search(Q, K)
    exact = (Q.astype(np.float64) @ X.T).toarray()
    np.testing.assert_allclose(similarities, -np.sort(-exact)[:, :K], atol=1e-6)
    np.testing.assert_allclose(similarities, np.take_along_axis(exact, ids, axis=1), atol=1e-6)
