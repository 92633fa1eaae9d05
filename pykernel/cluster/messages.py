"""The message passing of affinity propagation.

Frey and Dueck (2007), "Clustering by passing messages between data points". The letters are the
paper's: s(i, k) is a similarity; the responsibility r(i, k) says how well k would serve as i's
exemplar; and the availability a(i, k) says how ready k is to be one.
"""

import numpy as np

from pykernel._jit import kernel
from pykernel._types import Doubles, Integers


@kernel
def _two_highest(a: Doubles, s: Doubles) -> tuple[int, float, float]:
    """Where a + s is highest, that value, and the next."""
    best = 0
    first = a[0] + s[0]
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
    indptr: Integers,
    indices: Integers | None,
    diagonal_offsets: Integers,
    similarities: Doubles,
    responsibilities: Doubles,
    availabilities: Doubles,
    support: Doubles,
    damping: float,
) -> Doubles:
    """One iteration, in one pass over the entries of a CSR matrix; dense if there are no `indices`.

    diagonal_offsets[i] is where entry (i, i) is in its row. The messages are updated in place, and
    each keeps `damping` of its old value.

    A point's support is the column sum that its availabilities need. It is whole only after the
    last row, so the availabilities run one pass behind: given the last iteration's support, this
    finishes that iteration's availabilities, and returns the new support.
    """
    step = 1 - damping
    gathered = np.empty(len(support))
    new_support = np.zeros(len(support))
    for i in range(len(support)):
        row = slice(indptr[i], indptr[i + 1])
        s = similarities[row]
        r = responsibilities[row]
        a = availabilities[row]
        own = diagonal_offsets[i]
        row_support = support
        if indices is not None:
            row_support = gathered
            for k, column in enumerate(indices[row]):
                row_support[k] = support[column]

        # Each loop treats the whole row alike, so that it need not branch. The one entry that has
        # another rule is worked out before the loop, and written after it.

        # a(i, k) = min(0, support[k] - max(0, r(i, k)))
        # a(i, i) = support[i] - r(i, i)
        own_availability = a[own] * damping - (r[own] - support[i]) * step
        for k in range(len(s)):
            a[k] = a[k] * damping - max(max(r[k], 0.0) - row_support[k], 0.0) * step
        a[own] = own_availability

        # r(i, k) = s(i, k) - max over j ≠ k of (a(i, j) + s(i, j))
        best, first, second = _two_highest(a, s)
        best_responsibility = r[best] * damping + (s[best] - second) * step
        for k in range(len(s)):
            r[k] = r[k] * damping + (s[k] - first) * step
        r[best] = best_responsibility

        # support[k] = r(k, k) + Σ over i ≠ k of max(0, r(i, k))
        own_support = new_support[i] + r[own]
        if indices is None:
            for k in range(len(s)):
                new_support[k] += max(r[k], 0.0)
        else:
            for k, column in enumerate(indices[row]):
                new_support[column] += max(r[k], 0.0)
        new_support[i] = own_support
    return new_support
