"""The forms in which a user may give a CRF its training data."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import zip_longest
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from pykernel._sparse import Csr
from pykernel.sequence.crf_examples import ExampleReader, Examples, LabelSequences
from pykernel.sequence.crf_tagger import Steps
from pykernel.sequence.lattice import as_lengths, split_steps

if TYPE_CHECKING:
    from typing import TypeIs

    from scipy.sparse import sparray, spmatrix

type Matrix = "sparray | spmatrix"  # one row a step
type Labels = Iterable[Hashable]  # one a step
type Pair = tuple[Steps, Labels]


def is_matrix(X: object) -> TypeIs[Matrix]:
    return hasattr(X, "tocsr")  # isinstance would need SciPy imported


def read_examples(
    X: Iterable[Steps] | Iterable[Pair] | Matrix,
    y: Iterable[Labels] | Labels | None,
    lengths: ArrayLike | None,
) -> Examples:
    """The arguments of `CRF.fit`. Which of them are given decides what each one holds."""
    if is_matrix(X):
        if y is None:
            raise TypeError("a matrix needs labels y")
        return _matrix_examples(X, y, lengths)
    if lengths is not None:
        raise TypeError("lengths go only with a sparse matrix")

    pairs = X if y is None else zip_longest(X, y)
    reader = ExampleReader(strict=True)
    for sequence, labels in cast("Iterable[tuple[Steps | None, Labels | None]]", pairs):
        if sequence is None or labels is None:
            raise ValueError("X and y must have as many sequences as each other")
        reader.append(sequence, labels)
    return reader.examples()


def _matrix_examples(
    X: Matrix, y: Iterable[Labels] | Labels, lengths: ArrayLike | None
) -> Examples:
    rows = Csr.of(X).checked()
    given = y.tolist() if isinstance(y, np.ndarray) else list(y)
    has_one_label_a_row = lengths is not None or (
        len(given) == rows.height and not isinstance(given[0], list)
    )
    if has_one_label_a_row:
        sizes = as_lengths(lengths, rows.height)
        if sizes.sum() != len(given) or (sizes < 0).any():
            raise ValueError("lengths must not be negative and must sum to the number of labels")
        given = split_steps(given, sizes)

    labels = LabelSequences()
    for sequence in cast("list[Labels]", given):
        labels.append(list(sequence))
    return Examples.of(rows, labels)
