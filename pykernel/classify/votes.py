"""The vote of a row's nearest neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from types import CapsuleType
from typing import TYPE_CHECKING, NamedTuple, Self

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


class Searched(NamedTuple):
    """An index, as a compiled classifier takes it."""

    capsule: CapsuleType
    classes: Classes  # of its rows, in its own order
    groups: int  # that a search reads; 0 for an exact search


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

    def tally(self, similarities: Floats, ids: NDArray[np.int64], weighted: bool) -> Doubles:
        """The same from a search's result."""
        return _arrays.tally(similarities, ids, self.classes, self.prior, weighted)

    def searched(self) -> Searched:
        index = self.index
        if isinstance(index, CosineIndex):
            return Searched(index._capsule(), self.classes, 0)  # noqa: SLF001 (no public method)
        return Searched(index.capsule(), self.classes[index.ids], min(index.k1, index.n_instances))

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
