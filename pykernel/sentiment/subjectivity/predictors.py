"""What serves a SubjectivityClassifier: one class for the default form, and one for the paper's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pykernel._labels import likeliest
from pykernel._types import Doubles, Label
from pykernel.segment import Segmenter
from pykernel.sentiment.binary import binary_proba, likelier
from pykernel.sentiment.subjectivity.density import Density
from pykernel.sentiment.subjectivity.fuzzy import memberships
from pykernel.sentiment.term_scorer import TermScorer

if TYPE_CHECKING:
    from pykernel._container import State


@dataclass(frozen=True)
class LogOddsPredictor:
    scorer: TermScorer
    labels: list[Label]  # objective, then subjective
    centres: list[float]  # of the fuzzy sets

    @property
    def segmenter(self) -> Segmenter:
        return self.scorer.segmenter

    def predict_proba(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        return binary_proba(self.scorer.scores(texts, n_jobs))

    def predict_one(self, text: str) -> tuple[Label, float]:
        return likelier(self.labels, self.scorer.score(text))

    def to_state(self) -> State:
        return {"labels": self.labels, "weights": self.scorer.to_state(), "centres": self.centres}


@dataclass(frozen=True)
class FuzzyPredictor:
    """A sentence is objective as far as its density is low."""

    scorer: Density
    labels: list[Label]
    centres: list[float]

    @property
    def segmenter(self) -> Segmenter:
        return self.scorer.segmenter

    def predict_proba(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        low = memberships(self.scorer.scores(texts, n_jobs), self.centres)[:, 0]
        return np.stack([low, 1 - low], axis=1)

    def predict_one(self, text: str) -> tuple[Label, float]:
        (probabilities,) = self.predict_proba((text,), 1).tolist()
        return likeliest(self.labels, probabilities)

    def to_state(self) -> State:
        return {"labels": self.labels, "density": self.scorer.to_state(), "centres": self.centres}


type SubjectivityPredictor = LogOddsPredictor | FuzzyPredictor


def load_predictor(state: State, segmenter: Segmenter) -> SubjectivityPredictor:
    if "density" in state:
        density = Density.from_state(state["density"], segmenter)
        return FuzzyPredictor(density, state["labels"], state["centres"])
    scorer = TermScorer.from_state(state["weights"], segmenter)
    return LogOddsPredictor(scorer, state["labels"], state["centres"])
