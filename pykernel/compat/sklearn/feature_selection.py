"""scikit-learn's feature scores, on pykernel's kernels where the matrix is sparse."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special
from sklearn import feature_selection
from sklearn.utils.multiclass import type_of_target

from pykernel._jit import kernel
from pykernel._sparse import Csr
from pykernel.compat._upstream import passing_through
from pykernel.features import expected_cross_entropy, information_gain

__getattr__ = passing_through("sklearn.feature_selection")

Doubles = NDArray[np.float64]


def chi2(X: Any, y: Any) -> tuple[Doubles, Doubles]:
    """Each column's chi-square statistic, from its sum in each class, and its p-value."""
    classes = _class_numbers(X, y)
    if classes is None or not (rows := Csr.of(X).checked()).data.min() >= 0:
        return feature_selection.chi2(X, y)  # type: ignore[no-any-return]
    order, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
    statistics = _chi_squares(rows.indptr, rows.indices, rows.data, order, sizes, rows.width)
    tails = _chi_square_tails(statistics, len(sizes) - 1)
    far = statistics > 1000
    tails[far] = special.chdtrc(len(sizes) - 1, statistics[far])
    return statistics, tails


def mutual_info_classif(
    X: Any,
    y: Any,
    *,
    discrete_features: Any = "auto",
    n_neighbors: int = 3,
    copy: bool = True,
    random_state: Any = None,
    n_jobs: int | None = None,
) -> Doubles:
    """Each column's mutual information with the class. Each distinct value is a category."""
    discrete = discrete_features is True or (
        isinstance(discrete_features, str) and discrete_features == "auto"
    )
    classes = _class_numbers(X, y) if discrete else None
    if classes is None:
        return feature_selection.mutual_info_classif(  # type: ignore[no-any-return]
            X, y, discrete_features=discrete_features, n_neighbors=n_neighbors, copy=copy,
            random_state=random_state, n_jobs=n_jobs,
        )  # fmt: skip
    matrix = sparse.csr_array(Csr.of(X).checked().to_matrix(), copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    gains = information_gain(matrix, classes)
    if (matrix.data == 1).all():
        return gains
    if (matrix.data != matrix.data.round()).any():
        warnings.warn("the values are not whole, and each is taken as a category", stacklevel=2)

    # The part of the gain where a term is present gives way to a part for each of its values.
    values, ranks = np.unique(matrix.data, return_inverse=True)
    keys, columns = np.unique(
        matrix.indices.astype(np.int64) * len(values) + ranks, return_inverse=True
    )
    by_value = expected_cross_entropy(Csr(matrix.indptr, columns, matrix.data, len(keys)), classes)
    gains += np.bincount(keys // len(values), by_value, len(gains))
    return np.maximum(gains - expected_cross_entropy(matrix, classes), 0)


def _class_numbers(X: Any, y: Any) -> NDArray[np.intp] | None:
    """None unless X is sparse and y holds one of several classes for each of its rows."""
    if not (getattr(X, "nnz", 0) and X.ndim == 2 and X.dtype.kind in "biuf"):
        return None
    if np.shape(y) != X.shape[:1] or type_of_target(y) not in ("binary", "multiclass"):
        return None
    classes, numbers = np.unique(y, return_inverse=True)
    return numbers if len(classes) > 1 else None


@kernel
def _chi_squares(
    starts: NDArray[Any],
    columns: NDArray[Any],
    values: NDArray[Any],
    order: NDArray[np.intp],
    sizes: NDArray[np.intp],
    width: int,
) -> Doubles:
    """Σ (observed - expected)² / expected over the classes, whose rows come in this order."""
    observed, totals, squares = np.zeros(width), np.zeros(width), np.zeros(width)
    done = 0
    for size in sizes:
        for row in order[done : done + size]:
            for k in range(starts[row], starts[row + 1]):
                observed[np.uintp(columns[k])] += values[k]
        # Taken about the running mean, as in Welford's method, the squares do not cancel.
        weight = size * done / (done + size)
        for t in range(width):
            squares[t] += (observed[t] / size - totals[t] / max(done, 1)) ** 2 * weight
            totals[t] += observed[t]
            observed[t] = 0
        done += size
    return squares * done / totals


@kernel
def _chi_square_tails(statistics: Doubles, freedom: int) -> Doubles:
    """Q(a + 1, x) = Q(a, x) + xᵃ e⁻ˣ / Γ(a + 1), from a = 0 or ½ up to half the freedom."""
    halves, tails = statistics / 2, np.zeros(len(statistics))
    terms = np.exp(-halves)
    if freedom % 2:
        for t, x in enumerate(halves):
            tails[t] = math.erfc(math.sqrt(x))
            terms[t] *= 2 * math.sqrt(x / math.pi)
    for twice in range(freedom % 2, freedom, 2):
        step = 2 / (twice + 2)
        for t in range(len(halves)):
            tails[t] += terms[t]
            terms[t] *= halves[t] * step
    return np.minimum(tails, 1)
