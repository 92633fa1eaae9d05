"""The installed jieba's files, found without importing it."""

from __future__ import annotations

import functools
import os

from pykernel import _core
from pykernel._container import map_file
from pykernel.compat._aliases import find_original

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How many parsed dictionaries stay in memory, to spare parsing one again. Set by judgement.
_CACHED_DICTIONARIES = 4


@functools.cache
def path_of(name: str) -> str:
    spec = find_original("jieba")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("the drop-in reads jieba's data files: pip install jieba==0.42.1")
    return os.path.join(os.path.dirname(spec.origin), name)


def read_text(path: str) -> str:
    try:
        return str(map_file(path), "utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path} must be utf-8, and line {line} is not") from None


def unpickle(name: str) -> Any:
    """The caller declares the type of what the file holds."""
    from _pickle import loads  # importing pickle would add a tenth to the start-up

    return loads(map_file(path_of(name)))


def existing(path: str | os.PathLike[str]) -> str:
    """The absolute path, if a file is there."""
    path = os.path.abspath(path)
    if not os.path.isfile(path):
        raise FileNotFoundError(f"jieba: file does not exist: {path}")
    return path


def dictionary(path: str) -> _core.JiebaWords:
    """Tokenizers of one file share its words, and each has its own edits."""
    status = os.stat(path)
    return _core.JiebaWords(_parsed(path, status.st_ino, status.st_ctime_ns, status.st_size))


@functools.lru_cache(_CACHED_DICTIONARIES)
def _parsed(path: str, *version: int) -> _core.JiebaWords:
    """`version` is only the cache's key, so that a file that has changed is read again."""
    try:
        return _core.JiebaWords(map_file(path))
    except ValueError as error:
        raise ValueError(f"invalid dictionary entry in {path}: {error}") from None
