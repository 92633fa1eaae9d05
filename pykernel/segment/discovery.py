"""Finding new words in raw text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from pykernel import _core
from pykernel._checks import require_count
from pykernel.segment.base import Segmenter
from pykernel.segment.crf import default_segmenter

# These three are set by judgement.
# Characters on each side from which a word's probability is found. More cost time and add little.
CONTEXT = 12
# Occurrences that the probability is averaged over. More would steady it, and cost time.
SAMPLES = 20
# Texts cut at once. More keep the threads busier, and take more memory.
BATCH_SIZE = 2_000

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_NO_NUMBER_OR_DATE = "(?![第〇零一二三四五六七八九十百千万萬亿億两兩分之点點多余年月日时]+$)"
_HAS_HAN = f"(?=.*[{_HAN}])"
_is_candidate = re.compile(f"{_NO_NUMBER_OR_DATE}{_HAS_HAN}[{_HAN}A-Za-z·]{{2,}}").fullmatch


class NewWord(NamedTuple):
    """A word that `discover_words` found.

    Attributes
    ----------
    word : str
        As the texts spell it.
    count : int
        How often it was cut out.
    probability : float
        The model's that the span is one word, averaged over its first occurrences.
    """

    word: str
    count: int  # type: ignore[assignment]
    probability: float


def discover_words(
    texts: Iterable[str],
    segmenter: Segmenter | None = None,
    *,
    known: Iterable[str] = (),
    min_count: int = 1,
    n_jobs: int | None = 1,
) -> list[NewWord]:
    """Find the words that a segmenter cuts out but does not know.

    A word's probability is the model's that the span is one word, averaged over its first 20
    occurrences. Numbers, dates, single characters and words with no Chinese in them are left out.

    Parameters
    ----------
    texts : iterable of str
        They are read once, a few at a time, so a generator will do.
    segmenter : Segmenter, default=None
        It knows its corpus, its dictionary and its user words. None is the bundled CRF.
    known : iterable of str, default=()
        More words to leave out.
    min_count : int, default=1
        How often a word must be cut out.
    n_jobs : int or None, default=1
        Threads for cutting, or -1 for every core.

    Returns
    -------
    list of NewWord
        Named tuples of `word`, `count` and `probability`, by count × probability, best first.

    References
    ----------
    Zhang (2013), "Research on text classification methods based on content and emotion", a thesis
    that finds new words with a CRF segmenter.

    Examples
    --------
    >>> [new.word for new in discover_words(["我们在网上买了桂髓糕。"])]
    ['桂髓糕']
    """
    require_count("min_count", min_count)
    segmenter = segmenter or default_segmenter()
    left_out = set(_core.iter_texts(known))
    counts: Counter[str] = Counter()
    probability_sums: dict[str, float] = defaultdict(float)

    for text, words in _cut_in_batches(segmenter, texts, n_jobs):
        if left_out.issuperset(words):
            continue
        ends = accumulate(map(len, words))
        for word, end in zip(words, ends, strict=True):
            if word in left_out:
                continue
            if word not in counts and (not _is_candidate(word) or segmenter.knows(word)):
                left_out.add(word)
                continue
            counts[word] += 1
            if counts[word] <= SAMPLES:
                probability_sums[word] += _probability(segmenter, text, end - len(word), end)

    found = [
        NewWord(word, count, probability_sums[word] / min(count, SAMPLES))
        for word, count in counts.items()
        if count >= min_count
    ]
    return sorted(found, key=lambda new: -new.count * new.probability)


def _cut_in_batches(
    segmenter: Segmenter, texts: Iterable[str], n_jobs: int | None
) -> Iterator[tuple[str, list[str]]]:
    """Each text and its words."""
    remaining = _core.iter_texts(texts)
    while batch := list(islice(remaining, BATCH_SIZE)):
        yield from zip(batch, segmenter.cut_batch(batch, n_jobs), strict=True)


def _probability(segmenter: Segmenter, text: str, start: int, end: int) -> float:
    first = max(start - CONTEXT, 0)
    context = text[first : end + CONTEXT]
    return _core.word_confidence(segmenter, context, start - first, end - first)
