"""The search under the drop-ins: rows found in float32, and scored again in float64."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel._types import Doubles, MatrixLike
from pykernel.neighbors.sparse import SparseIndex

# The bounds on a matrix's largest magnitude. Its square then lies well within float32's range,
# which is about 1e-38 to 3e38; the margin is set by judgement.
MIN_PEAK = 1e-15
MAX_PEAK = 1e15

# The least cosine at which prefix filtering is quicker than a search. Set by timing sentences.
SELECTIVE = 0.65
ROUNDING = 1e-6  # of a product in float32


def is_plain_sparse(X: Any) -> bool:
    """Whether it is a sparse matrix of real numbers, with some rows."""
    if not hasattr(X, "nnz") or X.ndim != 2 or X.shape[0] == 0:
        return False
    return X.dtype.kind in "iuf" and X.format in ("csr", "csc", "coo")


def suits_an_index(X: Any) -> bool:
    """Whether it is such a matrix, and float32 can hold its values' squares."""
    if not is_plain_sparse(X):
        return False
    if X.data.size == 0:
        return True
    peak = max(float(X.data.max()), -float(X.data.min()))
    return MIN_PEAK < peak < MAX_PEAK


class PreciseIndex:
    """Ranks by cosine, or `by_product`. It keeps a reference to the matrix, and indexes that at
    the first search, since the originals' `fit` does no work either."""

    def __init__(self, matrix: MatrixLike, *, by_product: bool = False) -> None:
        self._matrix = matrix
        self._by_product = by_product

    @functools.cached_property
    def is_usable(self) -> bool:
        return suits_an_index(self._matrix)

    @functools.cached_property
    def _rows(self) -> Csr:
        return _precise(self._matrix)

    @functools.cached_property
    def _index(self) -> SparseIndex:
        return SparseIndex(Csr.of(self._matrix), self._by_product)

    @functools.cached_property
    def _scales(self) -> Doubles | None:
        return None if self._by_product else self._rows.inverse_lengths()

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


def is_selective(threshold: float, queries: MatrixLike, rows: MatrixLike) -> bool:
    """Whether so few products can pass the threshold that filtering by it beats a search."""
    longest = (
        1 / each[each > 0].min(initial=np.inf)
        for each in (_precise(X).inverse_lengths() for X in (queries, rows))
    )
    return threshold >= SELECTIVE * math.prod(longest)


def products_above(
    queries: MatrixLike, rows: MatrixLike, threshold: float, most: int, jobs: int
) -> Csr:
    """For each query, its `most` largest products above the threshold, the largest first."""
    asked = _precise(queries)
    held = _precise(rows)
    indptr, ids, _ = _arrays.similar_pairs(
        asked, held, threshold * (1 - ROUNDING), True, most, jobs
    )
    counts = np.diff(indptr)
    is_found = np.arange(counts.max(initial=0)) < counts[:, None]
    table = np.full(is_found.shape, -1)
    table[is_found] = ids
    products = _arrays.dot_products(asked, held, table, jobs)
    order = np.argsort(-products, kind="stable")
    products = np.take_along_axis(products, order, 1)
    kept = products.astype(np.result_type(Csr.of(queries).data, Csr.of(rows).data)) > threshold
    starts = np.concatenate([[0], kept.sum(axis=1).cumsum()])
    return Csr(starts, np.take_along_axis(table, order, 1)[kept], products[kept], held.height)


def _precise(matrix: MatrixLike | Csr) -> Csr:
    """The rows in the dtypes that `dot_products` reads, so that no search converts them again."""
    rows = Csr.of(matrix)
    return Csr(
        np.ascontiguousarray(rows.indptr, np.int64),
        np.ascontiguousarray(rows.indices, np.int32),
        np.ascontiguousarray(rows.data, np.float64),
        rows.width,
    )
