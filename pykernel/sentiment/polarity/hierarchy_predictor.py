"""What serves a HierarchicalPolarity: sentences to paragraphs, and paragraphs to documents."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from pykernel import _core
from pykernel._types import Doubles, Label
from pykernel.features.compiled import CompiledVectorizer
from pykernel.segment import Segmenter
from pykernel.sentiment.binary import binary_proba, likelier, likelier_of_each
from pykernel.sentiment.polarity.layers import LENGTH_POWER, OBJECTIVE_WEIGHT, Layers, Reading
from pykernel.sentiment.polarity.outline import Outline
from pykernel.sentiment.polarity.rules import RuleScorer
from pykernel.sentiment.term_scorer import TermScorer

if TYPE_CHECKING:
    from pykernel._container import State


class Part(NamedTuple):
    """A sentence or a paragraph, at [start, end) of the text or, if `in_title`, of the title."""

    text: str
    start: int
    end: int
    label: Label  # one of the classes, or "objective"
    weight: float  # a sentence's within its paragraph, and a paragraph's within the document
    in_title: bool
    sentences: tuple[Part, ...] = ()


class Verdict(NamedTuple):
    """A document's label, and the parts that gave it."""

    label: Label
    probability: float
    paragraphs: list[Part]


class PlaceWeights(NamedTuple):
    """What a paragraph counts for by its place. One in the middle counts for 1."""

    outer: float  # the first and the last
    title: float

    def of_paragraphs(self, outline: Outline, contributions: Doubles) -> Doubles:
        in_body = contributions * np.where(outline.is_outer(), self.outer, 1)
        return np.where(outline.is_title, self.title, in_body)


class Analysis(NamedTuple):
    outline: Outline
    reading: Reading
    weights: Doubles  # of the paragraphs

    def totals(self) -> Doubles:
        """Of each document. Over the root of its weight, a long one is no surer than a short."""
        votes = self.outline.sum_by_document(self.weights * self.reading.votes)
        masses = self.outline.sum_by_document(self.weights * self.reading.masses)
        return np.asarray(votes / np.sqrt(masses + 1e-9))


@dataclass(frozen=True)
class HierarchyPredictor:
    labels: list[Label]
    rules: RuleScorer
    svm: TermScorer | None  # scores sentences; the paper's form has none, and titles do not vote
    layers: Layers
    topics: CompiledVectorizer | None  # for weighing paragraphs by their contribution
    place_weights: PlaceWeights
    slope: float  # from a document's total to log odds
    prior: float  # the log odds of a document with nothing to go by

    @property
    def segmenter(self) -> Segmenter:
        return self.rules.segmenter

    def analyse(
        self, texts: Sequence[str], titles: Sequence[str] | None, n_jobs: int | None
    ) -> Analysis:
        outline = Outline.of(texts, titles if self.svm else None, self.rules)
        margins = self.svm.scores(outline.sentence_texts, n_jobs) if self.svm else None
        contributions = np.ones(len(outline.is_title))
        if self.topics and outline.sentence_texts:
            contributions = outline.contributions(self.topics, titles)
        weights = self.place_weights.of_paragraphs(outline, contributions)
        return Analysis(outline, self.layers.read(outline, margins), weights)

    def log_odds(self, analysis: Analysis) -> Doubles:
        totals = analysis.totals()
        return np.where(totals != 0, totals * self.slope, self.prior)

    def predict_one(self, text: str, title: str | None) -> tuple[Label, float]:
        if self._compiled:
            total = self._compiled.total("" if title is None else title, text)
        else:
            (total,) = (
                self.analyse((text,), None if title is None else (title,), 1).totals().tolist()
            )
        return likelier(self.labels, total * self.slope if total else self.prior)

    @functools.cached_property
    def _compiled(self) -> _core.HierarchyScorer | None:
        """For the default form."""
        if self.svm is None or self.topics is not None:
            return None
        subjectivity, polarity = (
            [part.astype(float).ravel() for part in crf] for crf in self.layers
        )
        return _core.HierarchyScorer(
            self.rules.core,
            self.svm.core,
            subjectivity,
            polarity,
            outer=self.place_weights.outer,
            title=self.place_weights.title,
            length_power=LENGTH_POWER,
            objective=OBJECTIVE_WEIGHT,
        )

    def explain(self, text: str, title: str | None) -> Verdict:
        analysis = self.analyse([text], None if title is None else [title], 1)
        outline, reading, weights = analysis

        def part(first: int, last: int, score: float, weight: float) -> Part:
            """From the sentence `first` to the sentence `last`."""
            in_title = bool(outline.is_title[outline.paragraphs[first]])
            source = title if in_title and title else text
            start = int(outline.sentences.starts[first])
            end = int(outline.sentences.ends[last])
            label = self.labels[int(score > 0)] if score else "objective"
            return Part(source[start:end], start, end, label, float(weight), in_title)

        scores = reading.polarities * reading.subjective
        paragraphs = []
        for number, (vote, weight) in enumerate(zip(reading.votes, weights, strict=True)):
            own = np.flatnonzero(outline.paragraphs == number).tolist()
            sentences = tuple(part(i, i, scores[i], reading.weights[i]) for i in own)
            paragraphs.append(part(own[0], own[-1], vote, weight)._replace(sentences=sentences))
        ((label, probability),) = likelier_of_each(
            self.labels, binary_proba(self.log_odds(analysis))
        )
        return Verdict(label, probability, paragraphs)

    def to_state(self) -> State:
        state: State = {
            "labels": self.labels,
            "rules": self.rules.to_state(),
            "layers": self.layers.to_state(),
            "stress": list(self.place_weights),
            "slope": self.slope,
            "prior": self.prior,
        }
        if self.svm:
            state["machine"] = self.svm.to_state()
        if self.topics:
            state["topics"] = self.topics.to_state()
        return state

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        svm = state.get("machine")
        topics = state.get("topics")
        return cls(
            labels=state["labels"],
            rules=RuleScorer.from_state(state["rules"], segmenter),
            svm=TermScorer.from_state(svm, segmenter) if svm else None,
            layers=Layers.from_state(state["layers"]),
            topics=CompiledVectorizer.from_state(topics, segmenter) if topics else None,
            place_weights=PlaceWeights(*state["stress"]),
            slope=state["slope"],
            prior=state["prior"],
        )
