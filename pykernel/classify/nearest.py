"""Serving a nearest-neighbour text classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._batches import batches
from pykernel._labels import likeliest
from pykernel.classify.explanation import Neighbor, how_many
from pykernel.classify.votes import NeighborVote

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel.features.vectorizer import Text, TextVectorizer

OPENING = 60  # characters of each training text that `keep_texts` keeps
FLOOR = 0.03  # added to each share: a class with no vote is unlikely, not impossible


def vote_scores(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The scores that the calibration is fitted to."""
    return np.log(shares + FLOOR)


def pack_openings(texts: Iterable[Text]) -> dict[str, Any]:
    heads = (text if isinstance(text, str) else "".join(_core.iter_texts(text)) for text in texts)
    openings = [head[:OPENING].encode("utf-8", "surrogatepass") for head in heads]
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
        self._electorate = NeighborVote.from_state(tables, len(labels))
        self._calibration = _arrays.VoteCalibration(FLOOR, *tables["calibration"])

    def predict_one(self, text: Text) -> tuple[Any, float]:
        (probabilities,) = self.predict_proba((text,), 1).tolist()
        return likeliest(self.labels, probabilities)

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> NDArray[np.float64]:
        return self._electorate.tally(*self._search(texts, n_jobs), True, self._calibration)

    def likeliest(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """Each text's likeliest class, by number, and its probability."""
        similarities, ids = self._search(texts, n_jobs)
        classes = np.empty(len(ids), np.int32)
        probabilities = np.empty(len(ids))
        for part in batches(len(ids), len(self.labels)):
            shares = self._electorate.tally(similarities[part], ids[part], True, self._calibration)
            classes[part] = shares.argmax(axis=1)
            probabilities[part] = shares.max(axis=1)
        return classes, probabilities

    def explain(self, text: Text, top: int | None) -> list[Neighbor]:
        row = self.vectorizer._rows([text], 1)
        index = self._electorate.index
        (similarities,), (ids,) = index.search(row, self.tables["k"], 1)
        count = how_many(top, int((similarities > 0).sum()))
        columns = row.indices[np.argsort(-row.data, kind="stable")]
        names = self.vectorizer._terms().take(columns).names()

        neighbors = []
        for similarity, document in zip(similarities[:count].tolist(), ids.tolist(), strict=False):
            opening = self._opening(document)
            label = self.labels[self._electorate.classes[document]]
            shared = tuple(names[np.isin(columns, index.columns_of(document))])
            neighbors.append(
                Neighbor(opening, 0, len(opening), similarity, label, document, shared)
            )
        return neighbors

    def _opening(self, document: int) -> str:
        if "openings" not in self.tables:
            return ""
        start, end = self.tables["opening_starts"][document : document + 2]
        return str(self.tables["openings"][start:end], "utf-8", "surrogatepass")

    def _search(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        rows = self.vectorizer._rows(texts, n_jobs)
        return self._electorate.index.search(rows, self.tables["k"], n_jobs)
