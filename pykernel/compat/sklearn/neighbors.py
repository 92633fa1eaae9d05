"""scikit-learn's neighbours, on pykernel's index for the cosines of sparse rows."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import neighbors

from pykernel import _core
from pykernel._types import Doubles, LabelArray, MatrixLike, Reals
from pykernel.compat._search import PreciseIndex, is_plain_sparse, suits_an_index
from pykernel.compat._upstream import passing_through

__getattr__ = passing_through("sklearn.neighbors")


class _Indexed:
    """Goes before one of scikit-learn's estimators, and answers the queries that an index can."""

    _index: PreciseIndex | None = None

    # scikit-learn's estimator sets these.
    n_neighbors: int
    n_jobs: int | None
    n_samples_fit_: int
    n_features_in_: int
    effective_metric_: object
    effective_metric_params_: dict[str, object]
    _fit_X: Any

    def _fit(self, X: MatrixLike, y: ArrayLike | None = None) -> Self:
        self._index = None
        super()._fit(X, y)  # type: ignore[misc]
        is_cosine = self.effective_metric_ == "cosine" and not self.effective_metric_params_
        if is_cosine and is_plain_sparse(self._fit_X):
            self._index = PreciseIndex(self._fit_X)
        return self

    def _is_indexed(self, X: Any, k: object) -> bool:
        """Otherwise scikit-learn answers, or says what is wrong."""
        if self._index is None or not self._index.is_usable or not isinstance(k, int | np.integer):
            return False
        if X is None:  # a row is not its own neighbour
            return bool(0 < k < self.n_samples_fit_)
        return bool(
            0 < k <= self.n_samples_fit_ and suits_an_index(X) and X.shape[1] == self.n_features_in_
        )

    def kneighbors(
        self,
        X: MatrixLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> NDArray[np.int64] | tuple[Reals, NDArray[np.int64]]:
        """Find the fitted rows that are nearest to each query.

        Parameters
        ----------
        X : sparse matrix, array-like or None, default=None
            The queries, one a row. None asks about each fitted row, and leaves that row itself out.
        n_neighbors : int or None, default=None
            How many to find. None is the estimator's own number.
        return_distance : bool, default=True
            False gives the rows' numbers alone.

        Returns
        -------
        distances : ndarray of shape (n_queries, n_neighbors)
            Nearest first. It is left out unless `return_distance`.
        ids : ndarray of shape (n_queries, n_neighbors)
            The numbers of those rows.
        """
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if self._index is None or not self._is_indexed(X, k):
            return super().kneighbors(X, n_neighbors, return_distance)  # type: ignore[misc, no-any-return]
        queries: Any = self._fit_X if X is None else X
        jobs = _core.thread_count(self.n_jobs)
        if X is None:
            similarities, ids = _without_own_rows(*self._index.search(queries, k + 1, jobs))
        else:
            similarities, ids = self._index.search(queries, k, jobs)
        if not return_distance:
            return ids
        is_single = queries.dtype == self._fit_X.dtype == np.float32
        distances = (1 - similarities).clip(0, 2)
        return distances.astype(np.float32 if is_single else np.float64), ids


def _without_own_rows(
    similarities: Doubles, ids: NDArray[np.int64]
) -> tuple[Doubles, NDArray[np.int64]]:
    """Drops each row from its own neighbours; or the last one, where ties have pushed it out."""
    is_own = ids == np.arange(len(ids))[:, None]
    is_own[~is_own.any(axis=1), -1] = True
    k = ids.shape[1] - 1
    return similarities[~is_own].reshape(-1, k), ids[~is_own].reshape(-1, k)


class NearestNeighbors(_Indexed, neighbors.NearestNeighbors):  # type: ignore[misc]
    """scikit-learn's search for neighbours, with an index for the cosines of sparse rows.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many neighbours a query gets.
    radius : float, default=1.0
        The reach of `radius_neighbors`, which is scikit-learn's own.
    algorithm : {"auto", "ball_tree", "kd_tree", "brute"}, default="auto"
        How scikit-learn searches, where the index does not.
    leaf_size : int, default=30
        The size of a leaf in scikit-learn's trees.
    metric : str or callable, default="minkowski"
        The distance. Only "cosine", on sparse rows, is accelerated.
    p : float, default=2
        The power of the Minkowski distance.
    metric_params : dict or None, default=None
        More arguments for the metric. With any, scikit-learn searches.
    n_jobs : int or None, default=None
        Threads for a search. None is one, and -1 is one a core.

    Attributes
    ----------
    n_samples_fit_, n_features_in_ : int
        The shape of the fitted rows.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> rows = csr_array([[1.0, 0.0], [0.0, 1.0]])
    >>> search = NearestNeighbors(n_neighbors=1, metric="cosine").fit(rows)
    >>> search.kneighbors(csr_array([[1.0, 3.0]]), return_distance=False).tolist()
    [[1]]
    """


class KNeighborsClassifier(_Indexed, neighbors.KNeighborsClassifier):  # type: ignore[misc]
    """scikit-learn's vote of neighbours, with an index for the cosines of sparse rows.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many neighbours a query gets.
    weights : {"uniform", "distance"}, callable or None, default="uniform"
        Whether the votes are equal, 1 / distance, or a function of the distances.
    algorithm : {"auto", "ball_tree", "kd_tree", "brute"}, default="auto"
        How scikit-learn searches, where the index does not.
    leaf_size : int, default=30
        The size of a leaf in scikit-learn's trees.
    metric : str or callable, default="minkowski"
        The distance. Only "cosine", on sparse rows, is accelerated.
    p : float, default=2
        The power of the Minkowski distance.
    metric_params : dict or None, default=None
        More arguments for the metric. With any, scikit-learn searches.
    n_jobs : int or None, default=None
        Threads for a search. None is one, and -1 is one a core.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_samples_fit_, n_features_in_ : int
        The shape of the fitted rows.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> rows = csr_array([[1.0, 0.0], [0.0, 1.0]])
    >>> model = KNeighborsClassifier(1, metric="cosine").fit(rows, ["a", "b"])
    >>> model.predict(csr_array([[1.0, 3.0]])).tolist()
    ['b']
    """

    # scikit-learn's own voting would take several times as long as one query's search.

    def predict(self, X: MatrixLike | None) -> LabelArray:
        """Give each query the label that wins its neighbours' vote.

        Parameters
        ----------
        X : sparse matrix, array-like or None
            The queries, one a row. None asks about each fitted row, and leaves that row itself out.

        Returns
        -------
        ndarray of shape (n_queries,) or (n_queries, n_outputs)
            The labels. A tie goes to the first in `classes_`.
        """
        if not self._votes_here(X):
            return super().predict(X)  # type: ignore[no-any-return]
        labels: LabelArray = self.classes_[self._votes(X).argmax(axis=1)]
        return labels

    def predict_proba(self, X: MatrixLike | None) -> Doubles | list[Doubles]:
        """Give each class its share of the neighbours' vote.

        Parameters
        ----------
        X : sparse matrix, array-like or None
            The queries, one a row. None asks about each fitted row, and leaves that row itself out.

        Returns
        -------
        ndarray of shape (n_queries, n_classes)
            In the order of `classes_`. With several outputs, a list of one for each.
        """
        if not self._votes_here(X):
            return super().predict_proba(X)  # type: ignore[no-any-return]
        votes = self._votes(X)
        totals: Doubles = votes.sum(axis=1, keepdims=True)
        return votes / totals

    def _votes_here(self, X: MatrixLike | None) -> bool:
        simple = self.weights in ("uniform", "distance", None)
        return simple and self._is_indexed(X, self.n_neighbors) and not self.outputs_2d_

    def _votes(self, X: MatrixLike | None) -> Doubles:
        """(queries, classes): the summed weights of the neighbours."""
        distances, ids = self.kneighbors(X)
        weights = np.ones(ids.shape)
        if self.weights == "distance":  # rows that coincide with the query take all the weight
            same = distances == 0
            weights = np.where(same.any(axis=1, keepdims=True), same, 1 / (distances + same))
        width = len(self.classes_)
        cells = self._y[ids] + width * np.arange(len(ids))[:, None]
        votes = np.bincount(cells.ravel(), weights.ravel(), len(ids) * width)
        return np.asarray(votes, np.float64).reshape(-1, width)
