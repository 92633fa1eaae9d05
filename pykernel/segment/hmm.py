"""Segmentation by an HMM whose states are B, M, E and S."""

from __future__ import annotations

from pykernel._model import bundled
from pykernel.segment.base import Segmenter, from_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Self


class HMMSegmenter(Segmenter):
    """A segmenter that sees one character at a time. It trains in a moment, and errs more.

    Get one from `train`, `train_raw` or `pykernel.load`.

    References
    ----------
    Zhang (2013), "Research on text classification methods based on content and emotion", a thesis
    that compares this method with a CRF. `pykernel.sequence.HMM` cites the model itself.

    Examples
    --------
    >>> segmenter = HMMSegmenter.train([["我", "爱", "北京"], ["北京", "欢迎", "你"]])
    >>> segmenter.cut("我爱北京")
    ['我', '爱', '北京']
    """

    _tagger = "crf"  # an HMM's log probabilities are a CRF's weights for single symbols

    def __init__(self) -> None:
        raise TypeError("get an HMMSegmenter from HMMSegmenter.train or pykernel.load")

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], *, smoothing: float = 0.1) -> Self:
        """Learn from cut sentences, by counting.

        Parameters
        ----------
        sentences : iterable of list of str
            Each sentence as its words. They are read once, so a generator will do.
        smoothing : float, default=0.1
            Added to each count, so that a character may take a tag that it was never seen with.
            It must be above 0.

        Returns
        -------
        HMMSegmenter
            A new segmenter.
        """
        from pykernel.segment.hmm_training import counted_tables

        tables = counted_tables(sentences, bundled("segmenter"), smoothing)
        return from_tables(cls, tables)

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

        Parameters
        ----------
        texts : iterable of str
            Raw text, with its punctuation.
        max_iterations : int, default=20
            The most iterations of Baum-Welch, each of which reads all the text.
        progress : callable, default=None
            `progress(iteration, log_likelihood)` is called after each iteration.

        Returns
        -------
        HMMSegmenter
            A new segmenter. It is less accurate than one from cut sentences.
        """
        from pykernel.segment.hmm_training import baum_welch_tables

        tables = baum_welch_tables(texts, bundled("segmenter"), max_iterations, progress)
        return from_tables(cls, tables)
