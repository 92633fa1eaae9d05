"""The vote of a row's nearest neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._model import from_state, state_of
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Classes, Doubles, Floats, MatrixLike
from pykernel.classify.instances import InstanceIndex
from pykernel.neighbors import CosineIndex

if TYPE_CHECKING:
    from pykernel._container import State


@dataclass(frozen=True)
class NeighborVote:
    index: CosineIndex | InstanceIndex
    classes: Classes  # of the index's rows
    prior: Doubles

    @classmethod
    def of(cls, index: CosineIndex | InstanceIndex, classes: Classes) -> Self:
        if classes.shape != index.shape[:1]:
            raise ValueError("there must be one class a row")
        return cls(index, classes, np.bincount(classes) / len(classes))

    def shares(
        self, queries: MatrixLike | Csr, k: int, weighted: bool, n_jobs: int | None
    ) -> Doubles:
        """Each class's share of the votes. The prior stands in where nothing is similar."""
        similarities, ids = self.index.search(queries, k, n_jobs)
        return self.tally(similarities, ids, weighted)

    def tally(
        self,
        similarities: Floats,
        ids: NDArray[np.int64],
        weighted: bool,
        calibration: _arrays.VoteCalibration | None = None,
    ) -> Doubles:
        """The same from a search's result. A `calibration` turns the shares into probabilities."""
        return _arrays.tally(similarities, ids, self.classes, self.prior, weighted, calibration)

    def to_state(self) -> State:
        index = state_of(self.index)
        index.pop("layout", None)  # it would double the file, to spare milliseconds
        return {"index": index, "classes": self.classes}

    @classmethod
    def from_state(cls, state: State, n_classes: int) -> Self:
        classes = stored_array(state, "classes", np.int32)
        if classes.max(initial=0) >= n_classes:
            raise ValueError("a row's class has no label")
        if "centroids" in state["index"]:
            return cls.of(from_state(InstanceIndex, state["index"]), classes)
        return cls.of(from_state(CosineIndex, state["index"]), classes)


Electorate = NeighborVote  # its name in the pickles of 0.1.0
