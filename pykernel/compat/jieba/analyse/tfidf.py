"""Keywords by TF-IDF."""

import re
from collections.abc import Collection
from typing import Any, ClassVar

from pykernel import _core
from pykernel.compat import jieba
from pykernel.compat.jieba import _data, posseg
from pykernel.compat.jieba._lazy import lazy_attribute
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._tokenizer import dt


def _default_stop_words() -> set[str]:
    """They are in jieba's source, which takes a second to import."""
    source = _data.read_text(_data.path_of("analyse/tfidf.py"))
    return set(re.findall(r'"(\w+)"', source.partition("STOP_WORDS")[2].partition(")")[0]))


class KeywordExtractor:
    STOP_WORDS: ClassVar[set[str]] = _default_stop_words()
    stop_words: set[str]

    def set_stop_words(self, stop_words_path: str) -> None:
        self.stop_words.update(_data.read_text(_data.existing(stop_words_path)).splitlines())


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: str | None = None) -> None:
        self.tokenizer, self.postokenizer = jieba.dt, posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        if idf_path:
            self.set_idf_path(idf_path)

    @lazy_attribute
    def _default(self) -> tuple[dict[str, float], float]:
        return _read_idf(_data.path_of("analyse/idf.txt"))

    @lazy_attribute
    def idf_freq(self) -> dict[str, float]:
        return self._default[0]

    @lazy_attribute
    def median_idf(self) -> float:
        return self._default[1]

    def set_idf_path(self, idf_path: str) -> None:
        """Use a UTF-8 file whose lines are a word, a space and its IDF."""
        self.idf_freq, self.median_idf = _read_idf(_data.existing(idf_path))

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best words. `withFlag` gives pairs, if `allowPOS` names parts of speech."""
        tokens: list[Any]
        if allowPOS:
            flags, pairs = frozenset(allowPOS), self.postokenizer.cut(sentence)
            tokens = [each if withFlag else each.word for each in pairs if each.flag in flags]
        else:
            tokens = dt.lcut(sentence) if self.tokenizer is dt else [*self.tokenizer.cut(sentence)]
        return _core.rank_by_tfidf(
            tokens, self.stop_words, self.idf_freq, self.median_idf, topK, withWeight
        )


def _read_idf(path: str) -> tuple[dict[str, float], float]:
    """Each word's IDF, and the median, which other words get."""
    idf = {}
    for number, line in enumerate(_data.read_text(path).splitlines(), 1):
        word, _, value = line.strip().partition(" ")
        try:
            if word:
                idf[word] = float(value)
        except ValueError:
            raise ValueError(f"{path}: line {number} is not a word, a space and a number") from None
    if not idf:
        raise ValueError(f"{path} holds no words")
    return idf, sorted(idf.values())[len(idf) // 2]


stand_in(__name__)
