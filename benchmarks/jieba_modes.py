"""Every way to call jieba, for comparing it with the drop-in. The tests use these too."""

import logging
import warnings
from collections.abc import Callable
from typing import Any


def load_jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of its escape sequences and unclosed files
        import jieba.analyse

        jieba.setLogLevel(logging.ERROR)
        jieba.initialize()
    return jieba


def _flagged(ranked: list[tuple[Any, float]]) -> list[tuple[Any, ...]]:
    return [(*pair, weight) for pair, weight in ranked]


MODES: dict[str, Callable[[Any, str], Any]] = {
    "lcut": lambda j, text: j.lcut(text),
    "lcut, no HMM": lambda j, text: j.lcut(text, HMM=False),
    "full": lambda j, text: j.lcut(text, cut_all=True),
    "search": lambda j, text: j.lcut_for_search(text),
    "search, no HMM": lambda j, text: j.lcut_for_search(text, HMM=False),
    "tokenize": lambda j, text: [*j.tokenize(text)],
    "tokenize, search": lambda j, text: [*j.tokenize(text, "search")],
    "posseg": lambda j, text: [*map(tuple, j.posseg.lcut(text))],
    "posseg, no HMM": lambda j, text: [*map(tuple, j.posseg.lcut(text, HMM=False))],
    "extract_tags": lambda j, text: j.analyse.extract_tags(text, withWeight=True),
    "extract_tags, flags": lambda j, text: _flagged(
        j.analyse.extract_tags(text, None, True, ("n", "v", "nr", "eng"), True)
    ),
    "textrank": lambda j, text: j.analyse.textrank(text, withWeight=True),
    "textrank, flags": lambda j, text: _flagged(
        j.analyse.textrank(text, None, True, ("n", "v", "nr", "m"), True)
    ),
}
