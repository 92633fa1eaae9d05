"""Finding listed words and phrases in texts, with the negators and degree words around them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._core import EntryFlag
from pykernel._types import Floats, Integers
from pykernel.features.constructions import PAIR, constructions, flags_of_term
from pykernel.features.stream import WordStream
from pykernel.segment import Segmenter, default_segmenter

if TYPE_CHECKING:
    from pykernel._container import State, Tables

BATCH = 20_000  # texts that a stream holds at once
TRAILING_FLAGS = EntryFlag.TRAILING | EntryFlag.CLOSING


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
    opens_paragraph: NDArray[np.uint8]  # 1 for a paragraph's first


class Mentions(NamedTuple):
    """Each occurrence of a term, in order."""

    texts: Integers
    sentences: Integers
    places: Integers  # among the text's words
    starts: Integers
    ends: Integers
    terms: Integers
    plain: Floats  # how strongly it says the term
    reversed: Floats  # and the opposite


def fold(words: Iterable[str], segmenter: Segmenter | None = None) -> list[str]:
    """The words in simplified script, half width and lower case, as matchers know them."""
    return _core.fold_words(segmenter or default_segmenter(), words)


class Matcher:
    """Immutable. A term matches whole words of the segmenter's, one or several.

    csrc/core/lexicon/matcher.hpp works through the tables. Entry 0 is any other word, then come
    the terms, and then the modifiers that are no term.
    """

    def __init__(self, segmenter: Segmenter, tables: Tables, n_terms: int) -> None:
        self.segmenter = segmenter
        self.n_terms = n_terms
        self.core = _core.Matcher(segmenter, tables)
        self._tables = tables

    @classmethod
    def of(
        cls,
        terms: Iterable[str] = (),
        modifiers: Modifiers | None = None,
        window: ModifierWindow | None = None,
        segmenter: Segmenter | None = None,
    ) -> Self:
        """The terms are folded and distinct, and are numbered from 0."""
        segmenter = segmenter or default_segmenter()
        if not isinstance(segmenter, Segmenter):
            raise TypeError(f"segmenter must be one of pykernel's, not {segmenter!r}")
        negators, degrees, contrasts = modifiers or Modifiers()
        factors = dict(zip(fold(degrees, segmenter), degrees.values(), strict=True))

        flags = dict.fromkeys(terms, EntryFlag.TERM)
        n_terms = len(flags)
        pairs = _add_pairs(flags) if modifiers else []
        if modifiers:
            _add_constructions(flags, n_terms)
        for word in factors:
            flags.setdefault(word, 0)
        for word in fold(negators, segmenter):
            flags[word] = EntryFlag.NEGATOR | flags.get(word, 0) & TRAILING_FLAGS
        flags |= dict.fromkeys(fold(contrasts, segmenter), EntryFlag.CONTRAST)
        tables = _core.build_matcher(segmenter, flags, factors, pairs, window or ModifierWindow())
        return cls(segmenter, tables, n_terms)

    def survey(self, texts: Iterable[str]) -> tuple[Sentences, Mentions]:
        sentences, mentions = self.core.survey(texts)
        return _sentences(sentences), _mentions(mentions)

    def mentions(self, texts: Iterable[str]) -> Mentions:
        _, mentions = self.core.survey(texts)
        return _mentions(mentions)

    def stream(self, texts: Iterable[str], n_jobs: int | None = 1) -> WordStream:
        """Reads the texts a few at a time, and keeps none. Personal details are redacted."""
        remaining = _core.iter_texts(texts)
        batches = iter(lambda: tuple(islice(remaining, BATCH)), ())
        found = self.core.number_words(batches, n_jobs)
        pairs = zip(found.words, found.spellings, strict=True)
        spellings = {word: spelt for word, spelt in pairs if spelt != word}
        return WordStream(found.words, spellings, np.asarray(found.ids), np.asarray(found.starts))

    def to_state(self) -> State:
        """Without the segmenter."""
        return {"tables": self._tables, "n_terms": self.n_terms}

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        return cls(segmenter, state["tables"], state["n_terms"])


def _add_pairs(flags: dict[str, int]) -> list[tuple[int, int, int]]:
    """Add the halves of the pairs. Gives the entries of each one's subject, scale and term."""
    pairs = [found for term in flags if "~" in term and (found := PAIR.fullmatch(term))]
    for pair in pairs:
        subject, scale = pair.groups()
        flags[subject] = flags.get(subject, 0) | EntryFlag.SUBJECT
        flags[scale] = flags.get(scale, 0) | EntryFlag.SCALE
    entries = {word: entry for entry, word in enumerate(flags, 1)}
    return [(entries[pair[1]], entries[pair[2]], entries[pair[0]]) for pair in pairs]


def _add_constructions(flags: dict[str, int], n_terms: int) -> None:
    for term in islice(flags, n_terms):
        flags[term] |= flags_of_term(term)
    for word, added in constructions().items():
        # A negator is no term, even to a model whose terms are all the words of a corpus.
        flags[word] = added if added & EntryFlag.NEGATOR else flags.get(word, 0) | added


def _sentences(found: _core.SentenceArrays) -> Sentences:
    return Sentences(
        texts=np.asarray(found.texts),
        starts=np.asarray(found.starts),
        ends=np.asarray(found.ends),
        opens_paragraph=np.asarray(found.opens_paragraph),
    )


def _mentions(found: _core.MentionArrays) -> Mentions:
    return Mentions(
        texts=np.asarray(found.texts),
        sentences=np.asarray(found.sentences),
        places=np.asarray(found.places),
        starts=np.asarray(found.starts),
        ends=np.asarray(found.ends),
        terms=np.asarray(found.terms),
        plain=np.asarray(found.plain),
        reversed=np.asarray(found.reversed),
    )
