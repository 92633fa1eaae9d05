"""Segmentation by an HMM whose states are B, M, E and S."""

from __future__ import annotations

from pykernel._model import bundled
from pykernel.segment.base import Segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Self


class HMMSegmenter(Segmenter):
    """A segmenter that sees one character at a time. It trains in a moment, and errs more.

    >>> segmenter = HMMSegmenter.train([["我", "爱", "北京"], ["北京", "欢迎", "你"]])
    >>> segmenter.cut("我爱北京")
    ['我', '爱', '北京']
    """

    _tagger = "crf"  # an HMM's log probabilities are a CRF's weights for single symbols

    def __init__(self) -> None:
        raise TypeError("get an HMMSegmenter from HMMSegmenter.train or pykernel.load")

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], *, smoothing: float = 0.1) -> Self:
        """Count sentences, each a list of words. `smoothing` is added to each count."""
        from pykernel.segment.hmm_training import counted_tables

        tables = counted_tables(sentences, bundled("segmenter"), smoothing)
        return cls._from_state({"tables": tables, "user_words": {}})

    @classmethod
    def train_raw(
        cls,
        texts: Iterable[str],
        *,
        max_iterations: int = 20,
        progress: Callable[[int, float], object] | None = None,
    ) -> Self:
        """Learn from text that is not cut, by Baum-Welch.

        The first guess comes from the characters beside punctuation, which begin and end words.
        `progress(iteration, log_likelihood)` is called after each iteration.
        """
        from pykernel.segment.hmm_training import baum_welch_tables

        tables = baum_welch_tables(texts, bundled("segmenter"), max_iterations, progress)
        return cls._from_state({"tables": tables, "user_words": {}})
