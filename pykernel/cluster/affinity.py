"""Affinity propagation, as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from pykernel._checks import require_choice, require_count
from pykernel._sparse import validated
from pykernel.cluster.exemplars import Outcome, Schedule, Similarities

MAX_DENSE = 20_000  # points: five matrices of doubles then take 16 GB


class AffinityPropagation(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses some points as exemplars of the rest. With scikit-learn's settings, its clusters.

    Parameters
    ----------
    n_exemplars : about how many to find. The preference is then searched for, in up to 14 runs.
    preference : how readily a point, or each point, stands for others; by default the median
        similarity. A higher one gives more clusters.
    affinity : "euclidean" takes points, and minus their squared distances as similarities.
        "precomputed" takes similarities. If they are sparse, only stored pairs can join.
    damping : the share of its old value that a message keeps, from 0.5 to under 1. Raise it if the
        messages do not converge.
    max_iter, convergence_iter : it stops when the exemplars have stayed for `convergence_iter`.

    Attributes
    ----------
    labels_ : -1 for all, if it stopped with no exemplar.
    cluster_centers_indices_ : the exemplars.
    converged_ : if this is False, `fit` also warned.

    >>> points = [[0], [1], [2], [10], [11], [12]]
    >>> AffinityPropagation().fit(points).cluster_centers_indices_.tolist()
    [1, 4]
    """

    def __init__(
        self,
        n_exemplars: int | None = None,
        *,
        preference: ArrayLike | None = None,
        affinity: str = "euclidean",
        damping: float = 0.5,
        max_iter: int = 200,
        convergence_iter: int = 15,
        random_state: Any = 0,
    ) -> None:
        self.n_exemplars = n_exemplars
        self.preference = preference
        self.affinity = affinity
        self.damping = damping
        self.max_iter = max_iter
        self.convergence_iter = convergence_iter
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        require_choice("affinity", self.affinity, ("euclidean", "precomputed"))
        given = self.affinity == "precomputed"
        X = validate_data(
            self, validated(X), accept_sparse="csr", dtype=np.float64, order="C", copy=given
        )
        if given and X.shape[0] != X.shape[1]:
            raise ValueError(f"the similarities must be square, not {X.shape}")
        if X.shape[0] > MAX_DENSE and not (given and hasattr(X, "nnz")):
            raise ValueError(f"over {MAX_DENSE:,} points need sparse, precomputed similarities")
        matrix = X if given else euclidean_distances(X, squared=True)
        if not given:
            matrix *= -1
        similarities = Similarities(matrix, check_random_state(self.random_state))

        exemplars, self.preference_, self.n_iter_, self.converged_ = self._run(similarities)
        if not self.converged_:
            message = f"no convergence in {self.max_iter} iterations: raise damping or max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.cluster_centers_indices_, self.labels_ = exemplars, np.full(X.shape[0], -1)
        if len(exemplars):
            nearest = similarities.assign(exemplars)
            self.cluster_centers_indices_, self.labels_ = np.unique(nearest, return_inverse=True)
        if not given:
            self.cluster_centers_ = X[self.cluster_centers_indices_].copy()
        return self

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The cluster of each new point's nearest exemplar."""
        check_is_fitted(self)
        if self.affinity == "precomputed":
            raise ValueError("predict needs points, and this was fitted on similarities")
        X = validate_data(self, validated(X), accept_sparse="csr", reset=False)
        if len(self.cluster_centers_indices_) == 0:
            return np.full(X.shape[0], -1)
        return np.asarray(pairwise_distances_argmin(X, self.cluster_centers_))

    def _run(self, similarities: Similarities) -> Outcome:
        if not 0.5 <= self.damping < 1:
            raise ValueError(f"damping must be from 0.5 to under 1, not {self.damping!r}")
        limits = (require_count(name, getattr(self, name)) for name in Schedule._fields[1:])
        schedule = Schedule(self.damping, *limits)
        if self.n_exemplars is not None:
            if self.preference is not None:
                raise ValueError("give n_exemplars or preference, not both")
            return similarities.search(require_count("n_exemplars", self.n_exemplars), schedule)
        preference = similarities.median() if self.preference is None else self.preference
        if (
            np.shape(preference) not in ((), (similarities.size,))
            or not np.isfinite(preference).all()
        ):
            raise ValueError("preference must be a finite number, or one for each point")
        return similarities.propagate(preference, schedule)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.affinity == "precomputed"
        return tags
