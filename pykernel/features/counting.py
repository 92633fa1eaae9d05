"""The class-by-term table of document counts, from which every feature score follows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel._jit import kernel
from pykernel._sparse import Csr
from pykernel._types import Classes, Indices, Integers, Reals


class Counts(NamedTuple):
    table: NDArray[np.int32]  # (classes, terms): the documents of the class that hold the term
    class_sizes: NDArray[np.int64]
    term_sizes: NDArray[np.int32]

    @classmethod
    def of(cls, table: NDArray[np.int32], class_sizes: NDArray[np.int64]) -> Counts:
        return cls(table, class_sizes, table.sum(axis=0, dtype=np.int32))


def count_documents(rows: Csr, classes: Classes, n_classes: int) -> Counts:
    """A document holds a term if its entry is not zero. A negative class leaves the row out."""
    indptr, indices, data, width = rows.validated()
    table = np.zeros((n_classes, width), np.int32)
    order = np.argsort(classes, kind="stable")  # one class's counts then stay in the cache
    order = order[classes[order] >= 0]
    if not _count(indptr, indices, data, classes, order, table):
        raise ValueError("the matrix holds NaN")
    return Counts.of(table, np.bincount(classes[order], minlength=n_classes))


@kernel
def _count(
    indptr: Integers,
    indices: Integers,
    data: Reals,
    classes: Classes,
    order: Indices,
    table: NDArray[np.int32],
) -> bool:
    """False if it meets NaN. An unsigned index spares Numba the check for a negative one."""
    sums = np.zeros(table.shape[1])
    for row in order:
        counts = table[classes[row]]
        terms = indices[indptr[row] : indptr[row + 1]]
        weights = data[indptr[row] : indptr[row + 1]]
        undefined = 0
        for k in range(len(terms)):
            undefined += weights[k] != weights[k]
        if undefined:
            return False
        unsorted = 0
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
    return True
