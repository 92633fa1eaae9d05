"""What the scikit-learn classifiers over sparse rows share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pykernel import _batches
from pykernel._labels import accuracy, encode_labels, label_array
from pykernel._model import Model
from pykernel._sparse import Csr, validated
from pykernel._types import Classes, LabelArray, MatrixLike, Reals

if TYPE_CHECKING:
    from pykernel._container import State

type Rows = Csr | Reals  # dense only for a classifier that `_keeps_dense`


class BaseMatrixClassifier(ClassifierMixin, BaseEstimator, Model):  # type: ignore[misc]
    classes_: LabelArray
    n_features_in_: int

    def fit(self, X: MatrixLike, y: Iterable[object]) -> Self:
        """Learn from labelled rows.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            Such as a TextVectorizer gives.
        y : iterable of labels
            One a row, all str or all integers.

        Returns
        -------
        self
            The fitted classifier.
        """
        if _holds_objects(y):  # scikit-learn would make strings of a mix, or of an Enum
            names, numbers = encode_labels(y, len(np.asarray(y, object)))
            y = names[numbers]
        matrix, labels = validate_data(
            self, validated(X), y, accept_sparse="csr", dtype=[np.float32, np.float64]
        )
        check_classification_targets(labels)
        classes, numbers = encode_labels(labels, matrix.shape[0])
        rows = matrix if self._keeps_dense(matrix) else Csr.of(matrix).checked()
        self._fit(rows, numbers, len(classes))
        self.classes_ = classes
        return self

    def predict(self, X: MatrixLike) -> LabelArray:
        """Label rows.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            With the columns that `fit` had.

        Returns
        -------
        ndarray of shape (n_rows,)
            Each row's class. A tie goes to the first in `classes_`.
        """
        parts = [self._scores(part).argmax(axis=1) for part in self._batches(self._rows(X))]
        best = parts[0] if len(parts) == 1 else np.concatenate(parts)
        labels: LabelArray = self.classes_[best]
        return labels

    def score(
        self, X: MatrixLike, y: Iterable[object], sample_weight: ArrayLike | None = None
    ) -> float:
        """Measure the accuracy.

        Parameters
        ----------
        X : {sparse matrix, array-like} of shape (n_rows, n_features)
            The test rows.
        y : iterable of labels
            The right answer for each.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            How much each row counts. None counts them alike.

        Returns
        -------
        float
            The share of the labels that is predicted rightly.
        """
        as_array = np.asarray(y, object)
        labels = as_array.ravel() if as_array.ndim > 1 else y
        return accuracy(self.predict(X), labels, sample_weight)

    def _batches(self, rows: Rows) -> Iterable[Rows]:
        """The rows, so few at a time that their scores take little memory."""
        height = rows.height if isinstance(rows, Csr) else len(rows)
        if height * len(self.classes_) <= _batches.CELLS:
            return (rows,)
        parts = _batches.batches(height, len(self.classes_))
        if not isinstance(rows, Csr):
            return (rows[part] for part in parts)
        matrix = rows.checked().to_matrix()
        return (Csr.of(matrix[part]) for part in parts)

    def _rows(self, X: MatrixLike) -> Rows:
        # scikit-learn's validation costs many times a prediction, so CSR does without it.
        if getattr(X, "format", None) == "csr" and hasattr(self, "classes_"):
            rows = Csr.of(X)
            if rows.width == self.n_features_in_:
                return rows
        check_is_fitted(self, "classes_")
        matrix: Reals = validate_data(self, validated(X), accept_sparse="csr", reset=False)
        return matrix if self._keeps_dense(matrix) else Csr.of(matrix)

    def _keeps_dense(self, X: MatrixLike) -> bool:
        return False

    def _fit(self, rows: Rows, classes: Classes, n_classes: int) -> None:
        raise NotImplementedError

    def _scores(self, rows: Rows) -> Reals:
        """(rows, classes)"""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.poor_score = True  # on points in a plane, which are not documents
        return tags

    def _state(self) -> State:
        check_is_fitted(self, "classes_")
        labels = self.classes_.tolist()
        return {"params": self.get_params(), "labels": labels, "width": self.n_features_in_}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        model = cls(**state["params"])
        model.classes_ = label_array(state["labels"])
        model.n_features_in_ = state["width"]
        model._restore(state)
        return model

    def _restore(self, state: State) -> None:
        """Takes back what the subclass's `_state` added."""
        raise NotImplementedError


def _holds_objects(y: object) -> bool:
    """Whether y is a flat list, a column or an array of objects, whose type NumPy has to guess."""
    if not hasattr(y, "__len__") or (isinstance(y, np.ndarray) and y.dtype != object):
        return False
    return np.asarray(y, object).ndim == 1
