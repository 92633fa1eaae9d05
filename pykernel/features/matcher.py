"""Finding listed words and phrases in texts, with the negators and degree words around them."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.segment import Segmenter, default_segmenter

Integers = NDArray[np.int64]

_TERM, _NEGATOR, _CONTRAST = 1, 2, 4  # as in csrc/core/lexicon/matcher.hpp
BATCH = 20_000  # texts that a stream holds at once


class ModifierWindow(NamedTuple):
    """How far modifiers act, in words. The default is not at all."""

    before: int = 0
    after: int = 0  # for degree words
    negating: int = 0  # the same for negators
    decay: float = 1  # of a modifier's effect, with each word between
    contrast: float = 0  # taken from the terms before 但是, and given to those after
    once: bool = False  # only a term's first mention counts


class Modifiers(NamedTuple):
    negators: Collection[str] = ()
    degrees: Mapping[str, float] = {}
    contrasts: Collection[str] = ()


class Sentences(NamedTuple):
    texts: Integers
    starts: Integers
    ends: Integers
    open_paragraphs: Integers  # 1 for a paragraph's first


class Mentions(NamedTuple):
    """Each occurrence of a term, in order."""

    texts: Integers
    sentences: Integers
    places: Integers  # among the text's words
    starts: Integers
    ends: Integers
    terms: Integers
    plain: NDArray[np.float32]  # how strongly it says the term
    reversed: NDArray[np.float32]  # and the opposite


class Stream(NamedTuple):
    """Texts as word numbers. Text i is ids[starts[i] : starts[i + 1]]."""

    words: list[str]  # folded
    spellings: dict[str, str]  # of the words that most of the texts write otherwise, such as 著名
    ids: NDArray[np.int32]
    starts: Integers

    def owners(self) -> Integers:
        """The text of each of the ids."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def presence(self) -> Any:
        """CSR, (texts, words): 1 where a text holds a word."""
        from scipy.sparse import csr_array

        shape = len(self.starts) - 1, len(self.words)
        matrix = csr_array(
            (np.ones(len(self.ids), np.float32), self.ids.copy(), self.starts.copy()), shape
        )
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix


def fold(words: Iterable[str], segmenter: Segmenter | None = None) -> list[str]:
    """The words in simplified script, half width and lower case, as matchers know them."""
    return _core.fold_words(segmenter or default_segmenter(), words)


class Matcher:
    """Immutable. A term matches whole words of the segmenter's, one or several."""

    def __init__(self, segmenter: Segmenter, tables: dict[str, Any], n_terms: int) -> None:
        self.segmenter, self._tables, self.n_terms = segmenter, tables, n_terms
        self._core = _core.Matcher(segmenter, tables)

    @classmethod
    def of(
        cls,
        terms: Iterable[str] = (),
        modifiers: Modifiers | None = None,
        reach: ModifierWindow | None = None,
        segmenter: Segmenter | None = None,
    ) -> Self:
        """The terms are folded and distinct, and are numbered from 0."""
        segmenter = segmenter or default_segmenter()
        if not isinstance(segmenter, Segmenter):
            raise TypeError(f"segmenter must be one of pykernel's, not {segmenter!r}")
        flags = dict.fromkeys(terms, _TERM)
        n_terms, (negators, degrees, contrasts) = len(flags), modifiers or Modifiers()
        factors = dict(zip(fold(degrees, segmenter), degrees.values(), strict=True))
        flags |= {word: flags.get(word, 0) for word in factors}
        flags |= dict.fromkeys(fold(negators, segmenter), _NEGATOR)
        flags |= dict.fromkeys(fold(contrasts, segmenter), _CONTRAST)
        tables = _core.build_matcher(segmenter, flags, factors, reach or ModifierWindow())
        return cls(segmenter, tables, n_terms)

    def pad(self, plain: NDArray[Any], reversed: NDArray[Any]) -> NDArray[np.float32]:
        """The weights for `score`, from two arrays of (terms, columns)."""
        weights = np.zeros((self._core.n_entries, 2, plain.shape[1]), np.float32)
        weights[1 : self.n_terms + 1] = np.stack([plain, reversed], axis=1)
        return weights

    def unpad(self, weights: Any) -> NDArray[np.float32]:
        """(terms, 2, columns)"""
        rows = np.asarray(weights).reshape(self._core.n_entries, 2, -1)
        return rows[1 : self.n_terms + 1]

    def score(
        self,
        texts: Iterable[str],
        weights: Any,
        n_jobs: int | None = 1,
        terms: _core.LinearScorer | None = None,
    ) -> NDArray[np.float64]:
        """(texts, columns): the sums of the mentions' weights, plain and reversed.

        `terms` adds its scores of the same words.
        """
        scores = np.asarray(self._core.score(texts, weights, terms, n_jobs))
        return scores.reshape(-1, np.size(weights) // (2 * self._core.n_entries))

    def weigh(self, mentions: Mentions, weights: Any) -> NDArray[np.float64]:
        """(mentions, columns): what each adds to `score`."""
        rows = self.unpad(weights).take(mentions.terms, axis=0).astype(float)
        plain, reversed = mentions.plain[:, None], mentions.reversed[:, None]
        return np.asarray(plain * rows[:, 0] + reversed * rows[:, 1])

    def survey(self, texts: Iterable[str]) -> tuple[Sentences, Mentions]:
        sentences, found = self._core.survey(texts)
        mentions = Mentions._make(np.asarray(getattr(found, name)) for name in Mentions._fields)
        parts = sentences.texts, sentences.starts, sentences.ends, sentences.opens_paragraph
        return Sentences._make(np.asarray(part, np.int64) for part in parts), mentions

    def stream(self, texts: Iterable[str], n_jobs: int | None = 1) -> Stream:
        """Reads the texts a few at a time, and keeps none. Personal details are redacted."""
        remaining = _core.iter_texts(texts)
        batches = iter(lambda: tuple(islice(remaining, BATCH)), ())
        found = self._core.number_words(batches, n_jobs)
        words, usual = found.words, found.spellings
        spellings = {word: spelt for word, spelt in zip(words, usual, strict=True) if spelt != word}
        return Stream(words, spellings, np.asarray(found.ids), np.asarray(found.starts))

    def to_state(self) -> dict[str, Any]:
        """Without the segmenter."""
        return {"tables": self._tables, "n_terms": self.n_terms}
