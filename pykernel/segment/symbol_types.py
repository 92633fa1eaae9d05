"""The types of symbols, and the pairs of types that no word may hold, whatever a model learns."""

import numpy as np
from numpy.typing import NDArray

from pykernel._core import CharacterKind, CharacterLayout, TaggerLayout
from pykernel._stored import stored_array
from pykernel._types import Mask
from pykernel.segment.base import Segmenter, character_tables

SYMBOL_BITS = 16

# A symbol's type is its class, such as "a Latin word"; or else SYMBOL_CLASSES plus its character's
# kind; or one of the two numbers after those.
SYMBOL_CLASSES = TaggerLayout.SYMBOL_CLASSES
PUNCTUATION_TYPE = SYMBOL_CLASSES + CharacterKind.PUNCTUATION
DATE_TYPE = SYMBOL_CLASSES + CharacterKind.SPACE + 1
NAME_DOT_TYPE = DATE_TYPE + 1
DATE_CHARACTERS = "年月日时分秒"
NAME_DOTS = "·・‧•"  # as in 卡尔·马克思

# A pair of types is numbered first · TYPES + second. One symbol twice, as in 看看, comes after all.
REPEATED = TaggerLayout.TYPES * TaggerLayout.TYPES


def symbol_types(segmenter: Segmenter) -> NDArray[np.int16]:
    """Each symbol's type. csrc/core/text/characters.hpp has an example of the tables it reads."""
    tables = character_tables(segmenter)
    page_of = stored_array(tables, "character_pages", np.uint16)
    changes = stored_array(tables, "character_changes", np.uint32)
    pages = changes.reshape(-1, CharacterLayout.PAGE_SIZE)
    n_pages = (1 << SYMBOL_BITS) // CharacterLayout.PAGE_SIZE
    kinds = pages[page_of[:n_pages]].ravel() >> CharacterLayout.KIND_SHIFT

    kinds = np.minimum(kinds, CharacterKind.SPACE)  # the kinds from SPACE on share one type
    types: NDArray[np.int16] = (SYMBOL_CLASSES + kinds).astype(np.int16)
    types[:SYMBOL_CLASSES] = range(SYMBOL_CLASSES)
    types[[ord(char) for char in DATE_CHARACTERS]] = DATE_TYPE
    types[[ord(char) for char in NAME_DOTS]] = NAME_DOT_TYPE
    return types


def type_pairs(symbols: NDArray[np.uint16], types: NDArray[np.int16]) -> NDArray[np.int16]:
    """The number of the pair of types that begins at each place."""
    following = np.roll(symbols, -1)
    numbers: NDArray[np.int16] = types[symbols] * TaggerLayout.TYPES + types[following]
    numbers[(symbols == following) & (symbols != TaggerLayout.GAP)] = REPEATED
    return numbers


def parted_pairs() -> Mask:
    """For each pair of types, whether a word always ends between the two."""
    chinese = [
        TaggerLayout.RARE_HAN,
        SYMBOL_CLASSES + CharacterKind.HAN,
        SYMBOL_CLASSES + CharacterKind.NUMERAL,
        DATE_TYPE,
    ]
    # One letter may be part of a Chinese word, such as T恤, and a number may, such as 3万.
    foreign = [TaggerLayout.LATIN_WORD, SYMBOL_CLASSES + CharacterKind.OTHER]
    alone = [TaggerLayout.GAP, TaggerLayout.EMOJI, TaggerLayout.OTHER_UNIT, PUNCTUATION_TYPE]

    parted = np.zeros((TaggerLayout.TYPES, TaggerLayout.TYPES), bool)
    parted[alone] = True
    parted[np.ix_(chinese, foreign)] = True
    parted[NAME_DOT_TYPE] = True
    parted[NAME_DOT_TYPE, chinese] = False
    return np.append(parted | parted.T, False)
