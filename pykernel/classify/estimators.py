"""scikit-learn classifiers over sparse rows."""

from collections.abc import Iterable
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from pykernel import _batches
from pykernel._checks import require_choice, require_count, require_positive
from pykernel._labels import accuracy, encode_labels, label_array
from pykernel._model import Model
from pykernel._sparse import Csr, validated
from pykernel.classify import linear
from pykernel.classify.instances import InstanceIndex, cluster_classes, usual_k1, usual_size
from pykernel.classify.votes import NeighborVote
from pykernel.neighbors import CosineIndex
from pykernel.neighbors.dense import suits_faiss


def _holds_objects(y: Any) -> bool:
    """Whether y is a flat list, a column or an array of objects, whose type NumPy has to guess."""
    if not hasattr(y, "__len__") or (isinstance(y, np.ndarray) and y.dtype != object):
        return False
    return np.asarray(y, object).ndim == 1


class _Classifier(ClassifierMixin, BaseEstimator, Model):  # type: ignore[misc]
    classes_: NDArray[Any]
    n_features_in_: int

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of X, sparse or dense, and one label a row."""
        if _holds_objects(y):  # scikit-learn would make strings of a mix, or of an Enum
            names, numbers = encode_labels(y, len(y))
            y = names[numbers]
        X, y = validate_data(
            self, validated(X), y, accept_sparse="csr", dtype=[np.float32, np.float64]
        )
        check_classification_targets(y)
        classes, numbers = encode_labels(y, X.shape[0])
        self._fit(X if self._takes_whole(X) else Csr.of(X).checked(), numbers, len(classes))
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. A tie goes to the first in `classes_`."""
        best = [self._scores(part).argmax(axis=1) for part in self._batches(self._rows(X))]
        labels: NDArray[Any] = self.classes_[best[0] if len(best) == 1 else np.concatenate(best)]
        return labels

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The share of labels predicted rightly."""
        return accuracy(self.predict(X), np.ravel(y) if np.ndim(y) > 1 else y, sample_weight)

    def _batches(self, rows: Any) -> Iterable[Any]:
        """The rows, so few at a time that their scores take little memory."""
        is_sparse = isinstance(rows, Csr)
        height = rows.height if is_sparse else len(rows)
        if height * len(self.classes_) <= _batches.CELLS:
            return (rows,)
        parts = _batches.batches(height, len(self.classes_))
        if not is_sparse:
            return (rows[part] for part in parts)
        matrix = rows.checked().to_matrix()
        return (Csr.of(matrix[part]) for part in parts)

    def _rows(self, X: Any) -> Any:
        # scikit-learn's validation costs many times a prediction, so CSR does without it.
        if getattr(X, "format", None) == "csr" and hasattr(self, "classes_"):
            rows = Csr.of(X)
            if rows.width == self.n_features_in_:
                return rows
        check_is_fitted(self, "classes_")
        X = validate_data(self, validated(X), accept_sparse="csr", reset=False)
        return X if self._takes_whole(X) else Csr.of(X)

    def _takes_whole(self, X: Any) -> bool:
        """Whether a dense X is to stay dense."""
        return False

    def _fit(self, rows: Csr, classes: NDArray[np.int32], n_classes: int) -> None:
        raise NotImplementedError

    def _scores(self, rows: Csr) -> NDArray[Any]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.poor_score = True  # on points in a plane, which are not documents
        return tags

    def _state(self) -> dict[str, Any]:
        check_is_fitted(self, "classes_")
        labels = self.classes_.tolist()
        return {"params": self.get_params(), "labels": labels, "width": self.n_features_in_}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = cls(**state["params"])
        model.classes_, model.n_features_in_ = label_array(state["labels"]), state["width"]
        return model


class _VotingClassifier(_Classifier):
    _electorate: NeighborVote
    weights: str
    n_jobs: int | None

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the votes: (rows, classes)."""
        return self._scores(self._rows(X))

    def _is_weighted(self) -> bool:
        require_choice("weights", self.weights, ("similarity", "uniform"))
        return self.weights == "similarity"

    def _state(self) -> dict[str, Any]:
        return super()._state() | self._electorate.to_state()

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = super()._from_state(state)
        model._electorate = NeighborVote.from_state(state, len(model.classes_))
        return model


class KNNClassifier(_VotingClassifier):
    """The vote of the nearest training rows by cosine, found exactly.

    Parameters
    ----------
    n_neighbors : how many may vote. A row with no positive similarity never does; if none has
        any, the answer is the class prior.
    weights : "similarity" weighs each vote by the cosine; "uniform" counts them alike.
    n_jobs : threads for searching.
    """

    def __init__(
        self, n_neighbors: int = 10, *, weights: str = "similarity", n_jobs: int | None = 1
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.n_jobs = n_jobs

    def _takes_whole(self, X: Any) -> bool:
        return suits_faiss(X)

    def _fit(self, rows: Any, classes: NDArray[np.int32], n_classes: int) -> None:
        require_count("n_neighbors", self.n_neighbors)
        self._is_weighted()
        self._electorate = NeighborVote.of(CosineIndex(rows), classes)

    def _scores(self, rows: Any) -> NDArray[np.float64]:
        return self._electorate.shares(rows, self.n_neighbors, self._is_weighted(), self.n_jobs)


class GISClassifier(_VotingClassifier):
    """KNN that reads only the likeliest clusters: generalized instances with backtracking.

    CHAMELEON splits each class into small clusters. A query finds the `k1` nearest centroids, and
    the `k2` nearest rows of those clusters vote. It pays on long documents.

    Parameters
    ----------
    k1 : by default from 3 for long rows to 16 for short ones. It may be changed after `fit`.
    k2 : how many rows may vote.
    cluster_size : the most rows in a cluster; by default a fifth of the root of their number.
    weights, n_jobs : as in KNNClassifier.

    Attributes
    ----------
    n_instances_ : the number of clusters.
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
        return self._index().n_instances

    def _index(self) -> InstanceIndex:
        return cast(InstanceIndex, self._electorate.index)

    def _fit(self, rows: Csr, classes: NDArray[np.int32], n_classes: int) -> None:
        for name in "k1", "k2", "cluster_size":
            if name == "k2" or getattr(self, name) is not None:
                require_count(name, getattr(self, name))
        self._is_weighted()
        size = self.cluster_size or usual_size(rows.height)
        clusters = cluster_classes(rows, classes, size, self.n_jobs)
        self._electorate = NeighborVote.of(
            InstanceIndex.of(rows, clusters, usual_k1(rows)), classes
        )

    def _scores(self, rows: Csr) -> NDArray[np.float64]:
        found = self._index().search(rows, self.k2, self.n_jobs, self.k1)
        return self._electorate.tally(*found, self._is_weighted())


class _LinearClassifier(_Classifier):
    _linear: linear.Linear

    @property
    def coef_(self) -> NDArray[Any]:
        """(classes, columns)"""
        return self._linear.weights.T

    def _scores(self, rows: Csr) -> NDArray[Any]:
        return self._linear.scores(rows.checked().to_matrix())

    def _state(self) -> dict[str, Any]:
        return super()._state() | self._linear._asdict()

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = super()._from_state(state)
        weights = np.asarray(state["weights"]).reshape(state["width"], len(model.classes_))
        model._linear = linear.Linear(weights, np.asarray(state["bias"]))
        return model


class CentroidClassifier(_LinearClassifier):
    """The class whose centroid, the mean of its rows at unit length, is nearest by cosine."""

    def similarities(self, X: Any) -> NDArray[np.float64]:
        """Each row's cosine with each centroid: (rows, classes)."""
        rows = self._rows(X)
        return np.asarray(self._scores(rows) * rows.inverse_lengths()[:, None])

    def _fit(self, rows: Csr, classes: NDArray[np.int32], n_classes: int) -> None:
        self._linear = linear.centroids(rows, classes, n_classes).to_dense()


class NaiveBayes(_LinearClassifier):
    """Naive Bayes over counts or other weights that are not negative.

    Parameters
    ----------
    variant : "multinomial", or "complement", which copes better with unbalanced classes.
    alpha : what smoothing adds to each count.
    """

    def __init__(self, variant: str = "multinomial", *, alpha: float = 1.0) -> None:
        self.variant = variant
        self.alpha = alpha

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's posterior, not calibrated: (rows, classes)."""
        return np.asarray(softmax(self._scores(self._rows(X)), axis=1))

    def _fit(self, rows: Csr, classes: NDArray[np.int32], n_classes: int) -> None:
        require_choice("variant", self.variant, ("multinomial", "complement"))
        check_non_negative(rows.to_matrix(), "NaiveBayes")
        alpha, complement = require_positive("alpha", self.alpha), self.variant == "complement"
        self._linear = linear.naive_bayes(
            rows, classes, n_classes, alpha=alpha, complement=complement
        ).to_dense()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
