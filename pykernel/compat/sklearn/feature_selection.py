"""scikit-learn's feature scores, on pykernel's kernels where the matrix is sparse."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special
from sklearn import feature_selection
from sklearn.utils.multiclass import type_of_target

from pykernel._jit import kernel
from pykernel._sparse import Csr
from pykernel._types import Doubles, Indices, Integers, MatrixLike, Reals
from pykernel.compat._upstream import passing_through
from pykernel.features import expected_cross_entropy, information_gain

__getattr__ = passing_through("sklearn.feature_selection")

# The recurrence for p-values starts from exp(-statistic / 2), which underflows at a statistic of
# about 1,400. SciPy takes those above this; the margin is set by judgement.
_MAX_RECURRENCE_STATISTIC = 1000


def chi2(X: MatrixLike, y: ArrayLike) -> tuple[Doubles, Doubles]:
    """Test each column's sums in the classes against what the classes' sizes would give.

    Parameters
    ----------
    X : sparse matrix or array-like of shape (n_samples, n_features)
        Counts or weights, none negative. Dense input goes to scikit-learn.
    y : array-like of shape (n_samples,)
        Each row's class.

    Returns
    -------
    statistics : ndarray of shape (n_features,)
        Each column's chi-square, which is higher the more it depends on the class.
    p_values : ndarray of shape (n_features,)
        The chance of so high a statistic if it did not.
    """
    classes = _class_numbers(X, y)
    rows = None if classes is None else Csr.of(X).checked()
    if classes is None or rows is None or rows.data.min() < 0:
        return feature_selection.chi2(X, y)  # type: ignore[no-any-return]
    order = np.argsort(classes, kind="stable")
    sizes = np.bincount(classes)
    freedom = len(sizes) - 1
    statistics = _chi_squares(rows.indptr, rows.indices, rows.data, order, sizes, rows.width)
    tails = _chi_square_tails(statistics, freedom)
    far = statistics > _MAX_RECURRENCE_STATISTIC
    tails[far] = special.chdtrc(freedom, statistics[far])
    return statistics, tails


def mutual_info_classif(
    X: MatrixLike,
    y: ArrayLike,
    *,
    discrete_features: str | bool | ArrayLike = "auto",
    n_neighbors: int = 3,
    copy: bool = True,
    random_state: int | np.random.RandomState | None = None,
    n_jobs: int | None = None,
) -> Doubles:
    """Find each column's mutual information with the class.

    Parameters
    ----------
    X : sparse matrix or array-like of shape (n_samples, n_features)
        In a sparse matrix each distinct value is a category. Dense input goes to scikit-learn.
    y : array-like of shape (n_samples,)
        Each row's class.
    discrete_features : "auto", bool or array-like, default="auto"
        Which columns hold categories. Anything but "auto" or True goes to scikit-learn.
    n_neighbors : int, default=3
        For scikit-learn's estimate on continuous columns.
    copy : bool, default=True
        False lets scikit-learn overwrite X. pykernel never does.
    random_state : int, RandomState or None, default=None
        For the noise with which scikit-learn breaks ties in continuous columns.
    n_jobs : int or None, default=None
        The number of jobs, where scikit-learn does the work.

    Returns
    -------
    ndarray of shape (n_features,)
        In nats, and never negative.
    """
    is_auto = isinstance(discrete_features, str) and discrete_features == "auto"
    discrete = discrete_features is True or is_auto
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
    entry_keys = matrix.indices.astype(np.int64) * len(values) + ranks  # of a term and a value
    keys, columns = np.unique(entry_keys, return_inverse=True)
    column_per_value = Csr(matrix.indptr, columns, matrix.data, len(keys))
    by_value = expected_cross_entropy(column_per_value.to_matrix(), classes)
    gains += np.bincount(keys // len(values), by_value, len(gains))
    return np.maximum(gains - expected_cross_entropy(matrix, classes), 0)


def _class_numbers(X: Any, y: ArrayLike) -> Indices | None:
    """None unless X is sparse and y holds one of several classes for each of its rows."""
    if not (getattr(X, "nnz", 0) and X.ndim == 2 and X.dtype.kind in "biuf"):
        return None
    if np.shape(y) != X.shape[:1] or type_of_target(y) not in ("binary", "multiclass"):
        return None
    classes, numbers = np.unique(y, return_inverse=True)
    return numbers if len(classes) > 1 else None


@kernel
def _chi_squares(
    indptr: Integers,
    indices: Integers,
    data: Reals,
    order: Indices,
    sizes: Indices,
    width: int,
) -> Doubles:
    """Σ (observed - expected)² / expected over the classes, whose rows come in this order."""
    observed = np.zeros(width)
    totals = np.zeros(width)
    squares = np.zeros(width)
    done = 0
    for size in sizes:
        for row in order[done : done + size]:
            for k in range(indptr[row], indptr[row + 1]):
                observed[np.uintp(indices[k])] += data[k]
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
    """The p-values: Q(freedom / 2, statistic / 2), the regularised upper incomplete gamma."""
    halves = statistics / 2
    tails = np.zeros(len(statistics))
    terms = np.exp(-halves)
    if freedom % 2:
        for t, x in enumerate(halves):
            tails[t] = math.erfc(math.sqrt(x))
            terms[t] *= 2 * math.sqrt(x / math.pi)
    # Q(a + 1, x) = Q(a, x) + xᵃ e⁻ˣ / Γ(a + 1), from a = 0 or ½ up to half the freedom.
    for twice_a in range(freedom % 2, freedom, 2):
        step = 2 / (twice_a + 2)
        for t in range(len(halves)):
            tails[t] += terms[t]
            terms[t] *= halves[t] * step
    return np.minimum(tails, 1)
