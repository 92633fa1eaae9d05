"""Estimates the segmenter's HMM."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pykernel import _core
from pykernel._checks import require_positive
from pykernel._types import Doubles, Indices, Integers, Mask
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import BEGIN, END, FOLLOWS, GAP, MIDDLE, N_TAGS, SINGLE, Corpus
from pykernel.segment.symbol_types import PUNCTUATION_TYPE, symbol_types
from pykernel.segment.tagger_tables import OWN_POSITION, ROW_WEIGHTS, compile_tables
from pykernel.sequence.hmm import HMM
from pykernel.sequence.lattice import split_steps
from pykernel.sequence.markov import normalized
from pykernel.sequence.training import Progress

if TYPE_CHECKING:
    from pykernel._container import Tables

# Table units to a nat, set by judgement. More would round less, but clip large weights sooner.
SCALE = 64

# Baum-Welch's first guess. These are set by judgement, and steer which local optimum it finds.
MIDDLE_ODDS = 0.2  # of M against E as the next tag: lower favours words of two units
BASE_SHARE = 0.01  # of a symbol's count goes to B and to E, wherever it stands
SEPARATOR_SHARE = 0.3  # of a separator's count goes to S: higher leaves less of S for real words

# These need only be tiny.
EMPTY_STATE_COUNT = 1e-9  # spares a state that emits nothing a division by zero
LEAST_PROBABILITY = 1e-30  # keeps a logarithm finite


def counted_tables(
    sentences: Iterable[Sequence[str]], characters: Segmenter, smoothing: float
) -> Tables:
    """An HMMSegmenter's tables, from cut sentences. `characters` gives its character table."""
    corpus = Corpus.read(sentences, characters)
    places, lengths = corpus.framed()
    symbols, ids = np.unique(corpus.symbols[places], return_inverse=True)
    hmm = HMM(N_TAGS, smoothing=require_positive("smoothing", smoothing))
    hmm.fit(split_steps(ids, lengths), split_steps(corpus.tags[places], lengths))
    return _compile(hmm, symbols, characters, corpus.words)


def baum_welch_tables(
    texts: Iterable[str], characters: Segmenter, max_iterations: int, progress: Progress | None
) -> Tables:
    """The same from raw texts."""
    sentences = ([text] for text in _core.as_texts(texts))  # their tags are not used
    corpus = Corpus.read(sentences, characters)
    places, lengths = corpus.framed()
    symbols, ids = np.unique(corpus.symbols[places], return_inverse=True)
    types = symbol_types(characters)[symbols]
    is_separator = (symbols == GAP) | (types == PUNCTUATION_TYPE)

    start = np.eye(N_TAGS)[SINGLE]  # every framed text begins with a gap
    transitions = FOLLOWS.astype(float)
    transitions[:, MIDDLE] *= MIDDLE_ODDS
    emissions = _first_emissions(ids, is_separator)
    hmm = HMM.from_probabilities(
        start, normalized(transitions), emissions, max_iterations=max_iterations
    )
    hmm.refine(split_steps(ids, lengths), progress)
    return _compile(hmm, symbols, characters, vocabulary=())


def _first_emissions(ids: Indices, is_separator: Mask) -> Doubles:
    """A separator is a word. What follows one begins a word, and what precedes one ends it."""
    at_separator = is_separator[ids]
    follows_separator = np.roll(at_separator, 1)
    precedes_separator = np.roll(at_separator, -1)
    totals = np.bincount(ids)

    counts = np.empty((N_TAGS, len(totals)))
    counts[BEGIN] = totals * BASE_SHARE + np.bincount(ids, follows_separator)
    counts[END] = totals * BASE_SHARE + np.bincount(ids, precedes_separator)
    counts[MIDDLE] = totals
    counts[SINGLE] = np.sqrt(counts[BEGIN] * counts[END])  # it both begins and ends a word
    counts[:, is_separator] = 0
    counts[SINGLE, is_separator] = totals[is_separator] * SEPARATOR_SHARE
    counts[~counts.any(axis=1)] = EMPTY_STATE_COUNT
    return normalized(counts)


def _compile(
    hmm: HMM, symbols: Integers, characters: Segmenter, vocabulary: Iterable[str]
) -> Tables:
    """An HMM is a CRF whose only weights are each symbol's, for its own position."""
    emissions = np.log(hmm.emissions_ + LEAST_PROBABILITY) * SCALE
    transitions = np.log(hmm.transitions_ + LEAST_PROBABILITY) * SCALE
    weights = np.zeros((len(symbols), ROW_WEIGHTS))
    weights[:, OWN_POSITION] = (emissions[:SINGLE] - emissions[SINGLE]).T
    return compile_tables(characters, vocabulary, SCALE, transitions, symbols, weights)
