"""The k-nearest-neighbour graph, which joins each row to its nearest."""

from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pykernel import _core
from pykernel._copies import Copies
from pykernel._types import Doubles, Indices, Reals, SparseMatrix
from pykernel.neighbors import CosineIndex, dense

type Rows = "Reals | SparseMatrix"  # one point a row
type Graph = "sparse.csr_array[np.float32]"  # entry (i, j) is the weight of an edge

# These are set by judgement.
MAX_TREE_DIMENSIONS = 12  # above this a k-d tree visits most points, and faiss is faster
TREE_BATCH_SIZE = 20_000  # points a query of the tree: more mean fewer calls, but more memory
# The share of two points' neighbourhood radius that is added to their distance. Without it, a pair
# that happens to be very close would outweigh all their neighbours; with more, weights differ less.
SMOOTHING = 0.25
EPSILON = 1e-12  # keeps a weight finite where the radius is 0 too


def distinct_rows(X: Rows) -> tuple[Rows, Indices]:
    """X without repeats, which would be each other's only neighbours; and each row's place."""
    originals, places = Copies.of(X)
    if len(originals) == len(places):
        return X, np.arange(len(places))
    return X[originals], places


def cosine_graph(X: Rows, k: int, n_jobs: int | None) -> Graph:
    """Symmetric, weighted by cosine. Rows that have nothing in common are not joined."""
    similarities, ids = CosineIndex(X).search(X, k + 1, n_jobs)  # each row finds itself too
    return _graph_of_neighbors(similarities, ids)


def euclidean_graph(X: Reals, k: int, n_jobs: int | None) -> Graph:
    """Symmetric, weighted by the inverse of distance."""
    count = min(k + 1, len(X))  # each point finds itself too
    jobs = _core.thread_count(n_jobs)
    points = X - X.mean(axis=0)
    points /= np.abs(points).max() or 1

    use_faiss = X.shape[1] > MAX_TREE_DIMENSIONS and find_spec("faiss") is not None
    find_nearest = _nearest_by_faiss if use_faiss else _nearest_by_tree
    distances, ids = find_nearest(points, count, jobs)

    radii = distances[:, -1]  # from each point to the furthest of its neighbours
    mean_radii = (radii[:, None] + radii[ids]) / 2
    weights = 1 / (distances + SMOOTHING * mean_radii + EPSILON)
    return _graph_of_neighbors(weights, ids)


def symmetric(adjacency: Graph) -> Graph:
    """Each edge both ways, at the greater of its weights."""
    graph = adjacency.maximum(adjacency.T.tocsr())
    graph.eliminate_zeros()
    return graph


def _nearest_by_faiss(points: Reals, count: int, jobs: int) -> tuple[Reals, NDArray[np.int64]]:
    vectors = points.astype(np.float32)
    squared_distances, ids = dense.nearest(vectors, vectors, count, jobs, euclidean=True)
    return np.sqrt(squared_distances.clip(0)), ids


def _nearest_by_tree(points: Reals, count: int, jobs: int) -> tuple[Doubles, NDArray[np.int64]]:
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False)
    distances = np.empty((len(points), count))
    ids = np.empty((len(points), count), np.int64)
    # In the tree's own order, points that are near each other are looked up together.
    for batch in np.array_split(tree.indices, 1 + len(points) // TREE_BATCH_SIZE):
        batch_distances, batch_ids = tree.query(points[batch], count, workers=jobs)
        distances[batch] = np.reshape(batch_distances, (-1, count))
        ids[batch] = np.reshape(batch_ids, (-1, count))
    return distances, ids


def _graph_of_neighbors(weights: Reals, ids: NDArray[np.int64]) -> Graph:
    """Joins each node i to the nodes ids[i], except to itself or with no positive weight."""
    n_nodes, count = ids.shape
    is_edge = (weights > 0) & (ids != np.arange(n_nodes)[:, None])
    data = np.where(is_edge, weights, 0).astype(np.float32)
    indptr = np.arange(n_nodes + 1) * count
    directed = sparse.csr_array((data.ravel(), ids.ravel(), indptr), (n_nodes, n_nodes))
    return symmetric(directed)
