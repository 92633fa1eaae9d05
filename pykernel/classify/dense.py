"""The part of a linear model that reads a text's vector.

It is a ridge regression of its own, whose scores are added to the sparse part's. On training texts
that did as well as one SVM of both, and it costs one small solve.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pykernel._types import Doubles, Floats, Mask, SparseMatrix
from pykernel.classify.linear import Linear
from pykernel.classify.polarity_feature import POLARITY_SCALE

if TYPE_CHECKING:
    from pykernel.classify.gated import GatedPredictor
    from pykernel.classify.held_out import CrossValidation
    from pykernel.features import WordVectors

# These were chosen on training texts of tnews, intents, fudan, shopping and the epidemic posts.
PENALTY = 2.0
USUAL_WEIGHT = 1.2  # against the sparse part's 1, where too few texts are held out to choose
WEIGHTS = (0.0, 0.25, 0.5, 1.0, 2.0)
ENOUGH_TO_CHOOSE = 500  # held-out texts

SOFTNESS = 0.2  # of the count of right answers, in standard deviations of the margins


class DensePart(NamedTuple):
    vectors: WordVectors
    model: Linear  # of (dimensions, outputs)
    polarity: GatedPredictor | None = None  # its log odds are then one more dimension, the last


class Ridge(NamedTuple):
    """Regresses 1 where a text has a label, and -1 where it has not, on the text's vector."""

    vectors: WordVectors
    embeddings: Floats
    has_label: SparseMatrix  # (texts, labels)
    row_weights: Floats
    polarity: GatedPredictor | None = None  # whose scaled log odds are the embeddings' last column

    def fit(self, left_out: Mask | None = None) -> Linear:
        weights = self.row_weights if left_out is None else self.row_weights * ~left_out
        total = weights.sum(dtype=float)
        weighted = self.embeddings * weights[:, None]
        mean = weighted.sum(axis=0, dtype=float) / total
        shares = np.asarray(self.has_label.T @ weights) / total

        scatter = weighted.T @ self.embeddings - total * np.outer(mean, mean)
        with_labels = np.asarray(self.has_label.T @ weighted).T - total * np.outer(mean, shares)
        slopes = np.linalg.solve(scatter + PENALTY * np.eye(len(mean)), 2 * with_labels)
        return Linear(slopes, 2 * shares - 1 - mean @ slopes)

    def held_out_scores(self, validation: CrossValidation) -> Doubles:
        """For the texts that `validation` tests."""
        scores = np.zeros((len(validation.tested), self.has_label.shape[1]))
        for fold in validation.folds:
            slopes, bias = self.fit(fold.held_out)
            places = np.searchsorted(validation.tested, fold.asked)
            scores[places] = self.embeddings[fold.asked] @ slopes + bias
        return scores

    def part(self, weight: float) -> DensePart | None:
        if not weight:
            return None
        slopes, bias = self.fit()
        if self.polarity:
            slopes[-1] *= POLARITY_SCALE
        return DensePart(self.vectors, Linear(weight * slopes, weight * bias), self.polarity)


def choose_weight(sparse: Doubles, dense: Doubles, truth: Mask, *, exclusive: bool) -> float:
    """The weight of the dense scores that gives the most right answers on held-out texts.

    Answers near a tie count for about a half, so that a few of them cannot sway the choice.
    """
    if len(truth) < ENOUGH_TO_CHOOSE:
        return USUAL_WEIGHT

    def soft_accuracy(weight: float) -> float:
        scores = sparse + weight * dense
        if exclusive:
            margins = scores[truth] - np.where(truth, -np.inf, scores).max(axis=1)
        else:
            threshold = np.quantile(scores, 1 - truth.mean())
            margins = np.where(truth, scores - threshold, threshold - scores)
        return float(np.tanh(margins / (SOFTNESS * margins.std() or 1)).mean())

    return max(WEIGHTS, key=soft_accuracy)
