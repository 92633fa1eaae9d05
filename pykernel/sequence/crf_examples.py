"""Labelled sequences, numbered for the trainer."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Indices, Integers
from pykernel.sequence.crf_tagger import Steps
from pykernel.sequence.training import FORBIDDEN, LEARNT, Settings, Watcher, train_crf

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from pykernel._container import Tables

# Both limits are set by judgement.
MAX_LABELS = 1_000  # each step costs labels², so more would hardly train
MAX_VALUE = 1e12  # the trainer works in float32, where a value's square must still fit


class LabelSequences:
    """Numbers labels as they first appear."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.tags = array("i")  # each step's label, as its number
        self.lengths = array("q")

    def append(self, labels: list[Hashable]) -> None:
        numbers = self.numbers
        self.tags.extend([numbers.setdefault(label, len(numbers)) for label in labels])
        self.lengths.append(len(labels))
        if len(numbers) > MAX_LABELS:
            raise ValueError(f"a CRF may have at most {MAX_LABELS:,} labels")


class ExampleReader:
    """Keeps no Python object of a sequence, so training can read from a generator."""

    def __init__(self, *, strict: bool) -> None:
        self.labels = LabelSequences()
        self.rows = _core.ItemRows()
        self._strict = strict

    def append(self, sequence: Steps, labels: Iterable[Hashable]) -> None:
        labels = list(labels)
        try:
            set(labels)  # an unhashable label must fail before the features are added
            self.rows.append(sequence, len(labels), self._strict)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"sequence {len(self.labels.lengths)}: {error}") from error
        self.labels.append(labels)

    def examples(self) -> Examples:
        tables = self.rows.names()
        names = stored_array(tables, "names", np.uint8)
        name_ends = stored_array(tables, "name_ends", np.int64)
        rows = Csr.from_arrays(self.rows.matrix(), len(name_ends))
        return Examples.of(rows, self.labels, names, name_ends)


@dataclass(frozen=True)
class Examples:
    """A training set, with its sequences end to end."""

    rows: Csr  # (steps, features)
    tags: NDArray[np.int32]  # each step's label, as its place in `labels`
    lengths: NDArray[np.int64]
    labels: tuple[Any, ...]
    names: NDArray[np.uint8] | None  # the features' UTF-8, end to end; None for a user's matrix
    name_ends: NDArray[np.int64] | None

    @classmethod
    def of(
        cls,
        rows: Csr,
        labels: LabelSequences,
        names: NDArray[np.uint8] | None = None,
        name_ends: NDArray[np.int64] | None = None,
    ) -> Self:
        if not labels.tags:
            raise ValueError("there is nothing to train on: no sequence has a step")
        if rows.height != len(labels.tags):
            raise ValueError(f"there are {rows.height} steps but {len(labels.tags)} labels")
        if len(rows.data) and max(rows.data.max(), -rows.data.min()) > MAX_VALUE:
            raise ValueError("a feature's value is above 1e12, too large to train on: scale it")
        tags = np.array(labels.tags, np.int32)
        lengths = np.array(labels.lengths, np.int64)
        return cls(rows, tags, lengths, tuple(labels.numbers), names, name_ends)

    def pair_sums(self) -> csr_array[Any]:
        """(features, labels): the sum of each feature's values at the steps of each label.

        It has an entry for every pair that occurs, even where the sum is 0.
        """
        from scipy.sparse import csr_array

        values = self.rows.data.astype(float)
        tags = np.repeat(self.tags, np.diff(self.rows.indptr))
        shape = (self.rows.width, len(self.labels))
        return csr_array((values, (self.rows.indices, tags)), shape=shape)

    def transition_counts(self) -> Indices:
        """(labels + 1)², where the last label stands before and after each sequence."""
        edge = len(self.labels)
        side = edge + 1
        bounds = np.unique(np.cumsum([0, *self.lengths]))
        path = np.insert(self.tags, bounds, edge)
        cells = path[:-1] * side + path[1:]
        return np.bincount(cells, minlength=side**2).reshape(side, side)

    def transition_kinds(self, forbidden: Iterable[tuple[Hashable, Hashable]]) -> NDArray[np.uint8]:
        """In the same shape, FORBIDDEN for these pairs and LEARNT for the rest."""
        numbers = {label: number for number, label in enumerate((*self.labels, None))}
        counts = self.transition_counts()
        kinds = np.full(counts.shape, LEARNT, np.uint8)
        for before, after in forbidden:
            if before not in numbers or after not in numbers:
                continue  # a fold of the data may lack a rare label
            cell = (numbers[before], numbers[after])
            if counts[cell]:
                raise ValueError(f"{before!r} → {after!r} is forbidden, but the labels take it")
            kinds[cell] = FORBIDDEN
        return kinds

    def train(
        self, pairs: Csr, transitions: Integers, settings: Settings, watcher: Watcher | None
    ) -> Tables:
        """The model's tables, without the weights that are 0 and the names that have no other.

        csrc/core/sequence/crf_model.hpp has an example of them.
        """
        is_binary = (self.rows.data == 1).all()
        features = self.rows.pattern() if is_binary else self.rows
        weights, scores = train_crf(
            features, self.tags, self.lengths, pairs.pattern(), transitions, settings, watcher
        )
        is_kept = weights != 0
        kept_before = np.concatenate([[0], np.cumsum(is_kept)])
        indptr = kept_before[pairs.indptr]

        if self.names is None or self.name_ends is None:
            names = np.empty(0, np.uint8)
            name_ends = np.empty(0, np.int64)
        else:
            has_weights = np.diff(indptr) > 0
            name_sizes = np.diff(self.name_ends, prepend=0)
            names = self.names[np.repeat(has_weights, name_sizes)]
            name_ends = np.cumsum(name_sizes[has_weights])
            indptr = np.concatenate([[0], indptr[1:][has_weights]])
        return {
            "names": names,
            "name_ends": name_ends,
            "indptr": indptr,
            "indices": pairs.indices[is_kept].astype(np.int32),
            "data": weights[is_kept].astype(np.float64),
            "transitions": scores.ravel(),
        }
