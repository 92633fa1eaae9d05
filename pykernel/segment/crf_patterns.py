"""The segmenter's features: patterns of symbols, each with weights for the units around it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import GAP, Corpus

# These mirror csrc/core/text/units.hpp and csrc/core/segment/crf_tagger.cpp.
SYMBOL_CLASSES = 9
PUNCTUATION = SYMBOL_CLASSES + 3  # a type
TYPES = 16
REPEATED = TYPES * TYPES

# A word is described by how the corpus uses it and by how often the dictionary has seen it.
USAGES = 9
FREQUENCIES = (4, 30, 300)
WORD_CLASSES = USAGES * (len(FREQUENCIES) + 2)
FOLDS = 10


@dataclass(frozen=True)
class Family:
    """Patterns of one sort. One that begins at unit i speaks about units i + offsets."""

    ids: NDArray[Any]  # the pattern that begins at each place of the corpus, or -1
    size: int
    offsets: range


@dataclass(frozen=True)
class Grams:
    """The runs of n symbols that the corpus or the dictionary holds."""

    keys: NDArray[np.uint64]  # sorted
    ids: NDArray[np.intp]  # the gram that begins at each place of the corpus
    classes: NDArray[Any]  # each gram's word class; 0 if it is no word
    held_out_classes: NDArray[Any]  # at each place, as the other folds of the corpus see it

    def family(self, offsets: range) -> Family:
        ids = np.where(self.held_out_classes > 0, self.held_out_classes, -1)
        return Family(ids, WORD_CLASSES, offsets)


class WordList:
    """Dictionary words as symbols."""

    def __init__(self, words: Iterable[str] | Mapping[str, float], segmenter: Segmenter) -> None:
        frequencies = list(words.values()) if isinstance(words, Mapping) else 1
        units = _core.split_units(segmenter, words)
        self._symbols = np.asarray(units.symbols)
        self._lengths = np.asarray(units.counts)
        self._ranks = np.broadcast_to(1 + np.digitize(frequencies, FREQUENCIES), len(self._lengths))

    def of_length(self, length: int) -> tuple[NDArray[np.uint64], NDArray[Any]]:
        """Keys, and frequency ranks from 1."""
        chosen = self._lengths == length
        starts = np.cumsum(self._lengths) - self._lengths
        return _keys(self._symbols, length)[starts[chosen]], self._ranks[chosen]


def find_grams(corpus: Corpus, dictionary: WordList, length: int) -> Grams:
    listed_keys, listed_ranks = dictionary.of_length(length)
    places = len(corpus.symbols)
    keys, ids = np.unique(
        np.concatenate([_keys(corpus.symbols, length), listed_keys]), return_inverse=True
    )
    ranks = np.zeros(len(keys), np.int16)
    np.maximum.at(ranks, ids[places:], listed_ranks.astype(np.int16))
    ids, is_word = ids[:places], corpus.is_word(length)

    def count(part: slice) -> NDArray[np.intp]:
        """For each gram: its uses as a word, and in all."""
        found = ids[part][is_word[part]], ids[part]
        return np.stack([np.bincount(each, minlength=len(keys)) for each in found])

    # Every word of the corpus is in the corpus's own word list, so a model trained with that list
    # would trust it blindly. Each fold sees only the list of the others, as new text will.
    totals = count(slice(None))
    held_out = np.empty(places, np.int16)
    for fold in range(FOLDS):
        part = slice(places * fold // FOLDS, places * (fold + 1) // FOLDS)
        held_out[part] = _usage(*(totals - count(part))[:, ids[part]])
    return Grams(keys, ids, _usage(*totals) + USAGES * ranks, held_out + USAGES * ranks[ids])


def symbol_types(segmenter: Segmenter) -> NDArray[np.int16]:
    """Each symbol's type: its class, or its character's kind."""
    pages = np.asarray(segmenter._tables["character_pages"])
    changes = np.asarray(segmenter._tables["character_changes"]).reshape(-1, 128)
    kinds = changes[pages[: 0x10000 // 128]].ravel() >> 24
    types: NDArray[np.int16] = (SYMBOL_CLASSES + np.minimum(kinds, 4)).astype(np.int16)
    types[:SYMBOL_CLASSES] = range(SYMBOL_CLASSES)
    types[[ord(char) for char in "年月日时分秒"]] = SYMBOL_CLASSES + 5
    return types


def type_pairs(corpus: Corpus, types: NDArray[np.int16]) -> Family:
    first, second = corpus.symbols, np.roll(corpus.symbols, -1)
    repeated = (first == second) & (first != GAP)
    ids = np.where(repeated, REPEATED, types[first] * TYPES + types[second])
    return Family(ids, REPEATED + 1, range(-1, 3))


def _keys(symbols: NDArray[Any], length: int) -> NDArray[np.uint64]:
    keys = np.zeros(len(symbols), np.uint64)
    for offset in range(length):
        keys |= np.roll(symbols, -offset).astype(np.uint64) << np.uint64(16 * offset)
    return keys


def _usage(as_word: NDArray[Any], in_all: NDArray[Any]) -> NDArray[Any]:
    """0 if never a word; else how reliably it is one, and whether that rests on few uses."""
    reliability = np.digitize(as_word / np.maximum(in_all, 1), (0.2, 0.55, 0.9))
    return np.where(as_word > 0, 1 + reliability + 4 * (as_word > 2), 0)
