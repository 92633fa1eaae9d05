"""Scores of how much each column says about the class, for `SelectKBest` and `TextVectorizer`.

Only a term's presence counts, not its weight. Logarithms are natural. Zhang (2013) compares the
first four; see docs/papers.md.

For a term and a class, of N documents: A are of the class and hold the term, B are of other
classes and hold it, C are of the class and lack it, and D are of other classes and lack it.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pykernel._checks import require_choice
from pykernel._jit import kernel
from pykernel._labels import encode_labels
from pykernel._sparse import Csr
from pykernel._types import Doubles, MatrixLike
from pykernel.features.counting import Counts, count_documents

_INFORMATION_GAIN, _CROSS_ENTROPY, _MUTUAL_INFORMATION, _CHI_SQUARE, _ODDS_RATIO = range(5)


def information_gain(X: MatrixLike, y: Iterable[object]) -> Doubles:
    """Score each term by what its presence or absence tells of the class.

    H(class) - P(t) H(class | t) - P(¬t) H(class | ¬t), as in Zhang (2013).

    Parameters
    ----------
    X : {sparse matrix, array-like} of shape (n_documents, n_terms)
        A document holds a term if its entry is not zero.
    y : iterable of labels
        One a document.

    Returns
    -------
    ndarray of shape (n_terms,)
        In nats, from 0 up.

    Examples
    --------
    >>> information_gain([[1, 1], [0, 1]], ["a", "b"]).round(3).tolist()
    [0.693, 0.0]
    """
    return _over_classes(*_counts(X, y), _INFORMATION_GAIN, False).clip(0)


def expected_cross_entropy(X: MatrixLike, y: Iterable[object]) -> Doubles:
    """Score each term by the half of its information gain where it is present.

    P(t) Σc P(c | t) log P(c | t) / P(c), as in Zhang (2013).

    Parameters
    ----------
    X : {sparse matrix, array-like} of shape (n_documents, n_terms)
        A document holds a term if its entry is not zero.
    y : iterable of labels
        One a document.

    Returns
    -------
    ndarray of shape (n_terms,)
        In nats, from 0 up.
    """
    return _over_classes(*_counts(X, y), _CROSS_ENTROPY, False).clip(0)


def mutual_information(X: MatrixLike, y: Iterable[object], *, combine: str = "max") -> Doubles:
    """Score each term by how much likelier a class makes it. This favours rare terms.

    log P(t | c) / P(t), as in Zhang (2013). P(t | c) is smoothed by one document that holds t at
    the rate P(t).

    Parameters
    ----------
    X : {sparse matrix, array-like} of shape (n_documents, n_terms)
        A document holds a term if its entry is not zero.
    y : iterable of labels
        One a document.
    combine : {"max", "mean"}, default="max"
        Take a term's highest score for any class, or the mean weighted by the classes' priors.

    Returns
    -------
    ndarray of shape (n_terms,)
        In nats.
    """
    return _over_classes(*_counts(X, y), _MUTUAL_INFORMATION, _takes_maximum(combine))


def chi_square(X: MatrixLike, y: Iterable[object], *, combine: str = "max") -> Doubles:
    """Score each term by how far its presence is from independent of a class.

    N (AD - BC)² / ((A+B)(C+D)(A+C)(B+D)), as in Zhang (2013). A and B of the N documents hold the
    term and C and D do not; A and C are of the class. scikit-learn's `chi2` is another statistic.

    Parameters
    ----------
    X : {sparse matrix, array-like} of shape (n_documents, n_terms)
        A document holds a term if its entry is not zero.
    y : iterable of labels
        One a document.
    combine : {"max", "mean"}, default="max"
        Take a term's highest score for any class, or the mean weighted by the classes' priors.

    Returns
    -------
    ndarray of shape (n_terms,)
        From 0 to N.
    """
    return _over_classes(*_counts(X, y), _CHI_SQUARE, _takes_maximum(combine))


def odds_ratio(X: MatrixLike, y: Iterable[object], *, combine: str = "max") -> Doubles:
    """Score each term by its odds inside a class against its odds outside.

    log AD / BC, with the counts of `chi_square` and a half added to each.

    Parameters
    ----------
    X : {sparse matrix, array-like} of shape (n_documents, n_terms)
        A document holds a term if its entry is not zero.
    y : iterable of labels
        One a document.
    combine : {"max", "mean"}, default="max"
        Take a term's highest score for any class, or the mean weighted by the classes' priors.

    Returns
    -------
    ndarray of shape (n_terms,)
        Above 0 for a term that speaks for a class.
    """
    return _over_classes(*_counts(X, y), _ODDS_RATIO, _takes_maximum(combine))


def _takes_maximum(combine: str) -> bool:
    require_choice("combine", combine, ("max", "mean"))
    return combine == "max"


def _counts(X: MatrixLike | Counts, y: Iterable[object]) -> Counts:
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
) -> Doubles:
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
        size = class_sizes[label]
        counts = table[label]
        log_prior = log[size] - log[n]
        if score in (_INFORMATION_GAIN, _CROSS_ENTROPY):
            for t in range(width):
                a = counts[t]
                held = term_sizes[t]
                part[t] = a * (log[u(a)] - log[u(held)] - log_prior)
                if score == _INFORMATION_GAIN:
                    part[t] += (size - a) * (log[u(size - a)] - log[u(n - held)] - log_prior)
                part[t] /= size
        elif score == _MUTUAL_INFORMATION:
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
                a = counts[t]
                b = term_sizes[t] - a
                odds_inside = log_half_more[u(a)] - log_half_more[u(size - a)]
                part[t] = odds_inside - log_half_more[u(b)] + log_half_more[u(n - size - b)]

        for t in range(width):
            result[t] = max(result[t], part[t]) if maximum else result[t] + part[t] * (size / n)
    return np.log(result) if score == _MUTUAL_INFORMATION and maximum else result
