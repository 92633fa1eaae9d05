"""Names for the types that every package uses. It imports NumPy, so serving code imports it only
for the type checker."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array, csr_matrix, sparray, spmatrix

Doubles: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float32]
Reals: TypeAlias = NDArray[np.floating]
Integers: TypeAlias = NDArray[np.integer]
Numbers: TypeAlias = NDArray[np.number]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# A text is a str, or a list of words if it is already cut.
Text: TypeAlias = str | Sequence[str]

Label: TypeAlias = str | int | float
LabelArray: TypeAlias = NDArray[Any]  # its dtype is whatever holds the user's labels
Classes: TypeAlias = NDArray[np.int32]  # each row's label, as its place among the sorted labels

# SciPy's CSR, in either of its two classes; and whatever a user may pass for a matrix.
SparseMatrix: TypeAlias = "csr_matrix | csr_array"
MatrixLike: TypeAlias = "ArrayLike | sparray | spmatrix"
