"""What the sparse and the dense index share: the ids of their rows, and a check of width."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel._stored import stored_array

if TYPE_CHECKING:
    from pykernel._container import State


class Ids(NamedTuple):
    held: NDArray[np.int64]  # one a row, rising
    next_id: int

    @classmethod
    def first(cls, count: int) -> Self:
        return cls(np.arange(count, dtype=np.int64), count)

    def extended(self, count: int) -> Ids:
        added = np.arange(self.next_id, self.next_id + count)
        return Ids(np.concatenate([self.held, added]), self.next_id + count)

    def to_state(self) -> State:
        """Nothing, while each row's id is its place."""
        return {} if self.next_id == len(self.held) else {"ids": self.held, "next_id": self.next_id}

    @classmethod
    def from_state(cls, state: State, count: int) -> Self:
        if "ids" not in state:
            return cls.first(count)
        held = stored_array(state, "ids", np.int64)
        if held.shape != (count,):
            raise ValueError("there must be one id a row")
        return cls(held, state["next_id"])


def require_width(given: int, width: int, what: str = "queries") -> None:
    if given != width:
        raise ValueError(f"the {what} have {given} columns, but the index has {width}")
