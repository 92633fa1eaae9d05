"""Training a HierarchicalPolarity's predictor."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Label
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.held_out import CrossValidation, Queries
from pykernel.classify.linear import Linear, binary_margin
from pykernel.classify.nbsvm import NBSVM
from pykernel.features import TextVectorizer
from pykernel.features.defaults import default_features
from pykernel.features.vectorizer import learn_terms
from pykernel.segment import Segmenter
from pykernel.sentiment.polarity.hierarchy_predictor import (
    Analysis,
    HierarchyPredictor,
    PlaceWeights,
)
from pykernel.sentiment.polarity.layers import Layers, known_labels
from pykernel.sentiment.polarity.outline import Outline
from pykernel.sentiment.polarity.rules import RuleScorer
from pykernel.sentiment.term_scorer import FEW_TEXTS, TermScorer

Q = 1.6  # the paper's weight for the first and the last paragraph
# Each fit tries these on its own training texts.
ALPHAS = (1.2, 1.6, 2.0, 3.0)
TITLE_WEIGHTS = (1.0, 1.5, 2.0, 3.0)
COST = 2.0  # the SVM's C. Set by judgement.


class Documents(NamedTuple):
    texts: Sequence[str]
    titles: Sequence[str] | None
    classes: Classes
    labels: list[Label]  # of the two classes
    sentence_labels: Iterable[Sequence[object] | None] | None

    def whole(self) -> Sequence[str]:
        """Each text under its title."""
        if self.titles is None:
            return self.texts
        return [f"{title}\n{text}" for title, text in zip(self.titles, self.texts, strict=True)]


def train_hierarchy(
    data: Documents, rules: RuleScorer, *, with_svm: bool, weighting: str, n_jobs: int | None
) -> HierarchyPredictor:
    outline = Outline.of(data.texts, data.titles if with_svm else None, rules)
    if not outline.sentence_texts:
        raise ValueError("there is nothing to train on: the texts are blank")

    svm = None
    margins = None
    if with_svm:
        svm, margins = _train_svm(data, outline, rules.segmenter, n_jobs)
    known = known_labels(outline, data.sentence_labels, data.labels)
    layers = Layers.fit(outline, margins, data.classes, known)
    reading = layers.read(outline, margins)

    topics = None
    contributions = np.ones(len(outline.is_title))
    if weighting == "contribution":
        raw_weights = TextVectorizer(rules.segmenter, norm=None, sublinear_tf=False)
        topics = raw_weights.fit(data.texts).compiled_
        contributions = outline.contributions(topics, data.titles)

    def totals(place_weights: PlaceWeights) -> Doubles:
        weights = place_weights.of_paragraphs(outline, contributions)
        return Analysis(outline, reading, weights).totals()

    outer_weights = [Q] if weighting == "q" else ALPHAS
    candidates = map(PlaceWeights._make, product(outer_weights, TITLE_WEIGHTS))
    best = max(candidates, key=lambda each: np.mean((totals(each) > 0) == data.classes))
    share = data.classes.mean()
    return HierarchyPredictor(
        labels=data.labels,
        rules=rules,
        svm=svm,
        layers=layers,
        topics=topics,
        place_weights=best,
        slope=logistic_slope(totals(best), data.classes),
        prior=float(np.log(share / (1 - share))),
    )


def _train_svm(
    data: Documents, outline: Outline, segmenter: Segmenter, n_jobs: int | None
) -> tuple[TermScorer, Doubles]:
    """An SVM of whole documents; and each sentence's margin, with its own document held out."""
    training = learn_terms(default_features(segmenter, len(data.texts), n_jobs), data.whole())
    sentences = training.vectorizer.transform(outline.sentence_texts, n_jobs).to_matrix()

    def learn(rows: Csr, known: Classes) -> Linear:
        return binary_margin(NBSVM(n_jobs).fit(rows, known, 2, cost=COST))

    model = learn(training.rows, data.classes)
    queries = Queries(sentences, outline.sentences.texts)
    validation = CrossValidation(training, data.classes, queries=queries)
    if validation.smallest_class >= FEW_TEXTS:
        margins = validation.scores(learn, data.classes)
    else:
        margins = model.scores(sentences).astype(float)
    return TermScorer.of(training.vectorizer, model), margins[:, 0]
