"""Trained weights as the tables of csrc/core/segment/crf_tagger.hpp, which works through a row.

Weights are in table units, and are those of B, M and E less that of S.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._core import TaggerLayout
from pykernel._types import Integers, Reals
from pykernel.segment.base import Segmenter, character_tables
from pykernel.segment.corpus import BEGIN, END, GAP, MIDDLE
from pykernel.segment.symbol_types import NAME_DOT_TYPE, REPEATED, parted_pairs, symbol_types

if TYPE_CHECKING:
    from pykernel._container import Tables

MAX_WEIGHT = 1000  # a round number that keeps any sum of weights below TaggerLayout.DECISIVE

# A symbol's row is five positions of three weights, and then its type.
ROW_WEIGHTS = TaggerLayout.ROW_SIZE - 1
TYPE_COLUMN = TaggerLayout.ROW_SIZE - 1
OWN_POSITION = slice(6, 9)  # the third of the five
FIRST_OF_PAIR = slice(3, 6)  # in the row of a pair

ALWAYS_SINGLE = [GAP, TaggerLayout.EMOJI]  # these symbols are their own types


class PatternWeights(NamedTuple):
    """The weights of everything longer than one symbol."""

    pair_keys: NDArray[np.uint64]
    pair_weights: NDArray[np.int8]  # a row for each of those keys
    type_pair_weights: Reals  # a row for each pair of types
    word_keys: NDArray[np.uint64]  # the known words of three or four symbols
    word_rows: NDArray[np.uint8]  # each one's row in `word_weights`
    word_weights: Reals


NO_PATTERNS = PatternWeights(
    pair_keys=np.zeros(0, np.uint64),
    pair_weights=np.zeros(0, np.int8),
    type_pair_weights=np.zeros((0, ROW_WEIGHTS)),
    word_keys=np.zeros(0, np.uint64),
    word_rows=np.zeros(0, np.uint8),
    word_weights=np.zeros((0, ROW_WEIGHTS)),
)


def compile_tables(
    characters: Segmenter,
    vocabulary: Iterable[str],
    scale: float,
    transitions: Reals,
    symbols: Integers,
    symbol_weights: Reals,
    patterns: PatternWeights = NO_PATTERNS,
) -> Tables:
    """`scale` is the table units to a nat. `symbol_weights` has a row for each of `symbols`."""
    return {
        **character_tables(characters),
        **_core.build_word_set(characters, vocabulary),
        **_core.build_crf_maps(
            patterns.pair_keys, patterns.pair_weights, patterns.word_keys, patterns.word_rows
        ),
        **_symbol_tables(symbols, symbol_weights, symbol_types(characters)),
        "type_pair_weights": _type_pair_rows(patterns.type_pair_weights),
        "word_weights": _rows(patterns.word_weights, TaggerLayout.WORD_ROWS),
        "transitions": _rounded(transitions),
        "scale": np.array([scale], float),
    }


def _rounded(weights: Reals) -> NDArray[np.int16]:
    return np.rint(weights).clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.int16)


def _rows(weights: Reals, height: int) -> NDArray[np.int16]:
    """The rounded weights, padded with zeros to `height` whole rows."""
    rows = np.zeros((height, TaggerLayout.ROW_SIZE), np.int16)
    rows[: len(weights), : weights.shape[1]] = _rounded(weights)
    return rows


def _type_pair_rows(weights: Reals) -> NDArray[np.int16]:
    """Where a word must end, the first of the pair can be neither B nor M."""
    rows = _rows(weights, REPEATED + 1)
    first_types = np.arange(len(rows)) // TaggerLayout.TYPES
    # What a symbol's own row forbids is left out, since twice DECISIVE would overflow.
    is_parted = parted_pairs() & ~np.isin(first_types, ALWAYS_SINGLE)
    rows[:, FIRST_OF_PAIR][is_parted, MIDDLE] = -TaggerLayout.DECISIVE
    is_parted &= first_types != NAME_DOT_TYPE
    rows[:, FIRST_OF_PAIR][is_parted, BEGIN] = -TaggerLayout.DECISIVE
    return rows


def _symbol_tables(symbols: Integers, weights: Reals, types: NDArray[np.int16]) -> Tables:
    """A row for each symbol of the corpus, and an empty one for the others of each type.

    If the corpus has three symbols, theirs are rows 0 to 2, and any other of type 10 has row 13.
    """
    rows = _rows(weights, len(symbols) + TaggerLayout.TYPES)
    rows[:, TYPE_COLUMN] = [*types[symbols], *range(TaggerLayout.TYPES)]
    row_of = (len(symbols) + types.astype(np.int64)).astype(np.uint16)
    row_of[symbols] = np.arange(len(symbols))
    rows[row_of[ALWAYS_SINGLE], OWN_POSITION] = -TaggerLayout.DECISIVE
    dots = row_of[types == NAME_DOT_TYPE]
    for tag in BEGIN, END:
        rows[:, OWN_POSITION][dots, tag] = -TaggerLayout.DECISIVE
    return {"symbol_rows": row_of, "symbol_weights": rows}
