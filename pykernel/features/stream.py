"""A corpus as word numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Csr
from pykernel._types import Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class WordStream(NamedTuple):
    """Text i is ids[starts[i] : starts[i + 1]]. So 很好 and 很差 are

    words  很 好 差        ids  0 1 0 2        starts  0 2 4
    """

    words: list[str]  # folded
    spellings: dict[str, str]  # of the words that most of the texts write otherwise, such as 著名
    ids: NDArray[np.int32]
    starts: NDArray[np.int64]

    @property
    def n_texts(self) -> int:
        return len(self.starts) - 1

    def owners(self) -> Indices:
        """The text of each of the ids."""
        return np.repeat(np.arange(self.n_texts), np.diff(self.starts))

    def occurrences(self) -> Csr:
        """(texts, words), with an entry of 1 for each occurrence. It shares the arrays."""
        return Csr(self.starts, self.ids, np.ones(len(self.ids), np.float32), len(self.words))

    def counts(self) -> csr_array[np.float32]:
        """(texts, words): how often a text holds a word."""
        from scipy.sparse import csr_array

        indptr, indices, data, width = self.occurrences()
        matrix = csr_array((data, indices.copy(), indptr.copy()), (self.n_texts, width), np.float32)
        matrix.sum_duplicates()
        return matrix

    def presence(self) -> csr_array[np.float32]:
        """(texts, words): 1 where a text holds a word."""
        matrix = self.counts()
        matrix.data[:] = 1
        return matrix
