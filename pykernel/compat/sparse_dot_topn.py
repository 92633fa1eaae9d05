"""sparse_dot_topn's interface. `sp_matmul_topn` is accelerated, and the rest is its own."""

from __future__ import annotations

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from pykernel._core import thread_count
from pykernel._sparse import validated
from pykernel._types import Integers
from pykernel.compat._aliases import import_original
from pykernel.compat._search import MAX_PEAK, MIN_PEAK, PreciseIndex, is_selective, products_above
from pykernel.compat._upstream import passing_through, upstream
from pykernel.neighbors.sparse import MAX_DIRECT_WIDTH

__version__ = "1.2.1"  # whose behaviour this follows
__getattr__ = passing_through("sparse_dot_topn")

type _Sparse = (
    "sparse.csr_matrix | sparse.csr_array | sparse.csc_matrix | sparse.csc_array"
    " | sparse.coo_matrix | sparse.coo_array"
)

# These choose between building an index and leaving the product to the original, so they trade
# one's time against the other's. All are set by judgement.
INDEXING = 25  # an entry takes as long to index as so many products take to add
SETTING_UP = 100_000  # and even an empty index takes as long as so many
_MAX_KEPT_SHARE = 1 / 8  # of a row of the product: to keep more leaves an index little to skip
_SAMPLE_SIZE = 100_000  # the most entries that are read to estimate the number of products


def sp_matmul_topn(
    A: _Sparse,
    B: _Sparse,
    top_n: int,
    threshold: float | None = None,
    sort: bool = False,
    density: float | None = None,
    n_threads: int | None = None,
    idx_dtype: DTypeLike | None = None,
) -> sparse.csr_matrix:
    """Multiply two sparse matrices, and keep only the largest entries of each row.

    Integers and negative values go to sparse_dot_topn. So, if it is installed, does a product too
    small to repay building an index.

    Parameters
    ----------
    A : sparse matrix of shape (m, k)
        The left factor: CSR, CSC or COO.
    B : sparse matrix of shape (k, n)
        The right factor. It is transposed if only that makes the shapes fit.
    top_n : int
        The most entries to keep in a row.
    threshold : float or None, default=None
        Keep only the entries above this.
    sort : bool, default=False
        Store each row's entries largest first. Otherwise they come in no set order.
    density : float or None, default=None
        A hint for the original's memory, which pykernel does not need.
    n_threads : int or None, default=None
        None is one thread, and -1 is one a core.
    idx_dtype : dtype or None, default=None
        The type of the indices, where the original does the work.

    Returns
    -------
    csr_matrix of shape (m, n)
        What is kept of A · B.
    """
    if not all(map(sparse.issparse, (A, B))):
        raise TypeError("A and B must be SciPy sparse matrices")
    A = validated(A)
    B = validated(B)
    # As upstream, B may come transposed, and so may both if they are CSC.
    if A.format == B.format == "csc" and A.shape[1] != B.shape[0] and A.shape[0] == B.shape[1]:
        A = A.T
        B = B.T
    targets = B.T if A.shape[1] == B.shape[0] else B
    reason = _reason_to_delegate(A, targets, top_n)
    if reason:
        original = upstream("sparse_dot_topn", reason).sp_matmul_topn
        product: sparse.csr_matrix = original(
            _as_matrix(A), _as_matrix(B), top_n, threshold, sort, density, n_threads, idx_dtype
        )
        return product

    count = min(top_n, targets.shape[0])
    jobs = thread_count(max(n_threads or 1, -1))
    queries = A.tocsr()
    rows = targets.tocsr()
    # Filtering by the threshold takes memory for each column, as an index does.
    if threshold and A.shape[1] <= MAX_DIRECT_WIDTH and is_selective(threshold, queries, rows):
        found = products_above(queries, rows, threshold, count, jobs)
        data = found.data.astype(np.result_type(A.dtype, B.dtype))
        return sparse.csr_matrix((data, found.indices, found.indptr), (found.height, found.width))
    index = PreciseIndex(rows, by_product=True)
    scores, ids = index.search(queries, count, jobs)
    scores = scores.astype(np.result_type(A.dtype, B.dtype))
    kept = scores > max(threshold or 0, 0)
    indptr = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    return sparse.csr_matrix((scores[kept], ids[kept], indptr), (A.shape[0], targets.shape[0]))


def _as_matrix(X: _Sparse) -> _Sparse:
    """The original takes SciPy's sparse matrices, and not its sparse arrays."""
    return X if hasattr(X, "getrow") else sparse.csr_matrix(X)


def _reason_to_delegate(A: _Sparse, targets: _Sparse, top_n: int) -> str | None:
    if A.shape[1] != targets.shape[1] or top_n < 1:
        return "these shapes"
    if not {A.format, targets.format} <= {"csr", "csc", "coo"}:
        return "this format"
    for X in A, targets:
        if X.dtype not in (np.float32, np.float64):
            return f"{X.dtype} values"
        if X.nnz and not (X.data.min() >= 0 and MIN_PEAK < X.data.max() < MAX_PEAK):
            return "negative or extreme values"
    if not _repays_an_index(A, targets, top_n) and _original_is_installed():
        return "a product that would not repay an index"
    return None


def _repays_an_index(A: _Sparse, targets: _Sparse, top_n: int) -> bool:
    if top_n > targets.shape[0] * _MAX_KEPT_SHARE:
        return False
    return bool(_products(A, targets) >= SETTING_UP + INDEXING * targets.nnz)


def _original_is_installed() -> bool:
    try:
        import_original("sparse_dot_topn")
    except ImportError:
        return False
    return True


def _products(A: _Sparse, targets: _Sparse) -> float:
    """About how many the whole multiplication adds."""
    return float(_column_counts(A).astype(float) @ _column_counts(targets))


def _column_counts(X: _Sparse) -> Integers:
    """About how many entries each column has."""
    if X.format == "csc":
        return np.diff(X.indptr)
    columns = X.indices if X.format == "csr" else X.col
    step = 1 + len(columns) // _SAMPLE_SIZE
    return np.bincount(columns[::step], minlength=X.shape[1]) * step
