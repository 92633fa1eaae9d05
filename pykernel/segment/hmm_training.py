"""Estimates the segmenter's HMM."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_positive
from pykernel.segment.base import Segmenter
from pykernel.segment.corpus import BEGIN, END, FOLLOWS, GAP, MIDDLE, SINGLE, Corpus
from pykernel.segment.crf_patterns import PUNCTUATION, symbol_types
from pykernel.segment.tagger_tables import OWN_POSITION, compile_tables
from pykernel.sequence.hmm import HMM
from pykernel.sequence.lattice import split_steps
from pykernel.sequence.markov import normalized

SCALE = 64  # table units to a nat


def counted_tables(
    sentences: Iterable[Sequence[str]], characters: Segmenter, smoothing: float
) -> dict[str, Any]:
    corpus = Corpus.read(sentences, characters)
    places, lengths = corpus.framed()
    symbols, ids = np.unique(corpus.symbols[places], return_inverse=True)
    hmm = HMM(4, smoothing=require_positive("smoothing", smoothing))
    hmm.fit(split_steps(ids, lengths), split_steps(corpus.tags[places], lengths))
    return _compile(hmm, symbols, characters, corpus.words)


def baum_welch_tables(
    texts: Iterable[str],
    characters: Segmenter,
    max_iterations: int,
    progress: Callable[[int, float], object] | None,
) -> dict[str, Any]:
    corpus = Corpus.read(([text] for text in _core.as_texts(texts)), characters)
    places, lengths = corpus.framed()
    symbols, ids = np.unique(corpus.symbols[places], return_inverse=True)
    separates = (symbols == GAP) | (symbol_types(characters)[symbols] == PUNCTUATION)
    hmm = HMM.from_probabilities(
        np.eye(4)[SINGLE],
        normalized(FOLLOWS * [1, 0.2, 1, 1]),
        _first_emissions(ids, separates),
        max_iterations=max_iterations,
    )
    return _compile(hmm.refine(split_steps(ids, lengths), progress), symbols, characters, ())


def _first_emissions(ids: NDArray[np.intp], separates: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A separator is a word. What follows one begins a word, and what precedes one ends it."""
    follows, precedes = (np.roll(separates[ids], shift) for shift in (1, -1))
    totals = np.bincount(ids)
    counts = np.tile(totals * 0.01, (4, 1))
    counts[BEGIN] += np.bincount(ids, follows)
    counts[END] += np.bincount(ids, precedes)
    counts[MIDDLE] = totals
    counts[SINGLE] = np.sqrt(counts[BEGIN] * counts[END])
    counts[:, separates] = 0
    counts[SINGLE, separates] = totals[separates] * 0.3
    return normalized(counts + 1e-9 * ~counts.any(axis=1, keepdims=True))


def _compile(
    hmm: HMM, symbols: NDArray[Any], characters: Segmenter, vocabulary: Iterable[str]
) -> dict[str, Any]:
    emissions, transitions = (
        np.log(part + 1e-30) * SCALE for part in (hmm.emissions_, hmm.transitions_)
    )
    weights = np.zeros((len(symbols), 15))
    weights[:, OWN_POSITION] = (emissions[:SINGLE] - emissions[SINGLE]).T
    return compile_tables(characters, vocabulary, SCALE, transitions, symbols, weights)
