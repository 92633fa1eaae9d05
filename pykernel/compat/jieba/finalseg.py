"""The HMM alone."""

from __future__ import annotations

from pykernel._core import jieba_guess
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._splits import ForcedSplits
from pykernel.compat.jieba._tokenizer import dt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

Force_Split_Words = ForcedSplits()


def add_force_split(word: str) -> None:
    """Keep every tokenizer's HMM from finding a word.

    Parameters
    ----------
    word : str
        Where the HMM would give it, its characters come out one by one.
    """
    Force_Split_Words.add(word)


def cut(sentence: str | bytes) -> Iterator[str]:
    """Cut a text by the HMM alone, with no dictionary.

    Parameters
    ----------
    sentence : str or bytes
        Bytes are read as UTF-8, or else as GBK.

    Returns
    -------
    generator of str
        The words that jieba gives.
    """
    yield from jieba_guess(dt, sentence)


def _replace_splits(words: Iterable[str]) -> ForcedSplits:
    wanted = set(words)
    Force_Split_Words.difference_update(Force_Split_Words - wanted)
    Force_Split_Words.update(wanted - Force_Split_Words.copy())
    return Force_Split_Words


stand_in(__name__, setters={"Force_Split_Words": _replace_splits})
