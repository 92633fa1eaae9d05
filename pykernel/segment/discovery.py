"""Finding new words in raw text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from pykernel import _core
from pykernel._checks import require_count
from pykernel.segment import Segmenter, default_segmenter

CONTEXT = 12  # characters on each side that a word's probability depends on, for all purposes
SAMPLES = 20  # occurrences that it is averaged over
BATCH = 2_000

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_is_candidate = re.compile(
    f"(?![第〇零一二三四五六七八九十百千万萬亿億两兩分之点點多余年月日时]+$)(?=.*[{_HAN}])[{_HAN}A-Za-z·]{{2,}}"
).fullmatch


class NewWord(NamedTuple):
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
    """The words that a segmenter cuts out but does not know, by count × probability, best first.

    A word's probability is the model's that the span is one word, averaged over its first 20
    occurrences. Numbers, dates, single characters and words with no Chinese in them are left out.

    Parameters
    ----------
    texts : read once, a few at a time.
    segmenter : by default the bundled CRF. It knows its corpus, its dictionary and its user words.
    known : more words to leave out.
    min_count : how often a word must be cut out.

    >>> [new.word for new in discover_words(["我们在网上买了螺蛳粉。"])]
    ['螺蛳粉']
    """
    require_count("min_count", min_count)
    segmenter = segmenter or default_segmenter()
    old = set(_core.iter_texts(known))
    counts: Counter[str] = Counter()
    sums: dict[str, float] = defaultdict(float)

    remaining = _core.iter_texts(texts)
    while batch := list(islice(remaining, BATCH)):
        for text, words in zip(batch, segmenter.cut_batch(batch, n_jobs), strict=True):
            if old.issuperset(words):
                continue
            for word, end in zip(words, accumulate(map(len, words)), strict=True):
                if word in old:
                    continue
                if word not in counts and (not _is_candidate(word) or segmenter.knows(word)):
                    old.add(word)
                    continue
                counts[word] += 1
                if counts[word] <= SAMPLES:
                    sums[word] += _probability(segmenter, text, end - len(word), end)

    found = (NewWord(w, n, sums[w] / min(n, SAMPLES)) for w, n in counts.items() if n >= min_count)
    return sorted(found, key=lambda new: -new.count * new.probability)


def _probability(segmenter: Segmenter, text: str, start: int, end: int) -> float:
    first = max(start - CONTEXT, 0)
    return _core.word_confidence(segmenter, text[first : end + CONTEXT], start - first, end - first)
