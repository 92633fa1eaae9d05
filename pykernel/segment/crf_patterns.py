"""The segmenter's features: patterns of symbols, each with weights for the units around it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._batches import batches
from pykernel._types import Indices, Integers
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import Corpus
from pykernel.segment.families import Family
from pykernel.segment.symbol_types import SYMBOL_BITS

# The units that a pattern speaks about, counted from its first.
SYMBOL_OFFSETS = range(-2, 3)
PAIR_OFFSETS = range(-1, 3)
LONG_WORD_OFFSETS = range(-1, 4)

# A gram's word class is its usage in the corpus + USAGES · its rank in the dictionary:
#
#     usage   0 if it is never a word; 1 to 4 by the share of its occurrences that are one;
#             4 more if it is a word over FEW_USES times
#     rank    0 if it is not listed; 1 to 4 by its frequency
#
# So a gram that is a word 8 times in 10, and is listed with the frequency 50, has the usage 7, the
# rank 3 and the class 34. The bounds are set by judgement: more classes would say more about a
# word, but leave fewer examples from which to learn each one's weights.
SHARE_BOUNDS = (0.2, 0.55, 0.9)
FEW_USES = 2
FREQUENCY_BOUNDS = (4, 30, 300)
SHARE_LEVELS = len(SHARE_BOUNDS) + 1
USAGES = 1 + 2 * SHARE_LEVELS
RANKS = len(FREQUENCY_BOUNDS) + 2
WORD_CLASSES = USAGES * RANKS

# Set by judgement: with more folds, each sees more of the whole word list, but counting is slower.
FOLDS = 10

# Past each of these numbers of symbols, a pair must occur once more to get weights. Most pairs are
# rare, and while it is trained each takes a kilobyte.
PAIR_COUNT_STEPS = (1_000_000, 10_000_000)


@dataclass(frozen=True)
class Grams:
    """The runs of n symbols that are words in the corpus or in the dictionary."""

    keys: NDArray[np.uint64]  # sorted
    classes: Integers  # each one's word class
    held_out_classes: NDArray[np.int8]  # at each place, as the other folds see it; 0 for no word

    def word_family(self, offsets: range) -> Family:
        """The family whose patterns are the word classes."""
        ids = np.where(self.held_out_classes > 0, self.held_out_classes, -1)
        return Family(ids, WORD_CLASSES, offsets)


class WordList:
    """Dictionary words as symbols."""

    def __init__(self, words: Iterable[str] | Mapping[str, float], segmenter: Segmenter) -> None:
        frequencies = list(words.values()) if isinstance(words, Mapping) else 1
        units = _core.split_units(segmenter, words)
        self._symbols = np.asarray(units.symbols)
        self._lengths = np.asarray(units.counts)
        ranks = 1 + np.digitize(frequencies, FREQUENCY_BOUNDS)
        self._ranks = np.broadcast_to(ranks, len(self._lengths))

    def of_length(self, length: int) -> tuple[NDArray[np.uint64], Integers]:
        """The keys and the ranks of the words that have so many symbols."""
        chosen = self._lengths == length
        starts = np.cumsum(self._lengths) - self._lengths
        keys = _keys(self._symbols, length)
        return keys[starts[chosen]], self._ranks[chosen]


def find_grams(corpus: Corpus, dictionary: WordList, length: int) -> Grams:
    """The words of `length` symbols, and their classes."""
    corpus_keys = _keys(corpus.symbols, length)
    is_word = corpus.is_word(length)
    listed_keys, listed_ranks = dictionary.of_length(length)
    keys = np.union1d(corpus_keys[is_word], listed_keys)
    ranks = np.zeros(len(keys), np.int8)
    np.maximum.at(ranks, np.searchsorted(keys, listed_keys), listed_ranks.astype(np.int8))
    ids = _places_in(keys, corpus_keys)

    def count(grams: Integers) -> Indices:
        return np.bincount(grams[grams >= 0], minlength=len(keys))

    word_counts = count(ids[is_word])
    gram_counts = count(ids)

    # Every word of the corpus is in the corpus's own word list, so a model trained with that list
    # would trust it blindly. Each fold sees only the list of the others, as new text will.
    held_out_classes = np.zeros(len(ids), np.int8)
    for fold in range(FOLDS):
        part = slice(len(ids) * fold // FOLDS, len(ids) * (fold + 1) // FOLDS)
        other_word_counts = word_counts - count(ids[part][is_word[part]])
        other_gram_counts = gram_counts - count(ids[part])
        fold_classes = _usages(other_word_counts, other_gram_counts) + USAGES * ranks
        held_out_classes[part] = np.append(fold_classes, 0)[ids[part]]

    return Grams(keys, _usages(word_counts, gram_counts) + USAGES * ranks, held_out_classes)


def common_pairs(corpus: Corpus) -> tuple[NDArray[np.uint64], Family]:
    """The keys of the pairs of symbols that get weights of their own, sorted; and their family."""
    all_keys = _keys(corpus.symbols, 2).astype(np.uint32)
    keys, counts = np.unique(all_keys, return_counts=True)
    least_count = 1 + np.searchsorted(PAIR_COUNT_STEPS, len(all_keys))
    keys = keys[counts >= least_count]
    return keys.astype(np.uint64), Family(_places_in(keys, all_keys), len(keys), PAIR_OFFSETS)


def _places_in(keys: Integers, wanted: Integers) -> NDArray[np.int32]:
    """Where each wanted key is among the sorted `keys`; -1 if it is not."""
    places = np.full(len(wanted), -1, np.int32)
    for part in batches(len(wanted) if len(keys) else 0, 1):
        found = np.searchsorted(keys[:-1], wanted[part])
        places[part] = np.where(keys[found] == wanted[part], found, -1)
    return places


def _keys(symbols: Integers, length: int) -> NDArray[np.uint64]:
    """The gram at each place, first symbol lowest: 北京, U+5317 U+4EAC, is 0x4EAC5317."""
    keys = np.zeros(len(symbols), np.uint64)
    for offset in range(length):
        later_symbols = np.roll(symbols, -offset).astype(np.uint64)
        keys |= later_symbols << np.uint64(SYMBOL_BITS * offset)
    return keys


def _usages(word_counts: Integers, gram_counts: Integers) -> Integers:
    """Each gram's usage, from how often it is a word and how often it occurs."""
    shares = word_counts / np.maximum(gram_counts, 1)
    levels = np.digitize(shares, SHARE_BOUNDS)
    is_common = word_counts > FEW_USES
    return np.where(word_counts > 0, 1 + levels + SHARE_LEVELS * is_common, 0)
