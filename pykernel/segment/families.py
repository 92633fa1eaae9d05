"""Families of patterns as the features of a CRF, for the segmenter and for the tagger."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pykernel._sparse import CsrPattern
from pykernel._types import Integers, Reals

# Places whose features are listed at once. Fewer take less memory, and more calls to NumPy.
BATCH_SIZE = 50_000


@dataclass(frozen=True)
class Family:
    """Patterns of one sort. One that begins at place i speaks about places i + offsets."""

    ids: Integers  # the pattern that begins at each place of the corpus, or -1
    size: int
    offsets: range

    @property
    def n_features(self) -> int:
        """One for each pattern at each offset."""
        return self.size * len(self.offsets)


def features_at(places: Integers, families: Sequence[Family]) -> CsrPattern:
    """A row for each place, with a column for each pattern at each of its offsets."""
    indptr = np.zeros(len(places) + 1, np.int64)
    # Only the pages that are filled take memory.
    indices = np.empty(len(places) * sum(len(family.offsets) for family in families), np.int32)
    for first in range(0, len(places), BATCH_SIZE):
        columns = _columns(families, places[first : first + BATCH_SIZE])
        is_present = columns >= 0
        ends = indptr[first] + np.cumsum(is_present.sum(axis=1))
        indptr[first + 1 : first + 1 + len(ends)] = ends
        indices[indptr[first] : ends[-1]] = columns[is_present]
    width = sum(family.n_features for family in families)
    return CsrPattern(indptr, indices[: indptr[-1]], None, width)


def by_family(weights: Reals, families: Sequence[Family]) -> list[Reals]:
    """Parts a table of (features, labels) into one of (patterns, offsets, labels) a family."""
    ends = np.cumsum([family.n_features for family in families])
    parts = zip(families, np.split(weights, ends[:-1]), strict=True)
    return [part.reshape(each.size, len(each.offsets), weights.shape[1]) for each, part in parts]


def _columns(families: Sequence[Family], places: Integers) -> Integers:
    """For each place, its feature's column at each offset of each family; -1 if it has none."""
    slots = []
    first_column = 0
    for family in families:
        for slot, offset in enumerate(family.offsets):
            ids = family.ids[places - offset].astype(np.int32)
            columns = first_column + ids * len(family.offsets) + slot
            slots.append(np.where(ids < 0, -1, columns))
        first_column += family.n_features
    return np.stack(slots, axis=1)
