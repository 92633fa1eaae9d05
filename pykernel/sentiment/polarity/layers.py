"""The two CRFs over each paragraph's sentences (Fan, An and Li)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._labels import plain_labels
from pykernel._types import Classes, Doubles, Indices, Label, Mask
from pykernel.sentiment.binary_crf import BinaryCRF
from pykernel.sentiment.polarity.outline import Outline

if TYPE_CHECKING:
    from pykernel._container import State

# A sentence's label, beside the classes 0 and 1.
UNKNOWN = -1
OBJECTIVE = 2

# These were set by judgement. The first two are in standard deviations of the SVM's margins.
OPINIONATED = 0.5  # a sentence that scores so far from 0 is subjective
CONTRARY = 0.7  # and so far, keeps its own side, whatever its document's
LENGTH_POWER = 0.25  # a sentence weighs its length to this power
OBJECTIVE_WEIGHT = 0.5


class Reading(NamedTuple):
    # Of each sentence:
    subjective: Mask
    polarities: Doubles  # log odds of the second class
    weights: Doubles
    # Of each paragraph:
    votes: Doubles
    masses: Doubles


class Layers(NamedTuple):
    """`margins` are the sentences' scores by the SVM, or None for the paper's form."""

    subjectivity: BinaryCRF
    polarity: BinaryCRF

    @classmethod
    def fit(
        cls, outline: Outline, margins: Doubles | None, classes: Classes, known: Indices
    ) -> Self:
        # With no label of its own, a sentence is subjective if it holds any evidence.
        subjective = outline.lexical.any(axis=0)
        sides = classes[outline.sentences.texts]
        if margins is not None:
            sureness = np.abs(margins) / (margins.std() or 1.0)
            subjective |= sureness > OPINIONATED
            sides = np.where(sureness > CONTRARY, margins > 0, sides)
        subjective = np.where(known == UNKNOWN, subjective, known != OBJECTIVE)
        sides = np.where(np.isin(known, (0, 1)), known, sides)

        first, second = _features(outline, margins)
        used = subjective | (margins is not None)
        return cls(
            BinaryCRF.fit(first, subjective, _lengths(outline, None)),
            BinaryCRF.fit(second[used], sides[used], _lengths(outline, used)),
        )

    def read(self, outline: Outline, margins: Doubles | None) -> Reading:
        first, second = _features(outline, margins)
        lengths = _lengths(outline, None)
        subjective = self.subjectivity.log_odds(first, lengths) > 0
        if margins is None:
            return self._read_by_majority(outline, second, subjective)

        polarities = self.polarity.log_odds(second, lengths)
        n_characters = outline.sentences.ends - outline.sentences.starts
        weights = n_characters**LENGTH_POWER * np.where(subjective, 1, OBJECTIVE_WEIGHT)
        votes = outline.sum_by_paragraph(weights * polarities)
        return Reading(subjective, polarities, weights, votes, outline.sum_by_paragraph(weights))

    def _read_by_majority(self, outline: Outline, features: Doubles, subjective: Mask) -> Reading:
        """The paper's form: a paragraph has one vote, that of most of its subjective sentences."""
        polarities = np.zeros(len(subjective))
        lengths = _lengths(outline, subjective)
        polarities[subjective] = self.polarity.log_odds(features[subjective], lengths)
        votes = np.sign(outline.sum_by_paragraph(np.sign(polarities)))
        return Reading(subjective, polarities, subjective.astype(float), votes, np.abs(votes))

    def to_state(self) -> State:
        return {"subjectivity": self.subjectivity.to_state(), "polarity": self.polarity.to_state()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        subjectivity = BinaryCRF.from_state(state["subjectivity"])
        return cls(subjectivity, BinaryCRF.from_state(state["polarity"]))


def _features(outline: Outline, margins: Doubles | None) -> tuple[Doubles, Doubles]:
    """Each sentence's features, for the CRF of subjectivity and for that of polarity."""
    ones = np.ones(len(outline.sentence_texts))
    praise, blame = np.sqrt(outline.lexical)
    either = praise + blame
    first = [ones, np.sign(either), either]
    second = [ones, praise, blame]
    if margins is not None:
        first.append(np.abs(margins))
        second.append(margins)
    return np.array(first).T, np.array(second).T


def _lengths(outline: Outline, used: Mask | None) -> NDArray[np.int64]:
    return outline.sum_by_paragraph(used).astype(np.int64)


def known_labels(
    outline: Outline, given: Iterable[Sequence[object] | None] | None, names: list[Label]
) -> Indices:
    """Each sentence's label, from those given for some documents."""
    known = np.full(len(outline.sentence_texts), UNKNOWN)
    if given is None:
        return known
    numbers = {"objective": OBJECTIVE, names[0]: 0, names[1]: 1}
    lists = list(_core.plain_column(given))
    if len(lists) != outline.n_documents:
        raise ValueError("sentence_labels must have a list, or None, for each text")
    bodies = np.flatnonzero(~outline.is_title[outline.paragraphs])
    bounds = np.searchsorted(outline.sentences.texts[bodies], range(len(lists) + 1))
    for text, listed in enumerate(lists):
        own = bodies[bounds[text] : bounds[text + 1]]
        if listed is None or _core.is_missing(listed):
            continue
        labels = plain_labels(listed)
        if len(labels) != len(own) or not numbers.keys() >= set(labels):
            raise ValueError(
                f"text {text} needs {len(own)} sentence labels, each of {list(numbers)}"
            )
        known[own] = [numbers[label] for label in labels]
    return known
