"""Learning linear scores: row · weights + bias, one for each class.

Each learner takes rows and their class numbers, and leaves out a row whose number is negative.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._sparse import Csr

Classes = NDArray[np.int32]
Terms = slice | NDArray[np.intp]


class Linear(NamedTuple):
    weights: NDArray[Any]  # (terms, classes)
    bias: NDArray[Any]

    def scores(self, matrix: Any) -> NDArray[Any]:
        return np.asarray(matrix @ self.weights + self.bias)

    def weights_of(self, terms: Terms) -> NDArray[Any]:
        return self.weights[terms]


class SparseLinear(NamedTuple):
    """weights[term, class] = seen[term, class] + by_term[term] + by_class[class]

    Most terms never occur in most classes, so with many classes this is far smaller.
    """

    seen: Any  # CSR, (terms, classes)
    by_term: NDArray[np.float64]
    by_class: NDArray[np.float64]
    bias: NDArray[np.float64]

    def scores(self, matrix: Any) -> NDArray[np.float64]:
        is_small = self.seen.nnz * 8 > self.seen.shape[0] * self.seen.shape[1]
        if is_small:  # a dense product is then the quicker
            return self.to_dense().scores(matrix)
        scores: NDArray[np.float64] = (matrix @ self.seen).toarray()
        scores += (matrix @ self.by_term)[:, None]
        scores += np.asarray(matrix.sum(axis=1, dtype=float)).reshape(-1, 1) * self.by_class
        return scores + self.bias

    def weights_of(self, terms: Terms) -> NDArray[np.float64]:
        weights: NDArray[np.float64] = self.seen[terms].toarray()
        weights += self.by_term[terms, None]
        weights += self.by_class
        return weights

    def to_dense(self) -> Linear:
        return Linear(self.weights_of(slice(None)), self.bias)


def centroids(rows: Csr, classes: Classes, n_classes: int) -> SparseLinear:
    """For a unit row, its cosine with the sum of each class's unit rows."""
    sums = _class_sums(rows, classes, n_classes, rows.inverse_lengths())
    lengths = np.sqrt(np.bincount(sums.indices, sums.data**2, n_classes))
    sums.data /= np.where(lengths > 0, lengths, 1)[sums.indices]
    return SparseLinear(sums, np.zeros(rows.width), np.zeros(n_classes), np.zeros(n_classes))


def naive_bayes(
    rows: Csr, classes: Classes, n_classes: int, *, alpha: float, complement: bool
) -> SparseLinear:
    """Log likelihood plus log prior; or minus the log likelihood under the other classes."""
    counts = _class_sums(rows, classes, n_classes, np.ones(rows.height))
    class_totals = counts.sum(axis=0)
    smoothing = alpha * rows.width
    if not complement:
        # log P(term | class) = log(1 + count / α) + log α - log(the class's total + α · terms)
        counts.data = np.log1p(counts.data / alpha)
        by_class = np.log(alpha) - np.log(class_totals + smoothing)
        sizes = np.bincount(classes[classes >= 0], minlength=n_classes)
        return SparseLinear(counts, np.zeros(rows.width), by_class, np.log(sizes / sizes.sum()))

    # -log P(term | the others) = log(their total + α · terms) - log(the term's total - count + α)
    term_totals = counts.sum(axis=1)
    totals = np.repeat(term_totals, np.diff(counts.indptr))
    counts.data = np.log((totals + alpha) / (np.maximum(totals - counts.data, 0) + alpha))
    by_class = np.log(class_totals.sum() - class_totals + smoothing)
    return SparseLinear(counts, -np.log(term_totals + alpha), by_class, np.zeros(n_classes))


class SupportVectors:
    """One SVM a class, on features scaled by the root of their naive Bayes log ratio.

    A later call starts from the last one's solution.
    """

    TOLERANCE = 0.1
    MAX_EPOCHS = 200
    CLASSES_AT_ONCE = 64  # each takes several floats a term while it is trained

    def __init__(self, n_jobs: int | None) -> None:
        self._jobs = _core.thread_count(n_jobs)
        self._duals: dict[int, NDArray[np.float32]] = {}

    def __call__(self, rows: Csr, classes: Classes, n_classes: int, *, cost: float) -> Linear:
        weights = np.empty((rows.width + 1, n_classes), np.float32)
        for first in range(0, n_classes, self.CLASSES_AT_ONCE):
            count = min(self.CLASSES_AT_ONCE, n_classes - first)
            is_other = (classes >= first + count) | ((classes >= 0) & (classes < first))
            numbers = np.where(is_other, np.int32(count), classes - np.int32(first))
            scales = _log_ratios(rows, numbers, count)
            duals = self._duals.setdefault(first, np.zeros((rows.height, count), np.float32))
            weights[:, first : first + count] = _arrays.train_svm(
                rows, numbers, scales, duals, cost, self.TOLERANCE, self.MAX_EPOCHS, self._jobs
            )
        return Linear(weights[:-1], weights[-1])


def _log_ratios(rows: Csr, classes: Classes, n_classes: int) -> NDArray[np.float32]:
    """|log P(term | class) / P(term | the other classes)|, from smoothed document counts.

    The number `n_classes` stands for any further class.
    """
    from pykernel.features.counting import count_documents

    counts = count_documents(rows, classes, n_classes + 1)
    inside = counts.table[:n_classes].astype(np.float32)
    outside = counts.term_sizes.astype(np.float32) - inside
    for side in (inside, outside):
        side += 1
        side /= side.sum(axis=1, keepdims=True)
    inside /= outside
    return np.abs(np.log(inside, out=inside).T, order="C")


def _class_sums(rows: Csr, classes: Classes, n_classes: int, scales: NDArray[Any]) -> Any:
    """CSR, (terms, classes): the sum of each class's scaled rows."""
    from scipy.sparse import csr_array

    used = np.flatnonzero(classes >= 0)
    members = csr_array((scales[used], (classes[used], used)), shape=(n_classes, rows.height))
    return csr_array((members @ rows.to_matrix()).T)
