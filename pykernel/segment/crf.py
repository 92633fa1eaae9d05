"""Segmentation by a CRF that tags each unit B, M, E or S."""

from __future__ import annotations

from pykernel._checks import require_not_negative
from pykernel._model import bundled
from pykernel.segment.base import Segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Self


class CRFSegmenter(Segmenter):
    """A segmenter learnt from cut sentences. Get one from `train` or `pykernel.load`.

    >>> segmenter = CRFSegmenter.train([["我", "爱", "北京"], ["北京", "欢迎", "你"]])
    >>> segmenter.cut("我爱北京")
    ['我', '爱', '北京']
    """

    _tagger = "crf"

    def __init__(self) -> None:
        raise TypeError("get a CRFSegmenter from CRFSegmenter.train or pykernel.load")

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        dictionary: Iterable[str] | Mapping[str, float] = (),
        c2: float = 0.5,
        max_iterations: int = 300,
        characters: Segmenter | None = None,
        n_jobs: int | None = 1,
        progress: Callable[[int, float], object] | None = None,
    ) -> Self:
        """Learn from sentences, each a list of words.

        Parameters
        ----------
        dictionary : more words, or words with their frequencies. They are evidence that the CRF
            weighs; to force a word, use `with_words`.
        c2 : the strength of the L2 penalty.
        max_iterations : of L-BFGS, which usually converges sooner.
        characters : a segmenter whose character table to use; by default the bundled one's.
        n_jobs : threads. Their number changes the order of sums, and so the last digits.
        progress : called with the iteration and the objective.
        """
        from pykernel.segment.corpus import Corpus
        from pykernel.segment.crf_training import train_tables
        from pykernel.sequence.training import Settings, watching

        source = characters or bundled("segmenter")
        settings = Settings(
            max_iterations, c2=require_not_negative("c2", c2), tolerance=1e-3, n_jobs=n_jobs
        )
        corpus = Corpus.read(sentences, source)
        tables = train_tables(corpus, dictionary, source, settings, watching(progress))
        return cls._from_state({"tables": tables, "user_words": {}})
