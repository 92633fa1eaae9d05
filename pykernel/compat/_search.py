"""The search under the drop-ins: rows found in float32, and scored again in float64."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel._types import Doubles, MatrixLike
from pykernel.neighbors.cosine import SparseIndex

# The bounds on a matrix's largest magnitude. Its square then lies well within float32's range,
# which is about 1e-38 to 3e38; the margin is set by judgement.
MIN_PEAK = 1e-15
MAX_PEAK = 1e15


class PreciseIndex:
    """Ranks by cosine, or `by_product`. It keeps a reference to the matrix."""

    def __init__(self, matrix: MatrixLike, *, by_product: bool = False) -> None:
        self._matrix = matrix
        self._by_product = by_product
        self._rows = _precise(matrix)
        self._index = SparseIndex(Csr.of(matrix), by_product)
        self._scales = None if by_product else self._rows.inverse_lengths()

    def search(self, queries: MatrixLike, k: int, jobs: int) -> tuple[Doubles, NDArray[np.int64]]:
        """The scores and the rows of each query's k best matches, best first."""
        rows = Csr.of(queries)
        _, ids = self._index.search(rows, k, jobs)
        precise = _precise(rows)
        scores = _arrays.dot_products(precise, self._rows, ids, jobs)
        if self._scales is not None:
            scores *= self._scales[ids] * precise.inverse_lengths()[:, None]
        if (scores[:, 1:] > scores[:, :-1]).any():
            order = np.argsort(-scores, kind="stable")
            scores = np.take_along_axis(scores, order, 1)
            ids = np.take_along_axis(ids, order, 1)
        return scores, ids

    def __getstate__(self) -> tuple[MatrixLike, bool]:
        return self._matrix, self._by_product

    def __setstate__(self, state: tuple[MatrixLike, bool]) -> None:
        matrix, by_product = state
        PreciseIndex.__init__(self, matrix, by_product=by_product)


def _precise(matrix: MatrixLike | Csr) -> Csr:
    """The rows in the dtypes that `dot_products` reads, so that no search converts them again."""
    rows = Csr.of(matrix)
    return Csr(
        np.ascontiguousarray(rows.indptr, np.int64),
        np.ascontiguousarray(rows.indices, np.int32),
        np.ascontiguousarray(rows.data, np.float64),
        rows.width,
    )
