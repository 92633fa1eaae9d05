"""Names for the types that every package uses. It imports NumPy, so serving code imports it only
for the type checker."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.sparse import csr_array, csr_matrix, sparray, spmatrix

type Doubles = NDArray[np.float64]
type Floats = NDArray[np.float32]
type Reals = NDArray[np.floating]
type Integers = NDArray[np.integer]
type Numbers = NDArray[np.number]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]

# A text is a str, or a list of words if it is already cut.
type Text = str | Sequence[str]

type Label = str | int | float
# A label and its probability; or, from a model of several labels a text, a list of each.
type Prediction = tuple[Label, float] | tuple[list[Label], list[float]]
type LabelArray = NDArray[Any]  # its dtype is whatever holds the user's labels
type Classes = NDArray[np.int32]  # each row's label, as its place among the sorted labels

# SciPy's CSR, in either of its two classes; and whatever a user may pass for a matrix.
type SparseMatrix = csr_matrix | csr_array
type MatrixLike = ArrayLike | sparray | spmatrix
