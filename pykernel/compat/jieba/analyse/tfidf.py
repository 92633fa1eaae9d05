"""Keywords by TF-IDF."""

import re
from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple

from pykernel import _core
from pykernel.compat import jieba
from pykernel.compat.jieba import _data, posseg
from pykernel.compat.jieba._lazy import lazy_attribute
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._tokenizer import dt

Keywords = list[str | posseg.pair] | list[tuple[str | posseg.pair, float]]


class _IdfTable(NamedTuple):
    by_word: dict[str, float]
    median: float  # which other words get


def _default_stop_words() -> set[str]:
    """They are in jieba's source, which takes a second to import."""
    source = _data.read_text(_data.path_of("analyse/tfidf.py"))
    after_name = source.partition("STOP_WORDS")[2]
    literal = after_name.partition(")")[0]
    return set(re.findall(r'"(\w+)"', literal))


class KeywordExtractor:
    """The stop words, which both kinds of extractor have.

    Attributes
    ----------
    STOP_WORDS : set of str
        jieba's few English words, with which each new extractor starts.
    stop_words : set of str
        A word whose lower case is here is never a keyword.
    """

    STOP_WORDS: ClassVar[set[str]] = _default_stop_words()
    stop_words: set[str]

    def set_stop_words(self, stop_words_path: str) -> None:
        """Keep more words out of this extractor's answers.

        Parameters
        ----------
        stop_words_path : str
            A UTF-8 file with one word a line. The earlier stop words stay.
        """
        text = _data.read_text(_data.existing(stop_words_path))
        self.stop_words.update(text.splitlines())


class TFIDF(KeywordExtractor):
    """Ranks a text's words by their share of it, times their inverse document frequency.

    Parameters
    ----------
    idf_path : str or None, default=None
        A file for `set_idf_path`. None is jieba's own, which is read when first needed.

    Attributes
    ----------
    idf_freq : dict of str to float
        Each word's IDF.
    median_idf : float
        The IDF of any other word.
    tokenizer, postokenizer : Tokenizer, POSTokenizer
        What cuts the text, without and with `allowPOS`.

    Examples
    --------
    >>> TFIDF().extract_tags("电池很好，电池耐用", topK=1)
    ['电池']
    """

    def __init__(self, idf_path: str | None = None) -> None:
        self.tokenizer = jieba.dt
        self.postokenizer = posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        if idf_path:
            self.set_idf_path(idf_path)

    @lazy_attribute
    def _default(self) -> _IdfTable:
        return _read_idf(_data.path_of("analyse/idf.txt"))

    @lazy_attribute
    def idf_freq(self) -> dict[str, float]:
        return self._default.by_word

    @lazy_attribute
    def median_idf(self) -> float:
        return self._default.median

    def set_idf_path(self, idf_path: str) -> None:
        """Replace the inverse document frequencies.

        Parameters
        ----------
        idf_path : str
            A UTF-8 file whose lines are a word, a space and its IDF.
        """
        self.idf_freq, self.median_idf = _read_idf(_data.existing(idf_path))

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = (),
        withFlag: bool = False,
    ) -> Keywords:
        """Find a text's keywords by TF-IDF. A single character is never one.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        topK : int or None, default=20
            The most keywords to give. None or 0 gives all.
        withWeight : bool, default=False
            Give each keyword with its score.
        allowPOS : collection of str, default=()
            The parts of speech to keep. With none, all words count and the text is not tagged.
        withFlag : bool, default=False
            Give a `pair` in place of each word, if `allowPOS` is not empty.

        Returns
        -------
        list
            The keywords, best first; or with `withWeight`, tuples of a keyword and its score.
        """
        tokens: Sequence[str | posseg.pair]
        if allowPOS:
            flags = frozenset(allowPOS)
            pairs = self.postokenizer.cut(sentence)
            tokens = [each if withFlag else each.word for each in pairs if each.flag in flags]
        elif self.tokenizer is dt:
            tokens = dt.lcut(sentence)
        else:  # a user's tokenizer may have only `cut`
            tokens = [*self.tokenizer.cut(sentence)]
        return _core.rank_by_tfidf(
            tokens, self.stop_words, self.idf_freq, self.median_idf, topK, withWeight
        )


def _read_idf(path: str) -> _IdfTable:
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
    return _IdfTable(idf, median=sorted(idf.values())[len(idf) // 2])


stand_in(__name__)
