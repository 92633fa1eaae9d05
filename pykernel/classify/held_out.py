"""Scoring texts with models that never saw them, or a copy of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from pykernel._copies import Copies
from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Indices, Integers, Mask, Reals, SparseMatrix

if TYPE_CHECKING:
    from pykernel.features.fitting import TrainingSet

FOLDS = 5
# To calibrate, a sample will do: so many texts measure an accuracy to within about 0.013.
ENOUGH_TEXTS = 1500
# These bound one fold's time and memory.
MAX_FOLD_TEXTS = 10_000
MAX_FOLD_SCORES = 2_000_000


class Scorer(Protocol):
    def scores(self, matrix: SparseMatrix) -> Reals:
        """(rows, columns)"""


# It must leave out the rows whose class is negative.
Learner = Callable[[Csr, Classes], Scorer]


class Queries(NamedTuple):
    """Parts of the texts, such as their sentences, to score in their place."""

    matrix: SparseMatrix
    owners: Integers  # the text of each


class HeldOutScore(NamedTuple):
    n_right: int
    n_texts: int

    @classmethod
    def of(cls, scores: Doubles, truth: Classes) -> HeldOutScore:
        return cls(int((scores.argmax(axis=1) == truth).sum()), len(truth))


class Fold(NamedTuple):
    held_out: Mask  # of each text
    rows: Csr  # of every text, in the columns to learn from
    asked: Indices  # the texts, or the queries, to score
    questions: SparseMatrix  # their rows, as those of new texts would be


class CrossValidation:
    """Five folds, in the classes' proportions. All copies of a text are in one fold.

    Parameters
    ----------
    training : TrainingSet
        The texts.
    classes : ndarray of int32
        Of each text.
    sample : bool, default=False
        Score only enough texts to calibrate, and one of each group of copies.
    blocks : bool, default=False
        A fold takes a run of neighbours from each class, not a random fifth.
    queries : Queries or None, default=None
        What to score in the texts' place.

    Attributes
    ----------
    tested : ndarray of int
        The texts, or the queries, that `scores` answers for, in order. Without `sample`, that is
        all of them provided that `smallest_class` is above 1.
    originals : ndarray of int
        One text of each group of copies.
    smallest_class : int
        How many different texts the smallest class has.
    """

    def __init__(
        self,
        training: TrainingSet,
        classes: Classes,
        *,
        sample: bool = False,
        blocks: bool = False,
        queries: Queries | None = None,
    ) -> None:
        copies = Copies.of(training.rows.to_matrix())
        self.originals = np.sort(copies.originals)
        sizes = np.bincount(classes[self.originals], minlength=int(classes.max()) + 1)
        self.smallest_class = int(sizes.min())

        largest_fold = min(MAX_FOLD_TEXTS, MAX_FOLD_SCORES // len(sizes))
        n_parts = max(FOLDS, len(self.originals) // largest_fold) if sample else FOLDS
        parts = deal_folds(copies, classes, n_parts, blocks=blocks)

        self.folds: list[Fold] = []
        self.tested = np.empty(0, np.intp)
        for part in range(FOLDS):
            held_out = parts == part
            if not held_out.any() or (sample and len(self.tested) >= ENOUGH_TEXTS):
                continue
            if sample:
                asked = self.originals[held_out[self.originals]]
            else:
                asked = np.flatnonzero(held_out[queries.owners] if queries else held_out)
            rows, known = training.without(held_out)
            matrix = queries.matrix if queries else rows.to_matrix()
            questions = training.as_new(matrix[asked], known)
            self.folds.append(Fold(held_out, rows, asked, questions))
            self.tested = np.sort(np.concatenate([self.tested, asked]))

    def scores(
        self, learn: Learner, classes: Classes, on_fold: Callable[[], object] | None = None
    ) -> Doubles:
        """(tested, columns): each text's scores by a model that learnt from the other folds."""
        if not self.folds:
            return np.empty((0, int(classes.max()) + 1))
        parts = []
        for fold in self.folds:
            if on_fold:
                on_fold()
            known = np.where(fold.held_out, np.int32(-1), classes)
            parts.append(learn(fold.rows, known).scores(fold.questions))
        order = np.argsort(np.concatenate([fold.asked for fold in self.folds]))
        return np.concatenate(parts, dtype=np.float64)[order]


def deal_folds(
    copies: Copies, classes: Classes, n_folds: int = FOLDS, *, blocks: bool = False
) -> Indices:
    """Each text's fold. One that is its class's only text gets -1, and is never held out."""
    order = np.sort(copies.originals)
    if not blocks:
        np.random.default_rng(0).shuffle(order)
    order = order[np.argsort(classes[order], kind="stable")]
    class_sizes = np.bincount(classes[order])[classes[order]]
    order = order[class_sizes > 1]
    class_sizes = class_sizes[class_sizes > 1]

    folds = np.full(len(classes), -1)
    turns = np.arange(len(order))
    if blocks:
        ranks = turns - np.searchsorted(classes[order], classes[order])
        folds[order] = ranks * n_folds // class_sizes
    else:
        folds[order] = turns % n_folds
    return folds[copies.originals[copies.groups]]
