"""Exact cosine search over sparse rows."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._model import Model, from_bytes, to_bytes
from pykernel._sparse import Csr
from pykernel.neighbors import dense

# Past this many columns, as hashed features have, the index numbers the columns that it holds.
_WIDE = 1 << 22


class CosineIndex(Model):
    """Finds the rows of X most like a query, exactly. Immutable; threads may share it.

    X is any SciPy sparse matrix or array, or a dense one. It is copied, as float32. Dense
    embeddings are searched by faiss if that is installed, which is several times faster for them.

    >>> similarities, ids = CosineIndex([[1, 0], [1, 1], [0, 1]]).search([[2, 0]], k=2)
    >>> ids.tolist()
    [[0, 1]]
    """

    def __init__(self, X: Any) -> None:
        self._index = DenseIndex(X) if dense.suits_faiss(X) else SparseIndex(Csr.of(X))
        self.shape = self._index.shape

    def search(
        self, queries: Any, k: int = 10, n_jobs: int | None = 1
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The similarities and row numbers of each query's nearest rows: (queries, min(k, rows)).

        The best comes first, and ties go to the lowest row, whatever `n_jobs` is. A zero vector's
        similarity to anything is 0. A vector of one dimension is one query.
        """
        if isinstance(queries, list):
            queries = np.asarray(queries)
        if getattr(queries, "ndim", 2) == 1:
            queries = queries.reshape(1, -1)
        count = min(require_count("k", k), self.shape[0])
        return self._index.search(queries, count, _core.thread_count(n_jobs))

    def columns_of(self, row: int) -> NDArray[Any]:
        """The columns where a row of the index is not zero."""
        return self._index.columns_of(require_count("row", row, 0))

    def _state(self) -> dict[str, Any]:
        return self._index.state() | {"width": self.shape[1]}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        if "vectors" in state:
            return cls(np.asarray(state["vectors"]).reshape(-1, state["width"]))
        return cls(Csr.from_state(state, state["width"]))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (to_bytes(self),)


def require_width(given: int, width: int) -> None:
    if given != width:
        raise ValueError(f"the queries have {given} columns, but the index has {width}")


class DenseIndex:
    def __init__(self, X: NDArray[Any]) -> None:
        self._vectors, self.shape = dense.unit_rows(X), (X.shape[0], X.shape[1])

    def search(
        self, queries: Any, k: int, jobs: int
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        if not isinstance(queries, np.ndarray) or queries.ndim != 2 or queries.dtype.kind != "f":
            queries = Csr.of(queries).checked().to_matrix()
        require_width(queries.shape[1], self.shape[1])
        return dense.nearest(dense.unit_rows(queries), self._vectors, k, jobs, euclidean=False)

    def columns_of(self, row: int) -> NDArray[Any]:
        return np.flatnonzero(self._vectors[row])

    def state(self) -> dict[str, Any]:
        return {"vectors": self._vectors}


class SparseIndex:
    def __init__(self, rows: Csr, by_product: bool = False) -> None:
        self.shape = (rows.height, rows.width)
        self._held = np.unique(rows.indices) if rows.width > _WIDE else None
        self._core = _arrays.CosineIndex(self._narrowed(rows), by_product)

    def search(
        self, queries: Any, k: int, jobs: int
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        rows = Csr.of(queries)
        require_width(rows.width, self.shape[1])
        return self._core.search(self._narrowed(rows), k, jobs)

    def columns_of(self, row: int) -> NDArray[Any]:
        columns = self._core.columns(row)
        return columns if self._held is None else self._held[columns]

    def _narrowed(self, rows: Csr) -> Csr:
        """The rows with columns that fit the kernel, whose memory grows with their number."""
        columns = rows.indices
        if self._held is None:
            return rows
        if len(columns) and not 0 <= columns.min() <= columns.max() < rows.width:
            raise ValueError("the sparse matrix is broken: a column index is out of range")
        # A query's other columns match nothing, but they still count towards its length.
        places = np.searchsorted(self._held, columns)
        other = places == np.searchsorted(self._held, columns, side="right")
        places[other] = len(self._held) + np.unique(columns[other], return_inverse=True)[1]
        return rows._replace(indices=places, width=len(self._held) + int(other.sum()))

    def state(self) -> dict[str, Any]:
        indptr, indices, data = self._core.rows()
        if self._held is not None:
            indices = self._held[indices]
        return {"indptr": indptr, "indices": indices, "data": data}
