"""Affinity propagation (Frey and Dueck 2007) on a matrix of similarities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from pykernel._sparse import Csr
from pykernel._types import Doubles, Indices, Integers, SparseMatrix
from pykernel.cluster.messages import exchange

# The search for a preference tries drops below the highest similarity, in units of the
# similarities' range, from LEAST_DROP / n_points to GREATEST_DROP · n_points. The bounds are meant
# to span every answer from all points to one exemplar. Each trial is a whole run, and halves the
# interval's logarithm. All three are set by judgement.
LEAST_DROP = 1e-5
GREATEST_DROP = 2
MAX_TRIALS = 14


class Schedule(NamedTuple):
    """How the messages are passed, and for how long. AffinityPropagation explains each field."""

    damping: float = 0.5
    max_iter: int = 200
    convergence_iter: int = 15


class Outcome(NamedTuple):
    """The end of one run."""

    exemplars: Indices
    preference: ArrayLike  # a number, or one for each point
    iterations: int
    converged: bool


class Similarities:
    """A dense matrix, or a sparse one where only stored pairs can join. Takes over its memory.

    Both are held as CSR arrays, with an entry for each point's preference on the diagonal. A dense
    matrix needs no `_indices`. For three points, of which only 0 and 2 can join:

        p0  .   5
        .   p1  .     _indptr  0 2 3 5     _indices  0 2 1 0 2      _values  p0 5 p1 4 p2
        4   .   p2                         _diagonal  0 2 4
    """

    def __init__(self, matrix: Doubles | SparseMatrix, random: np.random.RandomState) -> None:
        self.size: int = matrix.shape[0]
        self._indptr: Integers
        self._indices: Integers | None
        self._values: Doubles
        self._given: Doubles  # without any entry that was added for a preference
        if isinstance(matrix, np.ndarray):
            self._indptr = np.arange(self.size + 1) * self.size
            self._indices = None
            self._values = matrix.reshape(-1)
            self._diagonal = np.arange(self.size) * (self.size + 1)
            self._given = self._values
        else:
            rows = _with_diagonal(matrix)
            self._indptr = rows.indptr
            self._indices = rows.indices
            self._values = np.asarray(rows.data, np.float64)
            self._diagonal = np.flatnonzero(self._row_of_each_entry() == rows.indices)
            self._given = matrix.data if matrix.nnz else np.zeros(1)
        self._noise = random.standard_normal(len(self._values))
        self._has_noise = False

    def median(self) -> float:
        """The usual preference."""
        middle = len(self._given) // 2
        values = np.partition(self._given, middle)
        if len(values) % 2:
            return float(values[middle])
        return float((values[:middle].max() + values[middle]) / 2)

    def propagate(self, preference: ArrayLike, schedule: Schedule) -> Outcome:
        """The exemplars as the messages choose them, before `assign` improves them."""
        self._set_preference(preference)
        damping = float(schedule.damping)
        diagonal = self._diagonal
        diagonal_offsets = diagonal - self._indptr[:-1]
        responsibilities = np.zeros(len(self._values))
        availabilities = np.zeros(len(self._values))
        support = np.zeros(self.size)
        is_exemplar = np.zeros(self.size, bool)
        n_steady = 0  # iterations in a row that have chosen these exemplars

        for iteration in range(1, schedule.max_iter + 1):
            support = exchange(
                self._indptr,
                self._indices,
                diagonal_offsets,
                self._values,
                responsibilities,
                availabilities,
                support,
                damping,
            )
            # k is an exemplar if a(k, k) + r(k, k) > 0. `exchange` leaves a(k, k) a pass behind.
            own_r = responsibilities[diagonal]
            own_a = availabilities[diagonal] * damping - (own_r - support) * (1 - damping)
            was_exemplar = is_exemplar
            is_exemplar = own_a + own_r > 0

            n_steady = n_steady + 1 if np.array_equal(was_exemplar, is_exemplar) else 1
            is_settled = min(n_steady, iteration - 1) >= schedule.convergence_iter
            if is_settled and is_exemplar.any():
                return Outcome(np.flatnonzero(is_exemplar), preference, iteration, converged=True)
        return Outcome(np.flatnonzero(is_exemplar), preference, schedule.max_iter, converged=False)

    def search(self, count: int, schedule: Schedule) -> Outcome:
        """Bisects the preference, for about `count` exemplars. A higher one gives more."""
        highest = float(self._given.max())
        spread = (highest - float(self._given.min())) or 1.0
        low = np.log(LEAST_DROP / self.size)
        high = np.log(GREATEST_DROP * self.size)
        trials = []
        for _ in range(MAX_TRIALS):
            log_drop = (low + high) / 2
            trial = self.propagate(highest - spread * np.exp(log_drop), schedule)
            trials.append(trial)
            if trial.converged and len(trial.exemplars) == count:
                break
            if trial.converged and len(trial.exemplars) > count:
                low = log_drop
            else:  # too few; or the messages oscillate, as they do when the preference is too low
                high = log_drop

        def shortfall(trial: Outcome) -> tuple[bool, int]:
            return not trial.converged, abs(len(trial.exemplars) - count)

        best = min(trials, key=shortfall)
        self._set_preference(best.preference)
        return best

    def assign(self, exemplars: Indices) -> Indices:
        """Each point's exemplar. If dense, exemplars first give way to their medoids."""
        if self._indices is not None:
            return self._nearest_stored(exemplars, self._indices)
        matrix = self._values.reshape(self.size, -1)
        nearest = _nearest(matrix, exemplars)
        medoids = [_medoid(matrix, np.flatnonzero(nearest == each)) for each in exemplars]
        return _nearest(matrix, np.array(medoids))

    def _nearest_stored(self, exemplars: Indices, columns: Integers) -> Indices:
        """Each point's most similar exemplar, of those that it has an entry for; or itself."""
        rows = self._row_of_each_entry()
        entries = np.flatnonzero(np.isin(columns, exemplars))
        by_row_then_best = np.lexsort((-self._values[entries], rows[entries]))
        entries = entries[by_row_then_best]
        points, firsts = np.unique(rows[entries], return_index=True)

        nearest = np.arange(self.size)
        nearest[points] = columns[entries[firsts]]
        nearest[exemplars] = exemplars
        return nearest

    def _row_of_each_entry(self) -> Indices:
        return np.repeat(np.arange(self.size), np.diff(self._indptr))

    def _set_preference(self, preference: ArrayLike) -> None:
        """Sets the diagonal. Noise in the last digit, as scikit-learn draws it, breaks ties."""
        self._values[self._diagonal] = preference
        without_noise = self._diagonal if self._has_noise else slice(None)
        # In place, since each temporary may be as large as the matrix.
        noise = self._values[without_noise] * np.finfo(float).eps
        noise += np.finfo(float).tiny * 100
        noise *= self._noise[without_noise]
        self._values[without_noise] += noise
        self._has_noise = True


def _with_diagonal(matrix: SparseMatrix) -> Csr:
    """The same matrix, with every entry of its diagonal stored, if only as 0."""
    entries = matrix.tocoo()
    points = np.arange(matrix.shape[0])
    rows = np.concatenate([entries.row, points])
    columns = np.concatenate([entries.col, points])
    values = np.concatenate([entries.data, np.zeros(len(points))])
    return Csr.of(sparse.csr_array((values, (rows, columns)), matrix.shape))


def _nearest(matrix: Doubles, exemplars: Indices) -> Indices:
    """Each point's most similar exemplar. An exemplar's is itself."""
    nearest: Indices = exemplars[matrix[:, exemplars].argmax(axis=1)]
    nearest[exemplars] = exemplars
    return nearest


def _medoid(matrix: Doubles, members: Indices) -> int:
    """The member to which the members are most similar in sum."""
    totals = matrix[np.ix_(members, members)].sum(axis=0)
    return int(members[totals.argmax()])
