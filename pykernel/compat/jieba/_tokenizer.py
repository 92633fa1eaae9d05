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
    from collections.abc import Callable, Iterable, Mapping
    from types import ModuleType
    from typing import Any, BinaryIO, ClassVar, Self, SupportsInt

    Path = str | os.PathLike[str]

_living: dict[int, ref[Tokenizer]] = {}  # every tokenizer, by its id
forbidden_to_all: set[str] = set()  # what a new tokenizer's HMM must not find


class Tokenizer(_core.JiebaCutter):
    """A dictionary, and the ways to cut by it. Threads may share one, also while it is edited.

    Parameters
    ----------
    dictionary : str, path-like or None, default=None
        A UTF-8 file whose lines are `word frequency [part of speech]`. None is jieba's own. It is
        read when first needed.

    Attributes
    ----------
    dictionary : str or None
        That file's absolute path.
    initialized : bool
        Whether the file has been read.
    user_word_tag_tab : dict of str to str
        The parts of speech of added words, until `posseg` takes them over.
    forbidden_words : set of str
        What the HMM must not find. Change it by `forbid_word` and `allow_word`.
    lock : RLock
        Held during each edit.

    Examples
    --------
    >>> tokenizer = Tokenizer()
    >>> tokenizer.add_word("云原生")
    >>> tokenizer.lcut("云原生网关")
    ['云原生', '网关']
    """

    # jieba itself, once Paddle is enabled. The compiled `lcut` reads it by this name.
    _paddle: ClassVar[ModuleType | None] = None

    def __init__(self, dictionary: Path | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.user_word_tag_tab: dict[str, str] = {}
        self.initialized = False
        self.lock = RLock()
        self.tmp_dir = self.cache_file = None  # there is no cache for these to place
        self._rules = _rules.for_words
        self._jobs = 1
        self.forbidden_words: set[str] = set()
        self._adopt(_core.JiebaWords({}))
        self._enlist()

    def __copy__(self) -> Self:
        """As in jieba, the copy shares the words until either is given another dictionary."""
        twin: Self = type(self).__new__(type(self))
        with self.lock:
            vars(twin).update(vars(self))
            twin.forbidden_words = self.forbidden_words.copy()
            twin.initialized = self.initialized
            twin._set_compiled_fields(self._words, self._rules, self._jobs)
        twin._enlist()
        return twin

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def add_word(
        self, word: str | bytes, freq: SupportsInt | str | None = None, tag: str | None = None
    ) -> None:
        """Add a word to the dictionary, or give it a new frequency.

        Parameters
        ----------
        word : str or bytes
            At most 1,000 characters.
        freq : int or None, default=None
            The higher it is, the more often the word wins. None is just enough for the word to be
            cut out, and 0 deletes it.
        tag : str or None, default=None
            Its part of speech, for `posseg`.
        """
        word = _core.jieba_text(word)
        with self.lock:
            words = self._loaded()
            frequency = self.suggest_freq(word) if freq is None else int(freq)
            self._frequencies[word] = frequency
            words.total += frequency
            if tag:
                self.user_word_tag_tab[word] = tag
            if frequency == 0:
                self.forbid_word(word)

    def del_word(self, word: str | bytes) -> None:
        """Stop a word from being cut out, by the dictionary or by the HMM.

        Parameters
        ----------
        word : str or bytes
            Its frequency becomes 0, in this tokenizer only.
        """
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """Find the frequency at which a word comes out whole, or comes apart.

        Parameters
        ----------
        segment : str, or iterable of str
            A word to keep whole, or the parts into which one should fall.
        tune : bool, default=False
            Also give the word that frequency.

        Returns
        -------
        int
            The frequency for the whole word. The HMM may still join what the dictionary splits.
        """
        words = self._loaded()
        if isinstance(segment, str):
            parts = self.lcut(segment, HMM=False)
        else:
            parts = [*map(_core.jieba_text, segment)]
        word = "".join(parts)
        total = float(words.total)
        # The word ties with its parts where frequency / total = Π frequency(part) / total.
        probability = 1.0
        for part in parts:
            probability *= words.get(part, 1) / total
        break_even = int(probability * total)
        if isinstance(segment, str):
            frequency = max(break_even + 1, words.get(word, 1))
        else:
            frequency = min(break_even, words.get(word, 0))
        if tune:
            self.add_word(word, frequency)
        return frequency

    def load_userdict(self, f: Path | Iterable[str | bytes]) -> None:
        """Add the words of a user's dictionary.

        Parameters
        ----------
        f : str, path-like, or iterable of str or bytes
            A UTF-8 file, or its lines. Each is `word [frequency] [part of speech]`.
        """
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
            fields = read_line(line)
            if fields is None:
                raise ValueError(f"the user dictionary's line {line!r} cannot be read")
            word, frequency, tag = fields.groups()
            self.add_word(word, frequency, tag and tag.strip())

    def set_dictionary(self, dictionary_path: Path) -> None:
        """Use another main dictionary from the next cut on, which drops the added words.

        Parameters
        ----------
        dictionary_path : str or path-like
            The file must exist now, though it is read later.
        """
        with self.lock:
            self.dictionary = _data.existing(dictionary_path)
            self.initialized = False

    def initialize(self, dictionary: Path | None = None) -> None:
        """Read the dictionary and the HMM now, so that the first cut need not.

        Parameters
        ----------
        dictionary : str, path-like or None, default=None
            Another main dictionary to change to. None keeps the present one.
        """
        with self.lock:
            path = os.path.abspath(dictionary) if dictionary else self.dictionary
            if path != self.dictionary:
                self.dictionary = path
                self.initialized = False
            if not self.initialized:
                self._adopt(_data.dictionary(self._path()))
                self._rules()
                self.initialized = True

    def check_initialized(self) -> None:
        """Read the dictionary, unless that is done."""
        if not self.initialized:
            self.initialize()

    def get_dict_file(self) -> BinaryIO:
        """Open the main dictionary's file.

        Returns
        -------
        binary file
            The caller must close it.
        """
        return open(self._path(), "rb")

    @property
    def FREQ(self) -> Frequencies:
        """Each word's frequency, and 0 for a mere prefix, as a mapping that may be edited."""
        return self._frequencies

    @FREQ.setter
    def FREQ(self, frequencies: Mapping[str, int]) -> None:
        words = _core.JiebaWords({word: count for word, count in frequencies.items() if word})
        words.total = self.total
        self._adopt(words)

    @property
    def total(self) -> int:
        """The sum of the frequencies, by which each is divided to give a probability."""
        return self._words.total

    @total.setter
    def total(self, total: int) -> None:
        self._words.total = total

    # jieba's own steps, which run on FREQ and total as they do on its dicts.

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """Find every dictionary word in a text. jieba's own code does this, on our words.

        Parameters
        ----------
        sentence : str
            It is taken whole, and not split into blocks first.

        Returns
        -------
        dict of int to list of int
            For each place, the last places of the words that start there; or itself, if none does.
        """
        original = upstream("jieba", "get_DAG").Tokenizer
        graph: dict[int, list[int]] = original.get_DAG(self, sentence)
        return graph

    def calc(
        self, sentence: str, DAG: dict[int, list[int]], route: dict[int, tuple[float, int]]
    ) -> None:
        """Find the likeliest route through a text. jieba's own code does this, on our words.

        Parameters
        ----------
        sentence : str
            The text that `get_DAG` was given.
        DAG : dict of int to list of int
            What `get_DAG` returned.
        route : dict of int to (float, int)
            Receives, for each place, the best log probability from there on, and the last place of
            the word to take.
        """
        upstream("jieba", "calc").Tokenizer.calc(self, sentence, DAG, route)

    @staticmethod
    def gen_pfdict(f: BinaryIO) -> tuple[dict[str, int], int]:
        """Read a dictionary into a plain dict, by jieba's own code.

        Parameters
        ----------
        f : binary file
            In the main dictionary's format. It is closed afterwards.

        Returns
        -------
        frequencies : dict of str to int
            Each word's frequency, and 0 for a mere prefix.
        total : int
            The sum of the file's frequencies.
        """
        frequencies, total = upstream("jieba", "gen_pfdict").Tokenizer.gen_pfdict(f)
        return frequencies, total

    # pykernel's additions, through which the functions of jieba's modules reach a tokenizer.

    def forbid_word(self, word: str) -> None:
        """Keep the HMM from finding a word, whatever the dictionary.

        Parameters
        ----------
        word : str
            Where the HMM would give it, its characters come out one by one.
        """
        with self.lock:
            self.forbidden_words.add(word)
            self._words.forbid(word, True)

    def allow_word(self, word: str) -> None:
        """Let the HMM find a word again.

        Parameters
        ----------
        word : str
            Nothing happens unless it was forbidden.
        """
        with self.lock:
            if word in self.forbidden_words:
                self.forbidden_words.remove(word)
                self._words.forbid(word, False)

    def set_threads(self, n_jobs: int | None) -> None:
        """Share each long text among threads, as `enable_parallel` does for `jieba.dt`.

        Parameters
        ----------
        n_jobs : int or None
            The number of threads; -1 is one a core.
        """
        self._jobs = _core.thread_count(n_jobs)

    @classmethod
    def set_paddle(cls, original: ModuleType | None) -> None:
        """Say who answers for `use_paddle=True`, in all tokenizers. `enable_paddle` calls it.

        Parameters
        ----------
        original : module or None
            jieba itself, with Paddle enabled. With None, pykernel cuts.
        """
        cls._paddle = original

    @classmethod
    def has_paddle(cls) -> bool:
        """Tell whether `use_paddle=True` goes to jieba itself.

        Returns
        -------
        bool
            True once `enable_paddle` has found Paddle.
        """
        return cls._paddle is not None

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
            for word in self.forbidden_words:
                words.forbid(word, True)
            self._words = words
            self._frequencies = Frequencies(words)

    def _set_compiled_fields(
        self, words: _core.JiebaWords, rules: Callable[[], _core.JiebaRules], jobs: int
    ) -> None:
        """For a copy, since `vars` does not hold these."""
        self._words = words
        self._rules = rules
        self._jobs = jobs

    def _enlist(self) -> None:
        """Join the tokenizers that a fork and Force_Split_Words must reach."""
        key = id(self)
        forget = _living.pop  # the global may be gone when the interpreter ends
        _living[key] = ref(self, lambda _: forget(key, None))
        for word in forbidden_to_all.copy():
            self.forbid_word(word)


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
