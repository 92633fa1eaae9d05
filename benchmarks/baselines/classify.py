"""A linear classifier over a dict of weights."""

import math
from collections import Counter
from collections.abc import Iterable


def linear_scores(
    terms: Iterable[str], idf: dict[str, float], weights: dict[str, list[float]], bias: list[float]
) -> list[float]:
    counts = Counter(term for term in terms if term in idf)
    row = {term: (1 + math.log(count)) * idf[term] for term, count in counts.items()}
    length = math.hypot(*row.values())
    scores = bias
    for term, value in row.items():
        scores = [s + w * value / length for s, w in zip(scores, weights[term], strict=True)]
    return scores
