"""Scoring texts with models that never saw them, or a copy of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pykernel._copies import Copies
from pykernel._sparse import Rows

if TYPE_CHECKING:
    from pykernel.features.fitting import TrainingSet

Classes = NDArray[np.int32]

FOLDS = 5
# To calibrate, a sample will do. These bound its size, in texts and in scores.
ENOUGH = 1500
PLENTY = 10_000
PLENTY_OF_SCORES = 2_000_000


class Scorer(Protocol):
    def scores(self, matrix: Any) -> NDArray[Any]:
        """(rows, columns)"""


# It must leave out the rows whose class is negative.
Learner = Callable[[Rows, Classes], Scorer]


class Queries(NamedTuple):
    """Parts of the texts, such as their sentences, to score in their place."""

    matrix: Any
    owners: NDArray[Any]  # the text of each


class CrossValidation:
    """Five folds, in the classes' proportions. All copies of a text are in one fold.

    Parameters
    ----------
    sample : score only enough texts to calibrate, and one of each group of copies.
    blocks : a fold takes a run of neighbours from each class, not a random fifth.

    Attributes
    ----------
    tested : the texts that `scores` answers for, in order. Without `sample`, that is all of them
        provided that `smallest_class` is above 1.
    originals : one text of each group of copies.
    smallest_class : how many different texts the smallest class has.
    """

    def __init__(
        self, training: TrainingSet, classes: Classes, *, sample: bool = False, blocks: bool = False
    ) -> None:
        self._training = training
        copies = Copies.of(training.rows.to_matrix())
        self.originals = np.sort(copies.originals)
        sizes = np.bincount(classes[self.originals], minlength=int(classes.max()) + 1)
        self.smallest_class = int(sizes.min())

        largest_fold = min(PLENTY, PLENTY_OF_SCORES // len(sizes))
        n_parts = max(FOLDS, len(self.originals) // largest_fold) if sample else FOLDS
        folds = np.empty(len(classes), np.intp)
        folds[self.originals] = _deal(classes[self.originals], n_parts, blocks)
        self._folds = folds[copies.originals[copies.groups]]

        candidates = self.originals if sample else np.arange(len(classes))
        self._tested_by_fold: list[NDArray[np.intp]] = []
        for fold in range(FOLDS):
            if sample and sum(map(len, self._tested_by_fold)) >= ENOUGH:
                break
            self._tested_by_fold.append(candidates[self._folds[candidates] == fold])
        self.tested = np.sort(np.concatenate(self._tested_by_fold))

    @property
    def n_folds(self) -> int:
        return len(self._tested_by_fold)

    def scores(
        self,
        learn: Learner,
        classes: Classes,
        queries: Queries | None = None,
        on_fold: Callable[[], object] | None = None,
    ) -> NDArray[np.float64]:
        """(tested, columns): each text's scores by a model that learnt from the other folds."""
        parts: list[NDArray[Any]] = []
        places: list[NDArray[np.intp]] = []
        for fold, tested in enumerate(self._tested_by_fold):
            if len(tested) == 0:
                continue
            if on_fold:
                on_fold()
            held_out = self._folds == fold
            rows, known = self._training.without(held_out)
            asked = np.flatnonzero(held_out[queries.owners]) if queries else tested
            matrix = queries.matrix if queries else rows.to_matrix()
            model = learn(rows, np.where(held_out, np.int32(-1), classes))
            parts.append(model.scores(self._training.as_new(matrix[asked], known)))
            places.append(asked)
        if not parts:
            return np.empty((0, int(classes.max()) + 1))
        return np.concatenate(parts, dtype=np.float64)[np.argsort(np.concatenate(places))]


def _deal(classes: Classes, n_parts: int, blocks: bool) -> NDArray[np.intp]:
    """Each text's part. One that is alone in its class gets -1, and is never held out."""
    order = np.arange(len(classes))
    if not blocks:
        np.random.default_rng(0).shuffle(order)
    order = order[np.argsort(classes[order], kind="stable")]
    class_sizes = np.bincount(classes)[classes[order]]
    order = order[class_sizes > 1]
    class_sizes = class_sizes[class_sizes > 1]

    parts = np.full(len(classes), -1)
    turns = np.arange(len(order))
    if blocks:
        ranks = turns - np.searchsorted(classes[order], classes[order])
        parts[order] = ranks * n_parts // class_sizes
    else:
        parts[order] = turns % n_parts
    return parts
