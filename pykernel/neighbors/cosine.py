"""Exact cosine search: the public index, and the sparse and dense indexes that it chooses from."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from types import CapsuleType
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _core
from pykernel._checks import require_count, require_positive, require_share
from pykernel._model import Model, from_bytes, to_bytes
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Floats, Integers, MatrixLike, SparseMatrix
from pykernel.neighbors.dense import DenseIndex, suits_faiss, unit_rows
from pykernel.neighbors.ids import Ids
from pykernel.neighbors.sparse import SparseIndex

if TYPE_CHECKING:
    from pykernel._container import State


class CosineIndex(Model):
    """Finds the rows of X most like a query, exactly.

    Threads may share it, and search it while others `add` and `remove`.

    Parameters
    ----------
    X : sparse matrix or array-like of shape (n_rows, n_columns)
        The rows to search, in any of SciPy's formats or dense. They are copied, as float32, and
        need not have unit length. Dense embeddings are searched by faiss if that is installed,
        which is several times faster for them.

    Examples
    --------
    >>> similarities, ids = CosineIndex([[1, 0], [1, 1], [0, 1]]).search([[2, 0]], k=2)
    >>> ids.tolist()
    [[0, 1]]
    """

    _index: DenseIndex | SparseIndex
    _writing: threading.Lock

    def __init__(self, X: MatrixLike | Csr) -> None:
        self._holding(_index_of(X))

    @property
    def shape(self) -> tuple[int, int]:
        """How many rows it has now, and how many columns."""
        return self._index.size(), self._index.width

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
            Those rows' ids: their numbers in X, or what `add` gave. Ties go to the lowest.
        """
        count = min(require_count("k", k), sys.maxsize)
        return self._index.search(_as_rows(queries), count, _core.thread_count(n_jobs))

    def add(self, X: MatrixLike | Csr) -> NDArray[np.int64]:
        """Add rows. A search that starts after this returns will find them.

        Parameters
        ----------
        X : sparse matrix or array-like of shape (n_new_rows, n_columns)
            A vector of one dimension is one row.

        Returns
        -------
        ndarray of int64, of shape (n_new_rows,)
            Their ids. An id never changes, and is never used again.
        """
        with self._writing:
            self._index, ids = self._index.with_rows(_as_rows(X))
        return ids

    def remove(self, ids: ArrayLike) -> None:
        """Remove rows. The others keep their ids.

        Parameters
        ----------
        ids : int or array-like of int
            If one is no row's, it raises ValueError and removes none.
        """
        given = np.ravel(list(ids) if isinstance(ids, set | frozenset) else ids)
        if given.size and given.dtype.kind not in "iu":
            raise TypeError(f"ids must be integers, not {given.dtype}")
        with self._writing:
            self._index = self._index.without(given.astype(np.int64))

    def pairs(self, threshold: float = 0.8, n_jobs: int | None = 1) -> SparseMatrix:
        """Find every pair of rows whose cosine reaches a threshold, such as near-copies.

        Parameters
        ----------
        threshold : float, default=0.8
            Above 0, and at most 1. The lower it is, the longer this takes.
        n_jobs : int or None, default=1
            Threads, or -1 for every core. They do not change the answer.

        Returns
        -------
        csr_matrix of float32
            Square, with a row for each id that there has been. It holds each pair once: [i, j] is
            their cosine, where i < j.
        """
        least = require_share("threshold", require_positive("threshold", threshold))
        found, ids = self._index.pairs(least, _core.thread_count(n_jobs))
        indptr = np.zeros(ids.next_id + 1, np.int64)
        indptr[ids.held + 1] = np.diff(found.indptr)
        matrix = Csr(indptr.cumsum(), ids.held[found.indices], found.data, ids.next_id).to_matrix()
        matrix.sort_indices()
        return matrix

    def columns_of(self, row: int) -> Integers:
        """Find where a row of the index is not zero, such as which terms a document has.

        Parameters
        ----------
        row : int
            The row's id, as `search` gives it.

        Returns
        -------
        ndarray of int
            The numbers of those columns.
        """
        return self._index.columns_of(require_count("row", row, 0))

    def _capsule(self) -> CapsuleType:
        """The compiled index, for a compiled classifier to search."""
        if not isinstance(self._index, SparseIndex):
            raise ValueError("the index must be of sparse rows")
        return self._index.capsule()

    def _state(self) -> State:
        return self._index.to_state() | {"width": self.shape[1]}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        width = state["width"]
        index: DenseIndex | SparseIndex
        if "vectors" in state:
            vectors = stored_array(state, "vectors", np.float32).reshape(-1, width)
            index = _index_of(vectors, Ids.from_state(state, len(vectors)))
        else:
            index = SparseIndex.from_state(state, width)
        return cls.__new__(cls)._holding(index)  # noqa: SLF001

    def _holding(self, index: DenseIndex | SparseIndex) -> Self:
        self._index = index
        self._writing = threading.Lock()
        return self

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return from_bytes, (to_bytes(self),)


def _index_of(X: MatrixLike | Csr, ids: Ids | None = None) -> DenseIndex | SparseIndex:
    if suits_faiss(X):
        return DenseIndex(unit_rows(X), ids or Ids.first(len(X)))
    return SparseIndex(Csr.of(X), ids=ids)


def _as_rows(X: MatrixLike | Csr) -> MatrixLike | Csr:
    if isinstance(X, list):
        X = np.asarray(X)
    return X.reshape(1, -1) if getattr(X, "ndim", 2) == 1 else X  # type: ignore[union-attr]
