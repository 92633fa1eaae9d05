"""Finding the rows of a matrix that are the same."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Copies(NamedTuple):
    originals: NDArray[np.intp]  # the first row of each group of copies, in no useful order
    groups: NDArray[np.intp]  # each row's place in `originals`

    @classmethod
    def of(cls, X: Any) -> Self:
        """X is sparse or dense. Rows that differ have different products with a random vector."""
        mixture = np.random.default_rng(0).uniform(1, 2, X.shape[1])
        is_dense = isinstance(X, np.ndarray)
        keys = np.einsum("ij,j->i", X - X[0], mixture) if is_dense else X @ mixture
        _, originals, groups = np.unique(keys, return_index=True, return_inverse=True)
        return cls(originals, groups)
