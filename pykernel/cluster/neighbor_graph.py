"""The graph that joins each row to its nearest."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pykernel import _core
from pykernel._copies import Copies
from pykernel.neighbors import CosineIndex, dense

TREE_DIMENSIONS = 12  # above this a k-d tree visits most points, and faiss is faster


def distinct_rows(X: Any) -> tuple[Any, NDArray[np.intp]]:
    """X without repeats, which would be each other's only neighbours; and each row's place."""
    originals, places = Copies.of(X)
    if len(originals) == len(places):
        return X, np.arange(len(places))
    return X[originals], places


def cosine_graph(X: Any, k: int, n_jobs: int | None) -> sparse.csr_array:
    """Symmetric, weighted by cosine. Rows that have nothing in common are not joined."""
    similarities, ids = CosineIndex(X).search(X, k + 1, n_jobs)
    return _graph(similarities, ids)


def euclidean_graph(X: NDArray[Any], k: int, n_jobs: int | None) -> sparse.csr_array:
    """Symmetric, weighted by the inverse of distance."""
    count, jobs = min(k + 1, len(X)), _core.thread_count(n_jobs)
    points = X - X.mean(axis=0)
    points /= np.abs(points).max() or 1
    if X.shape[1] > TREE_DIMENSIONS and find_spec("faiss"):
        single = points.astype(np.float32)
        squares, ids = dense.nearest(single, single, count, jobs, euclidean=True)
        distances = np.sqrt(squares.clip(0))
    else:
        from scipy.spatial import KDTree

        tree = KDTree(points, balanced_tree=False)
        distances, ids = np.empty((len(X), count)), np.empty((len(X), count), np.int64)
        for part in np.array_split(tree.indices, 1 + len(X) // 20_000):  # near points together
            found = tree.query(points[part], count, workers=jobs)
            distances[part], ids[part] = (np.reshape(each, (-1, count)) for each in found)
    # Two points that happen to be very close must not outweigh all their neighbours.
    reach = (distances[:, -1:] + distances[ids, -1]) / 2
    return _graph(1 / (distances + reach / 4 + 1e-12), ids)


def symmetric(adjacency: Any) -> sparse.csr_array:
    """Each edge both ways, at the greater of its weights."""
    graph: sparse.csr_array = adjacency.maximum(adjacency.T.tocsr())
    graph.eliminate_zeros()
    return graph


def _graph(weights: NDArray[Any], ids: NDArray[np.int64]) -> sparse.csr_array:
    size, count = ids.shape
    weights = np.where((weights > 0) & (ids != np.arange(size)[:, None]), weights, 0)
    starts = np.arange(size + 1) * count
    return symmetric(
        sparse.csr_array((weights.astype(np.float32).ravel(), ids.ravel(), starts), (size, size))
    )
