"""Probabilities that mean what they say, from scores on held-out texts."""

from typing import NamedTuple, Self

import numpy as np

from pykernel._types import Doubles, Integers, Mask, Reals

EXCESS_PENALTY = 20.0  # on mean overconfidence: several times the log loss's own curvature
SOFTMAX_OFFSET = -20.0  # so far below 0, softplus is exp
LOWEST_EXPONENT = -600  # exp of anything much lower is 0

# The search is over (log slope, offset, top_weight), with the scores scaled to a spread of one.
START = (0.5, -2.0, 0.0)
BOUNDS = ((-3.0, 7.0), (SOFTMAX_OFFSET, 20.0), (-1.0, 0.0))


class Calibration(NamedTuple):
    """A class's probability is in proportion to softplus(x + offset + top_weight · the best x).

    x is slope · score, with scores taken about their mean over the classes. A low offset makes this
    a softmax; a higher one suits noisy labels. `top_weight`, from -1 to 0, lets a wide lead count
    for more there. The best score always wins.
    """

    slope: float = 1.0
    offset: float = 0.0
    top_weight: float = 0.0

    @classmethod
    def fit(cls, scores: Reals, classes: Integers, *, softmax: bool = False) -> Self:
        """Makes the best class's probability the best forecast of whether it is right.

        With `softmax`, only the slope is fitted.
        """
        from scipy.optimize import minimize

        if len(scores) == 0:
            return cls()
        centred = np.asarray(scores - scores.mean(axis=1, keepdims=True, dtype=float), np.float64)
        spread = float(centred.std()) or 1.0
        centred /= spread

        start = list(START)
        bounds = list(BOUNDS)
        if softmax:  # this takes the best score to 0, so that none leaves the range of exp
            start[1:] = SOFTMAX_OFFSET, -1.0
            bounds[1:] = [(value, value) for value in start[1:]]
        loss = _TopClassLoss(centred, classes)
        log_slope, offset, top_weight = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7).x
        return cls(float(np.exp(log_slope) / spread), float(offset), float(top_weight))


class _TopClassLoss:
    """The log loss of "the best class is right", plus a penalty on mean overconfidence."""

    def __init__(self, scores: Doubles, classes: Integers) -> None:
        predicted = scores.argmax(axis=1, keepdims=True)
        self.scores = scores
        self.best_scores = scores.max(axis=1, keepdims=True)
        self.is_top = predicted == np.arange(scores.shape[1])
        # As in Platt's scaling, an imagined error keeps a perfect record from meaning certainty.
        self.right = ((predicted == classes[:, None]) * len(scores) + 1) / (len(scores) + 2)

    def __call__(self, point: Doubles) -> tuple[float, Doubles]:
        """The mean loss, and its gradient."""
        log_slope, offset, top_weight = point
        right = self.right
        n_texts = len(self.scores)

        scaled = np.exp(log_slope) * (self.scores + top_weight * self.best_scores)
        masses = np.logaddexp(0, np.maximum(scaled + offset, LOWEST_EXPONENT))
        totals = masses.sum(axis=1, keepdims=True)
        top = (masses * self.is_top).sum(axis=1, keepdims=True)
        rest = (masses * ~self.is_top).sum(axis=1, keepdims=True)
        value = (np.log(totals) - right * np.log(top) - (1 - right) * np.log(rest)).sum()
        by_mass = 1 / totals - np.where(self.is_top, right / top, (1 - right) / rest)

        # The best fit of this shape may still be too sure, or too unsure, on average.
        confidence = top / totals
        excess = float((confidence - right).mean())
        value += EXCESS_PENALTY * excess**2 * n_texts
        by_mass += 2 * EXCESS_PENALTY * excess * (self.is_top - confidence) / totals

        by_score = by_mass * -np.expm1(-masses)  # softplus' = 1 - exp(-softplus)
        by_top_weight = np.exp(log_slope) * (by_score * self.best_scores).sum()
        gradient = np.array([(by_score * scaled).sum(), by_score.sum(), by_top_weight])
        return value / n_texts, gradient / n_texts


def logistic_slope(scores: Reals, truth: Integers | Mask) -> float:
    """The factor that makes scores the best log odds of the truth, without moving a decision."""
    both_sides = np.stack([np.zeros(len(scores)), scores], axis=1)
    return Calibration.fit(both_sides, truth.astype(np.int32), softmax=True).slope
