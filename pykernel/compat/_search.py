"""The search under the drop-ins: rows found in float32, and scored again in float64."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel.neighbors.cosine import SparseIndex


class PreciseIndex:
    """Ranks by cosine, or `by_product`. It keeps a reference to the matrix."""

    def __init__(self, matrix: Any, *, by_product: bool = False) -> None:
        self._matrix, self._by_product = matrix, by_product
        self._rows, self._index = _precise(matrix), SparseIndex(Csr.of(matrix), by_product)
        self._scales = None if by_product else self._rows.inverse_lengths()

    def search(
        self, queries: Any, k: int, jobs: int
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        rows = Csr.of(queries)
        _, ids = self._index.search(rows, k, jobs)
        precise = _precise(rows)
        scores = _arrays.dot_products(precise, self._rows, ids, jobs)
        if self._scales is not None:
            scores *= self._scales[ids] * precise.inverse_lengths()[:, None]
        if (scores[:, 1:] > scores[:, :-1]).any():
            order = np.argsort(-scores, kind="stable")
            scores, ids = np.take_along_axis(scores, order, 1), np.take_along_axis(ids, order, 1)
        return scores, ids

    def __getstate__(self) -> tuple[Any, bool]:
        return self._matrix, self._by_product

    def __setstate__(self, state: tuple[Any, bool]) -> None:
        PreciseIndex.__init__(self, state[0], by_product=state[1])


def _precise(matrix: Any) -> Csr:
    starts, columns, values, width = Csr.of(matrix)
    types = zip((starts, columns, values), (np.int64, np.int32, np.float64), strict=True)
    starts, columns, values = (np.ascontiguousarray(part, kind) for part, kind in types)
    return Csr(starts, columns, values, width)
