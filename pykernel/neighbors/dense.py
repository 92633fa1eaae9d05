"""Cosine search over embeddings, by faiss."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCH = 512  # queries in one call of faiss, whatever the threads, so that they change no digit


def suits_faiss(X: Any) -> bool:
    """Whether X is an array of long vectors that are mostly not zero, and faiss is installed."""
    return bool(
        isinstance(X, np.ndarray)
        and X.ndim == 2
        and X.dtype.kind == "f"
        and X.shape[1] >= 16
        and np.count_nonzero(X[:1000]) > X[:1000].size / 4
        and find_spec("faiss") is not None
    )


def unit_rows(X: Any) -> NDArray[np.float32]:
    """A zero row stays zero."""
    given = np.asarray(X.toarray() if hasattr(X, "toarray") else X)
    lengths = np.sqrt(np.einsum("ij,ij->i", given, given, dtype=np.float64, casting="same_kind"))
    if not np.isfinite(lengths).all():
        raise ValueError("the matrix holds NaN or infinity")
    units = np.empty(given.shape, np.float32)
    np.divide(given, np.where(lengths > 0, lengths, 1)[:, None], out=units, casting="same_kind")
    return units


def nearest(
    queries: NDArray[np.float32], rows: NDArray[np.float32], k: int, jobs: int, *, euclidean: bool
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The k highest products, or the k least squared distances, and their rows."""
    import faiss

    metric = faiss.METRIC_L2 if euclidean else faiss.METRIC_INNER_PRODUCT
    scores, ids = np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.int64)

    def search(first: int) -> None:
        part = slice(first, first + BATCH)
        with _one_thread(faiss):
            scores[part], ids[part] = faiss.knn(queries[part], rows, k, metric)

    firsts = range(0, len(queries) if k else 0, BATCH)
    if jobs == 1 or len(firsts) == 1:
        for first in firsts:
            search(first)
    else:
        with ThreadPoolExecutor(jobs) as threads:
            list(threads.map(search, firsts))
    order = np.lexsort((ids, scores if euclidean else -scores))
    return np.take_along_axis(scores, order, 1), np.take_along_axis(ids, order, 1)


@contextmanager
def _one_thread(faiss: Any) -> Iterator[None]:
    """Once OpenMP has started its threads, it hangs in any child that the process forks."""
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)
