"""Trains the tagger's CRF, and packs it as csrc/core/segment/pos_tagger.hpp describes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._types import Reals
from pykernel.segment.families import by_family, features_at
from pykernel.segment.pos_corpus import TaggedCorpus
from pykernel.segment.pos_patterns import WORD_OFFSETS, Patterns, find_patterns
from pykernel.sequence.training import LEARNT, Settings, Watcher, train_crf

if TYPE_CHECKING:
    from pykernel._container import Tables

# Table units to a nat. A weight takes one byte, so a row's weights span 21 nats. Set by judgement.
SCALE = 12
MAX_WEIGHT = 127


def train_tables(corpus: TaggedCorpus, settings: Settings, watcher: Watcher | None) -> Tables:
    n_tags = len(corpus.tags)
    patterns = find_patterns(corpus)
    places = corpus.places()
    features = features_at(places, patterns.families)
    kinds = np.full((n_tags + 1, n_tags + 1), LEARNT)
    fitted, transitions = train_crf(
        features, corpus.labels[places], corpus.lengths, None, kinds, settings, watcher
    )
    words, usages, pairs, listings, before, after, *affix_parts = by_family(
        fitted.reshape(-1, n_tags), patterns.families
    )

    # A common word's own row takes in those of its affixes. The last row is for no affix.
    affixes = np.concatenate([*affix_parts, np.zeros((1, 1, n_tags), np.float32)])
    own_affixes = patterns.affixes_of_words[patterns.common_words]
    words[:, WORD_OFFSETS.index(0)] += affixes[own_affixes, 0].sum(axis=1)

    word_numbers = np.zeros(len(corpus.keys), int)
    word_numbers[patterns.common_words] = 1 + np.arange(len(words))
    records = np.stack([word_numbers, patterns.usages.of_words, corpus.listings], axis=1)
    pair_numbers = np.zeros((n_tags + 1) ** 2, np.uint16)
    pair_numbers[patterns.pairs] = 1 + np.arange(len(pairs))
    return {
        **_core.build_pos_maps(corpus.keys, records.astype(np.uint16), patterns.affix_keys),
        "word_weights": _rows(_after_zeros(words)),
        "usage_weights": _rows(usages),
        "listing_weights": _rows(listings),
        "affix_weights": _rows(affixes),
        "pair_weights": _rows(_after_zeros(pairs)),
        "pair_numbers": pair_numbers,
        "context_weights": _rows(_after_zeros(np.concatenate([before, after]))),
        "context_numbers": _context_numbers(patterns, n_tags + 1),
        "usual_tags": patterns.usages.usual_tags.astype(np.uint8),
        "transitions": _rounded(transitions),
        "space_tag": np.array([_punctuation_tag(corpus)], np.uint8),
    }


def _context_numbers(patterns: Patterns, width: int) -> NDArray[np.uint16]:
    """(1 + ambiguous words, 2, width): each context's row, before the word and after it."""
    n_ambiguous = patterns.usages.is_ambiguous[patterns.common_words].sum()
    numbers = np.zeros((1 + n_ambiguous, 2, width), np.uint16)
    first_row = 1
    for side, codes in enumerate(patterns.contexts):
        numbers[1 + codes // width, side, codes % width] = first_row + np.arange(len(codes))
        first_row += len(codes)
    return numbers


def _after_zeros(weights: Reals) -> Reals:
    """Pattern 0 stands for none."""
    return np.pad(weights, ((1, 0), (0, 0), (0, 0)))


def _rows(weights: Reals) -> NDArray[np.int8]:
    """Only the differences within a row matter, so one that is too high is lowered."""
    excess = np.maximum(weights.max(axis=2, keepdims=True) - MAX_WEIGHT / SCALE, 0)
    padding = -weights.shape[2] % _core.PosLayout.LANES
    return np.pad(_rounded(weights - excess), ((0, 0), (0, 0), (0, padding)))


def _rounded(weights: Reals) -> NDArray[np.int8]:
    return np.rint(weights * SCALE).clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.int8)


def _punctuation_tag(corpus: TaggedCorpus) -> int:
    """The commonest tag of punctuation; or of all words, if there is none."""
    places = corpus.places()
    marks = places[corpus.is_punctuation[corpus.words[places]]]
    return int(np.bincount(corpus.labels[marks if len(marks) else places]).argmax())
