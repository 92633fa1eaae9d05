"""Keywords by TextRank."""

from collections.abc import Collection
from typing import Any

from pykernel import _core
from pykernel.compat.jieba import posseg
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba.analyse.tfidf import KeywordExtractor

NOUNS_AND_VERBS = "ns", "n", "vn", "v"


class TextRank(KeywordExtractor):
    def __init__(self) -> None:
        self.tokenizer = self.postokenizer = posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        self.pos_filt = frozenset(NOUNS_AND_VERBS)
        self.span = 5

    def pairfilter(self, wp: posseg.pair) -> bool:
        return wp.flag in self.pos_filt and _core.may_be_keyword(wp.word, self.stop_words)

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = NOUNS_AND_VERBS,
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best words with these parts of speech; as pairs, `withFlag`."""
        self.pos_filt = flags = frozenset(allowPOS)
        pairs, as_pairs = [*self.tokenizer.cut(sentence)], bool(allowPOS and withFlag)
        if getattr(self.pairfilter, "__func__", None) is _own_filter:
            keys = _core.textrank_keys(pairs, flags, self.stop_words, as_pairs)
        else:
            keys = [(p if as_pairs else p.word) if self.pairfilter(p) else None for p in pairs]
        return _core.rank_by_textrank(keys, max(self.span, 0), topK, withWeight)

    extract_tags = textrank


_own_filter = TextRank.pairfilter

stand_in(__name__)
