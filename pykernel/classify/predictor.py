"""What serves a TextClassifier. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

lazy import numpy as np

from pykernel.classify.gated import GatedPredictor
from pykernel.classify.link import SoftplusLink
from pykernel.classify.scorer import LinearScorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State
    from pykernel._types import Doubles, Label, Text
    from pykernel.classify.explanation import Evidence
    from pykernel.classify.nearest import NearestPredictor
    from pykernel.features import WordVectors
    from pykernel.features.compiled import CompiledVectorizer

    # Both have the same methods.
    type TextPredictor = "LinearPredictor | NearestPredictor"


class LinearPredictor:
    """A linear scorer and a link function. Immutable; threads may share it."""

    kind = "linear"  # its key in a model file

    def __init__(self, scorer: LinearScorer, link: SoftplusLink, labels: tuple[Label, ...]) -> None:
        self.vectorizer = scorer.vectorizer
        self.vectors = scorer.vectors
        self.labels = labels
        self.scores = scorer.scores
        self._scorer = scorer
        self._link = link
        self._core = link.compile(scorer, labels)
        self.predict_one = self._core.predict_one  # with no Python in the call

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        probabilities = np.asarray(self._core.probabilities(texts, n_jobs))
        return probabilities.reshape(-1, len(self.labels))

    def likeliest(
        self, texts: Iterable[Text], n_jobs: int | None
    ) -> tuple[memoryview[int], memoryview[float]]:
        """Each text's likeliest class, by number, and its probability. It needs no NumPy."""
        return self._core.likeliest(texts, n_jobs)

    def explain(self, text: Text, top: int | None) -> list[Evidence]:
        (probabilities,) = self.predict_proba([text], 1)
        best, runner_up = (-probabilities).argsort(kind="stable")[:2]
        return self._scorer.explain(text, top, best, rival=runner_up)

    def to_state(self) -> State:
        """Without the vectorizer, the vectors and the labels."""
        return self._scorer.to_state() | self._link.to_state()

    @classmethod
    def from_state(
        cls,
        state: State,
        vectorizer: CompiledVectorizer,
        labels: tuple[Label, ...],
        vectors: WordVectors | None,
    ) -> LinearPredictor:
        polarity = None
        if "polarity" in state:
            polarity = GatedPredictor(state["polarity"], vectorizer.analyzer.segmenter)
        scorer = LinearScorer.from_state(state, vectorizer, vectors, polarity)
        return cls(scorer, SoftplusLink.from_state(state), labels)
