"""Linear models as learners give them: a row scores row · weights + bias, once for each class."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Indices, Reals, SparseMatrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SomeTerms = slice | Indices

# With more of its cells filled than this, a table multiplies faster dense than sparse.
DENSE_SHARE = 1 / 8


class Weights(Protocol):
    """A linear model that can be read a few terms at a time."""

    @property
    def bias(self) -> Reals:
        """(classes,)"""

    def weights_of(self, terms: SomeTerms) -> Reals:
        """(terms, classes)"""


class Linear(NamedTuple):
    weights: Reals  # (terms, classes)
    bias: Reals

    def scores(self, matrix: SparseMatrix) -> Reals:
        return np.asarray(matrix @ self.weights + self.bias)

    def weights_of(self, terms: SomeTerms) -> Reals:
        return self.weights[terms]


class SparseLinear(NamedTuple):
    """weights[term, class] = seen[term, class] + by_term[term] + by_class[class]

    Most terms never occur in most classes, so with many classes this is far smaller.
    """

    seen: csr_array[np.float64]  # (terms, classes)
    by_term: Doubles
    by_class: Doubles
    bias: Doubles

    def scores(self, matrix: SparseMatrix) -> Reals:
        n_terms, n_classes = self.seen.shape
        if self.seen.nnz > DENSE_SHARE * n_terms * n_classes:
            return self.to_dense().scores(matrix)
        scores: Doubles = (matrix @ self.seen).toarray()
        scores += (matrix @ self.by_term)[:, None]
        row_sums = np.asarray(matrix.sum(axis=1, dtype=float)).reshape(-1, 1)
        scores += row_sums * self.by_class
        return scores + self.bias

    def weights_of(self, terms: SomeTerms) -> Doubles:
        weights: Doubles = self.seen[terms].toarray()
        weights += self.by_term[terms, None]
        weights += self.by_class
        return weights

    def to_dense(self) -> Linear:
        return Linear(self.weights_of(slice(None)), self.bias)


class Centred(NamedTuple):
    """The same decisions, with scores that sum to zero over the classes."""

    model: Weights

    @property
    def bias(self) -> Reals:
        return np.asarray(self.model.bias - self.model.bias.mean())

    def weights_of(self, terms: SomeTerms) -> Reals:
        weights = self.model.weights_of(terms)
        n_classes = weights.shape[1]
        means = weights @ np.full(n_classes, 1 / n_classes, weights.dtype)  # `mean` is slower
        return np.asarray(weights - means[:, None])


def binary_margin(model: Weights) -> Linear:
    """Of a model of two classes, one column: how far the second is ahead."""
    weights = model.weights_of(slice(None))
    return Linear(weights[:, 1:] - weights[:, :1], model.bias[1:] - model.bias[:1])


def centroids(
    rows: Csr, classes: Classes, n_classes: int, row_weights: Reals | float = 1
) -> SparseLinear:
    """A unit row scores its cosine with the sum of each class's unit rows."""
    sums = class_sums(rows, classes, n_classes, row_weights * rows.inverse_lengths())
    lengths = np.sqrt(np.bincount(sums.indices, sums.data**2, n_classes))
    sums.data /= np.where(lengths > 0, lengths, 1)[sums.indices]
    return SparseLinear(sums, np.zeros(rows.width), np.zeros(n_classes), np.zeros(n_classes))


def class_sums(
    rows: Csr, classes: Classes, n_classes: int, scales: Reals | None = None
) -> csr_array[np.float64]:
    """(terms, classes): the sum of each class's scaled rows. A negative class leaves a row out."""
    from scipy.sparse import csr_array

    used = np.flatnonzero(classes >= 0)
    factors = np.ones(len(used)) if scales is None else scales[used].astype(float)
    members = csr_array((factors, (classes[used], used)), shape=(n_classes, rows.height))
    return csr_array((members @ rows.to_matrix()).T)
