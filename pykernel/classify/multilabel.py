"""What serves a TextClassifier that gives several labels a text."""

from __future__ import annotations

import math

lazy import numpy as np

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
        if not len(labels) == len(thresholds) == scorer.n_outputs:
            raise ValueError("there must be one label and one threshold a score")
        self.vectorizer = scorer.vectorizer
        self.vectors = scorer.vectors
        self.labels = labels
        self.thresholds = list(thresholds)  # in log odds
        self.scores = scorer.scores
        self._scorer = scorer
        self._may_give_none = may_give_none  # only if some training text had none

    def predict_one(self, text: Text) -> tuple[list[Label], list[float]]:
        return self._chosen([*self._scorer.core.scores((text,), 1)])

    def predict_many(
        self, texts: Sequence[Text], n_jobs: int | None
    ) -> list[tuple[list[Label], list[float]]]:
        parts = (self.scores(texts[part], n_jobs) for part in batches(len(texts), len(self.labels)))
        return [self._chosen(row) for scores in parts for row in scores.tolist()]

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        return 0.5 + np.tanh(self.scores(texts, n_jobs) / 2) / 2

    def explain(self, text: Text, top: int | None) -> list[Evidence]:
        (scores,) = self.scores([text], 1)
        return self._scorer.explain(text, top, int(scores.argmax()))

    def _chosen(self, scores: list[float]) -> tuple[list[Label], list[float]]:
        """The labels that pass their thresholds, the likeliest first, and their probabilities."""
        passing = [at for at, least in enumerate(self.thresholds) if scores[at] >= least]
        if not (passing or self._may_give_none):
            passing = [scores.index(max(scores))]
        passing.sort(key=scores.__getitem__, reverse=True)
        return [self.labels[at] for at in passing], [logistic(scores[at]) for at in passing]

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


def logistic(log_odds: float) -> float:
    return 0.5 + math.tanh(log_odds / 2) / 2
