"""The segmenter's features: patterns of symbols, each with weights for the units around it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._core import CharacterKind, CharacterLayout, TaggerLayout
from pykernel._stored import stored_array
from pykernel._types import Indices, Integers
from pykernel.segment.base import Segmenter, character_tables
from pykernel.segment.corpus import GAP, Corpus

SYMBOL_BITS = 16

# A symbol's type is its class, such as "a Latin word"; or else SYMBOL_CLASSES plus its character's
# kind; or, for the characters of dates and times, the number after those.
SYMBOL_CLASSES = TaggerLayout.SYMBOL_CLASSES
PUNCTUATION_TYPE = SYMBOL_CLASSES + CharacterKind.PUNCTUATION
DATE_TYPE = SYMBOL_CLASSES + CharacterKind.SPACE + 1
DATE_CHARACTERS = "年月日时分秒"

# A pair of types is numbered first · TYPES + second. One symbol twice, as in 看看, comes after all.
REPEATED = TaggerLayout.TYPES * TaggerLayout.TYPES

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


@dataclass(frozen=True)
class Family:
    """Patterns of one sort. One that begins at unit i speaks about units i + offsets."""

    ids: Integers  # the pattern that begins at each place of the corpus, or -1
    size: int
    offsets: range

    @property
    def n_features(self) -> int:
        """One for each pattern at each offset."""
        return self.size * len(self.offsets)


@dataclass(frozen=True)
class Grams:
    """The runs of n symbols that the corpus or the dictionary holds."""

    keys: NDArray[np.uint64]  # sorted
    ids: Indices  # the gram that begins at each place of the corpus
    classes: Integers  # each gram's word class; 0 if it is no word
    held_out_classes: Integers  # at each place, as the other folds of the corpus see it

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
    """The grams of `length` symbols, and their word classes."""
    n_places = len(corpus.symbols)
    listed_keys, listed_ranks = dictionary.of_length(length)
    keys, all_ids = np.unique(
        np.concatenate([_keys(corpus.symbols, length), listed_keys]), return_inverse=True
    )
    ids = all_ids[:n_places]
    listed_ids = all_ids[n_places:]
    ranks = np.zeros(len(keys), np.int16)
    np.maximum.at(ranks, listed_ids, listed_ranks.astype(np.int16))
    is_word = corpus.is_word(length)

    def count(grams: Indices) -> Indices:
        return np.bincount(grams, minlength=len(keys))

    word_counts = count(ids[is_word])
    gram_counts = count(ids)

    # Every word of the corpus is in the corpus's own word list, so a model trained with that list
    # would trust it blindly. Each fold sees only the list of the others, as new text will.
    held_out_usages = np.empty(n_places, np.int16)
    for fold in range(FOLDS):
        part = slice(n_places * fold // FOLDS, n_places * (fold + 1) // FOLDS)
        fold_ids = ids[part]
        other_word_counts = word_counts - count(fold_ids[is_word[part]])
        other_gram_counts = gram_counts - count(fold_ids)
        held_out_usages[part] = _usages(other_word_counts[fold_ids], other_gram_counts[fold_ids])

    classes = _usages(word_counts, gram_counts) + USAGES * ranks
    held_out_classes = held_out_usages + USAGES * ranks[ids]
    return Grams(keys, ids, classes, held_out_classes)


def symbol_types(segmenter: Segmenter) -> NDArray[np.int16]:
    """Each symbol's type. csrc/core/text/characters.hpp has an example of the tables it reads."""
    tables = character_tables(segmenter)
    page_of = stored_array(tables, "character_pages", np.uint16)
    changes = stored_array(tables, "character_changes", np.uint32)
    pages = changes.reshape(-1, CharacterLayout.PAGE_SIZE)
    n_pages = (1 << SYMBOL_BITS) // CharacterLayout.PAGE_SIZE
    kinds = pages[page_of[:n_pages]].ravel() >> CharacterLayout.KIND_SHIFT

    kinds = np.minimum(kinds, CharacterKind.SPACE)  # the kinds from SPACE on share one type
    types: NDArray[np.int16] = (SYMBOL_CLASSES + kinds).astype(np.int16)
    types[:SYMBOL_CLASSES] = range(SYMBOL_CLASSES)
    types[[ord(char) for char in DATE_CHARACTERS]] = DATE_TYPE
    return types


def type_pairs(corpus: Corpus, types: NDArray[np.int16]) -> Family:
    """The family whose patterns are the types of two symbols in a row."""
    first = corpus.symbols
    second = np.roll(corpus.symbols, -1)
    is_repeated = (first == second) & (first != GAP)
    ids = np.where(is_repeated, REPEATED, types[first] * TaggerLayout.TYPES + types[second])
    return Family(ids, REPEATED + 1, PAIR_OFFSETS)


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
