"""Trains the segmenter's CRF."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._types import Doubles, Mask, Reals
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import FOLLOWS, GAP, N_TAGS, SINGLE, Corpus
from pykernel.segment.crf_patterns import (
    LONG_WORD_OFFSETS,
    PAIR_OFFSETS,
    SYMBOL_OFFSETS,
    WORD_CLASSES,
    Grams,
    WordList,
    common_pairs,
    find_grams,
)
from pykernel.segment.families import Family, by_family, features_at
from pykernel.segment.symbol_types import REPEATED, SYMBOL_BITS, symbol_types, type_pairs
from pykernel.segment.tagger_tables import PatternWeights, compile_tables
from pykernel.sequence.training import FORBIDDEN, LEARNT, Settings, Watcher, train_crf

if TYPE_CHECKING:
    from pykernel._container import Tables

MAX_PAIR_WEIGHT = 127  # a pair's weights take one byte each

# Table units to a nat. More would round less, but clip sooner: a pair's weights now span ±8 nats.
# Set by judgement.
SCALE = 16
# A pair with no weight above this many units is dropped. Against 2, this saves an eighth of the
# bundled table, and its F1 on three sets that are not for testing moves by at most 0.0001.
NEGLIGIBLE = 6


class ByFamily[T](NamedTuple):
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
    symbols = np.unique(corpus.symbols)
    symbol_ids = np.zeros(len(types), np.int32)
    symbol_ids[symbols] = np.arange(len(symbols))
    pair_keys, pairs = common_pairs(corpus)
    words = WordList(dictionary, characters)
    bigrams = find_grams(corpus, words, 2)
    trigrams = find_grams(corpus, words, 3)
    fourgrams = find_grams(corpus, words, 4)
    families = ByFamily(
        symbols=Family(symbol_ids[corpus.symbols], len(symbols), SYMBOL_OFFSETS),
        pairs=pairs,
        type_pairs=Family(type_pairs(corpus.symbols, types), REPEATED + 1, PAIR_OFFSETS),
        words_of_2=bigrams.word_family(PAIR_OFFSETS),
        words_of_3=trigrams.word_family(LONG_WORD_OFFSETS),
        words_of_4=fourgrams.word_family(LONG_WORD_OFFSETS),
    )
    weights, transitions = _fit(corpus, families, settings, watcher)
    patterns = _pattern_weights(weights, pair_keys, bigrams, trigrams, fourgrams)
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
    features = features_at(places, families)
    fitted, transitions = train_crf(
        features, corpus.tags[places], lengths, None, kinds, settings, watcher
    )

    # Only differences between tags matter, so the tables hold B, M and E less S.
    by_tag = fitted.reshape(-1, N_TAGS)
    relative = (by_tag[:, :SINGLE] - by_tag[:, SINGLE:]) * SCALE
    parts = by_family(relative, families)
    weights = [part.reshape(len(part), part.shape[1] * part.shape[2]) for part in parts]
    return ByFamily(*weights), transitions[:edge, :edge] * SCALE


def _pattern_weights(
    weights: ByFamily[Reals],
    pair_keys: NDArray[np.uint64],
    bigrams: Grams,
    trigrams: Grams,
    fourgrams: Grams,
) -> PatternWeights:
    # A pair's row takes in that of its word class, so that one look-up serves both.
    keys = np.union1d(pair_keys, bigrams.keys)
    sums = np.zeros((len(keys), weights.pairs.shape[1]), np.float32)
    sums[np.searchsorted(keys, pair_keys)] = weights.pairs
    sums[np.searchsorted(keys, bigrams.keys)] += weights.words_of_2[bigrams.classes]
    pair_weights = np.rint(sums).clip(-MAX_PAIR_WEIGHT, MAX_PAIR_WEIGHT)
    is_kept = np.abs(pair_weights).max(axis=1) > NEGLIGIBLE

    # Longer words share their class's row. Those for four symbols follow those for three.
    of_three = _are_known_words(trigrams, 3)
    of_four = _are_known_words(fourgrams, 4)
    word_rows = [trigrams.classes[of_three], WORD_CLASSES + fourgrams.classes[of_four]]
    return PatternWeights(
        pair_keys=keys[is_kept],
        pair_weights=pair_weights[is_kept].astype(np.int8),
        type_pair_weights=weights.type_pairs,
        word_keys=np.concatenate([trigrams.keys[of_three], fourgrams.keys[of_four]]),
        word_rows=np.concatenate(word_rows).astype(np.uint8),
        word_weights=np.vstack([weights.words_of_3, weights.words_of_4]),
    )


def _are_known_words(grams: Grams, length: int) -> Mask:
    # A word that ends in a gap would have the key of a shorter one.
    last_symbols = grams.keys >> np.uint64(SYMBOL_BITS * (length - 1))
    are_known: Mask = last_symbols != GAP
    return are_known
