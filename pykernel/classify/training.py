"""Training a TextClassifier's predictor: a trial on held-out texts to calibrate, then the model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Label, SparseMatrix
from pykernel.classify.bayes import complement_bayes
from pykernel.classify.calibration import Calibration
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
# Naive Bayes's α. It is below the usual 1 because TF-IDF weights are below 1. Set by judgement.
SMOOTHING = 0.1


class LabelledRows(NamedTuple):
    texts: TrainingSet
    classes: Classes
    labels: tuple[Label, ...]  # of the classes

    def prior(self) -> Doubles:
        return np.bincount(self.classes) / len(self.classes)


def linear_learners(
    method: str, cost: float | None, n_classes: int, n_jobs: int | None
) -> list[LinearLearner]:
    """The candidates for a method, in the order to try them."""
    if method == "centroid":
        return [partial(centroids, n_classes=n_classes)]
    if method == "bayes":
        return [partial(complement_bayes, n_classes=n_classes, alpha=SMOOTHING)]
    svm = NBSVM(n_jobs)
    costs = COSTS if cost is None else [cost]
    return [partial(svm.fit, n_classes=n_classes, cost=each) for each in costs]


def train_linear(
    data: LabelledRows, learners: list[LinearLearner], max_terms: int | None, progress: Progress
) -> tuple[LinearPredictor, HeldOutScore]:
    learn, calibration, score = _choose(learners, data, progress)
    progress("training", 0, 1)
    rows = data.texts.rows
    vectorizer = data.texts.vectorizer
    model: Weights = Centred(learn(rows, data.classes))
    if vectorizer.analyzer.settings.negation:
        vectorizer, model = add_negated_terms(vectorizer, model, rows, max_terms)
    scorer = pack(vectorizer, model, calibration.slope)
    link = SoftplusLink(calibration.offset, calibration.top_weight, data.prior())
    return LinearPredictor(scorer, link, data.labels), score


def _choose(
    learners: list[LinearLearner], data: LabelledRows, progress: Progress
) -> tuple[LinearLearner, Calibration, HeldOutScore]:
    """Try each learner on held-out texts, until one is no more accurate than the last."""
    validation = CrossValidation(data.texts, data.classes, sample=True)
    truth = data.classes[validation.tested]
    steps = count()

    def report() -> None:
        progress("validating", next(steps), len(learners) * len(validation.folds))

    most_right = -1
    for learn in learners:
        scores = validation.scores(learn, data.classes, on_fold=report)
        n_right = HeldOutScore.of(scores, truth).n_right
        if n_right <= most_right:
            break
        most_right = n_right
        best_learner = learn
        best_scores = scores
    return best_learner, Calibration.fit(best_scores, truth), HeldOutScore(most_right, len(truth))


class _VoteScorer(NamedTuple):
    """Scores held-out rows by their nearest neighbours."""

    vote: NeighborVote
    k: int
    n_jobs: int | None

    def scores(self, matrix: SparseMatrix) -> Doubles:
        return vote_scores(self.vote.shares(matrix, self.k, True, self.n_jobs))


def train_nearest(
    data: LabelledRows, k: int, openings: Openings | None, *, clustered: bool, n_jobs: int | None
) -> tuple[NearestPredictor, HeldOutScore]:
    """If `clustered`, it searches by generalized instances."""
    classes = data.classes
    clusters = None
    if clustered:
        clusters = cluster_classes(data.texts.rows, classes, usual_size(len(classes)), n_jobs)

    def learn(rows: Csr, known: Classes) -> _VoteScorer:
        used = known >= 0
        if clusters is None:
            voters = rows if used.all() else Csr.of(rows.to_matrix()[used])
            vote = NeighborVote(CosineIndex(voters), classes[used], data.prior())
        else:
            index = InstanceIndex.of(rows, np.where(used, clusters, -1), usual_k1(rows))
            vote = NeighborVote(index, classes, data.prior())
        return _VoteScorer(vote, k, n_jobs)

    validation = CrossValidation(data.texts, classes, sample=True)
    scores = validation.scores(learn, classes)
    truth = classes[validation.tested]
    calibration = Calibration.fit(scores, truth)
    vote = learn(data.texts.rows, classes).vote
    predictor = NearestPredictor(data.texts.vectorizer, data.labels, vote, k, calibration, openings)
    return predictor, HeldOutScore.of(scores, truth)
