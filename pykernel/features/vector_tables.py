"""Word vectors as the tables of csrc/core/features/word_vectors.hpp."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pykernel import _core
from pykernel._types import Floats, Reals, SparseMatrix
from pykernel.segment import Segmenter

if TYPE_CHECKING:
    from pykernel._container import Tables

LARGEST_BYTE = 127


def unit_rows(rows: Reals) -> Floats:
    """A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.where(lengths > 0, lengths, 1)[:, None], np.float32)


def pack_vectors(
    words: Sequence[str], vectors: Reals, weights: Reals, sample: SparseMatrix, segmenter: Segmenter
) -> Tables:
    """`sample` has the counts of the words in some usual texts, whose mean `embed` takes away."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True)
    rounded = np.rint(vectors / np.where(peaks > 0, peaks, 1) * LARGEST_BYTE)
    factors = weights / np.maximum(np.linalg.norm(rounded, axis=1), 1)
    sums = np.asarray(sample @ (rounded * factors[:, None]))
    # As if with one more text of zeros, so that no text's vector is the mean itself.
    mean = unit_rows(sums).sum(axis=0) / (len(sums) + 1)
    padding = -vectors.shape[1] % _core.VECTOR_LANES
    return {
        **_core.build_vector_map(segmenter, words, factors.astype(np.float32)),
        "vectors": np.pad(rounded.astype(np.int8), ((0, 0), (0, padding))),
        "mean": mean.astype(np.float32),
        "spellings": np.frombuffer("\n".join(words).encode(errors="replace"), np.uint8),
    }
