"""Segmentation by a dictionary."""

from __future__ import annotations

import os
from array import array
from collections.abc import Mapping

from pykernel import _core
from pykernel._checks import require_choice, require_not_negative
from pykernel._model import bundled
from pykernel.segment.base import Segmenter, character_tables
from pykernel.segment.hmm import HMMSegmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

METHODS = "unigram", "forward", "backward", "bidirectional"  # as in dictionary_tagger.hpp


class DictSegmenter(Segmenter):
    """Cuts out the words of a dictionary. What is in no word stands alone.

    Parameters
    ----------
    words : a list of words, a mapping of words to frequencies, or the path of a file for
        `read_dictionary`. A word of frequency 0 is left out.
    method : "unigram" finds the likeliest sequence of words. "forward" and "backward" take the
        longest word again and again. "bidirectional" does both, and keeps in each clause the one
        with fewer words, else with fewer single characters, else the backward one.
    hmm : an HMMSegmenter to find words in the runs of single characters; True for one that is
        counted from these words.
    encoding : of the file; by default it is found from the file.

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
        if hmm and not (isinstance(hmm, Segmenter) and hmm._tagger == "crf"):
            raise TypeError(f"hmm must be True, False or an HMMSegmenter, not {hmm!r}")
        source = hmm or bundled("segmenter")
        tables = {
            **(hmm._tables if hmm else character_tables(source)),
            **_core.build_word_costs(source, names, frequencies),
            "matching": memoryview(bytes([METHODS.index(method)])),
        }
        self._attach(tables, hmm._user_words if hmm else {})


def _entries(words: Iterable[str] | Mapping[str, float]) -> tuple[list[str], array[float]]:
    if isinstance(words, Mapping) or hasattr(words, "items"):
        counts = {
            word: count
            for word, count in words.items()
            if (type(count) is int and count > 0)
            or require_not_negative(f"the frequency of {word!r}", count)
        }
    else:
        counts = dict.fromkeys(words, 1)
    counts.pop("", None)
    if not counts:
        raise ValueError("the dictionary holds no words")
    return list(counts), array("d", counts.values())


def _counted_hmm(words: list[str], frequencies: array[float]) -> HMMSegmenter:
    import random

    return HMMSegmenter.train([random.Random(0).choices(words, frequencies, k=300_000)])
