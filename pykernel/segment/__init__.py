"""Cutting text into words."""

from pykernel._lazy import lazy_attributes
from pykernel.segment.base import Segmenter, WhitespaceSegmenter
from pykernel.segment.crf import CRFSegmenter, default_segmenter
from pykernel.segment.hmm import HMMSegmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel.segment.dictionary import DictSegmenter
    from pykernel.segment.dictionary_file import read_dictionary
    from pykernel.segment.discovery import discover_words
    from pykernel.segment.scoring import score_segmenter
else:
    __getattr__ = lazy_attributes(
        __name__,
        {
            "DictSegmenter": "dictionary",
            "read_dictionary": "dictionary_file",
            "discover_words": "discovery",
            "score_segmenter": "scoring",
        },
    )

__all__ = [
    "CRFSegmenter",
    "DictSegmenter",
    "HMMSegmenter",
    "Segmenter",
    "WhitespaceSegmenter",
    "default_segmenter",
    "discover_words",
    "read_dictionary",
    "score_segmenter",
]
