"""A CRF of two labels over numeric features."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Csr
from pykernel.sequence.lattice import forward_backward
from pykernel.sequence.training import LEARNT, Settings, train_crf


class Chain(NamedTuple):
    weights: NDArray[Any]  # (features, 2)
    transitions: NDArray[Any]  # (3, 3): the last label is the start and the end

    @classmethod
    def fit(
        cls, X: Any, labels: NDArray[Any], lengths: NDArray[Any], max_iterations: int = 100
    ) -> Self:
        rows, settings = Csr.of(X), Settings(max_iterations, c2=1, tolerance=1e-4)
        if rows.height == 0:
            return cls(np.zeros((rows.width, 2)), np.zeros((3, 3)))
        tags, kinds = labels.astype(np.int32), np.full((3, 3), LEARNT)
        weights, transitions = train_crf(rows, tags, lengths, None, kinds, settings, None)
        return cls(weights.reshape(-1, 2), transitions)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(np.reshape(state["weights"], (-1, 2)), np.reshape(state["transitions"], (3, 3)))

    def log_odds(self, X: Any, lengths: NDArray[Any]) -> NDArray[np.float64]:
        """Of the second label, at each step."""
        moves, emissions = self.transitions, np.asarray(X @ self.weights, float)
        marginals, _ = forward_backward(
            emissions, moves[:2, :2], moves[2, :2], moves[:2, 2], lengths
        )
        logs = np.log(marginals + 1e-30)
        return np.asarray(logs[:, 1] - logs[:, 0])
