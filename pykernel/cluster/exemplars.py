"""Affinity propagation on a matrix of similarities."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pykernel.cluster.messages import exchange

Numbers = NDArray[np.intp]


class Schedule(NamedTuple):
    damping: float = 0.5
    max_iter: int = 200
    convergence_iter: int = 15


class Outcome(NamedTuple):
    exemplars: Numbers
    preference: Any
    iterations: int
    converged: bool


class Similarities:
    """A dense matrix, or a sparse one where only stored pairs can join. Takes over its memory."""

    def __init__(self, matrix: Any, random: np.random.RandomState) -> None:
        self.size = size = matrix.shape[0]
        self.columns: NDArray[Any] | None = None
        if not isinstance(matrix, np.ndarray):
            given, points = matrix.tocoo(), np.arange(size)
            where = np.r_[given.row, points], np.r_[given.col, points]
            matrix = sparse.csr_array((np.r_[given.data, np.zeros(size)], where), (size, size))
            self.starts, self.columns, self.values = matrix.indptr, matrix.indices, matrix.data
            self.rows = np.repeat(points, np.diff(self.starts))
            self.diagonal = np.flatnonzero(self.rows == self.columns)
            typical = given.data if given.nnz else np.zeros(1)
        else:
            self.starts, self.values = np.arange(size + 1) * size, matrix.reshape(-1)
            self.diagonal, typical = np.arange(size) * (size + 1), self.values
        self._typical = typical
        self._noise = random.standard_normal(len(self.values))
        self._shaken = False

    def median(self) -> float:
        values = np.partition(self._typical, middle := len(self._typical) // 2)
        return float(
            values[middle] if len(values) % 2 else (values[:middle].max() + values[middle]) / 2
        )

    def propagate(self, preference: Any, schedule: Schedule) -> Outcome:
        """The exemplars as the messages choose them, before `assign` improves them."""
        self._prefer(preference)
        diagonal, own = self.diagonal, self.diagonal - self.starts[:-1]
        r, a = np.zeros(len(self.values)), np.zeros(len(self.values))
        support, chosen, steady = np.zeros(self.size), np.zeros(self.size, bool), 0
        damping = float(schedule.damping)
        for iteration in range(1, schedule.max_iter + 1):
            support = exchange(self.starts, self.columns, own, self.values, r, a, support, damping)
            available = a[diagonal] * damping - (r[diagonal] - support) * (1 - damping)
            before, chosen = chosen, available + r[diagonal] > 0
            steady = steady + 1 if np.array_equal(before, chosen) else 1
            if min(steady, iteration - 1) >= schedule.convergence_iter and chosen.any():
                return Outcome(np.flatnonzero(chosen), preference, iteration, True)
        return Outcome(np.flatnonzero(chosen), preference, schedule.max_iter, False)

    def search(self, count: int, schedule: Schedule) -> Outcome:
        """Bisects the preference, for about `count` exemplars. A higher one gives more."""
        highest = float(self._typical.max())
        spread = (highest - float(self._typical.min())) or 1.0
        low, high = np.log(1e-5 / self.size), np.log(2 * self.size)  # log of the drop, in spreads
        trials = []
        for _ in range(14):
            middle = (low + high) / 2
            trials.append(self.propagate(highest - spread * np.exp(middle), schedule))
            found, converged = len(trials[-1].exemplars), trials[-1].converged
            if found == count and converged:
                break
            # Messages oscillate when the preference is too low.
            low, high = (middle, high) if found > count and converged else (low, middle)
        best = min(
            trials, key=lambda trial: (not trial.converged, abs(len(trial.exemplars) - count))
        )
        self._prefer(best.preference)
        return best

    def assign(self, exemplars: Numbers) -> Numbers:
        """Each point's exemplar. If dense, exemplars first give way to their medoids."""
        if self.columns is None:
            matrix, nearest = self.values.reshape(self.size, -1), self._nearest(exemplars)
            clusters = (np.flatnonzero(nearest == exemplar) for exemplar in exemplars)
            exemplars = np.array(
                [each[matrix[np.ix_(each, each)].sum(0).argmax()] for each in clusters]
            )
        return self._nearest(exemplars)

    def _nearest(self, exemplars: Numbers) -> Numbers:
        if self.columns is None:
            nearest = exemplars[self.values.reshape(self.size, -1)[:, exemplars].argmax(axis=1)]
        else:
            nearest = np.arange(self.size)  # a point with no exemplar in reach is its own
            offers = np.flatnonzero(np.isin(self.columns, exemplars))
            offers = offers[np.lexsort((-self.values[offers], self.rows[offers]))]
            points, firsts = np.unique(self.rows[offers], return_index=True)
            nearest[points] = self.columns[offers[firsts]]
        nearest[exemplars] = exemplars
        return np.asarray(nearest)

    def _prefer(self, preference: Any) -> None:
        """Sets the diagonal. Noise in the last digit, as scikit-learn draws it, breaks ties."""
        self.values[self.diagonal] = preference
        where: Any = self.diagonal if self._shaken else slice(None)
        scale = self.values[where] * np.finfo(float).eps
        scale += np.finfo(float).tiny * 100
        scale *= self._noise[where]
        self.values[where] += scale
        self._shaken = True
