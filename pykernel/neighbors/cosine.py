"""Exact cosine search over sparse rows."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._model import Model, from_bytes, to_bytes
from pykernel._sparse import Rows

# Past this many columns, as hashed features have, the index numbers the columns that it holds.
_WIDE = 1 << 22


class CosineIndex(Model):
    """Finds the rows of X most like a query, exactly. Immutable; threads may share it.

    X is any SciPy sparse matrix or array, or a dense one. It is copied, as float32.

    >>> similarities, ids = CosineIndex([[1, 0], [1, 1], [0, 1]]).search([[2, 0]], k=2)
    >>> ids.tolist()
    [[0, 1]]
    """

    def __init__(self, X: Any) -> None:
        rows = Rows.of(X)
        self.shape = (rows.height, rows.width)
        self._held = np.unique(rows.columns) if rows.width > _WIDE else None
        self._core = _arrays.CosineIndex(self._narrowed(rows))

    def search(
        self, queries: Any, k: int = 10, n_jobs: int | None = 1
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The similarities and row numbers of each query's nearest rows: (queries, min(k, rows)).

        The best comes first, and ties go to the lowest row, whatever `n_jobs` is. A zero vector's
        similarity to anything is 0. A vector of one dimension is one query.
        """
        if isinstance(queries, list):
            queries = np.asarray(queries)
        rows = Rows.of(queries.reshape(1, -1) if getattr(queries, "ndim", 2) == 1 else queries)
        height, width = self.shape
        if rows.width != width:
            raise ValueError(f"the queries have {rows.width} columns, but the index has {width}")
        count = min(require_count("k", k), height)
        return self._core.search(self._narrowed(rows), count, _core.thread_count(n_jobs))

    def _narrowed(self, rows: Rows) -> Rows:
        """The rows with columns that fit the kernel, whose memory grows with their number."""
        columns = rows.columns
        if self._held is None:
            return rows
        if len(columns) and not 0 <= columns.min() <= columns.max() < rows.width:
            raise ValueError("the sparse matrix is broken: a column index is out of range")
        # A query's other columns match nothing, but they still count towards its length.
        places = np.searchsorted(self._held, columns)
        other = places == np.searchsorted(self._held, columns, side="right")
        places[other] = len(self._held) + np.unique(columns[other], return_inverse=True)[1]
        return rows._replace(columns=places, width=len(self._held) + int(other.sum()))

    def _state(self) -> dict[str, Any]:
        indptr, indices, data = self._core.rows()
        if self._held is not None:
            indices = self._held[indices]
        return {"indptr": indptr, "indices": indices, "data": data, "width": self.shape[1]}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        return cls(Rows.from_tables(state, state["width"]))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (to_bytes(self),)
