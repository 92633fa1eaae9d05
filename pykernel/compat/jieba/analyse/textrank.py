"""Keywords by TextRank."""

from collections.abc import Collection

from pykernel import _core
from pykernel.compat.jieba import posseg
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba.analyse.tfidf import KeywordExtractor, Keywords

NOUNS_AND_VERBS = "ns", "n", "vn", "v"


class TextRank(KeywordExtractor):
    """Ranks a text's words by PageRank, on the graph of those that occur near each other.

    See Mihalcea and Tarau, "TextRank: Bringing Order into Texts", EMNLP 2004.

    Attributes
    ----------
    span : int
        Two words are linked if they are fewer than this many places apart.
    pos_filt : frozenset of str
        The parts of speech that the last call allowed.
    tokenizer : POSTokenizer
        What cuts and tags the text.

    Examples
    --------
    >>> TextRank().textrank("手机的电池", allowPOS=["v"])
    []
    >>> sorted(TextRank().textrank("手机的电池"))
    ['手机', '电池']
    """

    def __init__(self) -> None:
        self.tokenizer = self.postokenizer = posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        self.pos_filt = frozenset(NOUNS_AND_VERBS)
        self.span = 5  # as in jieba

    def pairfilter(self, wp: posseg.pair) -> bool:
        """Decide whether a word enters the graph. A subclass may override this.

        Parameters
        ----------
        wp : pair
            The word, with its part of speech.

        Returns
        -------
        bool
            Whether its part of speech is allowed, and it is neither a stop word nor one character.
        """
        return wp.flag in self.pos_filt and _core.may_be_keyword(wp.word, self.stop_words)

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = NOUNS_AND_VERBS,
        withFlag: bool = False,
    ) -> Keywords:
        """Find a text's keywords by TextRank.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        topK : int or None, default=20
            The most keywords to give. None or 0 gives all.
        withWeight : bool, default=False
            Give each keyword with its score.
        allowPOS : collection of str, default=("ns", "n", "vn", "v")
            The parts of speech to keep: by default places, nouns, verbal nouns and verbs.
        withFlag : bool, default=False
            Give a `pair` in place of each word, if `allowPOS` is not empty.

        Returns
        -------
        list
            The keywords, best first; or with `withWeight`, tuples of a keyword and its score.
        """
        flags = frozenset(allowPOS)
        self.pos_filt = flags
        pairs = [*self.tokenizer.cut(sentence)]
        as_pairs = bool(allowPOS and withFlag)
        # Each word's node in the graph, or None if it is filtered out.
        if getattr(self.pairfilter, "__func__", None) is _own_filter:
            keys = _core.textrank_keys(pairs, flags, self.stop_words, as_pairs)
        elif as_pairs:
            keys = [each if self.pairfilter(each) else None for each in pairs]
        else:
            keys = [each.word if self.pairfilter(each) else None for each in pairs]
        return _core.rank_by_textrank(keys, max(self.span, 0), topK, withWeight)

    extract_tags = textrank


_own_filter = TextRank.pairfilter

stand_in(__name__)
