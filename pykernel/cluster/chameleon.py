"""CHAMELEON (Karypis, Han and Kumar 1999), as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from pykernel._checks import require_choice, require_count, require_not_negative
from pykernel._sparse import validated
from pykernel.cluster import merging
from pykernel.cluster.islands import join_islands
from pykernel.cluster.neighbor_graph import cosine_graph, distinct_rows, euclidean_graph, symmetric
from pykernel.cluster.partition import seed_of

PARTS = 100  # or four for each cluster, if that is more
OUTLYING = (
    0.07  # of an even share of the rows: a smaller group is not one of the clusters asked for
)


class Chameleon(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Finds clusters of any shape and density, by cutting a neighbour graph and merging its parts.

    Every row gets a cluster: a small, outlying group joins the one that it is best joined to.

    Parameters
    ----------
    n_clusters : how many. If the rows do not allow so many, it warns.
    n_neighbors : of each row, in the graph.
    metric : "cosine" or "euclidean"; "auto" is the first for sparse rows and the second for dense.
        "precomputed" takes the graph itself: (rows, rows) similarities, 0 where there is no edge.
    method : "inner" judges a merge against each cluster's own edges, after Chameleon 2. "paper"
        judges it against each one's bisection, which is slower.
    alpha : the power of relative closeness, against relative interconnectivity.
    part_size : the most rows in a part; by default a hundredth of them.
    n_jobs : threads for finding the neighbours.

    Attributes
    ----------
    labels_ : each row's cluster, the largest first.
    parts_ : each row's part.
    merges_ : the tree, in order. Each record has two parts that it joined, and its score.

    >>> points = [[x + 100 * (x >= 30)] for x in range(50)]
    >>> np.bincount(Chameleon(2).fit_predict(points)).tolist()
    [30, 20]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_neighbors: int = 12,
        metric: str = "auto",
        method: str = "inner",
        alpha: float = 2.0,
        part_size: int | None = None,
        random_state: Any = 0,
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

    def fit(self, X: Any, y: object = None) -> Self:
        require_choice("metric", self.metric, ("auto", "cosine", "euclidean", "precomputed"))
        require_choice("method", self.method, ("inner", "paper"))
        alpha, seed = require_not_negative("alpha", self.alpha), seed_of(self.random_state)
        wanted = require_count("n_clusters", self.n_clusters)
        X = validate_data(self, validated(X), accept_sparse="csr", dtype=[np.float64, np.float32])
        metric = self.metric
        if metric == "auto":
            metric = "cosine" if sparse.issparse(X) else "euclidean"

        given = metric == "precomputed"
        rows, places = (None, np.arange(X.shape[0])) if given else distinct_rows(X)
        graph = self._given_graph(X) if given else self._graph(rows, metric)
        size = graph.shape[0]
        part_size = max(size // max(PARTS, 4 * wanted), min(10, size // wanted), 1)
        if self.part_size is not None:
            part_size = require_count("part_size", self.part_size)
        parts = merging.split(graph, part_size, seed)
        if self.method == "paper":
            score = merging.by_bisection(alpha, graph, parts, seed)
        else:
            score = merging.by_inner_edges(alpha, 4 if given else max(X.shape[1], 2))

        merges = merging.merge(graph, parts, score)
        self.merges_ = merges + join_islands(rows, parts, merges, cosine=metric == "cosine")
        self.parts_, self._distinct = parts[places], size
        self.labels_ = self.cut(wanted)
        return self

    def cut(self, n_clusters: int) -> NDArray[np.intp]:
        """Each row's label for another number of clusters, from the tree."""
        check_is_fitted(self)
        wanted, n_parts = require_count("n_clusters", n_clusters), len(self.merges_) + 1
        if wanted > n_parts:
            few = f"only {self._distinct} rows differ"
            cause = few if self._distinct < wanted else "fit with more, or a lower part_size"
            warnings.warn(f"there are {n_parts} clusters, not {wanted}: {cause}", stacklevel=2)
        # Undo the latest merges, passing over those that only took in an outlying group.
        enough = OUTLYING * self._distinct / wanted
        order = sorted(self.merges_, key=lambda each: min(each.smaller, enough))
        labels = merging.components(n_parts, order[: max(n_parts - wanted, 0)])[self.parts_]
        ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
        return np.asarray(ranks[labels])

    def _graph(self, rows: Any, metric: str) -> sparse.csr_array:
        # Among few rows, so many neighbours would join everything.
        k = min(require_count("n_neighbors", self.n_neighbors), max(rows.shape[0] // 4, 1))
        if metric == "cosine":
            return cosine_graph(rows, k, self.n_jobs)
        if sparse.issparse(rows):
            raise ValueError('sparse rows take metric="cosine": for "euclidean", make them dense')
        return euclidean_graph(rows, k, self.n_jobs)

    def _given_graph(self, X: Any) -> sparse.csr_array:
        if X.shape[0] != X.shape[1]:
            raise ValueError(f"a precomputed graph must be square, not {X.shape}")
        check_non_negative(X, "Chameleon")
        graph = sparse.csr_array(X / (X.max() or 1), dtype=np.float32)
        graph = graph - sparse.diags_array(graph.diagonal())
        return symmetric(graph.tocsr())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags
