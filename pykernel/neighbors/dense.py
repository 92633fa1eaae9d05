"""Exact search over embeddings, by faiss."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeGuard

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Csr
from pykernel._types import Floats, Integers, MatrixLike, Reals
from pykernel.neighbors.ids import Ids, require_width

if TYPE_CHECKING:
    from pykernel._container import State

# Queries in one call of faiss. It is the same whatever the threads, so that they change no digit.
# Larger batches mean fewer calls, and smaller ones are easier to share. Set by judgement.
BATCH_SIZE = 512
ROUNDING = 1e-6  # of a cosine in float32, so that copies reach a threshold of 1

# faiss multiplies every entry, zero or not, so it gains on the sparse kernel only where rows are
# long and mostly filled. All three are set by judgement.
MIN_DIMENSIONS = 16
MIN_DENSITY = 0.25
SAMPLE_ROWS = 1000  # that the density is measured on


def is_float_matrix(X: object) -> TypeGuard[Reals]:
    return isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind == "f"


def suits_faiss(X: object) -> TypeGuard[Reals]:
    """Whether X is an array of long vectors that are mostly not zero, and faiss is installed."""
    if not is_float_matrix(X) or X.shape[1] < MIN_DIMENSIONS:
        return False
    sample = X[:SAMPLE_ROWS]
    is_dense = int(np.count_nonzero(sample)) > MIN_DENSITY * sample.size
    return is_dense and find_spec("faiss") is not None


def unit_rows(X: Reals) -> Floats:
    """Each row divided by its Euclidean length. A zero row stays zero."""
    rows = np.asarray(X)  # it may be an np.matrix
    squared_lengths = np.einsum("ij,ij->i", rows, rows, dtype=np.float64, casting="same_kind")
    lengths = np.sqrt(squared_lengths)
    if not np.isfinite(lengths).all():
        raise ValueError("the matrix holds NaN or infinity")
    divisors = np.where(lengths > 0, lengths, 1)
    units = np.empty(rows.shape, np.float32)
    np.divide(rows, divisors[:, None], out=units, casting="same_kind")
    return units


def nearest(
    queries: Floats, rows: Floats, k: int, jobs: int, *, euclidean: bool
) -> tuple[Floats, NDArray[np.int64]]:
    """The k highest products, or the k least squared distances, and their rows."""
    import faiss

    metric = faiss.METRIC_L2 if euclidean else faiss.METRIC_INNER_PRODUCT
    scores = np.empty((len(queries), k), np.float32)
    ids = np.empty((len(queries), k), np.int64)

    def search_batch(start: int) -> None:
        batch = slice(start, start + BATCH_SIZE)
        with _one_openmp_thread():
            scores[batch], ids[batch] = faiss.knn(queries[batch], rows, k, metric)

    starts = range(0, len(queries) if k else 0, BATCH_SIZE)
    if jobs == 1 or len(starts) == 1:
        for start in starts:
            search_batch(start)
    else:
        with ThreadPoolExecutor(jobs) as threads:
            list(threads.map(search_batch, starts))

    # Among equal scores the lowest row comes first, as in the sparse kernel.
    order = np.lexsort((ids, scores if euclidean else -scores))
    return np.take_along_axis(scores, order, 1), np.take_along_axis(ids, order, 1)


@contextmanager
def _one_openmp_thread() -> Iterator[None]:
    """Once OpenMP has started its threads, it hangs in any child that the process forks."""
    import faiss

    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)


class DenseIndex:
    """Embeddings at unit length, so that faiss's inner products are their cosines. Immutable."""

    def __init__(self, units: Floats, ids: Ids) -> None:
        self._vectors = units
        self._ids = ids
        self.width: int = units.shape[1]

    def size(self) -> int:
        return len(self._vectors)

    def search(
        self, queries: MatrixLike | Csr, k: int, jobs: int
    ) -> tuple[Floats, NDArray[np.int64]]:
        vectors = self._units(queries, "queries")
        scores, places = nearest(vectors, self._vectors, min(k, self.size()), jobs, euclidean=False)
        return scores, self._ids.held[places]

    def with_rows(self, X: MatrixLike | Csr) -> tuple[DenseIndex, NDArray[np.int64]]:
        added = self._units(X, "rows")
        ids = self._ids.extended(len(added))
        return DenseIndex(np.vstack([self._vectors, added]), ids), ids.held[self.size() :].copy()

    def without(self, ids: NDArray[np.int64]) -> DenseIndex:
        places = self._places(ids)
        kept = self._ids._replace(held=np.delete(self._ids.held, places))
        return DenseIndex(np.delete(self._vectors, places, axis=0), kept)

    def pairs(self, threshold: float, jobs: int) -> tuple[Csr, Ids]:
        """By the rows' places, not by their ids."""
        from scipy import sparse

        blocks = [sparse.csr_array((0, self.size()), dtype=np.float32)]
        for start in range(0, self.size(), BATCH_SIZE):
            cosines = self._vectors[start : start + BATCH_SIZE] @ self._vectors.T
            cosines[cosines < threshold - ROUNDING] = 0
            blocks.append(sparse.triu(sparse.csr_array(cosines), start + 1, format="csr"))
        return Csr.of(sparse.vstack(blocks, format="csr")), self._ids

    def columns_of(self, row: int) -> Integers:
        return np.flatnonzero(self._vectors[self._places(np.array([row]))])

    def to_state(self) -> State:
        return {"vectors": self._vectors} | self._ids.to_state()

    def _units(self, X: MatrixLike | Csr, what: str) -> Floats:
        if is_float_matrix(X):
            require_width(X.shape[1], self.width, what)
            return unit_rows(X)
        rows = Csr.of(X).checked()
        require_width(rows.width, self.width, what)
        return unit_rows(rows.to_matrix().toarray())

    def _places(self, ids: NDArray[np.int64]) -> Integers:
        places = np.searchsorted(self._ids.held, ids)
        is_missing = places == np.searchsorted(self._ids.held, ids, side="right")
        if is_missing.any():
            raise ValueError(f"there is no such row as {ids[is_missing][0]}")
        return places
