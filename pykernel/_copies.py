"""Finding the rows of a matrix that are the same."""

from typing import NamedTuple, Self

import numpy as np

from pykernel._types import Indices, Reals, SparseMatrix


class Copies(NamedTuple):
    originals: Indices  # the first row of each group of copies, in no useful order
    groups: Indices  # each row's place in `originals`

    @classmethod
    def of(cls, X: Reals | SparseMatrix) -> Self:
        """Rows that differ have different products with a random vector."""
        mixture = np.asarray(np.random.default_rng(0).uniform(1, 2, X.shape[1]))
        keys = np.einsum("ij,j->i", X - X[0], mixture) if isinstance(X, np.ndarray) else X @ mixture
        _, originals, groups = np.unique(keys, return_index=True, return_inverse=True)
        return cls(originals, groups)
