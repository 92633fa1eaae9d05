"""Labelled sequences, numbered for the trainer."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Csr
from pykernel.sequence.training import Settings, Watcher, train_crf

MAX_LABELS = 1_000


class LabelSequences:
    """Numbers labels as they first appear."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}
        self.tags, self.lengths = array("i"), array("q")

    def append(self, labels: list[Any]) -> None:
        numbers = self.numbers
        self.tags.extend([numbers.setdefault(label, len(numbers)) for label in labels])
        self.lengths.append(len(labels))
        if len(numbers) > MAX_LABELS:
            raise ValueError(f"a CRF may have at most {MAX_LABELS:,} labels")


class ExampleReader:
    """Keeps no Python object of a sequence, so training can read from a generator."""

    def __init__(self, *, strict: bool) -> None:
        self.labels, self.rows, self._strict = LabelSequences(), _core.ItemRows(), strict

    def append(self, sequence: Iterable[Any] | _core.Items, labels: Iterable[Any]) -> None:
        labels = list(labels)
        try:
            set(labels)  # an unhashable label must fail before the features are added
            self.rows.append(sequence, len(labels), self._strict)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"sequence {len(self.labels.lengths)}: {error}") from error
        self.labels.append(labels)

    def examples(self) -> "Examples":
        tables = {name: np.asarray(table) for name, table in self.rows.names().items()}
        rows = Csr.from_arrays(self.rows.matrix(), len(tables["name_ends"]))
        return Examples.of(rows, self.labels, tables["names"], tables["name_ends"])


@dataclass(frozen=True)
class Examples:
    rows: Csr  # one a step
    tags: NDArray[np.int32]
    lengths: NDArray[np.int64]
    labels: tuple[Any, ...]
    names: NDArray[np.uint8] | None  # the features' UTF-8, end to end
    name_ends: NDArray[np.int64] | None

    @classmethod
    def of(
        cls, rows: Csr, labels: LabelSequences, names: Any = None, name_ends: Any = None
    ) -> "Examples":
        if not labels.tags:
            raise ValueError("there is nothing to train on: no sequence has a step")
        if rows.height != len(labels.tags):
            raise ValueError(f"there are {rows.height} steps but {len(labels.tags)} labels")
        if len(rows.data) and max(rows.data.max(), -rows.data.min()) > 1e12:
            raise ValueError("a feature's value is above 1e12, too large to train on: scale it")
        tags, lengths = np.array(labels.tags, np.int32), np.array(labels.lengths, np.int64)
        return cls(rows, tags, lengths, tuple(labels.numbers), names, name_ends)

    def pair_sums(self) -> Any:
        """CSR, (features, labels): the sum of each feature's values at the steps of each label.

        It has an entry for every pair that occurs, even where the sum is 0.
        """
        from scipy.sparse import csr_array

        tags = np.repeat(self.tags, np.diff(self.rows.indptr))
        shape = self.rows.width, len(self.labels)
        return csr_array((self.rows.data.astype(float), (self.rows.indices, tags)), shape=shape)

    def transition_counts(self) -> NDArray[np.intp]:
        """(labels + 1)², where the last label stands before and after each sequence."""
        side = len(self.labels) + 1
        bounds = np.unique(np.cumsum([0, *self.lengths]))
        path = np.insert(self.tags, bounds, side - 1)
        return np.bincount(path[:-1] * side + path[1:], minlength=side**2).reshape(side, side)

    def train(
        self, pairs: Csr, transitions: NDArray[Any], settings: Settings, watcher: Watcher | None
    ) -> dict[str, Any]:
        """The model's tables, without the weights that are 0 and the names that have no other."""
        rows = self.rows.pattern() if (self.rows.data == 1).all() else self.rows
        weights, scores = train_crf(
            rows,
            self.tags,
            self.lengths,
            pairs.pattern(),
            transitions,
            settings,
            watcher,
        )
        kept = weights != 0
        starts = np.concatenate([[0], np.cumsum(kept)])[pairs.indptr]
        names, name_ends = np.empty(0, np.uint8), np.empty(0, np.int64)
        if self.names is not None and self.name_ends is not None:
            used, sizes = np.diff(starts) > 0, np.diff(self.name_ends, prepend=0)
            names, name_ends = self.names[np.repeat(used, sizes)], np.cumsum(sizes[used])
            starts = np.concatenate([[0], starts[1:][used]])
        return {
            "names": names,
            "name_ends": name_ends,
            "indptr": starts,
            "indices": pairs.indices[kept].astype(np.int32),
            "data": weights[kept].astype(np.float64),
            "transitions": scores.ravel(),
        }
