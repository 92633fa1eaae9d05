"""jieba's own analyzer for Whoosh, made to cut with the drop-in and so to see its user words."""

from typing import Any

from pykernel.compat import jieba
from pykernel.compat._upstream import upstream


def __getattr__(name: str) -> Any:
    if name not in ("ChineseAnalyzer", "ChineseTokenizer", "STOP_WORDS", "accepted_chars"):
        raise AttributeError(name)
    original = upstream("jieba.analyse.analyzer", name)
    vars(original)["jieba"] = jieba
    return getattr(original, name)
