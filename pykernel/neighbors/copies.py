"""Groups of texts that are copies or near-copies of each other."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scipy.sparse.csgraph import connected_components

from pykernel.features import TextVectorizer
from pykernel.neighbors.cosine import CosineIndex
from pykernel.segment import WhitespaceSegmenter

_without_marks = re.compile(r"\W+").sub


def group_copies(texts: Sequence[str], threshold: float, n_jobs: int | None) -> list[list[int]]:
    """The places of each group's texts, the largest group first. A blank text is in none.

    Two texts are joined if the cosine of their characters, in ones and twos, reaches the threshold.
    Those counts have no IDF, which would weigh most the very words in which two copies differ.
    """
    places = defaultdict(list)
    for place, text in enumerate(texts):
        places[_without_marks("", text) or text.strip()].append(place)
    places.pop("", None)
    if not places:
        return []
    vectorizer = TextVectorizer(
        WhitespaceSegmenter(),
        words=False,
        char_ngrams=(1, 2),
        use_idf=False,
        redact=False,
        n_jobs=n_jobs,
    )
    pairs = CosineIndex(vectorizer.fit_transform(list(places))).pairs(threshold, n_jobs)
    _, labels = connected_components(pairs, directed=False)
    groups: dict[int, list[int]] = defaultdict(list)
    for label, some in zip(labels.tolist(), places.values(), strict=True):
        groups[label] += some
    return sorted(
        (sorted(group) for group in groups.values() if len(group) > 1), key=len, reverse=True
    )
