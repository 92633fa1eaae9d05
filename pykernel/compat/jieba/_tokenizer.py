"""jieba's Tokenizer, over the compiled dictionary."""

from __future__ import annotations

import os
from _thread import RLock
from _weakref import ref  # importing weakref would slow the start-up

from pykernel import _core
from pykernel.compat._upstream import upstream
from pykernel.compat.jieba import _data, _rules
from pykernel.compat.jieba._frequencies import Frequencies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, BinaryIO, ClassVar, Self

    Path = str | os.PathLike[str]

_living: dict[int, ref[Tokenizer]] = {}  # every tokenizer, by its id


class Tokenizer(_core.JiebaCutter):
    """A dictionary, and the ways to cut by it. Threads may share one, also while it is edited."""

    _paddle: Any = None  # jieba itself, once Paddle is enabled
    _forbidden_to_all: ClassVar[set[str]] = set()  # what a new tokenizer's HMM must not find

    def __init__(self, dictionary: Path | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.user_word_tag_tab: dict[str, str] = {}
        self.initialized = False
        self.lock = RLock()
        self.tmp_dir = self.cache_file = None  # there is no cache for these to place
        self._rules, self._jobs = _rules.for_words, 1
        self._forbidden: set[str] = set()
        self._adopt(_core.JiebaWords({}))
        self._enlist()

    def __copy__(self) -> Self:
        """As in jieba, the copy shares the words until either is given another dictionary."""
        twin = type(self).__new__(type(self))
        with self.lock:
            vars(twin).update(vars(self))
            twin._forbidden = self._forbidden.copy()
            twin._words = self._words
            twin._rules = self._rules
            twin._jobs = self._jobs
            twin.initialized = self.initialized
        twin._enlist()
        return twin

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def add_word(self, word: str | bytes, freq: Any = None, tag: str | None = None) -> None:
        """By default the frequency is just enough for the word to be cut out."""
        word = _core.jieba_text(word)
        with self.lock:
            words = self._loaded()
            frequency = self.suggest_freq(word) if freq is None else int(freq)
            self._frequencies[word] = frequency
            words.total += frequency
            if tag:
                self.user_word_tag_tab[word] = tag
            if frequency == 0:
                self._forbid(word)

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """The frequency at which a str comes out whole, or a sequence of words comes apart."""
        words, joins = self._loaded(), isinstance(segment, str)
        if isinstance(segment, str):
            parts = self.lcut(segment, HMM=False)
        else:
            parts = [*map(_core.jieba_text, segment)]
        word, total, share = "".join(parts), float(words.total), 1.0
        for part in parts:
            share *= words.get(part, 1) / total
        even = int(share * total)
        frequency: int = (
            max(even + 1, words.get(word, 1)) if joins else min(even, words.get(word, 0))
        )
        if tune:
            self.add_word(word, frequency)
        return frequency

    def load_userdict(self, f: Path | Iterable[str | bytes]) -> None:
        """Add the words of a UTF-8 file, whose lines are `word [frequency] [part of speech]`."""
        import re

        self.check_initialized()
        if isinstance(f, str | os.PathLike):
            with open(f, "rb") as file:
                return self.load_userdict(file)
        try:
            lines = [
                line.strip() if isinstance(line, str) else line.strip().decode().lstrip("\ufeff")
                for line in f
            ]
        except UnicodeDecodeError:
            raise ValueError(f"dictionary file {getattr(f, 'name', f)} must be utf-8") from None
        read_line = re.compile(_rules.user_line).match
        for line in filter(None, lines):
            if (fields := read_line(line)) is None:
                raise ValueError(f"the user dictionary's line {line!r} cannot be read")
            word, frequency, tag = fields.groups()
            self.add_word(word, frequency, tag and tag.strip())

    def set_dictionary(self, dictionary_path: Path) -> None:
        """Use another main dictionary from the next cut on, which drops the added words."""
        with self.lock:
            self.dictionary, self.initialized = _data.existing(dictionary_path), False

    def initialize(self, dictionary: Path | None = None) -> None:
        with self.lock:
            if dictionary and (path := os.path.abspath(dictionary)) != self.dictionary:
                self.dictionary, self.initialized = path, False
            if not self.initialized:
                self._adopt(_data.dictionary(self._path()))
                self._rules()
                self.initialized = True

    def check_initialized(self) -> None:
        if not self.initialized:
            self.initialize()

    def get_dict_file(self) -> BinaryIO:
        return open(self._path(), "rb")

    @property
    def FREQ(self) -> Frequencies:
        return self._frequencies

    @FREQ.setter
    def FREQ(self, frequencies: Mapping[str, int]) -> None:
        words = _core.JiebaWords({word: count for word, count in frequencies.items() if word})
        words.total = self.total
        self._adopt(words)

    @property
    def total(self) -> int:
        return self._words.total

    @total.setter
    def total(self, total: int) -> None:
        self._words.total = total

    # jieba's own steps, which run on FREQ and total as they do on its dicts.

    def get_DAG(self, sentence: str) -> Any:
        return upstream("jieba", "get_DAG").Tokenizer.get_DAG(self, sentence)

    def calc(self, sentence: str, DAG: Any, route: Any) -> None:
        upstream("jieba", "calc").Tokenizer.calc(self, sentence, DAG, route)

    @staticmethod
    def gen_pfdict(f: BinaryIO) -> Any:
        return upstream("jieba", "gen_pfdict").Tokenizer.gen_pfdict(f)

    # jieba's private shorthands, which other toolkits call.

    def _lcut(self, *args: Any, **options: Any) -> list[str]:
        return self.lcut(*args, **options)

    def _lcut_no_hmm(self, sentence: str | bytes) -> list[str]:
        return self.lcut(sentence, HMM=False)

    def _lcut_all(self, sentence: str | bytes) -> list[str]:
        return self.lcut(sentence, cut_all=True)

    def _lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return self.lcut_for_search(sentence, HMM)

    def _lcut_for_search_no_hmm(self, sentence: str | bytes) -> list[str]:
        return self.lcut_for_search(sentence, HMM=False)

    def _path(self) -> str:
        return self.dictionary or _data.path_of("dict.txt")

    def _loaded(self) -> _core.JiebaWords:
        if not self.initialized:
            self.initialize()
        return self._words

    def _adopt(self, words: _core.JiebaWords) -> None:
        with self.lock:
            for word in self._forbidden:
                words.forbid(word, True)
            self._words, self._frequencies = words, Frequencies(words)

    def _forbid(self, word: str) -> None:
        """Keep the HMM from finding a word, whatever the dictionary."""
        with self.lock:
            self._forbidden.add(word)
            self._words.forbid(word, True)

    def _allow(self, word: str) -> None:
        with self.lock:
            if word in self._forbidden:
                self._forbidden.remove(word)
                self._words.forbid(word, False)

    def _enlist(self) -> None:
        """Join the tokenizers that a fork and Force_Split_Words must reach."""
        key, forget = id(self), _living.pop  # the global may be gone when the interpreter ends
        _living[key] = ref(self, lambda _: forget(key, None))
        for word in self._forbidden_to_all.copy():
            self._forbid(word)


def living_tokenizers() -> list[Tokenizer]:
    found = [reference() for reference in _living.copy().values()]
    return [tokenizer for tokenizer in found if tokenizer is not None]


def _renew_locks() -> None:
    """A forked child lacks the threads that held them, and would wait for ever."""
    for tokenizer in living_tokenizers():
        tokenizer.lock = RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)

dt = Tokenizer()
