"""Stop words: those that say little about a text."""

import functools
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from pykernel import _core
from pykernel.segment.base import Segmenter

LONGEST_PHRASE = 20  # characters: a longer word is not looked up
REMEMBERED_WORDS = 1 << 17


@functools.cache
def default_stop_words() -> frozenset[str]:
    """Get the bundled stop list, for `TextVectorizer(stop_words=...)`.

    Returns
    -------
    frozenset of str
        Chinese and English function words, model-labelled. It has no negators and no punctuation.
    """
    lines = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


class StopFilter:
    """Finds the stop words in a cut text, also those that were cut into several words."""

    def __init__(self, stop_words: Iterable[str], segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._stop_words = set(_core.fold_words(segmenter, stop_words))
        self._openings = {opening for word in self._stop_words for opening in accumulate(word)}
        self._folded = functools.lru_cache(REMEMBERED_WORDS)(self._fold)

    def kept(self, words: Sequence[str]) -> list[int]:
        """The places of the other words."""
        folded = [*map(self._folded, words)]
        places = []
        stopped_until = 0
        for first, phrase in enumerate(folded):
            end = first + 1
            while phrase in self._openings:
                if phrase in self._stop_words:
                    stopped_until = max(stopped_until, end)
                if end == len(folded):
                    break
                phrase += folded[end]
                end += 1
            if first >= stopped_until:
                places.append(first)
        return places

    def _fold(self, word: str) -> str:
        return _core.fold_words(self._segmenter, [word])[0] if len(word) <= LONGEST_PHRASE else word
