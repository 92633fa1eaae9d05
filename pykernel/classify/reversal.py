"""What a negated term means, where the training texts say little about it.

Negation turns a sentiment round (不差) but leaves a topic alone (不买房). The terms that were seen
often both plain and negated show which holds for these classes, and the rest follow them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel._batches import batches
from pykernel._sparse import Csr
from pykernel.classify import linear
from pykernel.classify.packing import Weights, blocks_of
from pykernel.features import TextVectorizer
from pykernel.features.terms import NEGATED

HALF_TRUST = 30  # a negated term seen in so many texts takes half its weight from its twin
ADDED_TWINS = 10_000  # the strongest terms get a negated twin, even if none was seen


class WithTwins(NamedTuple):
    """weights[term] = model[own[term]] + shares[term] · model[plain[term]]"""

    model: Weights
    own: NDArray[np.intp]
    plain: NDArray[np.intp]
    shares: NDArray[np.float64]

    @property
    def bias(self) -> NDArray[Any]:
        return self.model.bias

    def weights_of(self, terms: linear.Terms) -> NDArray[Any]:
        weights = self.model.weights_of(self.own[terms])
        shares = self.shares[terms]
        twins = np.flatnonzero(shares)
        weights[twins] += shares[twins, None] * self.model.weights_of(self.plain[terms][twins])
        return weights


def add_twins(vectorizer: TextVectorizer, model: Weights, rows: Csr) -> WithTwins:
    """Adds negated terms to the vectorizer, up to its `max_features`, and weighs all its terms."""
    terms = vectorizer._terms()
    negated = np.flatnonzero(terms.flags & NEGATED)
    _, plain, found = np.intersect1d(
        terms.keys, terms.negated_keys()[negated], assume_unique=True, return_indices=True
    )
    negated = negated[found]
    seen = np.bincount(rows.indices, minlength=rows.width)[negated]
    trust = seen / (seen + HALF_TRUST)
    ratio = _negation_ratio(model, plain, negated, trust)

    strength = np.concatenate([abs(each).max(axis=1) for _, each in blocks_of(model, rows.width)])
    strength[terms.flags & NEGATED != 0] = 0
    strength[plain] = 0
    room = ADDED_TWINS if vectorizer.max_features is None else vectorizer.max_features - rows.width
    added = np.argsort(-strength, kind="stable")[
        : min(ADDED_TWINS, room, np.count_nonzero(strength))
    ]
    extended = terms.with_negations_of(added)
    vectorizer._adopt(vectorizer.segmenter_, vectorizer._fitted | extended.to_state())

    # An added twin has no weights of its own: it starts from its plain form's.
    own = np.concatenate([np.arange(rows.width), added])
    plain_forms = own.copy()
    plain_forms[negated] = plain
    shares = np.zeros(len(own))
    shares[negated] = (1 - trust) * ratio
    shares[rows.width :] = ratio - 1
    return WithTwins(model, own, plain_forms, shares)


def _negation_ratio(
    model: Weights, plain: NDArray[np.intp], negated: NDArray[np.intp], trust: NDArray[np.float64]
) -> float:
    """The factor, from -1 to 1, that best turns a plain term's weights into its negated twin's."""
    products = squares = 0.0
    for pairs in batches(len(plain), len(model.bias)):
        trusted = trust[pairs, None] * model.weights_of(plain[pairs])
        products += float((trusted * model.weights_of(negated[pairs])).sum())
        squares += float((trusted**2).sum())
    return float(np.clip(products / max(squares, 1e-12), -1, 1))
