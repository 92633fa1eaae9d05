"""Learning linear scores: row · weights + bias, one for each class.

Each learner takes rows and their class numbers, and leaves out a row whose number is negative.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._sparse import Rows
from pykernel.classify.calibration import Calibration

Classes = NDArray[np.int32]


class Linear(NamedTuple):
    weights: NDArray[Any]  # (columns, classes)
    bias: NDArray[Any]

    def scores(self, matrix: Any) -> NDArray[Any]:
        return np.asarray(matrix @ self.weights + self.bias)

    def centred(self) -> "Linear":
        """The same decisions, with scores that sum to zero over the classes."""
        return Linear(*(part - part.mean(axis=-1, keepdims=True) for part in self))

    def tables(self, calibration: Calibration, prior: NDArray[np.float64]) -> dict[str, Any]:
        """Those of csrc/core/classify/linear_model.hpp."""
        step = float(np.abs(self.weights).max()) / 32767 or 1.0
        weights = np.rint(self.weights / step).astype(np.int16)
        return {
            "weights": np.append(weights, np.zeros(_core.WEIGHT_PADDING, np.int16)),
            "scale": np.array([calibration.slope * step]),
            "bias": calibration.slope * self.bias.astype(np.float64),
            "shift": np.array([calibration.offset, calibration.lean]),
            "prior": prior,
        }


def centroids(rows: Rows, classes: Classes, n_classes: int) -> Linear:
    """For a unit row, its cosine with the sum of each class's unit rows."""
    sums = _class_sums(rows, classes, n_classes, rows.inverse_lengths())
    lengths = np.linalg.norm(sums, axis=0)
    return Linear(sums / np.where(lengths > 0, lengths, 1), np.zeros(n_classes))


def naive_bayes(
    rows: Rows, classes: Classes, n_classes: int, *, alpha: float, complement: bool
) -> Linear:
    """Log likelihood plus log prior; or minus the log likelihood under the other classes."""
    counts = _class_sums(rows, classes, n_classes, np.ones(rows.height))
    if complement:
        counts = np.maximum(counts.sum(axis=1, keepdims=True) - counts, 0)
    counts += alpha
    log_likelihood = np.log(counts / counts.sum(axis=0))
    if complement:
        return Linear(-log_likelihood, np.zeros(n_classes))
    sizes = np.bincount(classes[classes >= 0], minlength=n_classes)
    return Linear(log_likelihood, np.log(sizes / sizes.sum()))


class SupportVectors:
    """One SVM a class, on features scaled by the root of their naive Bayes log ratio.

    A later call starts from the last one's solution.
    """

    TOLERANCE = 0.1
    MAX_EPOCHS = 200

    def __init__(self, n_jobs: int | None) -> None:
        self._jobs = _core.thread_count(n_jobs)
        self._duals: NDArray[np.float32] | None = None

    def __call__(self, rows: Rows, classes: Classes, n_classes: int, *, cost: float) -> Linear:
        emphasis = _log_ratios(rows, classes, n_classes)
        if self._duals is None:
            self._duals = np.zeros((rows.height, n_classes), np.float32)
        weights = _arrays.train_svm(
            rows, classes, emphasis, self._duals, cost, self.TOLERANCE, self.MAX_EPOCHS, self._jobs
        )
        return Linear(weights[:-1], weights[-1])


def _log_ratios(rows: Rows, classes: Classes, n_classes: int) -> NDArray[np.float32]:
    """|log P(term | class) / P(term | the other classes)|, from smoothed document counts."""
    from pykernel.features.counting import count_documents

    counts = count_documents(rows, classes, n_classes)
    inside = counts.table.astype(np.float32)
    outside = counts.term_sizes.astype(np.float32) - inside
    for side in (inside, outside):
        side += 1
        side /= side.sum(axis=1, keepdims=True)
    inside /= outside
    return np.abs(np.log(inside, out=inside).T, order="C")


def _class_sums(rows: Rows, classes: Classes, n_classes: int, scales: NDArray[Any]) -> NDArray[Any]:
    """(columns, classes): the sum of each class's scaled rows."""
    from scipy.sparse import csr_array

    used = np.flatnonzero(classes >= 0)
    members = csr_array((scales[used], (classes[used], used)), shape=(n_classes, rows.height))
    return np.ascontiguousarray((members @ rows.to_matrix()).toarray().T)
