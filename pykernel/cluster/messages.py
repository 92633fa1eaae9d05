"""The message passing of affinity propagation (Frey and Dueck 2007)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel._jit import kernel

Doubles = NDArray[np.float64]


@kernel
def _two_highest(a: Doubles, s: Doubles) -> tuple[int, float, float]:
    """Where a + s is highest, that value, and the next."""
    best, first = 0, a[0] + s[0]
    second = -np.inf if len(s) > 1 else first - 1  # with no rival, a point stands for itself
    for k in range(1, len(s)):
        value = a[k] + s[k]
        if value > second:
            second = min(first, value)
            best = k if value > first else best
            first = max(first, value)
    return best, first, second


@kernel
def exchange(
    starts: NDArray[Any],
    columns: NDArray[Any] | None,
    own: NDArray[Any],
    similarities: Doubles,
    responsibilities: Doubles,
    availabilities: Doubles,
    support: Doubles,
    damping: float,
) -> Doubles:
    """One iteration, in one pass over the entries of a CSR matrix; dense if there are no `columns`.

    own[i] is where entry (i, i) is in its row. Given the last iteration's support, returns this
    one's. Each message keeps `damping` of its old value.

    a(i, k) = min(0, support[k] - max(0, r(i, k))),    a(k, k) = support[k] - r(k, k)
    r(i, k) = s(i, k) - max over j ≠ k of (a(i, j) + s(i, j))
    support[k] = r(k, k) + Σ over i ≠ k of max(0, r(i, k))
    """
    fresh, gathered = 1 - damping, np.empty(len(support))
    new_support = np.zeros(len(support))
    for i in range(len(support)):
        row = slice(starts[i], starts[i + 1])
        s, r, a = similarities[row], responsibilities[row], availabilities[row]
        backing = support
        if columns is not None:
            backing = gathered
            for k, column in enumerate(columns[row]):
                backing[k] = support[column]

        at = own[i]
        own_availability = a[at] * damping - (r[at] - support[i]) * fresh
        for k in range(len(s)):
            a[k] = a[k] * damping - max(max(r[k], 0.0) - backing[k], 0.0) * fresh
        a[at] = own_availability

        best, first, second = _two_highest(a, s)
        best_responsibility = r[best] * damping + (s[best] - second) * fresh
        for k in range(len(s)):
            r[k] = r[k] * damping + (s[k] - first) * fresh
        r[best] = best_responsibility

        own_support = new_support[i] + r[at]
        if columns is None:
            for k in range(len(s)):
                new_support[k] += max(r[k], 0.0)
        else:
            for k, column in enumerate(columns[row]):
                new_support[column] += max(r[k], 0.0)
        new_support[i] = own_support
    return new_support
