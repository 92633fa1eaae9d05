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
    """Cuts a text, and gives each word its part of speech.

    As in jieba, the tags are those of the tokenizer's file now, and of the words added later.

    Parameters
    ----------
    tokenizer : Tokenizer or None, default=None
        Whose words to cut by. None makes a new one, with jieba's dictionary.

    Attributes
    ----------
    tokenizer : Tokenizer
        It also answers for what this class lacks, such as `add_word`.

    Examples
    --------
    >>> POSTokenizer().lcut("我爱北京")
    [pair('我', 'r'), pair('爱', 'v'), pair('北京', 'ns')]
    """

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
        """Each word's part of speech.

        Whoever asks may edit it, so from then on the tags come from this slower dict.
        """
        with self.tokenizer.lock:
            tags = self._tags.to_dict()
            self.word_tag_tab = tags
            return tags

    @word_tag_tab.setter
    def word_tag_tab(self, tags: dict[str, str]) -> None:
        self._tags = JiebaTags(None, tags)

    def load_word_tag(self, f: BinaryIO) -> None:
        """Replace all the parts of speech with those of a dictionary.

        Parameters
        ----------
        f : binary file
            Its lines are `word frequency [part of speech]`. It is closed afterwards.
        """
        with f:
            self._tags = JiebaTags(f.read(), {})

    def initialize(self, dictionary: str | None = None) -> None:
        """Load the tokenizer's dictionary now, and read its parts of speech afresh.

        Parameters
        ----------
        dictionary : str or None, default=None
            Another main dictionary to change to. None keeps the present one.
        """
        self.tokenizer.initialize(dictionary)
        self.load_word_tag(self.tokenizer.get_dict_file())

    def makesure_userdict_loaded(self) -> None:
        """Take over the tags of the words that were added to the tokenizer. Each cut does this."""
        with self.tokenizer.lock:
            self._tags.edits.update(self.tokenizer.user_word_tag_tab)
            self.tokenizer.user_word_tag_tab = {}

    def lcut(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        """Cut a text into words, and tag them.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.

        Returns
        -------
        list of pair
            Each has a `word`, and its part of speech as `flag`.
        """
        tokenizer = self.tokenizer
        if tokenizer.user_word_tag_tab:
            self.makesure_userdict_loaded()
        return jieba_tag(tokenizer, sentence, HMM, _rules.for_tags(), self._tags)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        """Cut and tag as `lcut` does, when the first word is asked for.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.

        Returns
        -------
        generator of pair
            Each has a `word`, and its part of speech as `flag`.
        """
        return lazy_tokens(POSTokenizer.lcut, (self, sentence, HMM))

    # jieba's private shorthands, which other toolkits call.

    def _lcut_internal(self, sentence: str | bytes) -> list[pair]:
        return self.lcut(sentence)

    def _lcut_internal_no_hmm(self, sentence: str | bytes) -> list[pair]:
        return self.lcut(sentence, HMM=False)


dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    """Cut a text by the default tokenizer, and tag its words.

    Parameters
    ----------
    sentence : str or bytes
        Bytes are read as UTF-8, or else as GBK.
    HMM : bool, default=True
        Guess at words that the dictionary lacks.
    use_paddle : bool, default=False
        After `enable_paddle`, leave the work to jieba's PaddlePaddle model.

    Returns
    -------
    list of pair
        Each has a `word`, and its part of speech as `flag`.
    """
    if use_paddle and Tokenizer.has_paddle():
        tagged = upstream("jieba.posseg", "Paddle").cut(sentence, HMM, True)
        return [pair(word, flag) for word, flag in tagged]
    return dt.lcut(sentence, HMM or use_paddle)


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    """Cut and tag as `lcut` does, when the first word is asked for.

    Parameters
    ----------
    sentence : str or bytes
        Bytes are read as UTF-8, or else as GBK.
    HMM : bool, default=True
        Guess at words that the dictionary lacks.
    use_paddle : bool, default=False
        After `enable_paddle`, leave the work to jieba's PaddlePaddle model.

    Returns
    -------
    generator of pair
        Each has a `word`, and its part of speech as `flag`.
    """
    return lazy_tokens(lcut, (sentence, HMM, use_paddle and Tokenizer.has_paddle()))


def _lcut_internal(s: str | bytes) -> list[pair]:
    return dt._lcut_internal(s)  # noqa: SLF001 (jieba's own name)


def _lcut_internal_no_hmm(s: str | bytes) -> list[pair]:
    return dt._lcut_internal_no_hmm(s)  # noqa: SLF001 (jieba's own name)


stand_in(__name__, setters={"re_han_internal": _rules.set_tag_blocks})
