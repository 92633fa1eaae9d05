"""scikit-learn's neighbours, on pykernel's index for the cosines of sparse rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import neighbors

from pykernel import _core
from pykernel.compat._search import PreciseIndex
from pykernel.compat._upstream import passing_through

__getattr__ = passing_through("sklearn.neighbors")


class _Indexed:
    _index: PreciseIndex | None = None

    def _fit(self: Any, X: Any, y: Any = None) -> Any:
        self._index = None
        super()._fit(X, y)  # type: ignore[misc]
        rows = self._fit_X
        if (
            self.effective_metric_ == "cosine"
            and not self.effective_metric_params_
            and _suits(rows)
        ):
            self._index = PreciseIndex(rows)
        return self

    def _is_indexed(self: Any, X: Any, k: Any) -> bool:
        """Otherwise scikit-learn answers, or says what is wrong."""
        return bool(
            self._index is not None
            and isinstance(k, int | np.integer)
            and 0 < k <= self.n_samples_fit_ - (X is None)
            and (X is None or (_suits(X) and X.shape[1] == self.n_features_in_))
        )

    def kneighbors(
        self: Any, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if not self._is_indexed(X, k):
            return super().kneighbors(X, n_neighbors, return_distance)  # type: ignore[misc]
        queries, jobs = self._fit_X if X is None else X, _core.thread_count(self.n_jobs)
        similarities, ids = self._index.search(queries, k + (X is None), jobs)
        if X is None:  # a row is not its own neighbour
            is_own = ids == np.arange(len(ids))[:, None]
            is_own[~is_own.any(axis=1), -1] = True
            similarities, ids = (part[~is_own].reshape(-1, k) for part in (similarities, ids))
        if not return_distance:
            return ids
        single = queries.dtype == self._fit_X.dtype == np.float32
        return (1 - similarities).clip(0, 2).astype(np.float32 if single else np.float64), ids


def _suits(X: Any) -> bool:
    """Whether it is sparse, and float32 can hold its values' squares."""
    if not hasattr(X, "nnz") or X.ndim != 2 or X.shape[0] == 0 or X.dtype.kind not in "iuf":
        return False
    if X.format not in ("csr", "csc", "coo"):
        return False
    return X.data.size == 0 or 1e-15 < max(float(X.data.max()), -float(X.data.min())) < 1e15


class NearestNeighbors(_Indexed, neighbors.NearestNeighbors):  # type: ignore[misc]
    """The parameters are scikit-learn's."""


class KNeighborsClassifier(_Indexed, neighbors.KNeighborsClassifier):  # type: ignore[misc]
    """The parameters are scikit-learn's."""

    # scikit-learn's own voting would take several times as long as one query's search.

    def predict(self, X: Any) -> Any:
        if not self._votes_here(X):
            return super().predict(X)
        return self.classes_[self._votes(X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> Any:
        if not self._votes_here(X):
            return super().predict_proba(X)
        votes = self._votes(X)
        return votes / votes.sum(axis=1, keepdims=True)

    def _votes_here(self, X: Any) -> bool:
        simple = self.weights in ("uniform", "distance", None)
        return simple and self._is_indexed(X, self.n_neighbors) and not self.outputs_2d_

    def _votes(self, X: Any) -> NDArray[Any]:
        distances, ids = self.kneighbors(X)
        weights = np.ones(ids.shape)
        if self.weights == "distance":  # rows that coincide with the query take all the weight
            same = distances == 0
            weights = np.where(same.any(axis=1, keepdims=True), same, 1 / (distances + same))
        width = len(self.classes_)
        cells = self._y[ids] + width * np.arange(len(ids))[:, None]
        return np.bincount(cells.ravel(), weights.ravel(), len(ids) * width).reshape(-1, width)
