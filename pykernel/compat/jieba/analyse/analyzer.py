"""jieba's own analyzer for Whoosh, made to cut with the drop-in and so to see its user words."""

from pykernel.compat import jieba
from pykernel.compat._upstream import passing_through, upstream

upstream("jieba.analyse.analyzer", "ChineseAnalyzer").jieba = jieba
__getattr__ = passing_through("jieba.analyse.analyzer")
