"""Trains the segmenter's CRF."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import CsrPattern
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import FOLLOWS, GAP, SINGLE, Corpus
from pykernel.segment.crf_patterns import (
    WORD_CLASSES,
    Family,
    Grams,
    WordList,
    find_grams,
    symbol_types,
    type_pairs,
)
from pykernel.segment.tagger_tables import compile_tables
from pykernel.sequence.training import FORBIDDEN, LEARNT, Settings, Watcher, train_crf

SCALE = 16  # table units to a nat: a pair's one-byte weights then span ±8
NEGLIGIBLE = 2  # a pair with no weight above this many units is dropped


def train_tables(
    corpus: Corpus,
    dictionary: Iterable[str] | Mapping[str, float],
    characters: Segmenter,
    settings: Settings,
    watcher: Watcher | None,
) -> dict[str, Any]:
    if not isinstance(dictionary, Mapping):
        dictionary = _core.as_texts(dictionary)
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
    weights, transitions = _fit(corpus, families, settings, watcher)

    pair_weights = np.rint(weights["pairs"] + weights["words of 2"][pairs.classes]).clip(-127, 127)
    kept = np.abs(pair_weights).max(axis=1) > NEGLIGIBLE
    patterns = {"pair_keys": pairs.keys[kept], "pair_weights": pair_weights[kept].astype(np.int8)}
    return compile_tables(
        characters,
        corpus.words.union(dictionary),
        SCALE,
        transitions,
        symbols,
        weights["symbols"],
        patterns | _known_words(triples, quads),
        weights["types"],
        np.vstack([weights["words of 3"], weights["words of 4"]]),
    )


def _fit(
    corpus: Corpus, families: dict[str, Family], settings: Settings, watcher: Watcher | None
) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """Each family's weights, a row a pattern, and the transitions, in table units."""
    places, lengths = corpus.framed()
    allowed = np.pad(FOLLOWS, (0, 1))
    allowed[-1, SINGLE] = allowed[SINGLE, -1] = True
    kinds = np.where(allowed, LEARNT, FORBIDDEN)
    features = _features(list(families.values()), places)
    fitted, transitions = train_crf(
        features, corpus.tags[places], lengths, None, kinds, settings, watcher
    )

    by_tag = fitted.reshape(-1, 4)
    relative = (by_tag[:, :SINGLE] - by_tag[:, SINGLE:]) * SCALE
    bounds = np.cumsum([family.size * len(family.offsets) for family in families.values()])
    weights = {
        name: part.reshape(family.size, -1)
        for (name, family), part in zip(
            families.items(), np.split(relative, bounds[:-1]), strict=True
        )
    }
    return weights, transitions[:-1, :-1] * SCALE


def _features(families: list[Family], places: NDArray[Any]) -> CsrPattern:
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
    return CsrPattern(
        np.cumsum(np.concatenate([[0], *counts])), np.concatenate(columns), None, width
    )


def _known_words(triples: Grams, quads: Grams) -> dict[str, Any]:
    # A word that ends in a gap would have the key of a shorter one.
    three = (triples.classes > 0) & (triples.keys >> np.uint64(32) != GAP)
    four = (quads.classes > 0) & (quads.keys >> np.uint64(48) != GAP)
    rows = [triples.classes[three], WORD_CLASSES + quads.classes[four]]
    return {
        "word_keys": np.concatenate([triples.keys[three], quads.keys[four]]),
        "word_rows": np.concatenate(rows).astype(np.uint8),
    }
