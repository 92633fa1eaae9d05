"""The records that `TextClassifier.explain` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pykernel.features.vectorizer import Text, TextVectorizer


class Evidence(NamedTuple):
    """A word of the text, at [start, end). A negative weight speaks against the prediction."""

    text: str
    start: int
    end: int
    weight: float


class Neighbor(NamedTuple):
    """The opening, [start, end), of training text number `document`. Its weight is its cosine."""

    text: str
    start: int
    end: int
    weight: float
    label: Any
    document: int


def weigh_words(
    text: Text, vectorizer: TextVectorizer, columns: NDArray[Any], weights: NDArray[Any]
) -> list[Evidence]:
    """Share each column's weight evenly among its occurrences' characters, and sum by word."""
    whole = text if isinstance(text, str) else "".join(text)
    found = {name: np.asarray(table) for name, table in vectorizer._core.locate(text).items()}
    terms = np.searchsorted(columns, found["columns"])
    lengths = found["ends"] - found["starts"]
    shares = weights[terms] / np.bincount(terms)[terms] / lengths
    places = np.repeat(found["ends"] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())

    ends = found["word_ends"].tolist()
    words = np.searchsorted(found["word_ends"], places, side="right")
    totals = np.bincount(words, np.repeat(shares, lengths), len(ends)).tolist()
    evidence = (
        Evidence(whole[start:end], start, end, weight)
        for start, end, weight in zip([0, *ends], ends, totals, strict=False)
        if weight != 0
    )
    return sorted(evidence, key=lambda word: -abs(word.weight))
