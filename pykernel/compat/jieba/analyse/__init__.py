"""Keywords, by TF-IDF or by TextRank."""

import importlib
from collections.abc import Callable
from typing import Any

from pykernel.compat._upstream import passing_through
from pykernel.compat.jieba.analyse.textrank import TextRank as TextRank
from pykernel.compat.jieba.analyse.tfidf import TFIDF as TFIDF
from pykernel.compat.jieba.analyse.tfidf import Keywords

default_tfidf = TFIDF()
default_textrank = TextRank()

# As in jieba, two of these hide the submodules of the same names.
extract_tags = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
tfidf: Callable[..., Keywords] = extract_tags
textrank: Callable[..., Keywords] = default_textrank.textrank


def set_stop_words(stop_words_path: str) -> None:
    """Keep more words out of the answers of `extract_tags` and `textrank`.

    Parameters
    ----------
    stop_words_path : str
        A UTF-8 file with one word a line. The earlier stop words stay.
    """
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> Any:
    if name == "ChineseAnalyzer":
        from pykernel.compat.jieba.analyse.analyzer import ChineseAnalyzer

        return ChineseAnalyzer
    if name == "analyzer":  # jieba's own would cut without the added words
        return importlib.import_module(f"{__name__}.analyzer")
    return passing_through("jieba.analyse")(name)
