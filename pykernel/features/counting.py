"""The class-by-term table of document counts, from which every feature score follows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel._types import Classes


class Counts(NamedTuple):
    table: NDArray[np.int32]  # (classes, terms): the documents of the class that hold the term
    class_sizes: NDArray[np.int64]
    term_sizes: NDArray[np.int32]

    @classmethod
    def of(cls, table: NDArray[np.int32], class_sizes: NDArray[np.int64]) -> Counts:
        return cls(table, class_sizes, table.sum(axis=0, dtype=np.int32))


def count_documents(rows: Csr, classes: Classes, n_classes: int) -> Counts:
    """A document holds a term if its entry is not zero. A negative class leaves the row out."""
    table = np.zeros((n_classes, rows.width), np.int32)
    order = np.argsort(classes, kind="stable")  # one class's counts then stay in the cache
    order = order[classes[order] >= 0]
    # With every argument of its exact type, the values keep theirs, and are not copied.
    _arrays.count_documents(rows.pattern(), rows.data, classes.astype(np.int32), order, table)
    return Counts.of(table, np.bincount(classes[order], minlength=n_classes))
