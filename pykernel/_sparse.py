"""Matrices as the kernels take them. SciPy is imported only for what is not CSR already."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from pykernel import _arrays, _core
from pykernel._stored import stored_integers, stored_reals
from pykernel._types import Doubles, Integers, MatrixLike, Reals, SparseMatrix

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from pykernel._container import State


class Csr(NamedTuple):
    """The arrays of a CSR matrix, by SciPy's names. The bindings read them in this order.

    Row i has the values data[indptr[i] : indptr[i + 1]], in the columns that `indices` gives at the
    same places. So [[5, 0, 7], [0, 0, 0], [0, 3, 0]] is

        indptr  0 2 2 3        indices  0 2 1        data  5 7 3        width  3
    """

    indptr: Integers
    indices: Integers
    data: Reals
    width: int

    @classmethod
    def of(cls, matrix: MatrixLike | Csr) -> Csr:
        """The arrays of any matrix. They are shared if it is CSR, and are not yet `validated`."""
        if isinstance(matrix, Csr):
            return matrix
        is_csr = getattr(matrix, "format", None) == "csr"
        sparse = cast("SparseMatrix", matrix) if is_csr else _to_csr(matrix)
        shape = sparse.shape
        data = sparse.data
        if len(shape) != 2:
            raise ValueError(f"expected a matrix of rows, but its shape is {shape}")
        if data.dtype.kind not in "biuf":
            raise ValueError(f"expected a matrix of real numbers, not of {data.dtype}")
        if len(sparse.indptr) != shape[0] + 1 or len(sparse.indices) != len(data):
            raise ValueError("the sparse matrix is broken: its arrays differ in length")
        rows = cls(sparse.indptr, sparse.indices, data, shape[1])
        # The kernels cut indices to 32 bits before they check them.
        return rows if rows.indices.dtype == np.int32 else rows.validated()

    @classmethod
    def from_arrays(cls, arrays: _core.CsrArrays, width: int) -> Csr:
        """A kernel's result."""
        indptr = np.asarray(arrays.indptr)
        return cls(indptr, np.asarray(arrays.indices), np.asarray(arrays.data), width)

    @classmethod
    def from_state(cls, state: State, width: int, *, holds_counts: bool = False) -> Csr:
        indptr = stored_integers(state, "indptr")
        indices = stored_integers(state, "indices")
        read = stored_integers if holds_counts else stored_reals
        return cls(indptr, indices, np.asarray(read(state, "data")), width)

    def to_state(self) -> State:
        """Without the width."""
        return {"indptr": self.indptr, "indices": self.indices, "data": self.data}

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    def pattern(self) -> CsrPattern:
        return CsrPattern(self.indptr, self.indices, None, self.width)

    def to_matrix(self) -> csr_matrix[Any]:
        from scipy.sparse import csr_matrix

        indptr = self.indptr
        if self.indices.dtype == np.int32 and len(self.indices) < 1 << 31:
            indptr = indptr.astype(np.int32)  # spares SciPy a slow check
        return csr_matrix((self.data, self.indices, indptr), shape=(self.height, self.width))

    def validated(self) -> Csr:
        """These rows, if their indices are safe for SciPy and Numba, which check none."""
        _arrays.validate(self.indptr, self.indices, self.width)
        return self

    def checked(self) -> Csr:
        """These rows, if they are `validated` and all their values are finite."""
        self.validated()
        if len(self.data) != len(self.indices):
            raise ValueError("the sparse matrix is broken: its arrays differ in length")
        if not np.isfinite(self.data).all():
            raise ValueError("the matrix holds NaN or infinity")
        return self

    def inverse_lengths(self) -> Doubles:
        """1 / each row's Euclidean length, or 0."""
        own = np.arange(self.height)[:, None]
        lengths = np.sqrt(_arrays.dot_products(self, self, own, 1).ravel())
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


class CsrPattern(NamedTuple):
    """A Csr whose values are all ones, for the kernels that allow it."""

    indptr: Integers
    indices: Integers
    data: None
    width: int


def validated[Matrix](X: Matrix) -> Matrix:
    """X itself, unless it is CSR or CSC with indices that would lead SciPy out of bounds."""
    layout = getattr(X, "format", None)
    if layout in ("csr", "csc"):
        sparse = cast("SparseMatrix", X)
        Csr.of(sparse if layout == "csr" else sparse.T).validated()
    return X


def _to_csr(matrix: MatrixLike) -> SparseMatrix:
    from scipy.sparse import csr_array, issparse

    given: Any = validated(matrix) if issparse(matrix) else np.asarray(matrix)
    if given.dtype.kind == "f":  # SciPy takes neither 16 bits nor another byte order
        given = given.astype(np.promote_types(given.dtype, np.float32), copy=False)
    return csr_array(given)
