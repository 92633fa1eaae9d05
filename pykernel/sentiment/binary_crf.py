"""A linear-chain CRF of two labels over numeric features."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from pykernel._sparse import Csr
from pykernel._stored import stored_reals
from pykernel._types import Doubles, Integers, Mask, Reals, SparseMatrix
from pykernel.sequence.lattice import forward_backward
from pykernel.sequence.training import LEARNT, Settings, train_crf

if TYPE_CHECKING:
    from pykernel._container import State

L2_PENALTY = 1.0  # CRFsuite's default
TOLERANCE = 1e-4  # only the signs and rough sizes of the log odds matter


class BinaryCRF(NamedTuple):
    weights: Reals  # (features, 2)
    transitions: Reals  # (3, 3): the last label is the start and the end

    @classmethod
    def fit(
        cls,
        features: Doubles | SparseMatrix,
        labels: Integers | Mask,
        lengths: Integers,
        max_iterations: int = 100,
    ) -> Self:
        rows = Csr.of(features)
        if rows.height == 0:
            return cls(np.zeros((rows.width, 2)), np.zeros((3, 3)))
        settings = Settings(max_iterations, c2=L2_PENALTY, tolerance=TOLERANCE)
        tags = labels.astype(np.int32)
        kinds = np.full((3, 3), LEARNT)
        weights, transitions = train_crf(rows, tags, lengths, None, kinds, settings, None)
        return cls(weights.reshape(-1, 2), transitions)

    def log_odds(self, features: Doubles | SparseMatrix, lengths: Integers) -> Doubles:
        """Of the second label, at each step."""
        emissions = np.asarray(features @ self.weights, float)
        between = self.transitions[:2, :2]
        start = self.transitions[2, :2]
        end = self.transitions[:2, 2]
        marginals, _ = forward_backward(emissions, between, start, end, lengths)
        logs = np.log(marginals + 1e-30)
        return np.asarray(logs[:, 1] - logs[:, 0])

    def to_state(self) -> State:
        return self._asdict()

    @classmethod
    def from_state(cls, state: State) -> Self:
        weights = stored_reals(state, "weights").reshape(-1, 2)
        return cls(weights, stored_reals(state, "transitions").reshape(3, 3))
