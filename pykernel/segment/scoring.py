"""Scoring a segmenter against cut sentences, as the SIGHAN bakeoffs do."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class SegmentationScores(NamedTuple):
    """A word is right if both its ends are. A share of no words is None.

    Attributes
    ----------
    precision : float or None
        The share of the words cut out that are right.
    recall : float or None
        The share of the true words that were cut out.
    f1 : float or None
        The harmonic mean of those two.
    unseen_rate : float or None
        The share of the true words that training did not see.
    unseen_recall, seen_recall : float or None
        The recall of those words, and of the others.
    words : int
        How many true words there are.
    """

    precision: float | None
    recall: float | None
    f1: float | None
    unseen_rate: float | None
    unseen_recall: float | None
    seen_recall: float | None
    words: int


def every_word(word: str) -> bool:
    """Counts every word as seen."""
    return True


def score_segmenter(
    cut: Callable[[str], Iterable[str]],
    sentences: Iterable[Sequence[str]],
    is_seen: Callable[[str], bool] = every_word,
) -> SegmentationScores:
    """Join each sentence's words, `cut` the text, and compare.

    Parameters
    ----------
    cut : callable
        Gives a text's words, which must join to give it back. It may be another library's.
    sentences : iterable of list of str
        Each sentence as its true words.
    is_seen : callable, default=every_word
        Says whether training saw a word, as a segmenter's `knows` does. By default all count as
        seen.

    Returns
    -------
    SegmentationScores
        A named tuple of `precision`, `recall`, `f1`, `unseen_rate`, `unseen_recall`,
        `seen_recall` and `words`. A word is right if both its ends are.

    Examples
    --------
    >>> score_segmenter(list, [["我", "爱", "北京"]]).precision
    0.5
    """
    n_guesses = 0
    # Both are indexed by whether training saw the word.
    totals = [0, 0]
    right = [0, 0]
    for words in sentences:
        guesses = set(_spans(cut("".join(words))))
        n_guesses += len(guesses)
        for word, span in zip(words, _spans(words), strict=True):
            seen = is_seen(word)
            totals[seen] += 1
            right[seen] += span in guesses

    n_words = sum(totals)
    n_right = sum(right)
    return SegmentationScores(
        precision=_share(n_right, n_guesses),
        recall=_share(n_right, n_words),
        f1=_share(2 * n_right, n_guesses + n_words),
        unseen_rate=_share(totals[False], n_words),
        unseen_recall=_share(right[False], totals[False]),
        seen_recall=_share(right[True], totals[True]),
        words=n_words,
    )


def _spans(words: Iterable[str]) -> Iterable[tuple[int, int]]:
    return pairwise(accumulate(map(len, words), initial=0))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
