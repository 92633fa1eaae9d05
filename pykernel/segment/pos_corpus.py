"""Tagged sentences as one stream of word numbers."""

import unicodedata
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._types import Indices, Mask
from pykernel.segment.base import Segmenter

MAX_TAGS = 255  # a tag takes one byte, and one more number stands for a sentence's edge
MAX_LISTINGS = 65_535
MARGIN = 2  # edges between sentences: no pattern reaches across more
EDGE = -1


@dataclass(frozen=True)
class TaggedCorpus:
    """Words that fold alike are one. The sentences 我/r 爱/v and 爱/vn, with _ for an edge, are

    words   _  _  0  1  _  _  1  _  _        lengths  2 1
    labels  _  _  0  1  _  _  2  _  _        tags     r v vn
    """

    words: NDArray[np.int32]
    labels: NDArray[np.int32]
    lengths: NDArray[np.int64]
    tags: tuple[str, ...]
    # Of each word, in the sentences or only in the dictionary:
    keys: NDArray[np.uint64]
    affix_keys: NDArray[np.uint64]  # (words, affixes)
    listings: NDArray[np.int32]  # its tag in the dictionary, numbered from 1; or 0
    is_punctuation: Mask

    @classmethod
    def read(
        cls,
        sentences: Iterable[Sequence[tuple[str, str]]],
        dictionary: Mapping[str, str],
        segmenter: Segmenter,
    ) -> Self:
        """`segmenter` only lends its way of folding. White space is left out."""
        if not isinstance(dictionary, Mapping):
            raise TypeError("the dictionary must map each word to a tag")
        spellings: dict[str, int] = {}
        tags: dict[str, int] = {}
        words = array("i", [EDGE] * MARGIN)
        labels = array("i", words)
        lengths = []
        for number, sentence in enumerate(sentences):
            pairs = _checked_pairs(sentence, number)
            if not pairs:
                continue
            words.extend([spellings.setdefault(word, len(spellings)) for word, _ in pairs])
            labels.extend([tags.setdefault(tag, len(tags)) for _, tag in pairs])
            words.extend([EDGE] * MARGIN)
            labels.extend([EDGE] * MARGIN)
            lengths.append(len(pairs))
        if not lengths:
            raise ValueError("there is nothing to train on: no sentence has a word")
        if len(tags) > MAX_TAGS:
            raise ValueError(
                f"there are {len(tags):,} tags, and the limit is {MAX_TAGS}: "
                "is each pair (word, tag), in that order?"
            )

        listed = [spellings.setdefault(word, len(spellings)) for word in dictionary]
        all_keys = np.asarray(_core.pos_keys(segmenter, spellings)).reshape(len(spellings), -1)
        keys, firsts, word_of = np.unique(all_keys[:, 0], return_index=True, return_inverse=True)
        listings = np.zeros(len(keys), np.int32)
        listings[word_of[listed]] = _numbered_listings(dictionary)
        is_punctuation = np.array([unicodedata.category(word[0])[0] == "P" for word in spellings])

        names = sorted(tags)
        label_of = np.array([names.index(tag) for tag in tags])
        return cls(
            words=np.append(word_of, EDGE)[words].astype(np.int32),
            labels=np.append(label_of, EDGE)[labels].astype(np.int32),
            lengths=np.array(lengths, np.int64),
            tags=tuple(names),
            keys=keys,
            affix_keys=all_keys[firsts, 1:],
            listings=listings,
            is_punctuation=is_punctuation[firsts],
        )

    def places(self) -> Indices:
        """Those that are no edge."""
        return np.flatnonzero(self.words != EDGE)


def _checked_pairs(sentence: Sequence[tuple[str, str]], number: int) -> list[tuple[str, str]]:
    pairs = []
    for pair in sentence if isinstance(sentence, Iterable) else [sentence]:
        match pair:
            case (str(word), str(tag)) if word and tag:
                if not word[0].isspace():
                    pairs.append((word, str(tag)))
            case _:
                raise TypeError(
                    f"sentence {number} must be a list of (word, tag), both of them str that are "
                    f"not empty, but it holds {pair!r}"
                )
    return pairs


def _numbered_listings(dictionary: Mapping[str, str]) -> list[int]:
    numbers: dict[str, int] = {}
    listings = [numbers.setdefault(tag, len(numbers) + 1) for tag in dictionary.values()]
    if len(numbers) > MAX_LISTINGS:
        raise ValueError(f"the dictionary has over {MAX_LISTINGS:,} different tags")
    return listings
