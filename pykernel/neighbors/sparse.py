"""The index of sparse rows, which is the core's."""

from __future__ import annotations

from types import CapsuleType
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Floats, Integers, MatrixLike
from pykernel.neighbors.ids import Ids, require_width

if TYPE_CHECKING:
    from pykernel._container import State

# The version of the arrays that the core works out from the rows. A file that holds another
# version's is indexed again from its rows.
LAYOUT = 1
LAYOUT_PARTS = ("scales", "terms", "postings", "levels", "frequent_norms", "order")

# The kernel's memory grows with the number of columns. Past this many, as hashed features have, the
# index renumbers the columns that it holds, which costs each query a look-up. Set by judgement.
MAX_DIRECT_WIDTH = 1 << 22


class Contents(NamedTuple):
    """An index at one moment."""

    rows: Csr  # with the kernel's column numbers
    ids: Ids
    layout: tuple[NDArray[np.uint8], ...]


class SparseIndex:
    """It ranks by cosine, or `by_product` of the rows as they are."""

    def __init__(
        self,
        rows: Csr,
        by_product: bool = False,
        ids: Ids | None = None,
        layout: tuple[NDArray[np.uint8], ...] = (),
    ) -> None:
        self.width = rows.width
        self._held_columns = np.unique(rows.indices) if rows.width > MAX_DIRECT_WIDTH else None
        own = self._renumbered(rows)
        self._own_width = own.width
        held, next_id = ids or Ids.first(rows.height)
        self._core = _arrays.CosineIndex(own, held, next_id, by_product, layout)
        self.size = self._core.size

    def search(
        self, queries: MatrixLike | Csr, k: int, jobs: int
    ) -> tuple[Floats, NDArray[np.int64]]:
        rows = Csr.of(queries)
        require_width(rows.width, self.width)
        return self._core.search(self._renumbered(rows), k, jobs)

    def with_rows(self, X: MatrixLike | Csr) -> tuple[SparseIndex, NDArray[np.int64]]:
        """The index that has these rows too, which is usually this one; and their ids."""
        rows = Csr.of(X)
        require_width(rows.width, self.width, "rows")
        renumbered = self._renumbered(rows)
        if renumbered.width == self._own_width:
            first = self._core.add(renumbered)
            return self, np.arange(first, first + rows.height)

        old, ids, _ = self._contents()
        both = Csr(
            np.concatenate([old.indptr, old.indptr[-1] + rows.indptr[1:]]),
            np.concatenate([self._original_columns(old.indices), rows.indices]),
            np.concatenate([old.data, rows.data]),
            self.width,
        )
        more = ids.extended(rows.height)
        return SparseIndex(both, ids=more), more.held[old.height :].copy()

    def without(self, ids: NDArray[np.int64]) -> Self:
        self._core.remove(ids)
        return self

    def pairs(self, threshold: float, jobs: int) -> tuple[Csr, Ids]:
        """By the rows' places, not by their ids."""
        rows, ids, _ = self._contents()
        found = _arrays.similar_pairs(None, rows, threshold, False, rows.height, jobs)
        return Csr(*found, rows.height), ids

    def columns_of(self, row: int) -> Integers:
        return self._original_columns(self._core.columns(row))

    def capsule(self) -> CapsuleType:
        """A compiled index that takes the columns by their own numbers."""
        if self._held_columns is None:
            return self._core.capsule()
        rows, (ids, next_id), _ = self._contents()
        rows = rows._replace(indices=self._original_columns(rows.indices), width=self.width)
        return _arrays.CosineIndex(rows, ids, next_id, False, ()).capsule()

    def to_state(self) -> State:
        rows, ids, layout = self._contents()
        state = rows._replace(indices=self._original_columns(rows.indices)).to_state()
        if self._held_columns is None:
            state["layout"] = {"version": LAYOUT, **dict(zip(LAYOUT_PARTS, layout, strict=True))}
        return state | ids.to_state()

    @classmethod
    def from_state(cls, state: State, width: int) -> Self:
        rows = Csr.from_state(state, width)
        saved = state.get("layout", {})
        parts = LAYOUT_PARTS if saved.get("version") == LAYOUT else ()
        layout = tuple(stored_array(saved, name, np.uint8) for name in parts)
        return cls(rows, ids=Ids.from_state(state, rows.height), layout=layout)

    def _contents(self) -> Contents:
        rows, ids, next_id, layout = self._core.snapshot()
        return Contents(Csr(*rows, self._own_width), Ids(ids, next_id), layout)

    def _renumbered(self, rows: Csr) -> Csr:
        """The rows with the kernel's column numbers, which differ only in a very wide index.

        A column that the index holds becomes its place among those. A query's other columns match
        nothing, but still count towards its length, so they are numbered after them:

            held columns  7 40 900        a query's  40 55 900 8        become  1 4 2 3
        """
        held = self._held_columns
        if held is None:
            return rows
        columns = rows.validated().indices
        places = np.searchsorted(held, columns)
        is_other = places == np.searchsorted(held, columns, side="right")
        _, places_among_others = np.unique(columns[is_other], return_inverse=True)
        places[is_other] = len(held) + places_among_others
        return rows._replace(indices=places, width=len(held) + len(places_among_others))

    def _original_columns(self, columns: Integers) -> Integers:
        return columns if self._held_columns is None else self._held_columns[columns]
