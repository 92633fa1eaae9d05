"""Segmentation by a CRF that tags each unit B, M, E or S."""

from __future__ import annotations

import functools

from pykernel._checks import require_not_negative
from pykernel._model import bundled
from pykernel.segment.base import Segmenter, from_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Self

# L-BFGS stops when ten iterations gain less than this share of the objective. It is set by
# judgement: a smaller one trains for longer, to refine weights that the tables then round.
TOLERANCE = 1e-3


class CRFSegmenter(Segmenter):
    """A segmenter learnt from cut sentences. Get one from `train` or `pykernel.load`.

    It tags each character as the beginning, middle or end of a word, or as a word by itself. It
    sees two characters on each side, their pairs and kinds, and the known words around.

    References
    ----------
    Zhang (2013), "Research on text classification methods based on content and emotion", a thesis
    that compares this method with an HMM. `pykernel.sequence.CRF` cites the model itself.

    Examples
    --------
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
        """Learn from cut sentences.

        Parameters
        ----------
        sentences : iterable of list of str
            Each sentence as its words. They are read once, so a generator will do.
        dictionary : iterable of str or mapping of str to float, default=()
            More words, or words with their frequencies. They are evidence that the CRF weighs; to
            force a word, use `with_words`.
        c2 : float, default=0.5
            The strength of the L2 penalty. A higher one trusts rare patterns less.
        max_iterations : int, default=300
            The most iterations of L-BFGS, which usually converges sooner.
        characters : Segmenter, default=None
            A segmenter whose character table to use. None is the bundled one's.
        n_jobs : int or None, default=1
            Threads, or -1 for every core. Their number changes the order of sums, and so the last
            digits.
        progress : callable, default=None
            `progress(iteration, objective)` is called after each iteration.

        Returns
        -------
        CRFSegmenter
            A new segmenter.
        """
        from pykernel.segment.corpus import Corpus
        from pykernel.segment.crf_training import train_tables
        from pykernel.sequence.training import Settings, watching

        characters = characters or default_segmenter()
        c2 = require_not_negative("c2", c2)
        settings = Settings(max_iterations, c2=c2, tolerance=TOLERANCE, n_jobs=n_jobs)
        corpus = Corpus.read(sentences, characters)
        tables = train_tables(corpus, dictionary, characters, settings, watching(progress))
        return from_tables(cls, tables)


@functools.cache
def default_segmenter() -> CRFSegmenter:
    """Get the bundled CRF, which `pykernel.cut` uses.

    Returns
    -------
    CRFSegmenter
        The same object each time. It was trained on news, posts, reviews and papers.
    """
    segmenter: CRFSegmenter = bundled("segmenter")
    return segmenter
