"""The vote of a row's nearest neighbours."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel.classify.instances import InstanceIndex
from pykernel.neighbors import CosineIndex


@dataclass(frozen=True)
class NeighborVote:
    index: CosineIndex | InstanceIndex
    classes: NDArray[np.int32]  # of the index's rows
    prior: NDArray[np.float64]

    @classmethod
    def of(cls, index: CosineIndex | InstanceIndex, classes: NDArray[np.int32]) -> Self:
        if classes.shape != index.shape[:1]:
            raise ValueError("there must be one class a row")
        return cls(index, classes, np.bincount(classes) / len(classes))

    def shares(
        self, queries: Any, k: int, weighted: bool, n_jobs: int | None
    ) -> NDArray[np.float64]:
        """Each class's share of the votes. The prior stands in where nothing is similar."""
        return self.tally(*self.index.search(queries, k, n_jobs), weighted)

    def tally(
        self,
        similarities: NDArray[np.float32],
        ids: NDArray[np.int64],
        weighted: bool,
        calibration: _arrays.VoteCalibration | None = None,
    ) -> NDArray[np.float64]:
        """csrc/core/classify/votes.hpp describes the `calibration`."""
        return _arrays.tally(similarities, ids, self.classes, self.prior, weighted, calibration)

    def to_state(self) -> dict[str, Any]:
        return {"index": self.index._state(), "classes": self.classes}

    @classmethod
    def from_state(cls, state: dict[str, Any], n_classes: int) -> Self:
        kind = InstanceIndex if "centroids" in state["index"] else CosineIndex
        classes = np.asarray(state["classes"])
        if classes.max(initial=0) >= n_classes:
            raise ValueError("a row's class has no label")
        return cls.of(kind._from_state(state["index"]), classes)
