"""Word vectors from the SVD of positive PMI (Levy and Goldberg 2014)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from pykernel._sparse import Csr
from pykernel._types import Floats, Integers, SparseMatrix
from pykernel.features.cooccurrence import Cooccurrence
from pykernel.features.matcher import Matcher
from pykernel.features.stream import WordStream
from pykernel.features.vector_tables import pack_vectors
from pykernel.segment import Segmenter

if TYPE_CHECKING:
    from pykernel._container import Tables

# These were chosen by few-example accuracy on training texts of tnews, intents, fudan and shopping.
WINDOW = 70  # words that count as together; 25 did worse on topics
CONTEXTS = 10_000  # the commonest words, against which all are counted; twice as many did no better
SINGULAR_POWER = 0.5  # of the singular values, by which each dimension is scaled

# These bound the time and the memory.
BASIS_WORDS = 10_000  # the commonest words' rows give the SVD's basis, and all are projected on it
LARGE_CORPUS = 5_000_000  # words: past this, a pair that is seen once is left out
SAMPLE_TEXTS = 20_000  # from which to take the mean

LONGEST_WORD = 30  # characters


class Sizes(NamedTuple):
    dimensions: int
    max_words: int
    min_count: int


def train_tables(
    texts: Iterable[str], sizes: Sizes, segmenter: Segmenter, n_jobs: int | None
) -> Tables:
    stream = _common_words(Matcher.of(segmenter=segmenter).stream(texts, n_jobs), sizes)
    windows = stream._replace(starts=_window_starts(stream.starts))
    counter = Cooccurrence(
        against=set(stream.words[:CONTEXTS]),
        min_count=1 + (len(stream.ids) > LARGE_CORPUS),
        segmenter=segmenter,
        n_jobs=n_jobs,
    ).fit(windows)
    idf = np.log((1 + windows.n_texts) / counter.frequencies_)
    vectors = _project(_positive_pmi(counter.counts_), sizes.dimensions)

    occurrences = windows.occurrences().to_matrix()
    sample = occurrences[:: 1 + windows.n_texts // SAMPLE_TEXTS]
    spelt = [stream.spellings.get(word, word) for word in stream.words]
    return pack_vectors(spelt, vectors, idf, sample, segmenter)


def _common_words(stream: WordStream, sizes: Sizes) -> WordStream:
    """Only the words that are to get a vector, numbered from the commonest."""
    counts = np.bincount(stream.ids, minlength=len(stream.words))
    by_count = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= sizes.min_count)]
    kept = [i for i in by_count.tolist() if _is_word(stream.words[i])][: sizes.max_words]
    if len(kept) < 2:
        raise ValueError(
            f"fewer than two words occur {sizes.min_count} times: lower min_count, or add text"
        )
    numbers = np.full(len(counts), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    ids = numbers[stream.ids]
    dropped = np.flatnonzero(ids < 0)
    starts = stream.starts - np.searchsorted(dropped, stream.starts)
    return WordStream([stream.words[i] for i in kept], stream.spellings, ids[ids >= 0], starts)


def _is_word(word: str) -> bool:
    return word[0].isalpha() and len(word) <= LONGEST_WORD


def _window_starts(starts: Integers) -> NDArray[np.int64]:
    """Parts each text evenly into runs of about WINDOW words. An empty text gives none."""
    lengths = np.diff(starts)
    n_windows = np.maximum(np.rint(lengths / WINDOW).astype(np.int64), lengths > 0)
    texts = np.repeat(np.arange(len(lengths)), n_windows)
    ranks = np.arange(len(texts)) - np.repeat(np.cumsum(n_windows) - n_windows, n_windows)
    return np.append(starts[texts] + lengths[texts] * ranks // n_windows[texts], starts[-1])


def _positive_pmi(counts: SparseMatrix) -> SparseMatrix:
    """max(0, log P(context | word) / P(context))"""
    values = counts.data.astype(np.float32)
    width = min(counts.shape[1], CONTEXTS)
    pmi = Csr(counts.indptr, counts.indices.copy(), values, width).to_matrix()
    word_totals = pmi @ np.ones(width, np.float32)
    context_totals = pmi.T @ np.ones(counts.shape[0], np.float32)
    pmi.data /= np.repeat(word_totals, np.diff(pmi.indptr))
    pmi.data /= (context_totals / context_totals.sum())[pmi.indices]
    np.log(np.maximum(pmi.data, 1, out=pmi.data), out=pmi.data)
    pmi.eliminate_zeros()
    return pmi


def _project(pmi: SparseMatrix, dimensions: int) -> Floats:
    """U · Σ^SINGULAR_POWER, as pmi · V · Σ^(SINGULAR_POWER - 1)."""
    common = pmi[:BASIS_WORDS].toarray()  # a fifth of it is filled, so BLAS is the faster
    rank = min(dimensions, *common.shape)
    _, singular, basis = randomized_svd(common, rank, n_iter=2, random_state=0)
    is_real = singular > 1e-4 * singular[0]  # not rounding noise
    if not is_real.any():
        raise ValueError("no words occur together more than others do: give more varied text")
    projection = basis[is_real].T * singular[is_real] ** (SINGULAR_POWER - 1)
    return np.vstack([common @ projection, pmi[BASIS_WORDS:] @ projection], dtype=np.float32)
