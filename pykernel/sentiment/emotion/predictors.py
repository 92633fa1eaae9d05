"""What serves the emotion models.

Their tables have a column for each emotion, and a last one that says whether there is any.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from pykernel import _core
from pykernel._stored import stored_array
from pykernel._types import Doubles, Mask, Reals, SparseMatrix
from pykernel.classify.explanation import Evidence
from pykernel.classify.scorer import LinearScorer, load_scorer, scorer_state
from pykernel.classify.weighted_matcher import WeightedMatcher, evidence_of
from pykernel.segment import Segmenter, WhitespaceSegmenter

if TYPE_CHECKING:
    from pykernel._container import State

LEAST_EVIDENCE = 0.01  # above rounding, and below what any listed word gives
SELF_LOOP = 1e-3  # so that an emotion which shares no word with another still wins


class EmotionScores(NamedTuple):
    logits: Doubles  # (texts, emotions)
    has_emotion: Mask

    def shares(self) -> Doubles:
        """The softmax of the logits."""
        odds = np.exp(self.logits - self.logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def with_evidence(weights: Reals, evidence: ArrayLike) -> Doubles:
    """A table, from its emotions' columns and its last."""
    return np.column_stack([weights, evidence]).astype(float)


@dataclass(frozen=True)
class AdditivePredictor:
    """Its logits are the sum of the listed words' weights, perhaps those of terms, and a bias."""

    keys: list[str]  # of the emotions
    words: WeightedMatcher
    bias: Doubles
    terms: LinearScorer | None = None
    by_character: bool = False  # the terms are single characters, which explain little

    @property
    def segmenter(self) -> Segmenter:
        return self.words.matcher.segmenter

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> EmotionScores:
        sums = self.words.scores(texts, n_jobs, self.terms)
        sums += self.bias
        return EmotionScores(sums[:, :-1], sums[:, -1] > LEAST_EVIDENCE)

    def strongest(self, text: str) -> tuple[int, float]:
        """One text's emotion, by number, and its share; or (-1, 0.0)."""
        *logits, evidence = map(operator.add, self._scorer.score(text), self._bias, strict=True)
        if evidence <= LEAST_EVIDENCE:
            return -1, 0.0
        top = max(logits)
        return logits.index(top), 1 / sum([math.exp(logit - top) for logit in logits])

    @functools.cached_property
    def _scorer(self) -> _core.LexicalScorer:
        return self.words.compile(self.terms)

    @functools.cached_property
    def _bias(self) -> list[float]:
        return list(self.bias.tolist())

    def evidence(self, text: str, columns: list[int]) -> list[list[Evidence]]:
        """For each of some emotions, what the words add to it."""
        found = _listed_evidence(self.words, text, columns)
        if self.terms and not self.by_character:
            for words, column in zip(found, columns, strict=True):
                listed = {word.start for word in words}
                learnt = self.terms.explain(text, None, column)
                words.extend(word for word in learnt if word.start not in listed)
        return found

    def to_state(self) -> State:
        state = {"keys": self.keys, **self.words.to_state(), "bias": self.bias}
        if self.terms:
            state["terms"] = scorer_state(self.terms)
            state["by_character"] = self.by_character
        return state

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        words = WeightedMatcher.from_state(state, segmenter)
        bias = stored_array(state, "bias", np.float64)
        if "terms" not in state:
            return cls(state["keys"], words, bias)
        by_character = state["by_character"]
        terms = load_scorer(state["terms"], WhitespaceSegmenter() if by_character else segmenter)
        return cls(state["keys"], words, bias, terms, by_character)


@dataclass(frozen=True)
class CentralityPredictor:
    """Chen and Li's choice. An emotion is a vector over a text's words, and its logit is its degree
    centrality: the sum of its inner products with the others."""

    keys: list[str]
    words: WeightedMatcher
    tags: list[list[str]]  # of each emotion
    by_cosine: bool = False  # as the models that 0.1.0 saved were

    @property
    def segmenter(self) -> Segmenter:
        return self.words.matcher.segmenter

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> EmotionScores:
        from scipy.sparse import csr_array

        texts = _core.as_texts(texts)
        found = self.words.matcher.mentions(texts)
        table = self.words.term_weights[:, 0].astype(float)
        places = (found.texts, found.terms)
        counts = csr_array((np.ones(len(found.terms)), places), (len(texts), len(table)))
        return EmotionScores(
            _centrality(counts, table[:, :-1], self.by_cosine), counts @ table[:, -1] > 0
        )

    def strongest(self, text: str) -> tuple[int, float]:
        scores = self.scores((text,), 1)
        (shares,) = scores.shares()
        return (int(shares.argmax()), float(shares.max())) if scores.has_emotion[0] else (-1, 0.0)

    def evidence(self, text: str, columns: list[int]) -> list[list[Evidence]]:
        return _listed_evidence(self.words, text, columns)

    def to_state(self) -> State:
        return {
            "keys": self.keys,
            **self.words.to_state(),
            "tags": self.tags,
            "by_cosine": self.by_cosine,
        }

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        return cls(
            state["keys"],
            WeightedMatcher.from_state(state, segmenter),
            state["tags"],
            state.get("by_cosine", True),
        )


type EmotionPredictor = AdditivePredictor | CentralityPredictor


def load_predictor(state: State, segmenter: Segmenter) -> EmotionPredictor:
    if "tags" in state:
        return CentralityPredictor.from_state(state, segmenter)
    return AdditivePredictor.from_state(state, segmenter)


def _listed_evidence(words: WeightedMatcher, text: str, columns: list[int]) -> list[list[Evidence]]:
    """What each mention adds to each of some emotions, above what it adds to the average one."""
    mentions = words.matcher.mentions([text])
    weights = words.weigh(mentions)[:, :-1]
    weights -= weights.mean(axis=1, keepdims=True)
    return [evidence_of(text, mentions, weights[:, column], None) for column in columns]


def _centrality(counts: SparseMatrix, table: Doubles, by_cosine: bool) -> Doubles:
    """(texts, emotions). Emotion c's vector for a text is counts[text] * table[:, c]."""
    used = np.unique(counts.indices)
    squares = counts.multiply(counts).tocsr()[:, used]
    table = table[used]
    if not by_cosine:
        return np.asarray(
            squares @ (table * (table.sum(axis=1, keepdims=True) - (1 - SELF_LOOP) * table))
        )
    lengths = np.sqrt(squares @ table**2)
    inverses = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    degrees = [((squares @ (table * each[:, None])) * inverses).sum(axis=1) for each in table.T]
    return np.asarray(np.stack(degrees, axis=1) * inverses - (lengths > 0))  # less its own cosine
