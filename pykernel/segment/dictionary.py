"""Segmentation by a dictionary."""

from __future__ import annotations

import os
from array import array
from collections.abc import Mapping

from pykernel import _core
from pykernel._checks import require_choice, require_not_negative
from pykernel.segment.base import Segmenter, character_tables, tables_of, user_words_of
from pykernel.segment.crf import CRFSegmenter, default_segmenter
from pykernel.segment.hmm import HMMSegmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

METHODS = {
    "unigram": _core.Matching.UNIGRAM,
    "forward": _core.Matching.FORWARD,
    "backward": _core.Matching.BACKWARD,
    "bidirectional": _core.Matching.BIDIRECTIONAL,
}

# The words drawn from a dictionary to count its HMM. It is set by judgement: more would reach
# rarer characters, and take longer.
HMM_SAMPLE_SIZE = 300_000


class DictSegmenter(Segmenter):
    """Cuts out the words of a dictionary. What is in no word stands alone.

    Parameters
    ----------
    words : iterable of str, mapping of str to float, or path-like
        A list of words, a mapping of words to frequencies, or the path of a file for
        `read_dictionary`. A word of frequency 0 is left out.
    method : {"unigram", "forward", "backward", "bidirectional"}, default="unigram"
        "unigram" finds the likeliest sequence of words. "forward" and "backward" are maximum
        matching: they take the longest word again and again. "bidirectional" does both, and keeps
        in each clause the one with fewer words, else with fewer single characters, else the
        backward one.
    hmm : HMMSegmenter or bool, default=False
        An HMMSegmenter to find words in the runs of single characters; True for one that is
        counted from these words.
    encoding : str, default=None
        That of the file. None finds it from the file.

    References
    ----------
    Zhang (2013), "Research on text classification methods based on content and emotion", a thesis
    that describes these methods.

    Examples
    --------
    >>> words = {"研究": 9, "研究生": 3, "生命": 5, "起源": 2}
    >>> DictSegmenter(words).cut("研究生命起源")
    ['研究', '生命', '起源']
    >>> DictSegmenter(words, method="forward").cut("研究生命起源")
    ['研究生', '命', '起源']
    """

    _tagger = "dictionary"

    def __init__(
        self,
        words: Iterable[str] | Mapping[str, float] | str | os.PathLike[str],
        method: str = "unigram",
        *,
        hmm: HMMSegmenter | bool | None = False,
        encoding: str | None = None,
    ) -> None:
        require_choice("method", method, METHODS)
        if isinstance(words, str | os.PathLike):
            from pykernel.segment.dictionary_file import read_dictionary

            words = read_dictionary(words, encoding)
        names, frequencies = _entries(words)
        if hmm is True:
            hmm = _counted_hmm(names, frequencies)
        if not hmm:
            characters: Segmenter = default_segmenter()
            tables = character_tables(characters)
            user_words = {}
        elif isinstance(hmm, HMMSegmenter | CRFSegmenter):  # their tables have one layout
            characters = hmm
            tables = tables_of(hmm)
            user_words = user_words_of(hmm)
        else:
            raise TypeError(f"hmm must be True, False or an HMMSegmenter, not {hmm!r}")
        costs = _core.build_word_costs(characters, names, frequencies)
        matching = memoryview(bytes([METHODS[method]]))
        super().__init__(self._tagger, {**tables, **costs, "matching": matching}, user_words)


def _entries(words: Iterable[str] | Mapping[str, float]) -> tuple[list[str], array[float]]:
    """The words that count, and their frequencies."""
    if isinstance(words, Mapping) or hasattr(words, "items"):
        # The first test spares most words the making of a message.
        counts = {
            word: count
            for word, count in words.items()
            if (type(count) is int and count > 0)
            or require_not_negative(f"the frequency of {word!r}", count) > 0
        }
    else:
        counts = dict.fromkeys(words, 1)
    counts.pop("", None)
    if not counts:
        raise ValueError("the dictionary holds no words")
    return list(counts), array("d", counts.values())


def _counted_hmm(words: list[str], frequencies: array[float]) -> HMMSegmenter:
    """An HMM of one long sentence, drawn at random by the words' frequencies."""
    import random

    sentence = random.Random(0).choices(words, frequencies, k=HMM_SAMPLE_SIZE)
    return HMMSegmenter.train([sentence])
