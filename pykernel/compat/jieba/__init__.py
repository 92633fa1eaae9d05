"""jieba's interface, and its output token for token. It reads the installed jieba's data files."""

from __future__ import annotations

import os

from pykernel import _core
from pykernel.compat._upstream import upstream
from pykernel.compat.jieba import _rules
from pykernel.compat.jieba._module import stand_in
from pykernel.compat.jieba._tokenizer import Tokenizer, dt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pykernel.compat.jieba import finalseg


__version__ = "0.42.1"  # whose behaviour this follows
DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"

add_word = dt.add_word
calc = dt.calc
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_DAG = dt.get_DAG
get_dict_file = dt.get_dict_file
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
strdecode = _core.jieba_text
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab

__all__ = [
    "Tokenizer", "add_word", "calc", "cut", "cut_for_search", "del_word", "disable_parallel", "dt",
    "enable_paddle", "enable_parallel", "finalseg", "get_DAG", "get_FREQ", "get_dict_file",
    "initialize", "lcut", "lcut_for_search", "load_userdict", "setLogLevel", "set_dictionary",
    "strdecode", "suggest_freq", "tokenize", "user_word_tag_tab",
]  # fmt: skip


def get_FREQ[T](k: str, d: T | None = None) -> int | T | None:
    """Look a word up in the default tokenizer's dictionary, which this does not load.

    Parameters
    ----------
    k : str
        The word.
    d : object, default=None
        The answer for a word that is not there.

    Returns
    -------
    int or object
        The word's frequency; 0 for what only begins a word; else `d`.
    """
    return dt.FREQ.get(k, d)


def setLogLevel(log_level: int | str) -> None:
    """Set the level of the logger "jieba". The drop-in itself logs nothing.

    Parameters
    ----------
    log_level : int or str
        A level of `logging`, such as "ERROR". It holds even if jieba itself is imported later.
    """
    import logging

    logging.getLogger("jieba").setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Let the default tokenizer share each long text among threads.

    Parameters
    ----------
    processnum : int or None, default=None
        The number of threads. None is one a core.
    """
    global cut
    dt.check_initialized()
    dt.set_threads(processnum or os.cpu_count())
    cut = _cut_by_line


def disable_parallel() -> None:
    """Go back to cutting in one thread."""
    global cut
    dt.set_threads(1)
    cut = dt.cut


def enable_paddle() -> None:
    """From now on, `use_paddle=True` goes to jieba itself."""
    original = upstream("jieba", "Paddle")
    original.enable_paddle()
    is_installed = original.check_paddle_install["is_paddle_installed"]
    Tokenizer.set_paddle(original if is_installed else None)


def _cut_by_line(
    sentence: str | bytes, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
) -> Iterator[str]:
    """jieba's parallel mode cuts each line alone, which only the full mode's empty tokens show."""
    parts = strdecode(sentence).splitlines(True) if cut_all else [sentence]
    for part in parts:
        yield from dt.lcut(part, cut_all, HMM, use_paddle)


# jieba's private shorthands, which other toolkits call. Its own would cut without the added words.


def _lcut(s: str | bytes) -> list[str]:
    return dt._lcut(s)  # noqa: SLF001 (jieba's own name)


def _lcut_no_hmm(s: str | bytes) -> list[str]:
    return dt._lcut_no_hmm(s)  # noqa: SLF001 (jieba's own name)


def _lcut_all(s: str | bytes) -> list[str]:
    return dt._lcut_all(s)  # noqa: SLF001 (jieba's own name)


def _lcut_for_search(s: str | bytes) -> list[str]:
    return dt._lcut_for_search(s)  # noqa: SLF001 (jieba's own name)


def _lcut_for_search_no_hmm(s: str | bytes) -> list[str]:
    return dt._lcut_for_search_no_hmm(s)  # noqa: SLF001 (jieba's own name)


_pcut = _cut_by_line
_pcut_for_search = cut_for_search

stand_in(
    __name__,
    own=("posseg", "analyse", "finalseg"),
    setters={"re_han_default": _rules.set_word_blocks, "re_userdict": _rules.set_user_line},
)
