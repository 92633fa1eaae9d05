"""Trained weights as the tables of csrc/core/segment/crf_tagger.hpp.

Weights are in table units, and are those of B, M and E less that of S.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.segment.base import Segmenter, character_tables
from pykernel.segment.corpus import GAP
from pykernel.segment.crf_patterns import REPEATED, TYPES, symbol_types

LARGEST = 1000  # keeps any sum of weights far below FORBIDDEN
FORBIDDEN = -16000
OWN_POSITION = slice(6, 9)  # in a symbol's row

_NO_WEIGHTS = np.zeros((0, 15))


def compile_tables(
    characters: Segmenter,
    vocabulary: Iterable[str],
    scale: float,
    transitions: NDArray[Any],
    symbols: NDArray[Any],
    symbol_weights: NDArray[Any],
    patterns: dict[str, Any] | None = None,
    type_pair_weights: NDArray[Any] = _NO_WEIGHTS,
    word_weights: NDArray[Any] = _NO_WEIGHTS,
) -> dict[str, Any]:
    """`scale` is the table units to a nat. `patterns` is what `build_crf_maps` takes."""
    none = dict.fromkeys(["pair_keys", "pair_weights", "word_keys", "word_rows"], b"")
    return {
        **character_tables(characters),
        **_core.build_word_set(characters, vocabulary),
        **_core.build_crf_maps(**patterns or none),
        **_symbol_tables(symbols, symbol_weights, symbol_types(characters)),
        "type_pair_weights": _rows(type_pair_weights, REPEATED + 1),
        "word_weights": _rows(word_weights, 256),
        "transitions": _rounded(transitions),
        "scale": np.array([scale], float),
    }


def _rounded(weights: NDArray[Any]) -> NDArray[np.int16]:
    return np.asarray(np.rint(weights).clip(-LARGEST, LARGEST), np.int16)


def _rows(weights: NDArray[Any], height: int) -> NDArray[np.int16]:
    rows = np.zeros((height, 16), np.int16)
    rows[: len(weights), : weights.shape[1]] = _rounded(weights)
    return rows


def _symbol_tables(
    symbols: NDArray[Any], weights: NDArray[Any], types: NDArray[np.int16]
) -> dict[str, Any]:
    """A row for each symbol of the corpus, and an empty one for the others of each type."""
    rows = _rows(weights, len(symbols) + TYPES)
    rows[:, 15] = [*types[symbols], *range(TYPES)]
    row_of = (len(symbols) + types.astype(np.int64)).astype(np.uint16)
    row_of[symbols] = np.arange(len(symbols))
    rows[row_of[GAP], OWN_POSITION] = FORBIDDEN  # a gap is always S
    return {"symbol_rows": row_of, "symbol_weights": rows}
