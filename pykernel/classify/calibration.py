"""Probabilities that mean what they say, from scores on held-out texts."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

EXCESS_PENALTY = 20.0  # several times the log loss's own curvature
SOFTMAX_OFFSET = -20.0  # so far below 0, softplus is exp


class Calibration(NamedTuple):
    """A class's probability is in proportion to softplus(x + offset + lean · the best x).

    x is slope · score, with scores taken about their mean over the classes. A low offset makes this
    a softmax; a higher one suits noisy labels. The lean, from -1 to 0, lets a wide lead count for
    more there. The best score always wins.
    """

    slope: float = 1.0
    offset: float = 0.0
    lean: float = 0.0

    @classmethod
    def fit(cls, scores: NDArray[Any], classes: NDArray[Any], *, softmax: bool = False) -> Self:
        """Makes the best class's probability the best forecast of whether it is right.

        With `softmax`, only the slope is fitted.
        """
        from scipy.optimize import minimize

        if len(scores) == 0:
            return cls()
        scores = scores - scores.mean(axis=1, keepdims=True, dtype=np.float64)
        spread = float(scores.std()) or 1.0
        scores /= spread
        # As in Platt's scaling, an imagined error keeps a perfect record from meaning certainty.
        predicted = scores.argmax(axis=1, keepdims=True)
        right = ((predicted == classes[:, None]) * len(scores) + 1) / (len(scores) + 2)
        leads = scores.max(axis=1, keepdims=True)
        is_top = predicted == np.arange(scores.shape[1])

        def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            scaled = np.exp(point[0]) * (scores + point[2] * leads)
            masses = np.logaddexp(0, np.maximum(scaled + point[1], -600))
            totals = masses.sum(axis=1, keepdims=True)
            top = (masses * is_top).sum(axis=1, keepdims=True)
            rest = (masses * ~is_top).sum(axis=1, keepdims=True)
            by_mass = 1 / totals - np.where(is_top, right / top, (1 - right) / rest)
            value = (np.log(totals) - right * np.log(top) - (1 - right) * np.log(rest)).sum()
            # The best fit of this shape may still be too sure, or too unsure, on average.
            confidence = top / totals
            excess = float((confidence - right).mean())
            value += EXCESS_PENALTY * excess**2 * len(scores)
            by_mass += 2 * EXCESS_PENALTY * excess * (is_top - confidence) / totals
            slopes = by_mass * -np.expm1(-masses)
            by_lean = np.exp(point[0]) * (slopes * leads).sum()
            gradient = np.array([(slopes * scaled).sum(), slopes.sum(), by_lean])
            return value / len(scores), gradient / len(scores)

        start = [0.5, -2.0, 0.0]
        bounds = [(-3.0, 7.0), (SOFTMAX_OFFSET, 20.0), (-1.0, 0.0)]
        if softmax:  # the lean takes the best score to 0, so that none leaves the range of exp
            start[1:] = SOFTMAX_OFFSET, -1.0
            bounds[1:] = [(value, value) for value in start[1:]]
        best = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7).x
        return cls(float(np.exp(best[0]) / spread), float(best[1]), float(best[2]))


def logistic_slope(scores: NDArray[Any], truth: NDArray[Any]) -> float:
    """The factor that makes scores the best log odds of the truth, without moving a decision."""
    both_sides = np.stack([np.zeros(len(scores)), scores], axis=1)
    return Calibration.fit(both_sides, truth.astype(np.int32), softmax=True).slope
