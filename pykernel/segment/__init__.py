"""Cutting text into words."""

import functools

from pykernel._lazy import lazy_attributes
from pykernel._model import bundled
from pykernel.segment.base import Segmenter, WhitespaceSegmenter
from pykernel.segment.crf import CRFSegmenter
from pykernel.segment.hmm import HMMSegmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel.segment.discovery import discover_words
    from pykernel.segment.scoring import score_segmenter
else:
    __getattr__ = lazy_attributes(
        __name__, {"discover_words": "discovery", "score_segmenter": "scoring"}
    )

__all__ = [
    "CRFSegmenter",
    "HMMSegmenter",
    "Segmenter",
    "WhitespaceSegmenter",
    "default_segmenter",
    "discover_words",
    "score_segmenter",
]


@functools.cache
def default_segmenter() -> CRFSegmenter:
    """The bundled CRF, which `pykernel.cut` uses."""
    segmenter: CRFSegmenter = bundled("segmenter")
    return segmenter
