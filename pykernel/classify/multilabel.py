"""What serves a TextClassifier that gives several labels a text."""

from __future__ import annotations

lazy import numpy as np

from pykernel import _core
from pykernel.classify.scorer import LinearScorer
lazy from pykernel._batches import batches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from pykernel._container import State
    from pykernel._types import Doubles, Label, Text
    from pykernel.classify.explanation import Evidence
    from pykernel.features import WordVectors
    from pykernel.features.compiled import CompiledVectorizer


class MultiLabelPredictor:
    """Each label has log odds and a threshold of its own. Immutable; threads may share it."""

    kind = "several"  # its key in a model file

    def __init__(
        self,
        scorer: LinearScorer,
        labels: tuple[Label, ...],
        thresholds: Sequence[float],
        *,
        may_give_none: bool,
    ) -> None:
        self.vectorizer = scorer.vectorizer
        self.vectors = scorer.vectors
        self.labels = labels
        self.thresholds = list(thresholds)  # in log odds
        self.scores = scorer.scores
        self._scorer = scorer
        self._may_give_none = may_give_none  # only if some training text had none
        self._core = _core.LabelChooser(scorer.core, labels, self.thresholds, may_give_none)
        self.predict_one = self._core.predict_one  # with no Python in the call

    def predict_many(
        self, texts: Sequence[Text], n_jobs: int | None
    ) -> list[tuple[list[Label], list[float]]]:
        parts = (texts[part] for part in batches(len(texts), len(self.labels)))
        return [answer for part in parts for answer in self._core.predict_many(part, n_jobs)]

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        return 0.5 + np.tanh(self.scores(texts, n_jobs) / 2) / 2

    def explain(self, text: Text, top: int | None) -> list[Evidence]:
        (scores,) = self.scores([text], 1)
        return self._scorer.explain(text, top, int(scores.argmax()))

    def to_state(self) -> State:
        """Without the vectorizer, the vectors and the labels."""
        own = {"thresholds": self.thresholds, "may_give_none": self._may_give_none}
        return self._scorer.to_state() | own

    @classmethod
    def from_state(
        cls,
        state: State,
        vectorizer: CompiledVectorizer,
        labels: tuple[Label, ...],
        vectors: WordVectors | None,
    ) -> MultiLabelPredictor:
        scorer = LinearScorer.from_state(state, vectorizer, vectors)
        return cls(scorer, labels, state["thresholds"], may_give_none=state["may_give_none"])
