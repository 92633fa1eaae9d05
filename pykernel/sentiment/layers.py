"""The two CRFs over each paragraph's sentences."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._labels import plain_labels
from pykernel._sparse import Csr
from pykernel.classify.held_out import CrossValidation, Queries
from pykernel.classify.linear import Linear, SupportVectors
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles
from pykernel.sentiment.chain import Chain
from pykernel.sentiment.outline import Outline
from pykernel.sentiment.term_weights import (
    FEW_TEXTS,
    TermWeights,
    machine_vectorizer,
    second_less_first,
)

UNKNOWN, OBJECTIVE = -1, 2  # a sentence's label, beside the classes 0 and 1
COST = 2.0
CONTRARY = 0.7  # spreads: a sentence that scores so far from 0 keeps its own side


class Reading(NamedTuple):
    # Of each sentence:
    subjective: NDArray[np.bool_]
    polarities: Doubles  # log odds of the second class
    weights: Doubles
    # Of each paragraph:
    votes: Doubles
    masses: Doubles


class Layers(NamedTuple):
    """`margins` are the sentences' scores by the machine, or None for the paper's form."""

    subjectivity: Chain
    polarity: Chain

    @classmethod
    def fit(
        cls, outline: Outline, margins: Doubles | None, classes: NDArray[Any], known: NDArray[Any]
    ) -> Self:
        # With no label of its own, a sentence is subjective if it holds any evidence.
        subjective, sides = outline.lexical.any(axis=0), classes[outline.sentences.texts]
        if margins is not None:
            sure = np.abs(margins) / (margins.std() or 1.0)
            subjective |= sure > 0.5
            sides = np.where(sure > CONTRARY, margins > 0, sides)
        subjective = np.where(known == UNKNOWN, subjective, known != OBJECTIVE)
        sides = np.where(np.isin(known, (0, 1)), known, sides)
        first, second = _features(outline, margins)
        used = subjective | (margins is not None)
        return cls(
            Chain.fit(first, subjective, _lengths(outline, None)),
            Chain.fit(second[used], sides[used], _lengths(outline, used)),
        )

    def read(self, outline: Outline, margins: Doubles | None) -> Reading:
        (first, second), sizes = _features(outline, margins), _lengths(outline, None)
        subjective = self.subjectivity.log_odds(first, sizes) > 0
        if margins is None:
            polarities, used = np.zeros(len(subjective)), _lengths(outline, subjective)
            polarities[subjective] = self.polarity.log_odds(second[subjective], used)
            votes = np.sign(outline.by_paragraph(np.sign(polarities)))
            return Reading(subjective, polarities, subjective.astype(float), votes, np.abs(votes))
        polarities = self.polarity.log_odds(second, sizes)
        lengths = outline.sentences.ends - outline.sentences.starts
        weights = lengths**0.25 * np.where(subjective, 1, 0.5)
        return Reading(
            subjective,
            polarities,
            weights,
            outline.by_paragraph(weights * polarities),
            outline.by_paragraph(weights),
        )

    def to_state(self) -> dict[str, Any]:
        return {name: chain._asdict() for name, chain in self._asdict().items()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(*(Chain.from_state(state[name]) for name in cls._fields))


def _features(outline: Outline, margins: Doubles | None) -> tuple[Doubles, Doubles]:
    ones, (praise, blame) = np.ones(len(outline.words)), np.sqrt(outline.lexical)
    both, extra = praise + blame, [] if margins is None else [margins]
    first = [ones, np.sign(both), both, *map(np.abs, extra)]
    return np.array(first).T, np.array([ones, praise, blame, *extra]).T


def _lengths(outline: Outline, used: NDArray[np.bool_] | None) -> NDArray[np.int64]:
    return outline.by_paragraph(used).astype(np.int64)


def known_labels(
    outline: Outline, given: Iterable[Sequence[Any] | None] | None, names: list[Any]
) -> NDArray[np.intp]:
    """Each sentence's label, from those given for some documents."""
    known = np.full(len(outline.words), UNKNOWN)
    if given is None:
        return known
    numbers, lists = (
        {"objective": OBJECTIVE, names[0]: 0, names[1]: 1},
        list(_core.plain_column(given)),
    )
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


def fit_machine(
    documents: Sequence[str],
    outline: Outline,
    classes: NDArray[np.int32],
    segmenter: Segmenter,
    n_jobs: int | None,
) -> tuple[dict[str, Any], Doubles]:
    """TermWeights' state, from whole documents; and each sentence's score with its own held out."""
    vectorizer = machine_vectorizer(segmenter, len(documents), n_jobs)
    training = vectorizer._fit(documents, None)
    sentences = vectorizer.transform(outline.words)

    def learn(rows: Csr, known: NDArray[np.int32]) -> Linear:
        return second_less_first(SupportVectors(n_jobs)(rows, known, 2, cost=COST))

    model = learn(training.rows, classes)
    queries = Queries(sentences, outline.sentences.texts)
    validation = CrossValidation(training, classes, queries=queries)
    if validation.smallest_class >= FEW_TEXTS:
        margins = validation.scores(learn, classes)
    else:
        margins = model.scores(sentences)
    return TermWeights.packed(vectorizer, model), margins[:, 0].astype(float)
