"""Training for several labels a text: an NBSVM for each label, and a threshold for each."""

from collections.abc import Callable

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Mask
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.dense import choose_weight
from pykernel.classify.examples import Examples, Features
from pykernel.classify.held_out import CrossValidation, HeldOutScore
from pykernel.classify.linear import Linear
from pykernel.classify.multilabel import MultiLabelPredictor
from pykernel.classify.nbsvm import NBSVM
from pykernel.classify.packing import pack

# These were chosen on the training texts of finance-news.
COST = 0.8
HALF_TRUST = 50  # held-out texts of a label, for its own threshold to count as much as the shared

# With fewer texts held out, the SVM's own border stands, and this makes log odds. Set by judgement.
FEW_TEXTS = 20
USUAL_SLOPE = 2.0
LARGE_SET = 20_000  # texts: past this, only a sample is held out


def train_multilabel(
    examples: Examples,
    features: Features,
    cost: float | None,
    on_fold: Callable[[], object],
    n_jobs: int | None,
) -> tuple[MultiLabelPredictor, HeldOutScore]:
    by_label = examples.has_label().tocsc()

    def learn(rows: Csr, known: Classes) -> Linear:
        columns = []
        for holders in np.split(by_label.indices, by_label.indptr[1:-1]):
            sides = np.ones(rows.height, np.int32)
            sides[holders] = 0
            sides[known < 0] = -1
            columns.append(
                NBSVM(n_jobs).fit(rows, sides, 1, cost=cost or COST, row_weights=examples.weights)
            )
        weights, biases = zip(*columns, strict=True)
        return Linear(np.hstack(weights), np.hstack(biases))

    everyone = np.zeros(len(examples.texts), np.int32)
    validation = CrossValidation(features.terms, everyone, sample=len(everyone) > LARGE_SET)
    truth = examples.has_label()[validation.tested].toarray() > 0
    scores = validation.scores(learn, everyone, on_fold).reshape(truth.shape)
    dense = None
    if features.ridge:
        dense_scores = features.ridge.held_out_scores(validation)
        weight = choose_weight(scores, dense_scores, truth, exclusive=False)
        scores += weight * dense_scores
        dense = features.ridge.part(weight)

    shared = 0.0
    thresholds = np.zeros(len(examples.labels))
    slope = USUAL_SLOPE
    if len(truth) >= FEW_TEXTS:
        shared = _best_threshold(scores.ravel(), truth.ravel())
        own = np.array([*map(_best_threshold, scores.T, truth.T, strict=True)])
        trust = truth.sum(axis=0) / (truth.sum(axis=0) + HALF_TRUST)
        thresholds = trust * (own - shared)
        scores -= shared
        slope = logistic_slope(scores.ravel(), truth.ravel())

    weights, bias = learn(features.terms.rows, everyone)
    scorer = pack(features.terms.vectorizer, Linear(weights, bias - shared), slope, dense)
    may_give_none = not np.diff(examples.starts).all()
    predictor = MultiLabelPredictor(
        scorer, examples.labels, (slope * thresholds).tolist(), may_give_none=may_give_none
    )
    chosen = scores >= thresholds
    if not may_give_none:
        chosen |= ~chosen.any(axis=1, keepdims=True) & (scores == scores.max(axis=1, keepdims=True))
    return predictor, HeldOutScore(int((chosen == truth).all(axis=1).sum()), len(truth))


def _best_threshold(scores: Doubles, truth: Mask) -> float:
    """The one of the highest F1; or the SVM's own 0, if the truth has only one side."""
    if truth.all() or not truth.any():
        return 0.0
    order = np.argsort(-scores, kind="stable")
    f1 = np.cumsum(truth[order]) / (np.arange(1, len(order) + 1) + truth.sum())
    last = int(f1[:-1].argmax())
    return float(scores[order[last : last + 2]].mean())
