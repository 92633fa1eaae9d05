"""Cut sentences as one stream of symbols, each tagged B, M, E or S."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.segment.base import Segmenter

BEGIN, MIDDLE, END, SINGLE = range(4)
FOLLOWS = np.array([[0, 1, 1, 0], [0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1]], bool)  # [from, to]
GAP = 0  # the symbol for white space, and for the edges of a text
MARGIN = 4  # gaps between sentences: no pattern reaches across so many


@dataclass(frozen=True)
class Corpus:
    symbols: NDArray[np.uint16]
    tags: NDArray[np.int32]
    starts: NDArray[np.int64]  # where each sentence begins in the stream
    lengths: NDArray[np.int64]
    words: set[str]

    @classmethod
    def read(cls, sentences: Iterable[Sequence[str]], segmenter: Segmenter) -> Self:
        """`segmenter` only finds the units."""
        texts, word_lengths, words = _join(sentences)
        units = _core.split_units(segmenter, texts)
        lengths = np.asarray(units.counts)
        sentence_of = np.repeat(np.arange(len(texts)), lengths)
        places = np.arange(len(sentence_of)) + MARGIN * (sentence_of + 1)

        symbols = np.full(places[-1] + 1 + MARGIN, GAP, np.uint16)
        symbols[places] = units.symbols
        text_starts = np.cumsum([0, *map(len, texts)])
        is_last = symbols == GAP
        is_last[:-1] |= is_last[1:].copy()
        is_last[places] |= np.isin(
            np.asarray(units.ends) + text_starts[sentence_of], np.cumsum(word_lengths), kind="table"
        )
        is_first = np.roll(is_last, 1)
        tags = np.where(is_first, np.where(is_last, SINGLE, BEGIN), np.where(is_last, END, MIDDLE))
        starts = places[np.cumsum(lengths) - lengths]
        return cls(symbols, tags.astype(np.int32), starts, lengths, words)

    def framed(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The places and lengths of the sentences, each with a gap on both sides.

        A sentence's edges are then like any other gap.
        """
        lengths = self.lengths + 2
        firsts = np.cumsum(lengths) - lengths
        return np.repeat(self.starts - 1 - firsts, lengths) + np.arange(lengths.sum()), lengths

    def is_word(self, length: int) -> NDArray[np.bool_]:
        """Whether a word of this length, two or more, begins at each place."""
        found: NDArray[np.bool_] = self.tags == BEGIN
        for offset in range(1, length):
            found &= np.roll(self.tags, -offset) == (END if offset == length - 1 else MIDDLE)
        return found


def _join(sentences: Iterable[Sequence[str]]) -> tuple[list[str], list[int], set[str]]:
    texts: list[str] = []
    word_lengths: list[int] = []
    vocabulary: set[str] = set()
    for number, sentence in enumerate(sentences):
        if isinstance(sentence, str):
            raise TypeError(f"sentence {number} is a str, not a list of words: split it first")
        try:
            words = list(sentence)
            text = "".join(words)
        except TypeError as error:
            raise TypeError(f"sentence {number} must be a list of str: {error}") from None
        if text:
            texts.append(text)
            word_lengths.extend(map(len, words))
            vocabulary.update(words)
    if not texts:
        raise ValueError("there is nothing to train on: no sentence has a word")
    return texts, word_lengths, vocabulary
