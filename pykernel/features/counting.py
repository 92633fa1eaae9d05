"""The class-by-term table of document counts, from which every feature score follows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel._jit import kernel
from pykernel._sparse import Csr

_DONE, _BROKEN, _NOT_A_NUMBER = range(3)


class Counts(NamedTuple):
    table: NDArray[np.int32]  # (classes, terms): the documents of the class that hold the term
    class_sizes: NDArray[np.int64]
    term_sizes: NDArray[np.int32]


def count_documents(rows: Csr, classes: NDArray[np.int32], n_classes: int) -> Counts:
    """A document holds a term if its entry is not zero. A negative class leaves the row out."""
    if (
        rows.indptr[0] != 0
        or rows.indptr[-1] > len(rows.indices)
        or (np.diff(rows.indptr) < 0).any()
    ):
        raise ValueError("the sparse matrix is broken: indptr must rise from 0 to its entry count")
    table = np.zeros((n_classes, rows.width), np.int32)
    order = np.argsort(classes, kind="stable")  # one class's counts then stay in the cache
    order = order[classes[order] >= 0]
    outcome = _count(rows.indptr, rows.indices, rows.data, classes, order, table)
    if outcome == _BROKEN:
        raise ValueError("the sparse matrix is broken: a column index is out of range")
    if outcome == _NOT_A_NUMBER:
        raise ValueError("the matrix holds NaN")
    class_sizes = np.bincount(classes[order], minlength=n_classes)
    return Counts(table, class_sizes, table.sum(axis=0, dtype=np.int32))


@kernel
def _count(
    starts: NDArray[Any],
    columns: NDArray[Any],
    values: NDArray[Any],
    classes: NDArray[np.int32],
    order: NDArray[np.intp],
    table: NDArray[np.int32],
) -> int:
    width = table.shape[1]
    sums = np.zeros(width)
    for row in order:
        counts = table[classes[row]]
        terms, weights = (
            columns[starts[row] : starts[row + 1]],
            values[starts[row] : starts[row + 1]],
        )
        outside = undefined = unsorted = 0
        for k in range(len(terms)):
            outside += (terms[k] < 0) | (terms[k] >= width)
            undefined += weights[k] != weights[k]
        if outside or undefined:
            return _BROKEN if outside else _NOT_A_NUMBER
        for k in range(len(terms) - 1):
            unsorted += terms[k] >= terms[k + 1]

        if unsorted:  # a column may then be repeated, and its entries add up
            for k in range(len(terms)):
                sums[np.uintp(terms[k])] += weights[k]
            for k in range(len(terms)):
                counts[np.uintp(terms[k])] += sums[np.uintp(terms[k])] != 0
                sums[np.uintp(terms[k])] = 0
        else:
            for k in range(len(terms)):
                counts[np.uintp(terms[k])] += weights[k] != 0
    return _DONE
