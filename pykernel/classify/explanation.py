"""The records that `TextClassifier.explain` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_count

if TYPE_CHECKING:
    from pykernel.features.vectorizer import Text, TextVectorizer


class Evidence(NamedTuple):
    """A word of the text, at [start, end). A negative weight speaks against the prediction."""

    text: str
    start: int
    end: int
    weight: float


class Neighbor(NamedTuple):
    """Training text number `document`. Its weight is its cosine with the text explained.

    `text` is its opening, [start, end), if the model keeps texts, and else is empty. `terms` are
    those that the two texts share, the heaviest first.
    """

    text: str
    start: int
    end: int
    weight: float
    label: Any
    document: int
    terms: tuple[str, ...] = ()

    @property
    def row(self) -> int:
        """The same as `document`."""
        return self.document

    @property
    def similarity(self) -> float:
        """The same as `weight`."""
        return self.weight


def weigh_words(
    text: Text,
    vectorizer: TextVectorizer,
    columns: NDArray[np.int32],
    weights: NDArray[Any],
    top: int | None,
) -> list[Evidence]:
    """Share each column's weight evenly among its occurrences' characters, and sum by word."""
    whole = text if isinstance(text, str) else "".join(_core.iter_texts(text))
    count = how_many(top, len(whole))
    spans = vectorizer._core.weigh_words(text, columns, weights.astype(np.float64), count)
    return [Evidence(whole[start:end], start, end, weight) for start, end, weight in spans]


def how_many(top: int | None, available: int) -> int:
    """How many records `explain(text, top)` gives."""
    return available if top is None else min(require_count("top", top, 0), available)
