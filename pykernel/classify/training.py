"""Training a TextClassifier's predictor: a trial on held-out texts to calibrate, then the model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, SparseMatrix
from pykernel.classify.bayes import complement_bayes
from pykernel.classify.calibration import Calibration
from pykernel.classify.dense import choose_weight
from pykernel.classify.examples import Examples, Features
from pykernel.classify.held_out import CrossValidation, HeldOutScore
from pykernel.classify.instances import InstanceIndex, cluster_classes, usual_k1, usual_size
from pykernel.classify.linear import Centred, Linear, SparseLinear, Weights, centroids
from pykernel.classify.link import SoftplusLink
from pykernel.classify.nbsvm import NBSVM
from pykernel.classify.nearest import NearestPredictor, Openings, vote_scores
from pykernel.classify.negated_terms import add_negated_terms
from pykernel.classify.packing import pack
from pykernel.classify.predictor import LinearPredictor
from pykernel.classify.votes import NeighborVote
from pykernel.neighbors import CosineIndex

if TYPE_CHECKING:
    from pykernel.features.fitting import TrainingSet

Progress = Callable[[str, int, int], object]
LinearLearner = Callable[[Csr, Classes], Linear | SparseLinear]

# The values of C that each fit tries on its own held-out texts. Short, noisy texts want a low one.
COSTS = (0.2, 0.8, 3.2)
# Beside word vectors, with too few texts to choose. Chosen on training texts of five corpora.
FEW_TEXTS_COST = 0.4
# Naive Bayes's α. It is below the usual 1 because TF-IDF weights are below 1. Set by judgement.
SMOOTHING = 0.1


def linear_learners(
    method: str, cost: float | None, examples: Examples, n_jobs: int | None
) -> list[LinearLearner]:
    """The candidates for a method, in the order to try them."""
    n_classes = len(examples.labels)
    weights = examples.weights
    if method == "centroid":
        return [partial(centroids, n_classes=n_classes, row_weights=weights)]
    if method == "bayes":
        return [
            partial(complement_bayes, n_classes=n_classes, alpha=SMOOTHING, row_weights=weights)
        ]
    svm = NBSVM(n_jobs)
    costs = COSTS if cost is None else [cost]
    return [partial(svm.fit, n_classes=n_classes, cost=each, row_weights=weights) for each in costs]


class Plan(NamedTuple):
    """What a trial on held-out texts decides."""

    learn: LinearLearner
    dense_weight: float
    calibration: Calibration


def plan_linear(
    examples: Examples, features: Features, learners: list[LinearLearner], progress: Progress
) -> tuple[Plan, HeldOutScore]:
    classes = examples.classes
    validation = CrossValidation(features.terms, classes, sample=True)
    truth = classes[validation.tested]
    learn, scores = _choose(learners, validation, classes, progress)
    weight = 0.0
    if features.ridge:
        dense_scores = features.ridge.held_out_scores(validation)
        is_true = truth[:, None] == np.arange(len(examples.labels))
        weight = choose_weight(scores, dense_scores, is_true, exclusive=True)
        scores += weight * dense_scores
    return Plan(learn, weight, Calibration.fit(scores, truth)), HeldOutScore.of(scores, truth)


def train_linear(
    examples: Examples, features: Features, plan: Plan, class_weights: Doubles
) -> LinearPredictor:
    terms = features.terms
    vectorizer = terms.vectorizer
    model: Weights = Centred(plan.learn(terms.rows, examples.classes))
    if vectorizer.analyzer.settings.negation:
        vectorizer, model = add_negated_terms(vectorizer, model, terms.rows, terms.max_terms)
    dense = features.ridge.part(plan.dense_weight) if features.ridge else None
    if dense:
        centred = Centred(dense.model)
        dense = dense._replace(model=Linear(centred.weights_of(slice(None)), centred.bias))
    slope, offset, top_weight = plan.calibration
    link = SoftplusLink(offset, top_weight, examples.prior(), class_weights.tolist())
    return LinearPredictor(pack(vectorizer, model, slope, dense), link, examples.labels)


def _choose(
    learners: list[LinearLearner], validation: CrossValidation, classes: Classes, progress: Progress
) -> tuple[LinearLearner, Doubles]:
    """Try each learner on held-out texts, until one is no more accurate than the last."""
    steps = count()

    def report() -> None:
        progress("validating", next(steps), len(learners) * len(validation.folds))

    most_right = -1
    for learn in learners:
        scores = validation.scores(learn, classes, on_fold=report)
        n_right = HeldOutScore.of(scores, classes[validation.tested]).n_right
        if n_right <= most_right:
            break
        most_right = n_right
        best_learner = learn
        best_scores = scores
    return best_learner, best_scores


class _VoteScorer(NamedTuple):
    """Scores held-out rows by their nearest neighbours."""

    vote: NeighborVote
    k: int
    n_jobs: int | None

    def scores(self, matrix: SparseMatrix) -> Doubles:
        return vote_scores(self.vote.shares(matrix, self.k, True, self.n_jobs))


def train_nearest(
    examples: Examples,
    terms: TrainingSet,
    k: int,
    openings: Openings | None,
    class_weights: Doubles,
    *,
    clustered: bool,
    n_jobs: int | None,
) -> tuple[NearestPredictor, HeldOutScore]:
    """If `clustered`, it searches by generalized instances."""
    classes = examples.classes
    clusters = None
    if clustered:
        clusters = cluster_classes(terms.rows, classes, usual_size(len(classes)), n_jobs)

    def learn(rows: Csr, known: Classes) -> _VoteScorer:
        used = known >= 0
        if clusters is None:
            voters = rows if used.all() else Csr.of(rows.to_matrix()[used])
            vote = NeighborVote(CosineIndex(voters), classes[used], examples.prior())
        else:
            index = InstanceIndex.of(rows, np.where(used, clusters, -1), usual_k1(rows))
            vote = NeighborVote(index, classes, examples.prior())
        return _VoteScorer(vote, k, n_jobs)

    validation = CrossValidation(terms, classes, sample=True)
    scores = validation.scores(learn, classes)
    truth = classes[validation.tested]
    calibration = Calibration.fit(scores, truth)
    vote = learn(terms.rows, classes).vote
    predictor = NearestPredictor(
        terms.vectorizer, examples.labels, vote, k, calibration, openings, class_weights.tolist()
    )
    return predictor, HeldOutScore.of(scores, truth)
