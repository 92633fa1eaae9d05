"""The default classifier: a variant of NBSVM (Wang and Manning 2012, "Baselines and Bigrams").

NBSVM scales each term by its naive Bayes log-count ratio r, and then trains a linear SVM. This
variant has one SVM for each class against the rest, scales TF-IDF weights rather than presence,
and scales them by √|r| rather than r. It does not interpolate the SVM's weights with their mean.
"""

import numpy as np

from pykernel import _arrays, _core
from pykernel._sparse import Csr
from pykernel._types import Classes, Floats
from pykernel.classify.linear import Linear
from pykernel.features.counting import count_documents


class NBSVM:
    """A trainer. Each `fit` starts from the last one's solution, so it must have the same rows."""

    # Of the dual's projected gradient. It is liblinear's default, though of a mean, not a range.
    TOLERANCE = 0.1
    MAX_EPOCHS = 200  # a guard
    CLASSES_AT_ONCE = 64  # bounds memory: each takes several floats a term while it is trained

    def __init__(self, n_jobs: int | None) -> None:
        self._jobs = _core.thread_count(n_jobs)
        self._duals: dict[int, Floats] = {}

    def fit(
        self,
        rows: Csr,
        classes: Classes,
        n_classes: int,
        *,
        cost: float,
        row_weights: Floats | None = None,
    ) -> Linear:
        """`cost` is the SVM's C. A negative class leaves the row out."""
        if row_weights is None:
            row_weights = np.ones(rows.height, np.float32)
        weights = np.empty((rows.width + 1, n_classes), np.float32)
        for first in range(0, n_classes, self.CLASSES_AT_ONCE):
            count = min(self.CLASSES_AT_ONCE, n_classes - first)
            is_other = (classes >= first + count) | ((classes >= 0) & (classes < first))
            numbers = np.where(is_other, np.int32(count), classes - np.int32(first))
            feature_scale = _log_count_ratios(rows, numbers, count)
            duals = self._duals.setdefault(first, np.zeros((rows.height, count), np.float32))
            weights[:, first : first + count] = _arrays.train_svm(
                rows,
                numbers,
                row_weights,
                feature_scale,
                duals,
                cost,
                self.TOLERANCE,
                self.MAX_EPOCHS,
                self._jobs,
            )
        return Linear(weights[:-1], weights[-1])


def _log_count_ratios(rows: Csr, classes: Classes, n_classes: int) -> Floats:
    """(terms, classes): |r|, where r = log (p / ‖p‖₁) / (q / ‖q‖₁).

    p is 1 + the class's documents with the term, and q the same for the other classes. The number
    `n_classes` stands for any further class.
    """

    counts = count_documents(rows, classes, n_classes + 1)
    p = counts.table[:n_classes].astype(np.float32)
    q = counts.term_sizes.astype(np.float32) - p
    for side in p, q:  # in place, since each has a float for every term and class
        side += 1
        side /= side.sum(axis=1, keepdims=True)
    p /= q
    return np.abs(np.log(p, out=p).T, order="C")
