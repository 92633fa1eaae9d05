"""One sense of a lexicon's word."""

from collections.abc import Iterable
from typing import NamedTuple

USUAL_INTENSITY = 5  # the middle of DUTIR's scale


class Entry(NamedTuple):
    """One sense of a word.

    Parameters
    ----------
    word : str
        A word or a phrase.
    polarity : {1, -1, 0}, default=0
        Positive, negative or neither.
    intensity : float, default=5
        Above 0. DUTIR's run from 1 to 9.
    category : str or None, default=None
        An emotion: a DUTIR code or name, or any name of your own.
    """

    word: str
    polarity: int = 0
    intensity: float = USUAL_INTENSITY
    category: str | None = None


def polarity_score(senses: Iterable[Entry]) -> float:
    """The mean of polarity · intensity, in units of a usual word."""
    scores = [sense.polarity * sense.intensity / USUAL_INTENSITY for sense in senses]
    return sum(scores) / max(len(scores), 1)
