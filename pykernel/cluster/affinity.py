"""Affinity propagation, as a scikit-learn estimator."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from pykernel._checks import require_choice, require_count
from pykernel._sparse import validated
from pykernel._types import Indices, MatrixLike
from pykernel.cluster.exemplars import Outcome, Schedule, Similarities

MAX_DENSE = 20_000  # points: five matrices of doubles then take 16 GB


class AffinityPropagation(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses some points as exemplars of the rest. With scikit-learn's settings, its clusters.

    Parameters
    ----------
    n_exemplars : int or None, default=None
        About how many to find. The preference is then searched for, in up to 14 runs, so give only
        one of the two.
    preference : float, array-like of shape (n_points,) or None, default=None
        How readily a point, or each point, stands for others; by default the median similarity.
        A higher one gives more clusters.
    affinity : {"euclidean", "precomputed"}, default="euclidean"
        "euclidean" takes points, and minus their squared distances as similarities. "precomputed"
        takes similarities. If they are sparse, only stored pairs can join.
    damping : float, default=0.5
        The share of its old value that a message keeps, from 0.5 to under 1. Raise it if the
        messages do not converge.
    max_iter : int, default=200
        The most iterations in a run. If they are not enough, `fit` warns.
    convergence_iter : int, default=15
        A run has converged when its exemplars have stayed the same for this many iterations.
    random_state : int, RandomState or None, default=0
        Seeds the noise in the similarities' last digit, which breaks ties.

    Attributes
    ----------
    labels_ : ndarray of shape (n_points,)
        Each point's cluster; -1 for all, if it stopped with no exemplar.
    cluster_centers_indices_ : ndarray of shape (n_clusters,)
        The numbers of the points that are exemplars.
    cluster_centers_ : ndarray or sparse matrix of shape (n_clusters, n_features)
        Those points themselves, unless the similarities were precomputed.
    preference_ : float or array-like
        The preference that was given, or else the one that was chosen.
    n_iter_ : int
        The iterations of the run that gave these exemplars.
    converged_ : bool
        If this is False, `fit` also warned.

    References
    ----------
    Frey and Dueck (2007), "Clustering by passing messages between data points".

    Examples
    --------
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
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_exemplars = n_exemplars
        self.preference = preference
        self.affinity = affinity
        self.damping = damping
        self.max_iter = max_iter
        self.convergence_iter = convergence_iter
        self.random_state = random_state

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Choose the exemplars, and give each point to one.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_points, n_features) or (n_points, n_points)
            The points; or with affinity="precomputed", how well point k would stand for point i,
            at (i, k). It is not changed. Over 20,000 points need sparse, precomputed similarities.
        y : object, default=None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self
            The fitted estimator.
        """
        require_choice("affinity", self.affinity, ("euclidean", "precomputed"))
        is_precomputed = self.affinity == "precomputed"
        rows = validate_data(
            self,
            validated(X),
            accept_sparse="csr",
            dtype=np.float64,
            order="C",
            copy=is_precomputed,  # Similarities writes to its matrix
        )
        n_points = rows.shape[0]
        if is_precomputed and n_points != rows.shape[1]:
            raise ValueError(f"the similarities must be square, not {rows.shape}")
        if n_points > MAX_DENSE and not (is_precomputed and sparse.issparse(rows)):
            raise ValueError(f"over {MAX_DENSE:,} points need sparse, precomputed similarities")

        if is_precomputed:
            matrix = rows
        else:
            matrix = euclidean_distances(rows, squared=True)
            matrix *= -1
        similarities = Similarities(matrix, check_random_state(self.random_state))

        outcome = self._run(similarities)
        self.preference_ = outcome.preference
        self.n_iter_ = outcome.iterations
        self.converged_ = outcome.converged
        if not outcome.converged:
            message = f"no convergence in {self.max_iter} iterations: raise damping or max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        if len(outcome.exemplars):
            nearest = similarities.assign(outcome.exemplars)
            self.cluster_centers_indices_, self.labels_ = np.unique(nearest, return_inverse=True)
        else:
            self.cluster_centers_indices_ = outcome.exemplars
            self.labels_ = np.full(n_points, -1)
        if not is_precomputed:
            self.cluster_centers_ = rows[self.cluster_centers_indices_].copy()
        return self

    def predict(self, X: MatrixLike) -> Indices:
        """Give each new point the cluster of its nearest exemplar.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_points, n_features)
            The new points. The model must have been fitted on points too, not on similarities.

        Returns
        -------
        ndarray of shape (n_points,)
            Each one's cluster; -1 for all, if `fit` found no exemplar.
        """
        check_is_fitted(self)
        if self.affinity == "precomputed":
            raise ValueError("predict needs points, and this was fitted on similarities")
        points = validate_data(self, validated(X), accept_sparse="csr", reset=False)
        if len(self.cluster_centers_indices_) == 0:
            return np.full(points.shape[0], -1)
        return np.asarray(pairwise_distances_argmin(points, self.cluster_centers_))

    def _run(self, similarities: Similarities) -> Outcome:
        schedule = self._schedule()
        if self.n_exemplars is not None:
            if self.preference is not None:
                raise ValueError("give n_exemplars or preference, not both")
            return similarities.search(require_count("n_exemplars", self.n_exemplars), schedule)
        preference = similarities.median() if self.preference is None else self.preference
        has_right_shape = np.shape(preference) in ((), (similarities.size,))
        if not (has_right_shape and np.isfinite(preference).all()):
            raise ValueError("preference must be a finite number, or one for each point")
        return similarities.propagate(preference, schedule)

    def _schedule(self) -> Schedule:
        if not 0.5 <= self.damping < 1:
            raise ValueError(f"damping must be from 0.5 to under 1, not {self.damping!r}")
        max_iter = require_count("max_iter", self.max_iter)
        convergence_iter = require_count("convergence_iter", self.convergence_iter)
        return Schedule(self.damping, max_iter, convergence_iter)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.affinity == "precomputed"
        return tags
