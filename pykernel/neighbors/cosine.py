"""Exact cosine search: the public index, and the sparse and dense indexes that it chooses from."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._model import Model, from_bytes, to_bytes
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Floats, Integers, MatrixLike, Reals
from pykernel.neighbors import dense

if TYPE_CHECKING:
    from pykernel._container import State

# The kernel's memory grows with the number of columns. Past this many, as hashed features have, the
# index renumbers the columns that it holds, which costs each query a look-up. Set by judgement.
_MAX_DIRECT_WIDTH = 1 << 22


class CosineIndex(Model):
    """Finds the rows of X most like a query, exactly. Immutable; threads may share it.

    Parameters
    ----------
    X : sparse matrix or array-like of shape (n_rows, n_columns)
        The rows to search, in any of SciPy's formats or dense. They are copied, as float32, and
        need not have unit length. Dense embeddings are searched by faiss if that is installed,
        which is several times faster for them.

    Attributes
    ----------
    shape : tuple of int
        The shape of X.

    Examples
    --------
    >>> similarities, ids = CosineIndex([[1, 0], [1, 1], [0, 1]]).search([[2, 0]], k=2)
    >>> ids.tolist()
    [[0, 1]]
    """

    def __init__(self, X: MatrixLike | Csr) -> None:
        self._index = DenseIndex(X) if dense.suits_faiss(X) else SparseIndex(Csr.of(X))
        self.shape = self._index.shape

    def search(
        self, queries: MatrixLike | Csr, k: int = 10, n_jobs: int | None = 1
    ) -> tuple[Floats, NDArray[np.int64]]:
        """Find each query's nearest rows.

        Parameters
        ----------
        queries : sparse matrix or array-like of shape (n_queries, n_columns)
            One query a row. A vector of one dimension is one query.
        k : int, default=10
            How many rows to find for each. If the index has fewer, all of them are ranked.
        n_jobs : int or None, default=1
            Threads to share the queries among; -1 for every core. It does not change the answer.

        Returns
        -------
        similarities : ndarray of float32, of shape (n_queries, min(k, n_rows))
            The cosines, the highest first. A zero vector's similarity to anything is 0.
        ids : ndarray of int64, of the same shape
            The numbers of those rows. Ties go to the lowest row.
        """
        if isinstance(queries, list):
            queries = np.asarray(queries)
        if getattr(queries, "ndim", 2) == 1:
            queries = queries.reshape(1, -1)  # type: ignore[union-attr]
        count = min(require_count("k", k), self.shape[0])
        return self._index.search(queries, count, _core.thread_count(n_jobs))

    def columns_of(self, row: int) -> Integers:
        """Find where a row of the index is not zero, such as which terms a document has.

        Parameters
        ----------
        row : int
            The row's number, as `search` gives it.

        Returns
        -------
        ndarray of int
            The numbers of those columns.
        """
        return self._index.columns_of(require_count("row", row, 0))

    def _state(self) -> State:
        return self._index.to_state() | {"width": self.shape[1]}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        width = state["width"]
        if "vectors" in state:
            return cls(stored_array(state, "vectors", np.float32).reshape(-1, width))
        return cls(Csr.from_state(state, width))

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return from_bytes, (to_bytes(self),)


def require_width(given: int, width: int) -> None:
    if given != width:
        raise ValueError(f"the queries have {given} columns, but the index has {width}")


class DenseIndex:
    """Embeddings at unit length, so that faiss's inner products are their cosines."""

    def __init__(self, X: Reals) -> None:
        self._vectors = dense.unit_rows(X)
        self.shape = (X.shape[0], X.shape[1])

    def search(
        self, queries: MatrixLike | Csr, k: int, jobs: int
    ) -> tuple[Floats, NDArray[np.int64]]:
        if dense.is_float_matrix(queries):
            require_width(queries.shape[1], self.shape[1])
            vectors = dense.unit_rows(queries)
        else:
            rows = Csr.of(queries).checked()
            require_width(rows.width, self.shape[1])
            vectors = dense.unit_rows(rows.to_matrix().toarray())
        return dense.nearest(vectors, self._vectors, k, jobs, euclidean=False)

    def columns_of(self, row: int) -> Integers:
        return np.flatnonzero(self._vectors[row])

    def to_state(self) -> State:
        return {"vectors": self._vectors}


class SparseIndex:
    """The core's index. It ranks by cosine, or `by_product` of the rows as they are."""

    def __init__(self, rows: Csr, by_product: bool = False) -> None:
        self.shape = (rows.height, rows.width)
        self._held_columns = np.unique(rows.indices) if rows.width > _MAX_DIRECT_WIDTH else None
        self._core = _arrays.CosineIndex(self._renumbered(rows), by_product)

    def search(
        self, queries: MatrixLike | Csr, k: int, jobs: int
    ) -> tuple[Floats, NDArray[np.int64]]:
        rows = Csr.of(queries)
        require_width(rows.width, self.shape[1])
        return self._core.search(self._renumbered(rows), k, jobs)

    def columns_of(self, row: int) -> Integers:
        return self._original_columns(self._core.columns(row))

    def to_state(self) -> State:
        indptr, indices, data = self._core.rows()
        return Csr(indptr, self._original_columns(indices), data, self.shape[1]).to_state()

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
