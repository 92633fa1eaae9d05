"""What a negated term means, where the training texts say little about it.

Negation turns a sentiment round (不差) but leaves a topic alone (不买房). The terms that were seen
often both plain and negated show which holds for these classes, and the rest follow them.
"""

import numpy as np
from numpy.typing import NDArray

from pykernel.classify.linear import Linear
from pykernel.features.terms import NEGATED, Terms

HALF_TRUST = 30  # a negated term seen in so many texts takes half its weight from its twin
ADDED_TWINS = 10_000  # the strongest terms get a negated twin, even if none was seen


class Twins:
    """Pairs each negated term with its plain form."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        negated = np.flatnonzero(terms.flags & NEGATED)
        _, self._plain, found = np.intersect1d(
            terms.keys, terms.negated_keys()[negated], assume_unique=True, return_indices=True
        )
        self._negated = negated[found]

    def extend(self, model: Linear, frequencies: NDArray[np.intp]) -> tuple[Terms, Linear]:
        """The terms with more twins, and weights for them all."""
        weights = model.weights
        seen = frequencies[self._negated][:, None]
        trust = seen / (seen + HALF_TRUST)
        plain, negated = weights[self._plain], weights[self._negated]
        ratio = (trust * plain * negated).sum() / max((trust**2 * plain**2).sum(), 1e-12)
        ratio = float(np.clip(ratio, -1, 1))
        strength = np.abs(weights).max(axis=1) * (self._terms.flags & NEGATED == 0)
        strength[self._plain] = 0
        added = np.argsort(-strength, kind="stable")[: min(ADDED_TWINS, np.count_nonzero(strength))]
        extended = np.vstack([weights, ratio * weights[added]])
        extended[self._negated] += (1 - trust) * ratio * plain
        return self._terms.with_negations_of(added), Linear(extended, model.bias)
