"""The opinions in a text. csrc/core/lexicon/opinions.hpp explains how they are found."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._core import WordClass
from pykernel.segment import default_tagger
from pykernel.sentiment.pretrained import default_polarity

# By the bundled tagger's tags.
WORD_CLASSES = (
    dict.fromkeys(("n", "nz", "vn", "Ng", "j"), WordClass.NOUN)
    | dict.fromkeys(("v", "vd"), WordClass.VERB)
    | dict.fromkeys(("a", "ad", "z"), WordClass.ADJECTIVE)
    | dict.fromkeys(("m", "q"), WordClass.NUMBER)
    | dict.fromkeys(("u", "y"), WordClass.PARTICLE)
    | {"w": WordClass.PAUSE}
)

# The core's Opinion.
FIELDS = "text start end aspect_start aspect_end verdict_start verdict_end is_positive per_mille"
RECORD = np.dtype([(name, np.uint32) for name in FIELDS.split()])


class Opinion(NamedTuple):
    """What is judged, and how. `text[start:end]` is the clause that says so.

    Parameters
    ----------
    aspect : str
        What is judged, such as 物流. It is empty if the clause names nothing.
    opinion : str
        The words that judge it, such as 很快.
    polarity : {"positive", "negative"}
        Whether they praise or blame.
    start : int
        The clause's first character.
    end : int
        The one after its last.
    """

    aspect: str
    opinion: str
    polarity: Literal["positive", "negative"]
    start: int
    end: int


@functools.cache
def _finder() -> _core.OpinionFinder:
    tagger = default_tagger()
    classes = bytes(WORD_CLASSES.get(tag, WordClass.OTHER) for tag in tagger.tags)
    return _core.OpinionFinder(default_polarity().predictor_.scorer, tagger, classes)


def find_opinions(texts: Sequence[str], n_jobs: int | None) -> NDArray[np.void]:
    """A RECORD for each, in order."""
    return np.asarray(_finder().find(texts, n_jobs)).view(RECORD)


def opinions(text: str) -> list[Opinion]:
    """Find what a text praises and what it blames, with the bundled models.

    Parameters
    ----------
    text : str
        A review, a post or a message.

    Returns
    -------
    list of Opinion
        In the order of the text. A clause that only states a fact gives none.

    Examples
    --------
    >>> [each[:3] for each in opinions("物流很快，就是价格有点高")]
    [('物流', '很快', 'positive'), ('价格', '有点高', 'negative')]
    """
    return [opinion_of(text, record) for record in find_opinions((text,), 1).tolist()]


def opinion_of(text: str, record: tuple[int, ...]) -> Opinion:
    _, start, end, aspect_start, aspect_end, verdict_start, verdict_end, is_positive, _ = record
    return Opinion(
        aspect=text[aspect_start:aspect_end],
        opinion=text[verdict_start:verdict_end],
        polarity="positive" if is_positive else "negative",
        start=start,
        end=end,
    )
