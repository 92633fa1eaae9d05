"""Cutting text into words."""

import functools

from pykernel._model import bundled
from pykernel.segment.base import Segmenter, WhitespaceSegmenter
from pykernel.segment.crf import CRFSegmenter

__all__ = ["CRFSegmenter", "Segmenter", "WhitespaceSegmenter", "default_segmenter"]


@functools.cache
def default_segmenter() -> CRFSegmenter:
    """The bundled CRF, which `pykernel.cut` uses."""
    segmenter: CRFSegmenter = bundled("segmenter")
    return segmenter
