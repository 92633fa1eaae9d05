"""Cut sentences as one stream of symbols, each tagged B, M, E or S.

A unit is tagged as the beginning, the middle or the end of a word, or as a single-unit word. This
is the character tagging of Xue (2003), "Chinese word segmentation as character tagging".
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._types import Mask
from pykernel.segment.base import Segmenter
from pykernel.segment.symbol_types import parted_pairs, symbol_types, type_pairs

BEGIN = _core.TaggerLayout.BEGIN
MIDDLE = _core.TaggerLayout.MIDDLE
END = _core.TaggerLayout.END
SINGLE = _core.TaggerLayout.SINGLE
N_TAGS = 4

# Which tag may follow which, indexed [from, to].
FOLLOWS = np.zeros((N_TAGS, N_TAGS), bool)
FOLLOWS[np.ix_([BEGIN, MIDDLE], [MIDDLE, END])] = True  # within a word
FOLLOWS[np.ix_([END, SINGLE], [BEGIN, SINGLE])] = True  # between words

GAP = _core.TaggerLayout.GAP  # the symbol for white space, and for the edges of a text
MARGIN = 4  # gaps between sentences: no pattern reaches across so many


@dataclass(frozen=True)
class Corpus:
    """The stream. With _ for a gap, the sentences [我, 爱, 北京] and [你好] are

    symbols  _  _  _  _  我 爱 北 京 _  _  _  _  你 好 _  _  _  _        starts   4 12
    tags     S  S  S  S  S  S  B  E  S  S  S  S  B  E  S  S  S  S        lengths  4 2
    """

    symbols: NDArray[np.uint16]
    tags: NDArray[np.int32]
    starts: NDArray[np.int64]  # where each sentence begins in the stream
    lengths: NDArray[np.int64]
    words: set[str]

    @classmethod
    def read(cls, sentences: Iterable[Sequence[str]], segmenter: Segmenter) -> Self:
        """`segmenter` only finds the units."""
        joined = _join(sentences)
        units = _core.split_units(segmenter, joined.texts)
        lengths = np.asarray(units.counts)
        sentence_of = np.repeat(np.arange(len(joined.texts)), lengths)  # of each unit
        places = np.arange(len(sentence_of)) + MARGIN * (sentence_of + 1)
        symbols = np.full(places[-1] + 1 + MARGIN, GAP, np.uint16)
        symbols[places] = units.symbols

        # These count characters from the start of the first text.
        text_starts = np.cumsum([0, *map(len, joined.texts)])
        unit_ends = np.asarray(units.ends) + text_starts[sentence_of]
        word_ends = np.cumsum(joined.word_lengths)

        ends_word = parted_pairs()[type_pairs(symbols, symbol_types(segmenter))]
        ends_word[places] |= np.isin(unit_ends, word_ends, kind="table")
        first_units = np.cumsum(lengths) - lengths
        return cls(symbols, _tags(ends_word), places[first_units], lengths, joined.words)

    def framed(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The places and lengths of the sentences, each with a gap on both sides.

        A sentence's edges are then like any other gap.
        """
        lengths = self.lengths + 2
        firsts = np.cumsum(lengths) - lengths
        shifts = self.starts - 1 - firsts  # from a place in the result to its place in the stream
        places = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        return places, lengths

    def is_word(self, length: int) -> Mask:
        """Whether a word of this length, two or more, begins at each place."""
        found: Mask = self.tags == BEGIN
        for offset in range(1, length):
            expected = END if offset == length - 1 else MIDDLE
            found &= np.roll(self.tags, -offset) == expected
        return found


def _tags(ends_word: Mask) -> NDArray[np.int32]:
    begins_word = np.roll(ends_word, 1)
    tags = np.full(len(ends_word), MIDDLE, np.int32)
    tags[begins_word] = BEGIN
    tags[ends_word] = END
    tags[begins_word & ends_word] = SINGLE
    return tags


class _Joined(NamedTuple):
    texts: list[str]  # the sentences that are not empty
    word_lengths: list[int]  # of all their words, in order
    words: set[str]


def _join(sentences: Iterable[Sequence[str]]) -> _Joined:
    joined = _Joined(texts=[], word_lengths=[], words=set())
    for number, sentence in enumerate(sentences):
        if isinstance(sentence, str):
            raise TypeError(f"sentence {number} is a str, not a list of words: split it first")
        try:
            words = list(sentence)
            text = "".join(words)
        except TypeError as error:
            raise TypeError(f"sentence {number} must be a list of str: {error}") from None
        if text:
            joined.texts.append(text)
            joined.word_lengths.extend(map(len, words))
            joined.words.update(words)
    if not joined.texts:
        raise ValueError("there is nothing to train on: no sentence has a word")
    return joined
