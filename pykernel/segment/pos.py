"""Parts of speech."""

from __future__ import annotations

from pykernel import _core
from pykernel._checks import require_not_negative
from pykernel._model import Model, bundled, from_bytes, restore, snapshot, to_bytes
from pykernel.segment.base import Segmenter
from pykernel.segment.crf import TOLERANCE, default_segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Self

    from pykernel._container import State, Tables


class POSTagger(_core.PosTagger, Model):
    """Gives each word its part of speech, in any tag set. Immutable; threads may share it.

    It is a CRF that sees the word, its neighbours, the tags that two words on each side usually
    have, and the word's first and last characters. Get one from `train`, `default_tagger` or
    `pykernel.load`, each of which supplies the parameters.

    Parameters
    ----------
    segmenter : Segmenter
        Cuts the texts for `tag`.
    tables : dict of str to array
        The model, which is read in place.
    tags : tuple of str
        The tag set, in the order of the model's columns.

    Attributes
    ----------
    segmenter : Segmenter
        The same.
    tags : tuple of str
        The same.

    Examples
    --------
    >>> tagger = POSTagger.train([[("我", "PRON"), ("爱", "VERB"), ("北京", "PROPN")]])
    >>> tagger.tag("我爱北京")
    [('我', 'PRON'), ('爱', 'VERB'), ('北京', 'PROPN')]
    >>> tagger.tag_words(["北京", "爱", "我"])
    ['PROPN', 'VERB', 'PRON']
    """

    def __init__(self, segmenter: Segmenter, tables: Tables, tags: tuple[str, ...]) -> None:
        super().__init__(segmenter, tables, tags)
        self.segmenter = segmenter
        self.tags = tags
        self._tables = tables

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sequence[tuple[str, str]]],
        *,
        dictionary: Mapping[str, str] | None = None,
        segmenter: Segmenter | None = None,
        c2: float = 0.5,
        max_iterations: int = 300,
        n_jobs: int | None = 1,
        progress: Callable[[int, float], object] | None = None,
    ) -> Self:
        """Learn from tagged sentences.

        Parameters
        ----------
        sentences : iterable of list of (str, str)
            Each sentence's words, with their tags. There may be 255 different tags.
        dictionary : mapping of str to str, default=None
            More words, each with a tag of any tag set. They are evidence that the CRF weighs,
            chiefly for words that the sentences lack.
        segmenter : Segmenter, default=None
            It cuts the texts for `tag`, and is saved with the tagger. None is the bundled CRF.
        c2 : float, default=0.5
            The strength of the L2 penalty. A higher one trusts rare patterns less.
        max_iterations : int, default=300
            The most iterations of L-BFGS, which usually converges sooner.
        n_jobs : int or None, default=1
            Threads, or -1 for every core. Their number changes the order of sums, and so the last
            digits.
        progress : callable, default=None
            `progress(iteration, objective)` is called after each iteration.

        Returns
        -------
        POSTagger
            A new tagger.
        """
        from pykernel.segment.pos_corpus import TaggedCorpus
        from pykernel.segment.pos_training import train_tables
        from pykernel.sequence.training import Settings, watching

        segmenter = _checked(segmenter or default_segmenter())
        c2 = require_not_negative("c2", c2)
        settings = Settings(max_iterations, c2=c2, tolerance=TOLERANCE, n_jobs=n_jobs)
        corpus = TaggedCorpus.read(sentences, dictionary or {}, segmenter)
        return cls(segmenter, train_tables(corpus, settings, watching(progress)), corpus.tags)

    def with_segmenter(self, segmenter: Segmenter) -> Self:
        """Make a tagger that cuts its texts otherwise, such as with user words.

        Parameters
        ----------
        segmenter : Segmenter
            Any of pykernel's.

        Returns
        -------
        POSTagger
            A new one, which shares this one's tables.
        """
        return type(self)(_checked(segmenter), self._tables, self.tags)

    def _state(self) -> State:
        return {"segmenter": snapshot(self.segmenter), "tables": self._tables, "tags": self.tags}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(restore(state["segmenter"]), state["tables"], tuple(state["tags"]))

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return from_bytes, (to_bytes(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<POSTagger of {len(self.tags)} tags>"


def default_tagger() -> POSTagger:
    """Get the bundled tagger, which `pykernel.tag` uses.

    Returns
    -------
    POSTagger
        The same object each time. Its tags are Peking University's; see docs/segmentation.md.
    """
    tagger: POSTagger = bundled("tagger")
    return tagger


def _checked(segmenter: Segmenter) -> Segmenter:
    if not isinstance(segmenter, Segmenter):
        raise TypeError(
            f"segmenter must be one of pykernel's, not {segmenter!r}: "
            "to use another, pass its words to tag_words"
        )
    return segmenter
