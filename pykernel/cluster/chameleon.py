"""CHAMELEON (Karypis, Han and Kumar 1999), as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from pykernel._checks import require_choice, require_count, require_not_negative
from pykernel._sparse import validated
from pykernel._types import Indices, Integers, MatrixLike
from pykernel.cluster import merging
from pykernel.cluster.islands import join_islands
from pykernel.cluster.neighbor_graph import (
    Graph,
    Rows,
    cosine_graph,
    distinct_rows,
    euclidean_graph,
    symmetric,
)
from pykernel.cluster.partition import Seed, seed_of

# All of these numbers are set by judgement.

# Smaller parts straddle fewer borders between clusters, but have fewer edges to judge a merge by.
USUAL_PARTS = 100
PARTS_PER_CLUSTER = 4  # if that makes more
MIN_PART_SIZE = 10  # for the limit on a part's rows, unless a cluster's even share is less

# A group under this fraction of an even share of the rows is not one of the clusters asked for.
# A higher one passes over more noise, and also over true clusters that are small.
OUTLIER_SHARE = 0.07
STRAY_ROWS = 2  # nor, among sparse rows such as texts, are so few

# Among few rows, `n_neighbors` would join everything. So a row has at most one for so many rows.
ROWS_PER_NEIGHBOR = 4

# What `merging.by_inner_edges` is told of the space.
PRECOMPUTED_DIMENSIONS = 4  # a graph does not say how many it has
MIN_DIMENSIONS = 2  # with 1, the clusters' numbers of edges would drop out of interconnectivity


class Chameleon(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Finds clusters of any shape and density, by cutting a neighbour graph and merging its parts.

    Every row gets a cluster: a small, outlying group joins the one that it is best joined to.

    Parameters
    ----------
    n_clusters : int, default=2
        How many to find. If the rows do not allow so many, it warns.
    n_neighbors : int, default=12
        How many of its nearest each row is joined to in the graph, up to a quarter of the rows.
    metric : {"auto", "cosine", "euclidean", "precomputed"}, default="auto"
        How neighbours are found. "auto" is "cosine" for sparse rows and "euclidean" for dense.
        "precomputed" takes the graph itself: (rows, rows) similarities, 0 where there is no edge.
    method : {"inner", "paper"}, default="inner"
        "inner" judges a merge against each cluster's own edges, after Chameleon 2. "paper" judges
        it against each one's bisection, which is slower.
    alpha : float, default=2.0
        The power of relative closeness, against relative interconnectivity. A higher one favours
        clusters that are joined by heavy edges over those that are joined by many.
    part_size : int or None, default=None
        The most rows in a part; by default about a hundredth of them. A part is never divided
        between clusters.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the cutting of the graph. None takes a new seed.
    n_jobs : int or None, default=1
        Threads for finding the neighbours; -1 for every core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        Each row's cluster. They are numbered from the largest.
    parts_ : ndarray of shape (n_rows,)
        Each row's part.
    merges_ : list of Merge
        The tree, in order. Each record has two parts that it joined (`first` and `second`), the
        size of the `smaller` of their clusters, and its `score`.

    References
    ----------
    Karypis, Han and Kumar (1999), "Chameleon: hierarchical clustering using dynamic modeling".

    Barton, Bruna and Kordik (2019), "Chameleon 2: an improved graph-based clustering algorithm".

    Examples
    --------
    >>> points = [[x + 100 * (x >= 30)] for x in range(50)]
    >>> np.bincount(Chameleon(2).fit_predict(points)).tolist()
    [30, 20]
    """

    _is_text = False

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_neighbors: int = 12,
        metric: str = "auto",
        method: str = "inner",
        alpha: float = 2.0,
        part_size: int | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.method = method
        self.alpha = alpha
        self.part_size = part_size
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Build the whole tree of merges, and cut it into `n_clusters`.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_rows, n_features) or (n_rows, n_rows)
            The rows, of which equal ones stay together; or with metric="precomputed", the weights
            of the graph's edges, none negative.
        y : object, default=None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self
            The fitted estimator.
        """
        require_choice("metric", self.metric, ("auto", "cosine", "euclidean", "precomputed"))
        require_choice("method", self.method, ("inner", "paper"))
        alpha = require_not_negative("alpha", self.alpha)
        seed = seed_of(self.random_state)
        n_clusters = require_count("n_clusters", self.n_clusters)
        matrix: Rows = validate_data(
            self, validated(X), accept_sparse="csr", dtype=[np.float64, np.float32]
        )
        metric = self.metric
        if metric == "auto":
            metric = "cosine" if sparse.issparse(matrix) else "euclidean"

        if metric == "precomputed":
            rows = None
            node_of_row = np.arange(matrix.shape[0])
            graph = _precomputed_graph(matrix)
            dimensions = PRECOMPUTED_DIMENSIONS
        else:
            rows, node_of_row = distinct_rows(matrix)
            graph = self._neighbor_graph(rows, metric)
            dimensions = max(matrix.shape[1], MIN_DIMENSIONS)
        n_nodes = graph.shape[0]

        parts = merging.split(graph, self._max_part_size(n_nodes, n_clusters), seed)
        if self.method == "paper":
            score = merging.by_bisection(alpha, graph, parts, seed)
        else:
            score = merging.by_inner_edges(alpha, dimensions)
        self._is_text = metric == "cosine" and sparse.issparse(matrix)
        if self._is_text and self.method == "inner":
            score = merging.evenly(score)
        merges = merging.merge(graph, parts, score)

        self.merges_ = merges + join_islands(rows, parts, merges, cosine=metric == "cosine")
        self.parts_ = parts[node_of_row]
        self._distinct = n_nodes
        self.labels_ = self.cut(n_clusters)
        return self

    def cut(self, n_clusters: int) -> Indices:
        """Cut the fitted tree into another number of clusters, without fitting again.

        Parameters
        ----------
        n_clusters : int
            How many. If the tree has fewer parts, it warns, and each part is a cluster.

        Returns
        -------
        ndarray of shape (n_rows,)
            Each row's cluster, numbered from the largest. `labels_` stays as it is.
        """
        check_is_fitted(self)
        n_clusters = require_count("n_clusters", n_clusters)
        n_parts = len(self.merges_) + 1
        if n_clusters > n_parts:
            if self._distinct < n_clusters:
                cause = f"only {self._distinct} rows differ"
            else:
                cause = "fit with more, or a lower part_size"
            warnings.warn(f"there are {n_parts} clusters, not {n_clusters}: {cause}", stacklevel=2)

        # Undo the latest merges, passing over those that only took in an outlying group. The sort
        # moves those to the front, and leaves the rest in their order.
        min_size = OUTLIER_SHARE * self._distinct / n_clusters
        if self._is_text and self._distinct >= STRAY_ROWS * 2 * n_clusters:
            min_size = max(min_size, STRAY_ROWS + 1)
        merges = sorted(self.merges_, key=lambda merge: min(merge.smaller, min_size))
        n_kept = max(n_parts - n_clusters, 0)
        cluster_of_part = merging.components(n_parts, merges[:n_kept])
        return _numbered_by_size(cluster_of_part[self.parts_])

    def _neighbor_graph(self, rows: Rows, metric: str) -> Graph:
        most_neighbors = max(rows.shape[0] // ROWS_PER_NEIGHBOR, 1)
        k = min(require_count("n_neighbors", self.n_neighbors), most_neighbors)
        if metric == "cosine":
            return cosine_graph(rows, k, self.n_jobs)
        if not isinstance(rows, np.ndarray):
            raise ValueError('sparse rows take metric="cosine": for "euclidean", make them dense')
        return euclidean_graph(rows, k, self.n_jobs)

    def _max_part_size(self, n_nodes: int, n_clusters: int) -> int:
        if self.part_size is not None:
            return require_count("part_size", self.part_size)
        n_parts = max(USUAL_PARTS, PARTS_PER_CLUSTER * n_clusters)
        least = min(MIN_PART_SIZE, n_nodes // n_clusters)
        return max(n_nodes // n_parts, least, 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


def _precomputed_graph(similarities: Rows) -> Graph:
    """Symmetric and without loops. The weights are scaled to at most 1, so as to fit float32."""
    if similarities.shape[0] != similarities.shape[1]:
        raise ValueError(f"a precomputed graph must be square, not {similarities.shape}")
    check_non_negative(similarities, "Chameleon")
    # SciPy's stubs have no overload of csr_array for a matrix that may be dense or sparse.
    scaled: Any = similarities / (similarities.max() or 1)
    graph: Graph = sparse.csr_array(scaled, dtype=np.float32)
    without_loops = graph - sparse.diags_array(graph.diagonal())
    return symmetric(without_loops.tocsr())


def _numbered_by_size(labels: Integers) -> Indices:
    """The same clusters, with 0 for the largest."""
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    ranks = np.argsort(by_size)
    return ranks[labels]
