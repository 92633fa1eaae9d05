"""Trains the segmenter's CRF, and compiles it to the tables of csrc/core/segment/crf_tagger.hpp."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Rows
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import BEGIN, END, GAP, MIDDLE, SINGLE, Corpus
from pykernel.segment.crf_patterns import (
    TYPES,
    WORD_CLASSES,
    Family,
    Grams,
    WordList,
    find_grams,
    symbol_types,
    type_pairs,
)
from pykernel.sequence.training import train_crf

TOLERANCE = 1e-3
SCALE = 16  # table units to a nat: a pair's one-byte weights then span ±8
NEGLIGIBLE = 2  # a pair with no weight above this many units is dropped
LARGEST = 1000  # keeps any sum of weights far below FORBIDDEN
FORBIDDEN = -16000


def train_tables(
    corpus: Corpus,
    dictionary: Iterable[str] | Mapping[str, float],
    characters: Segmenter,
    **options: Any,
) -> dict[str, Any]:
    types = symbol_types(characters)
    symbols, symbol_ids = np.unique(corpus.symbols, return_inverse=True)
    words = WordList(dictionary, characters)
    pairs, triples, quads = (find_grams(corpus, words, length) for length in (2, 3, 4))
    families = {
        "symbols": Family(symbol_ids, len(symbols), range(-2, 3)),
        "pairs": Family(pairs.ids, len(pairs.keys), range(-1, 3)),
        "types": type_pairs(corpus, types),
        "words of 2": pairs.family(range(-1, 3)),
        "words of 3": triples.family(range(-1, 4)),
        "words of 4": quads.family(range(-1, 4)),
    }
    weights, transitions = _fit(corpus, families, options)

    pair_weights = np.rint(weights["pairs"] + weights["words of 2"][pairs.classes]).clip(-127, 127)
    kept = np.abs(pair_weights).max(axis=1) > NEGLIGIBLE
    maps = _core.build_crf_maps(
        {
            "pair_keys": pairs.keys[kept],
            "pair_weights": pair_weights[kept].astype(np.int8),
            **_known_words(triples, quads),
        }
    )
    return {
        **maps,
        **_symbol_tables(symbols, weights["symbols"], types),
        "type_pair_weights": _rows(weights["types"]),
        "word_weights": _rows(np.vstack([weights["words of 3"], weights["words of 4"]]), 256),
        "transitions": np.rint(transitions).clip(-LARGEST, LARGEST).astype(np.int16),
    }


def _fit(
    corpus: Corpus, families: dict[str, Family], options: dict[str, Any]
) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """Each family's weights, a row a pattern, and the transitions, in table units."""
    # A sequence is a sentence with a gap on each side, so that its edges are like any other gap.
    lengths = corpus.lengths + 2
    firsts = np.cumsum(lengths) - lengths
    places = np.repeat(corpus.starts - 1 - firsts, lengths) + np.arange(lengths.sum())
    edge = 4
    allowed = np.zeros((5, 5), bool)
    allowed[np.ix_([BEGIN, MIDDLE], [MIDDLE, END])] = True
    allowed[np.ix_([END, SINGLE], [BEGIN, SINGLE])] = True
    allowed[edge, SINGLE] = allowed[SINGLE, edge] = True

    features = _features(list(families.values()), places)
    fitted = train_crf(
        features, corpus.tags[places], lengths, allowed, tolerance=TOLERANCE, **options
    )

    relative = (fitted.emissions[:, :SINGLE] - fitted.emissions[:, SINGLE:]) * SCALE
    bounds = np.cumsum([family.size * len(family.offsets) for family in families.values()])
    weights = {
        name: part.reshape(family.size, -1)
        for (name, family), part in zip(
            families.items(), np.split(relative, bounds[:-1]), strict=True
        )
    }
    return weights, fitted.transitions[:edge, :edge] * SCALE


def _features(families: list[Family], places: NDArray[Any]) -> Rows:
    """A row for each place, with a column for each pattern at each of its offsets."""
    counts, columns = [], []
    for some in np.array_split(places, len(places) // 50_000 + 1):  # in parts, to save memory
        slots, width = [], 0
        for family in families:
            for slot, offset in enumerate(family.offsets):
                ids = family.ids[some - offset].astype(np.int32)
                slots.append(np.where(ids < 0, -1, width + ids * len(family.offsets) + slot))
            width += family.size * len(family.offsets)
        table = np.stack(slots, axis=1)
        counts.append((table >= 0).sum(axis=1))
        columns.append(table[table >= 0])
    return Rows(np.cumsum(np.concatenate([[0], *counts])), np.concatenate(columns), None, width)


def _rows(weights: NDArray[Any], height: int | None = None) -> NDArray[np.int16]:
    rows = np.zeros((height or len(weights), 16), np.int16)
    rows[: len(weights), : weights.shape[1]] = np.rint(weights).clip(-LARGEST, LARGEST)
    return rows


def _symbol_tables(
    symbols: NDArray[Any], weights: NDArray[Any], types: NDArray[np.int16]
) -> dict[str, Any]:
    """A row for each symbol of the corpus, and an empty one for the others of each type."""
    rows = _rows(weights, len(symbols) + TYPES)
    rows[:, 15] = [*types[symbols], *range(TYPES)]
    row_of = (len(symbols) + types.astype(np.int64)).astype(np.uint16)
    row_of[symbols] = np.arange(len(symbols))
    rows[row_of[GAP], 6:9] = FORBIDDEN  # a gap's own position: it is always S
    return {"symbol_rows": row_of, "symbol_weights": rows}


def _known_words(triples: Grams, quads: Grams) -> dict[str, Any]:
    # A word that ends in a gap would have the key of a shorter one.
    three = (triples.classes > 0) & (triples.keys >> np.uint64(32) != GAP)
    four = (quads.classes > 0) & (quads.keys >> np.uint64(48) != GAP)
    rows = [triples.classes[three], WORD_CLASSES + quads.classes[four]]
    return {
        "word_keys": np.concatenate([triples.keys[three], quads.keys[four]]),
        "word_rows": np.concatenate(rows).astype(np.uint8),
    }
