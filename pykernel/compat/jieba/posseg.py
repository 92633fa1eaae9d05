"""Words with their parts of speech."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from pykernel._container import map_file
from pykernel._core import JiebaTags, jieba_tag, lazy_tokens
from pykernel._core import pair as pair
from pykernel.compat import jieba
from pykernel.compat._upstream import upstream
from pykernel.compat.jieba import _rules
from pykernel.compat.jieba._data import path_of
from pykernel.compat.jieba._lazy import lazy_attribute
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._tokenizer import Tokenizer


class POSTokenizer:
    """As in jieba, the tags are those of the tokenizer's file now, and of the words added later."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()
        if self.tokenizer.dictionary is not None:
            self.load_word_tag(self.tokenizer.get_dict_file())

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("cut_for_search", "lcut_for_search", "tokenize"):
            raise NotImplementedError(f"{name} gives no parts of speech")
        return getattr(object.__getattribute__(self, "tokenizer"), name)

    @lazy_attribute
    def _tags(self) -> JiebaTags:
        return JiebaTags(map_file(path_of("dict.txt")), {})

    @property
    def word_tag_tab(self) -> dict[str, str]:
        """Whoever asks may edit it, so from then on the tags come from this slower dict."""
        with self.tokenizer.lock:
            self.word_tag_tab = tags = self._tags.to_dict()
            return tags

    @word_tag_tab.setter
    def word_tag_tab(self, tags: dict[str, str]) -> None:
        self._tags = JiebaTags(None, tags)

    def load_word_tag(self, f: BinaryIO) -> None:
        with f:
            self._tags = JiebaTags(f.read(), {})

    def initialize(self, dictionary: str | None = None) -> None:
        self.tokenizer.initialize(dictionary)
        self.load_word_tag(self.tokenizer.get_dict_file())

    def makesure_userdict_loaded(self) -> None:
        with self.tokenizer.lock:
            self._tags.edits.update(self.tokenizer.user_word_tag_tab)
            self.tokenizer.user_word_tag_tab = {}

    def lcut(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        tokenizer = self.tokenizer
        if tokenizer.user_word_tag_tab:
            self.makesure_userdict_loaded()
        return jieba_tag(tokenizer, sentence, HMM, _rules.for_tags(), self._tags)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        return lazy_tokens(POSTokenizer.lcut, (self, sentence, HMM))

    # jieba's private shorthands, which other toolkits call.

    def _lcut_internal(self, sentence: str | bytes) -> list[pair]:
        return self.lcut(sentence)

    def _lcut_internal_no_hmm(self, sentence: str | bytes) -> list[pair]:
        return self.lcut(sentence, HMM=False)


dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    if use_paddle and Tokenizer._paddle is not None:
        return [pair(*each) for each in upstream("jieba.posseg", "Paddle").cut(sentence, HMM, True)]
    return dt.lcut(sentence, HMM or use_paddle)


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return lazy_tokens(lcut, (sentence, HMM, use_paddle and Tokenizer._paddle is not None))


def _lcut_internal(s: str | bytes) -> list[pair]:
    return dt._lcut_internal(s)


def _lcut_internal_no_hmm(s: str | bytes) -> list[pair]:
    return dt._lcut_internal_no_hmm(s)


stand_in(__name__, setters={"re_han_internal": _rules.set_tag_blocks})
