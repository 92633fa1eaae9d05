"""Serving a nearest-neighbour text classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pykernel._labels import likeliest
from pykernel.classify.explanation import Neighbor
from pykernel.classify.votes import Electorate

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel.features.vectorizer import Text, TextVectorizer

OPENING = 60  # characters of each training text that the model keeps, to explain with
FLOOR = 0.03  # added to each share: a class with no vote is unlikely, not impossible


def vote_scores(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The scores that the calibration is fitted to."""
    return np.log(shares + FLOOR)


def pack_openings(texts: Iterable[Text]) -> dict[str, Any]:
    openings = [
        "".join(text[:OPENING])[:OPENING].encode("utf-8", "surrogatepass") for text in texts
    ]
    return {
        "openings": np.frombuffer(b"".join(openings), np.uint8),
        "opening_starts": np.cumsum([0, *map(len, openings)]),
    }


class NearestPredictor:
    kind = "nearest"

    def __init__(
        self, vectorizer: TextVectorizer, labels: tuple[Any, ...], tables: dict[str, Any]
    ) -> None:
        self.vectorizer, self.labels, self.tables = vectorizer, labels, tables
        self._electorate = Electorate.from_state(tables, len(labels))
        self._calibration = FLOOR, *map(float, tables["calibration"])

    def predict_one(self, text: Text) -> tuple[Any, float]:
        (probabilities,) = self.predict_proba((text,), 1).tolist()
        return likeliest(self.labels, probabilities)

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> NDArray[np.float64]:
        return self._electorate.tally(*self._search(texts, n_jobs), True, self._calibration)

    def explain(self, text: Text) -> list[Neighbor]:
        (similarities,), (ids,) = self._search([text], 1)
        neighbors = []
        for similarity, document in zip(similarities.tolist(), ids.tolist(), strict=True):
            if similarity > 0:
                start, end = self.tables["opening_starts"][document : document + 2]
                opening = str(self.tables["openings"][start:end], "utf-8", "surrogatepass")
                label = self.labels[self._electorate.classes[document]]
                neighbors.append(Neighbor(opening, 0, len(opening), similarity, label, document))
        return neighbors

    def _search(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        rows = self.vectorizer._rows(texts, n_jobs)
        return self._electorate.index.search(rows, self.tables["k"], n_jobs)
