"""sparse_dot_topn's interface. `sp_matmul_topn` is accelerated, and the rest is its own."""

from typing import Any

import numpy as np
from scipy import sparse

from pykernel._core import thread_count
from pykernel._sparse import validated
from pykernel.compat._aliases import import_original
from pykernel.compat._search import PreciseIndex
from pykernel.compat._upstream import passing_through, upstream

__version__ = "1.2.1"  # whose behaviour this follows
__getattr__ = passing_through("sparse_dot_topn")

INDEXING = 25  # an entry takes as long to index as so many products take to add
SETTING_UP = 100_000  # and even an empty index takes as long as so many


def sp_matmul_topn(
    A: Any,
    B: Any,
    top_n: int,
    threshold: float | None = None,
    sort: bool = False,
    density: float | None = None,
    n_threads: int | None = None,
    idx_dtype: Any = None,
) -> Any:
    """A · B, with only the `top_n` largest entries of each row that are above `threshold`.

    With `sort` they come largest first, and without it in no set order. `density`, a hint for
    memory, is not needed.
    """
    if not all(map(sparse.issparse, (A, B))):
        raise TypeError("A and B must be SciPy sparse matrices")
    A, B = validated(A), validated(B)
    # As upstream, B may come transposed, and so may both if they are CSC.
    if A.format == B.format == "csc" and A.shape[1] != B.shape[0] and A.shape[0] == B.shape[1]:
        A, B = A.T, B.T
    targets = B.T if A.shape[1] == B.shape[0] else B
    if reason := _reason_to_delegate(A, targets, top_n):
        given = (X if hasattr(X, "getrow") else sparse.csr_matrix(X) for X in (A, B))
        original = upstream("sparse_dot_topn", reason).sp_matmul_topn
        return original(*given, top_n, threshold, sort, density, n_threads, idx_dtype)

    count, jobs = min(top_n, targets.shape[0]), thread_count(max(n_threads or 1, -1))
    scores, ids = PreciseIndex(targets.tocsr(), by_product=True).search(A.tocsr(), count, jobs)
    scores = scores.astype(np.result_type(A.dtype, B.dtype))
    kept = scores > max(threshold or 0, 0)
    starts = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    return sparse.csr_matrix((scores[kept], ids[kept], starts), (A.shape[0], targets.shape[0]))


def _reason_to_delegate(A: Any, targets: Any, top_n: int) -> str | None:
    if A.shape[1] != targets.shape[1] or top_n < 1:
        return "these shapes"
    if not {A.format, targets.format} <= {"csr", "csc", "coo"}:
        return "this format"
    for X in A, targets:
        if X.dtype not in (np.float32, np.float64):
            return f"{X.dtype} values"
        if X.nnz and not (X.data.min() >= 0 and 1e-15 < X.data.max() < 1e15):
            return "negative or extreme values"
    if not _repays_an_index(A, targets, top_n) and _original_is_installed():
        return "a product that would not repay an index"
    return None


def _repays_an_index(A: Any, targets: Any, top_n: int) -> bool:
    if top_n > targets.shape[0] / 8:
        return False
    return bool(_products(A, targets) >= SETTING_UP + INDEXING * targets.nnz)


def _original_is_installed() -> bool:
    try:
        import_original("sparse_dot_topn")
    except ImportError:
        return False
    return True


def _products(A: Any, targets: Any) -> float:
    """About how many the whole multiplication adds."""

    def counts(X: Any) -> Any:
        if X.format == "csc":
            return np.diff(X.indptr)
        columns = X.indices if X.format == "csr" else X.col
        step = 1 + len(columns) // 100_000
        return np.bincount(columns[::step], minlength=X.shape[1]) * step

    return float(counts(A).astype(float) @ counts(targets))
