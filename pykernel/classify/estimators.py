"""scikit-learn classifiers over sparse rows."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from pykernel._checks import require_choice, require_count, require_positive
from pykernel._labels import encode_labels
from pykernel._model import Model
from pykernel._sparse import Rows
from pykernel.classify import linear
from pykernel.classify.votes import Electorate
from pykernel.neighbors import CosineIndex


class _Classifier(ClassifierMixin, BaseEstimator, Model):  # type: ignore[misc]
    classes_: NDArray[Any]
    n_features_in_: int

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn from the rows of X, sparse or dense, and one label a row."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float32, np.float64])
        check_classification_targets(y)
        classes, numbers = encode_labels(y, X.shape[0])
        self._fit(Rows.of(X).checked(), numbers, len(classes))
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. A tie goes to the first in `classes_`."""
        best = self._scores(self._rows(X)).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def _rows(self, X: Any) -> Rows:
        # scikit-learn's validation costs many times a prediction, so CSR does without it.
        if getattr(X, "format", None) == "csr" and hasattr(self, "classes_"):
            rows = Rows.of(X)
            if rows.width == self.n_features_in_:
                return rows
        check_is_fitted(self, "classes_")
        return Rows.of(validate_data(self, X, accept_sparse="csr", reset=False))

    def _fit(self, rows: Rows, classes: NDArray[np.int32], n_classes: int) -> None:
        raise NotImplementedError

    def _scores(self, rows: Rows) -> NDArray[Any]:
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
        model.classes_, model.n_features_in_ = np.array(state["labels"]), state["width"]
        return model


class KNNClassifier(_Classifier):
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

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the votes: (rows, classes)."""
        return self._scores(self._rows(X))

    def _fit(self, rows: Rows, classes: NDArray[np.int32], n_classes: int) -> None:
        require_count("n_neighbors", self.n_neighbors)
        require_choice("weights", self.weights, ("similarity", "uniform"))
        self._electorate = Electorate.of(CosineIndex(rows), classes)

    def _scores(self, rows: Rows) -> NDArray[np.float64]:
        weighted = self.weights == "similarity"
        return self._electorate.shares(rows, self.n_neighbors, weighted, self.n_jobs)

    def _state(self) -> dict[str, Any]:
        return super()._state() | self._electorate.to_state()

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = super()._from_state(state)
        model._electorate = Electorate.from_state(state)
        return model


class _LinearClassifier(_Classifier):
    _linear: linear.Linear

    @property
    def coef_(self) -> NDArray[Any]:
        """(classes, columns)"""
        return self._linear.weights.T

    def _scores(self, rows: Rows) -> NDArray[Any]:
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

    def _fit(self, rows: Rows, classes: NDArray[np.int32], n_classes: int) -> None:
        self._linear = linear.centroids(rows, classes, n_classes)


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

    def _fit(self, rows: Rows, classes: NDArray[np.int32], n_classes: int) -> None:
        require_choice("variant", self.variant, ("multinomial", "complement"))
        check_non_negative(rows.to_matrix(), "NaiveBayes")
        alpha, complement = require_positive("alpha", self.alpha), self.variant == "complement"
        self._linear = linear.naive_bayes(
            rows, classes, n_classes, alpha=alpha, complement=complement
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
