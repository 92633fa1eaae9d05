"""Serving a nearest-neighbour text classifier."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_count
from pykernel._stored import stored_array, stored_integers
from pykernel._types import Doubles, Integers, Label, Text
from pykernel.classify.calibration import Calibration
from pykernel.classify.explanation import Neighbor, how_many, joined
from pykernel.classify.votes import NeighborVote

if TYPE_CHECKING:
    from pykernel._container import State
    from pykernel.features.compiled import CompiledVectorizer

OPENING = 60  # characters of each training text that `keep_texts` keeps
# Added to each share of the votes: a class with none is unlikely, not impossible. Saved
# calibrations depend on it. Set by judgement, at under a third of one vote in ten.
FLOOR = 0.03


def vote_scores(shares: Doubles) -> Doubles:
    """The scores that the calibration is fitted to."""
    return np.log(shares + FLOOR)


class Openings(NamedTuple):
    """The training texts' first characters. For "ab" and "c", `utf8` is abc, `starts` 0 2 3."""

    utf8: NDArray[np.uint8]
    starts: Integers

    @classmethod
    def of(cls, texts: Iterable[Text]) -> Self:
        pieces = [joined(text)[:OPENING].encode("utf-8", "surrogatepass") for text in texts]
        starts = np.cumsum([0, *map(len, pieces)])
        return cls(np.frombuffer(b"".join(pieces), np.uint8), starts)

    def text(self, document: int) -> str:
        start, end = self.starts[document : document + 2]
        return self.utf8[start:end].tobytes().decode("utf-8", "surrogatepass")


class NearestPredictor:
    """The calibrated vote of the `k` nearest training texts. Immutable; threads may share it."""

    kind = "nearest"  # its key in a model file
    vectors = None

    def __init__(
        self,
        vectorizer: CompiledVectorizer,
        labels: tuple[Label, ...],
        vote: NeighborVote,
        k: int,
        calibration: Calibration,
        openings: Openings | None,
        class_weights: Sequence[float],
    ) -> None:
        if len(class_weights) not in (0, len(labels)):
            raise ValueError("there must be one weight a class")
        self._class_weights = list(class_weights)
        self.vectorizer = vectorizer
        self.labels = labels
        self._vote = vote
        self._k = k
        self._calibration = calibration
        self._openings = openings
        searched = vote.searched()
        self._core = _core.NearestClassifier(
            vectorizer.core,
            searched.capsule,
            labels,
            searched.classes,
            vote.prior,
            np.array(self._class_weights, np.float64),
            groups=searched.groups,
            k=min(require_count("k", k), len(vote.classes)),
            floor=FLOOR,
            **calibration._asdict(),
        )
        self.predict_one = self._core.predict_one  # with no Python in the call
        self.likeliest = self._core.likeliest

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        probabilities = np.asarray(self._core.probabilities(texts, n_jobs))
        return probabilities.reshape(-1, len(self.labels))

    def scores(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        """The log of each class's share of the votes, with a floor."""
        rows = self.vectorizer.transform(texts, n_jobs)
        return vote_scores(self._vote.shares(rows, self._k, True, n_jobs))

    def explain(self, text: Text, top: int | None) -> list[Neighbor]:
        row = self.vectorizer.transform([text])
        index = self._vote.index
        (similarities,), (ids,) = index.search(row, self._k, 1)
        count = how_many(top, int((similarities > 0).sum()))
        columns = row.indices[np.argsort(-row.data, kind="stable")]
        names = self.vectorizer.terms().take(columns).names()

        neighbors = []
        for similarity, document in zip(similarities[:count].tolist(), ids.tolist(), strict=False):
            opening = self._openings.text(document) if self._openings else ""
            label = self.labels[self._vote.classes[document]]
            shared = tuple(names[np.isin(columns, index.columns_of(document))])
            neighbors.append(
                Neighbor(opening, 0, len(opening), similarity, label, document, shared)
            )
        return neighbors

    def to_state(self) -> State:
        """Without the vectorizer and the labels."""
        state = self._vote.to_state() | {"k": self._k, "calibration": self._calibration}
        state["class_weights"] = self._class_weights
        if self._openings:
            state |= {"openings": self._openings.utf8, "opening_starts": self._openings.starts}
        return state

    @classmethod
    def from_state(
        cls,
        state: State,
        vectorizer: CompiledVectorizer,
        labels: tuple[Label, ...],
        vectors: object,
    ) -> Self:
        vote = NeighborVote.from_state(state, len(labels))
        calibration = Calibration(*map(float, state["calibration"]))
        openings = None
        if "openings" in state:
            utf8 = stored_array(state, "openings", np.uint8)
            openings = Openings(utf8, stored_integers(state, "opening_starts"))
        class_weights = state.get("class_weights", ())
        return cls(vectorizer, labels, vote, state["k"], calibration, openings, class_weights)
