"""Trains the segmenter's CRF."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np

from pykernel import _core
from pykernel._sparse import CsrPattern
from pykernel._types import Doubles, Integers, Mask, Reals
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import FOLLOWS, GAP, N_TAGS, SINGLE, Corpus
from pykernel.segment.crf_patterns import (
    LONG_WORD_OFFSETS,
    PAIR_OFFSETS,
    SYMBOL_BITS,
    SYMBOL_OFFSETS,
    WORD_CLASSES,
    Family,
    Grams,
    WordList,
    find_grams,
    symbol_types,
    type_pairs,
)
from pykernel.segment.tagger_tables import PatternWeights, compile_tables
from pykernel.sequence.training import FORBIDDEN, LEARNT, Settings, Watcher, train_crf

if TYPE_CHECKING:
    from pykernel._container import Tables

MAX_PAIR_WEIGHT = 127  # a pair's weights take one byte each

# These three are set by judgement.
# Table units to a nat. More would round less, but clip sooner: a pair's weights now span ±8 nats.
SCALE = 16
# A pair with no weight above this many units is dropped, which trades accuracy for a smaller table.
NEGLIGIBLE = 2
# Places whose features are listed at once. Fewer take less memory, and more calls to NumPy.
BATCH_SIZE = 50_000

T = TypeVar("T")


class ByFamily(NamedTuple, Generic[T]):
    """One value for each family of patterns, in the order of their features."""

    symbols: T
    pairs: T
    type_pairs: T
    words_of_2: T
    words_of_3: T
    words_of_4: T


def train_tables(
    corpus: Corpus,
    dictionary: Iterable[str] | Mapping[str, float],
    characters: Segmenter,
    settings: Settings,
    watcher: Watcher | None,
) -> Tables:
    """A CRFSegmenter's tables. `characters` gives its character table."""
    if not isinstance(dictionary, Mapping):
        dictionary = _core.as_texts(dictionary)
    types = symbol_types(characters)
    symbols, symbol_ids = np.unique(corpus.symbols, return_inverse=True)
    words = WordList(dictionary, characters)
    bigrams = find_grams(corpus, words, 2)
    trigrams = find_grams(corpus, words, 3)
    fourgrams = find_grams(corpus, words, 4)
    families = ByFamily(
        symbols=Family(symbol_ids, len(symbols), SYMBOL_OFFSETS),
        pairs=Family(bigrams.ids, len(bigrams.keys), PAIR_OFFSETS),
        type_pairs=type_pairs(corpus, types),
        words_of_2=bigrams.word_family(PAIR_OFFSETS),
        words_of_3=trigrams.word_family(LONG_WORD_OFFSETS),
        words_of_4=fourgrams.word_family(LONG_WORD_OFFSETS),
    )
    weights, transitions = _fit(corpus, families, settings, watcher)
    patterns = _pattern_weights(weights, bigrams, trigrams, fourgrams)
    vocabulary = corpus.words.union(dictionary)
    return compile_tables(
        characters, vocabulary, SCALE, transitions, symbols, weights.symbols, patterns
    )


def _fit(
    corpus: Corpus, families: ByFamily[Family], settings: Settings, watcher: Watcher | None
) -> tuple[ByFamily[Reals], Doubles]:
    """Each family's weights, a row a pattern, and the transitions, in table units."""
    places, lengths = corpus.framed()
    edge = N_TAGS  # the label before and after each sentence, whose frame of gaps is tagged S
    allowed = np.pad(FOLLOWS, (0, 1))
    allowed[edge, SINGLE] = True
    allowed[SINGLE, edge] = True
    kinds = np.where(allowed, LEARNT, FORBIDDEN)
    features = _features(families, places)
    fitted, transitions = train_crf(
        features, corpus.tags[places], lengths, None, kinds, settings, watcher
    )

    # Only differences between tags matter, so the tables hold B, M and E less S.
    by_tag = fitted.reshape(-1, N_TAGS)
    relative = (by_tag[:, :SINGLE] - by_tag[:, SINGLE:]) * SCALE
    weights: list[Reals] = []
    start = 0
    for family in families:
        end = start + family.n_features
        weights.append(relative[start:end].reshape(family.size, -1))
        start = end
    return ByFamily(*weights), transitions[:edge, :edge] * SCALE


def _features(families: ByFamily[Family], places: Integers) -> CsrPattern:
    """A row for each place, with a column for each pattern at each of its offsets."""
    row_sizes = []
    indices = []
    for batch in np.array_split(places, len(places) // BATCH_SIZE + 1):
        columns = _columns(families, batch)
        is_present = columns >= 0
        row_sizes.append(is_present.sum(axis=1))
        indices.append(columns[is_present])
    indptr = np.cumsum(np.concatenate([[0], *row_sizes]))
    width = sum(family.n_features for family in families)
    return CsrPattern(indptr, np.concatenate(indices), None, width)


def _columns(families: ByFamily[Family], places: Integers) -> Integers:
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


def _pattern_weights(
    weights: ByFamily[Reals], bigrams: Grams, trigrams: Grams, fourgrams: Grams
) -> PatternWeights:
    # A pair's row takes in that of its word class, so that one look-up serves both.
    pair_weights = np.rint(weights.pairs + weights.words_of_2[bigrams.classes])
    pair_weights = pair_weights.clip(-MAX_PAIR_WEIGHT, MAX_PAIR_WEIGHT)
    is_kept = np.abs(pair_weights).max(axis=1) > NEGLIGIBLE

    # Longer words share their class's row. Those for four symbols follow those for three.
    of_three = _are_known_words(trigrams, 3)
    of_four = _are_known_words(fourgrams, 4)
    word_rows = [trigrams.classes[of_three], WORD_CLASSES + fourgrams.classes[of_four]]
    return PatternWeights(
        pair_keys=bigrams.keys[is_kept],
        pair_weights=pair_weights[is_kept].astype(np.int8),
        type_pair_weights=weights.type_pairs,
        word_keys=np.concatenate([trigrams.keys[of_three], fourgrams.keys[of_four]]),
        word_rows=np.concatenate(word_rows).astype(np.uint8),
        word_weights=np.vstack([weights.words_of_3, weights.words_of_4]),
    )


def _are_known_words(grams: Grams, length: int) -> Mask:
    # A word that ends in a gap would have the key of a shorter one.
    last_symbols = grams.keys >> np.uint64(SYMBOL_BITS * (length - 1))
    are_known: Mask = (grams.classes > 0) & (last_symbols != GAP)
    return are_known
