"""scikit-learn classifiers over sparse rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.special import softmax
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from pykernel._checks import require_choice, require_count, require_positive
from pykernel._migrations import rename_pickled_attributes
from pykernel._sparse import Csr
from pykernel._stored import stored_reals
from pykernel._types import Classes, Doubles, MatrixLike, Reals
from pykernel.classify.bayes import complement_bayes, multinomial_bayes
from pykernel.classify.instances import InstanceIndex, cluster_classes, usual_k1, usual_size
from pykernel.classify.linear import Linear, centroids
from pykernel.classify.matrix_base import BaseMatrixClassifier, Rows
from pykernel.classify.votes import NeighborVote
from pykernel.neighbors import CosineIndex
from pykernel.neighbors.dense import suits_faiss

if TYPE_CHECKING:
    from pykernel._container import State


class _VotingClassifier(BaseMatrixClassifier):
    _vote: NeighborVote
    weights: str
    n_jobs: int | None

    def predict_proba(self, X: MatrixLike) -> Doubles:
        """Count each class's share of the votes.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            With the columns that `fit` had.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            In the order of `classes_`. The shares are not calibrated.
        """
        return self._scores(self._rows(X))

    def _scores(self, rows: Rows) -> Doubles:
        raise NotImplementedError

    def _is_weighted(self) -> bool:
        require_choice("weights", self.weights, ("similarity", "uniform"))
        return self.weights == "similarity"

    def __setstate__(self, attributes: dict[str, object]) -> None:
        super().__setstate__(rename_pickled_attributes(attributes))

    def _state(self) -> State:
        return super()._state() | self._vote.to_state()

    def _restore(self, state: State) -> None:
        self._vote = NeighborVote.from_state(state, len(self.classes_))


class KNNClassifier(_VotingClassifier):
    """The vote of the nearest training rows by cosine, found exactly.

    Parameters
    ----------
    n_neighbors : int, default=10
        How many may vote. A row with no positive similarity never does; if none has any, the
        answer is the class prior.
    weights : {"similarity", "uniform"}, default="similarity"
        Weigh each vote by its cosine, or count them alike.
    n_jobs : int or None, default=1
        Threads for searching, or -1 for every core.

    Examples
    --------
    >>> KNNClassifier(1).fit([[1, 0], [0, 1]], ["a", "b"]).predict([[3, 1]]).tolist()
    ['a']
    """

    def __init__(
        self, n_neighbors: int = 10, *, weights: str = "similarity", n_jobs: int | None = 1
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.n_jobs = n_jobs

    def _keeps_dense(self, X: MatrixLike) -> bool:
        return suits_faiss(X)

    def _fit(self, rows: Rows, classes: Classes, n_classes: int) -> None:
        require_count("n_neighbors", self.n_neighbors)
        self._is_weighted()
        self._vote = NeighborVote.of(CosineIndex(rows), classes)

    def _scores(self, rows: Rows) -> Doubles:
        return self._vote.shares(rows, self.n_neighbors, self._is_weighted(), self.n_jobs)


class GISClassifier(_VotingClassifier):
    """KNN that reads only the likeliest clusters: generalized instances with backtracking.

    As in Zhang (2013), CHAMELEON splits each class into small clusters. A query finds the `k1`
    nearest centroids, and the `k2` nearest rows of those clusters vote. It pays on long documents.

    Parameters
    ----------
    k1 : int or None, default=None
        How many clusters to read. None is from 3 for long rows to 16 for short ones. It may be
        changed after `fit`.
    k2 : int, default=10
        How many rows may vote.
    cluster_size : int or None, default=None
        The most rows in a cluster. None is a fifth of the root of their number.
    weights : {"similarity", "uniform"}, default="similarity"
        Weigh each vote by its cosine, or count them alike.
    n_jobs : int or None, default=1
        Threads for fitting and searching, or -1 for every core.

    Examples
    --------
    >>> GISClassifier().fit([[1, 0], [0, 1]], ["a", "b"]).predict([[3, 1]]).tolist()
    ['a']
    """

    def __init__(
        self,
        k1: int | None = None,
        k2: int = 10,
        *,
        cluster_size: int | None = None,
        weights: str = "similarity",
        n_jobs: int | None = 1,
    ) -> None:
        self.k1 = k1
        self.k2 = k2
        self.cluster_size = cluster_size
        self.weights = weights
        self.n_jobs = n_jobs

    @property
    def n_instances_(self) -> int:
        """The number of clusters."""
        return self._index().n_instances

    def _index(self) -> InstanceIndex:
        return cast(InstanceIndex, self._vote.index)

    def _fit(self, rows: Rows, classes: Classes, n_classes: int) -> None:
        if self.k1 is not None:
            require_count("k1", self.k1)
        require_count("k2", self.k2)
        if self.cluster_size is not None:
            require_count("cluster_size", self.cluster_size)
        self._is_weighted()

        sparse = Csr.of(rows)
        size = self.cluster_size or usual_size(sparse.height)
        clusters = cluster_classes(sparse, classes, size, self.n_jobs)
        index = InstanceIndex.of(sparse, clusters, usual_k1(sparse))
        self._vote = NeighborVote.of(index, classes)

    def _scores(self, rows: Rows) -> Doubles:
        similarities, ids = self._index().search(rows, self.k2, self.n_jobs, self.k1)
        return self._vote.tally(similarities, ids, self._is_weighted())


class _LinearClassifier(BaseMatrixClassifier):
    _linear: Linear

    @property
    def coef_(self) -> Reals:
        """The weights, of shape (n_classes, n_features)."""
        return self._linear.weights.T

    def _scores(self, rows: Rows) -> Reals:
        return self._linear.scores(Csr.of(rows).checked().to_matrix())

    def _state(self) -> State:
        return super()._state() | {"weights": self._linear.weights, "bias": self._linear.bias}

    def _restore(self, state: State) -> None:
        weights = stored_reals(state, "weights").reshape(self.n_features_in_, len(self.classes_))
        self._linear = Linear(weights, stored_reals(state, "bias"))


class CentroidClassifier(_LinearClassifier):
    """The class whose centroid, the mean of its rows at unit length, is nearest by cosine.

    Examples
    --------
    >>> CentroidClassifier().fit([[1, 0], [0, 1]], ["a", "b"]).predict([[3, 1]]).tolist()
    ['a']
    """

    def similarities(self, X: MatrixLike) -> Doubles:
        """Compare rows with each class's centroid.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            With the columns that `fit` had.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            The cosines, in the order of `classes_`.
        """
        rows = Csr.of(self._rows(X))
        return np.asarray(self._scores(rows) * rows.inverse_lengths()[:, None])

    def _fit(self, rows: Rows, classes: Classes, n_classes: int) -> None:
        self._linear = centroids(Csr.of(rows), classes, n_classes).to_dense()


class NaiveBayes(_LinearClassifier):
    """Naive Bayes over counts or other weights that are not negative.

    Parameters
    ----------
    variant : {"multinomial", "complement"}, default="multinomial"
        The second (Rennie, Shih, Teevan and Karger 2003) copes better with unbalanced classes.
    alpha : float, default=1.0
        What smoothing adds to each count.

    Examples
    --------
    >>> NaiveBayes().fit([[2, 0], [0, 2]], ["a", "b"]).predict_proba([[1, 0]]).round(2).tolist()
    [[0.75, 0.25]]
    """

    def __init__(self, variant: str = "multinomial", *, alpha: float = 1.0) -> None:
        self.variant = variant
        self.alpha = alpha

    def predict_proba(self, X: MatrixLike) -> Doubles:
        """Compute each class's posterior.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            With the columns that `fit` had.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            In the order of `classes_`. They are not calibrated, and are often far too sure.
        """
        return np.asarray(softmax(self._scores(self._rows(X)), axis=1))

    def _fit(self, rows: Rows, classes: Classes, n_classes: int) -> None:
        require_choice("variant", self.variant, ("multinomial", "complement"))
        sparse = Csr.of(rows)
        check_non_negative(sparse.to_matrix(), "NaiveBayes")
        alpha = require_positive("alpha", self.alpha)
        learn = complement_bayes if self.variant == "complement" else multinomial_bayes
        self._linear = learn(sparse, classes, n_classes, alpha=alpha).to_dense()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
