"""Scores of how much each column says about the class, for `SelectKBest` and `TextVectorizer`.

Each takes a matrix X of shape (documents, terms) and one label a document, and gives one score a
term. Only presence counts, not weight. Logarithms are natural.

For a term and a class, of N documents: A are of the class and hold the term, B are of other
classes and hold it, C are of the class and lack it, and D are of other classes and lack it.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel._checks import require_choice
from pykernel._jit import kernel
from pykernel._labels import encode_labels
from pykernel._sparse import Csr
from pykernel.features.counting import Counts, count_documents

Scores = NDArray[np.float64]

_JOINT, _PRESENT, _POINTWISE, _CHI_SQUARE, _ODDS = range(5)


def information_gain(X: Any, y: ArrayLike) -> Scores:
    """H(class) - P(t) H(class | t) - P(¬t) H(class | ¬t).

    >>> information_gain([[1, 1], [0, 1]], ["a", "b"]).round(3).tolist()
    [0.693, 0.0]
    """
    return _over_classes(*_counts(X, y), _JOINT, False).clip(0)


def expected_cross_entropy(X: Any, y: ArrayLike) -> Scores:
    """P(t) Σc P(c | t) log P(c | t) / P(c): the half of information gain where t is present."""
    return _over_classes(*_counts(X, y), _PRESENT, False).clip(0)


def mutual_information(X: Any, y: ArrayLike, *, combine: str = "max") -> Scores:
    """log P(t | c) / P(t), with P(t | c) smoothed by one document that holds t at the rate P(t).

    `combine` is "max" over the classes, or "mean" weighted by their priors.
    """
    return _over_classes(*_counts(X, y), _POINTWISE, _takes_maximum(combine))


def chi_square(X: Any, y: ArrayLike, *, combine: str = "max") -> Scores:
    """N (AD - BC)² / ((A+B)(C+D)(A+C)(B+D)). `combine` is as in `mutual_information`."""
    return _over_classes(*_counts(X, y), _CHI_SQUARE, _takes_maximum(combine))


def odds_ratio(X: Any, y: ArrayLike, *, combine: str = "max") -> Scores:
    """log AD / BC, with a half added to each count. `combine` is as in `mutual_information`."""
    return _over_classes(*_counts(X, y), _ODDS, _takes_maximum(combine))


def _takes_maximum(combine: str) -> bool:
    require_choice("combine", combine, ("max", "mean"))
    return combine == "max"


def _counts(X: Any, y: ArrayLike) -> Counts:
    if isinstance(X, Counts):  # from FeatureCounts
        return X
    rows = Csr.of(X)
    if rows.height == 0:
        raise ValueError("the matrix has no rows")
    classes, numbers = encode_labels(y, rows.height)
    return count_documents(rows, numbers, len(classes))


@kernel
def _over_classes(
    table: NDArray[np.int32],
    class_sizes: NDArray[np.int64],
    term_sizes: NDArray[np.int32],
    score: int,
    maximum: bool,
) -> Scores:
    """Each term's score for each class, reduced to the maximum or the prior-weighted mean."""
    # Counts are small integers, so their logarithms are looked up. log[0] only ever meets a zero.
    n = class_sizes.sum()
    log = np.log(np.maximum(np.arange(n + 1), 1))
    log_half_more = np.log(np.arange(n + 1) + 0.5)
    u = np.uintp  # spares Numba the check for a negative index

    width = len(term_sizes)
    result = np.full(width, -np.inf if maximum else 0.0)
    part = np.empty(width)
    for label in range(len(class_sizes)):
        size, counts = class_sizes[label], table[label]
        log_prior = log[size] - log[n]
        if score in (_JOINT, _PRESENT):
            for t in range(width):
                a, held = counts[t], term_sizes[t]
                part[t] = a * (log[u(a)] - log[u(held)] - log_prior)
                if score == _JOINT:
                    part[t] += (size - a) * (log[u(size - a)] - log[u(n - held)] - log_prior)
                part[t] /= size
        elif score == _POINTWISE:
            for t in range(width):
                lift = (counts[t] * n / term_sizes[t] + 1) / (size + 1) if term_sizes[t] else 1
                part[t] = lift if maximum else np.log(lift)
        elif score == _CHI_SQUARE:
            for t in range(width):
                held = float(term_sizes[t])
                spread = held * (n - held) * (size * (n - size))
                part[t] = n * (counts[t] * float(n) - held * size) ** 2 / max(spread, 1.0)
        else:
            for t in range(width):
                a, b = counts[t], term_sizes[t] - counts[t]
                odds_inside = log_half_more[u(a)] - log_half_more[u(size - a)]
                part[t] = odds_inside - log_half_more[u(b)] + log_half_more[u(n - size - b)]

        for t in range(width):
            result[t] = max(result[t], part[t]) if maximum else result[t] + part[t] * (size / n)
    return np.log(result) if score == _POINTWISE and maximum else result
