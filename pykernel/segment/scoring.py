"""Scoring a segmenter against cut sentences, as the SIGHAN bakeoffs do."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class SegmentationScores(NamedTuple):
    """A word is right if both its ends are. A share of no words is None."""

    precision: float | None
    recall: float | None
    f1: float | None
    unseen_rate: float | None  # the share of the true words that training did not see
    unseen_recall: float | None
    seen_recall: float | None
    words: int


def score_segmenter(
    cut: Callable[[str], Iterable[str]],
    sentences: Iterable[Sequence[str]],
    is_seen: Callable[[str], bool] = lambda word: True,
) -> SegmentationScores:
    """Join each sentence's words, `cut` the text, and compare.

    >>> score_segmenter(list, [["我", "爱", "北京"]]).precision
    0.5
    """
    found = 0
    totals, right = [0, 0], [0, 0]  # unseen, seen
    for words in sentences:
        guesses = set(_spans(cut("".join(words))))
        found += len(guesses)
        for word, span in zip(words, _spans(words), strict=True):
            seen = is_seen(word)
            totals[seen] += 1
            right[seen] += span in guesses
    return SegmentationScores(
        precision=_share(sum(right), found),
        recall=_share(sum(right), sum(totals)),
        f1=_share(2 * sum(right), found + sum(totals)),
        unseen_rate=_share(totals[False], sum(totals)),
        unseen_recall=_share(right[False], totals[False]),
        seen_recall=_share(right[True], totals[True]),
        words=sum(totals),
    )


def _spans(words: Iterable[str]) -> Iterable[tuple[int, int]]:
    return pairwise(accumulate(map(len, words), initial=0))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
