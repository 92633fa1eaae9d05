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
    from _pickle import loads  # importing pickle would add a tenth to the start-up

    return loads(map_file(path_of(name)))


def existing(path: str | os.PathLike[str]) -> str:
    if not os.path.isfile(path := os.path.abspath(path)):
        raise FileNotFoundError(f"jieba: file does not exist: {path}")
    return path


def dictionary(path: str) -> _core.JiebaWords:
    """Tokenizers of one file share its words, and each has its own edits."""
    status = os.stat(path)
    return _core.JiebaWords(_parsed(path, status.st_ino, status.st_ctime_ns, status.st_size))


@functools.lru_cache(4)
def _parsed(path: str, *version: int) -> _core.JiebaWords:
    try:
        return _core.JiebaWords(map_file(path))
    except ValueError as error:
        raise ValueError(f"invalid dictionary entry in {path}: {error}") from None
