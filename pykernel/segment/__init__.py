"""Cutting text into sentences and words, and tagging the words."""

from pykernel.segment.base import Segmenter, WhitespaceSegmenter
from pykernel.segment.crf import CRFSegmenter, default_segmenter
from pykernel.segment.hmm import HMMSegmenter
from pykernel.segment.sentences import split_sentences
lazy from pykernel.segment.dictionary import DictSegmenter
lazy from pykernel.segment.dictionary_file import read_dictionary
lazy from pykernel.segment.discovery import discover_words
lazy from pykernel.segment.pos import POSTagger, default_tagger
lazy from pykernel.segment.scoring import score_segmenter
lazy from pykernel.segment.stopping import default_stop_words

__all__ = [
    "CRFSegmenter",
    "DictSegmenter",
    "HMMSegmenter",
    "POSTagger",
    "Segmenter",
    "WhitespaceSegmenter",
    "default_segmenter",
    "default_stop_words",
    "default_tagger",
    "discover_words",
    "read_dictionary",
    "score_segmenter",
    "split_sentences",
]
