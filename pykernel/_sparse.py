"""Matrices as the kernels take them. SciPy is imported only for what is not CSR already."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


def unbroken(X: Any) -> Any:
    """X itself, unless it is CSR or CSC with indices that would lead SciPy out of bounds."""
    if (layout := getattr(X, "format", None)) in ("csr", "csc"):
        _arrays.validate(Rows.of(X if layout == "csr" else X.T)._replace(values=None))
    return X


class Rows(NamedTuple):
    """The arrays of a CSR matrix."""

    starts: NDArray[Any]
    columns: NDArray[Any]
    values: Any  # an array, or None for all ones where a kernel allows that
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Rows:
        if isinstance(matrix, cls):
            return matrix
        if getattr(matrix, "format", None) != "csr":
            from scipy.sparse import csr_array, issparse

            given: Any = unbroken(matrix) if issparse(matrix) else np.asarray(matrix)
            if given.dtype.kind == "f":  # SciPy takes neither 16 bits nor another byte order
                given = given.astype(np.promote_types(given.dtype, np.float32), copy=False)
            matrix = csr_array(given)
        shape, values = matrix.shape, matrix.data
        if len(shape) != 2:
            raise ValueError(f"expected a matrix of rows, but its shape is {shape}")
        if values.dtype.kind not in "biuf":
            raise ValueError(f"expected a matrix of real numbers, not of {values.dtype}")
        if len(matrix.indptr) != shape[0] + 1 or len(matrix.indices) != len(values):
            raise ValueError("the sparse matrix is broken: its arrays differ in length")
        columns = matrix.indices  # the kernels check these only once they are cut to 32 bits
        if columns.dtype != np.int32 and ((columns < 0) | (columns >= shape[1])).any():
            raise ValueError("the sparse matrix is broken: a column index is out of range")
        return cls(matrix.indptr, columns, values, shape[1])

    @classmethod
    def from_tables(cls, tables: dict[str, Any], width: int) -> Rows:
        starts, columns = np.asarray(tables["indptr"]), np.asarray(tables["indices"])
        return cls(starts, columns, np.asarray(tables["data"]), width)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def to_matrix(self) -> csr_matrix[np.float32]:
        from scipy.sparse import csr_matrix

        starts, columns, values, width = self
        if columns.dtype == np.int32 and len(columns) < 1 << 31:  # spares SciPy a slow check
            starts = starts.astype(np.int32)
        return csr_matrix((values, columns, starts), shape=(self.height, width))

    def checked(self) -> Rows:
        """These rows, if they are safe for SciPy's kernels, which check nothing."""
        _arrays.validate(self)
        if not np.isfinite(self.values).all():
            raise ValueError("the matrix holds NaN or infinity")
        return self

    def inverse_lengths(self) -> NDArray[np.float64]:
        """1 / each row's Euclidean length, or 0."""
        own = np.arange(self.height)[:, None]
        lengths = np.sqrt(_arrays.dot_products(self, self, own, 1).ravel())
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
