"""A linear scorer as a part of a sentiment model, which saves it with its vectorizer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from pykernel._types import Doubles
from pykernel.classify.explanation import Evidence
from pykernel.classify.linear import Weights
from pykernel.classify.packing import pack
from pykernel.classify.scorer import LinearScorer, load_scorer, scorer_state
from pykernel.features.compiled import CompiledVectorizer
from pykernel.segment import Segmenter

if TYPE_CHECKING:
    from pykernel._container import State

# With fewer texts than this in a class, a fold holds out less than two, which says too little.
FEW_TEXTS = 10


class TermScorer:
    """One score a text: the sum of its terms' weights."""

    kind = "weights"  # its key in a model file

    def __init__(self, scorer: LinearScorer) -> None:
        self.segmenter = scorer.vectorizer.analyzer.segmenter
        self.score = scorer.first_score
        self.core = scorer.core
        self._scorer = scorer

    @classmethod
    def of(cls, vectorizer: CompiledVectorizer, model: Weights) -> Self:
        return cls(pack(vectorizer, model))

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        return self._scorer.scores(texts, n_jobs)[:, 0]

    def explain(self, text: str, top: int | None) -> list[Evidence]:
        return self._scorer.explain(text, top)

    def to_state(self) -> State:
        return scorer_state(self._scorer)

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        return cls(load_scorer(state, segmenter))
