"""What a negated term means, where the training texts say little about it.

Negation turns a sentiment round (不差) but leaves a topic alone (不买房). The terms that were seen
often both plain and negated show which holds for these classes, and the rest follow them.
"""

from typing import NamedTuple

import numpy as np

from pykernel._batches import batches
from pykernel._sparse import Csr
from pykernel._types import Doubles, Indices, Reals
from pykernel.classify.linear import SomeTerms, Weights
from pykernel.classify.packing import blocks_of
from pykernel.features.compiled import CompiledVectorizer

# A negated term seen in so many texts takes half of its plain form's share. Set by judgement.
HALF_TRUST = 30
# So many of the strongest terms get a negated form, even if none was seen. It bounds the model.
MAX_ADDED = 10_000


class NegatedTerms(NamedTuple):
    """weights[term] = model[own[term]] + shares[term] · model[plain[term]]"""

    model: Weights
    own: Indices
    plain: Indices
    shares: Doubles

    @property
    def bias(self) -> Reals:
        return self.model.bias

    def weights_of(self, terms: SomeTerms) -> Reals:
        weights = self.model.weights_of(self.own[terms])
        shares = self.shares[terms]
        negated = np.flatnonzero(shares)
        plain_weights = self.model.weights_of(self.plain[terms][negated])
        weights[negated] += shares[negated, None] * plain_weights
        return weights


def add_negated_terms(
    vectorizer: CompiledVectorizer, model: Weights, rows: Csr, max_terms: int | None
) -> tuple[CompiledVectorizer, NegatedTerms]:
    """A vectorizer with more negated terms, up to `max_terms` in all; and weights for its terms."""
    terms = vectorizer.terms()
    negated = np.flatnonzero(terms.are_negated())
    _, plain, has_plain_form = np.intersect1d(
        terms.keys, terms.negated_keys()[negated], assume_unique=True, return_indices=True
    )
    negated = negated[has_plain_form]
    seen = np.bincount(rows.indices, minlength=rows.width)[negated]
    trust = seen / (seen + HALF_TRUST)
    ratio = _negation_ratio(model, plain, negated, trust)

    strength = np.concatenate([abs(each).max(axis=1) for _, each in blocks_of(model, rows.width)])
    strength[terms.are_negated()] = 0
    strength[plain] = 0
    room = MAX_ADDED if max_terms is None else max_terms - rows.width
    n_added = min(MAX_ADDED, room, int(np.count_nonzero(strength)))
    added = np.argsort(-strength, kind="stable")[:n_added]
    extended = CompiledVectorizer.of(vectorizer.analyzer, terms.with_negations_of(added))

    # An added term has no weights of its own: it starts from its plain form's.
    own = np.concatenate([np.arange(rows.width), added])
    plain_forms = own.copy()
    plain_forms[negated] = plain
    shares = np.zeros(len(own))
    shares[negated] = (1 - trust) * ratio
    shares[rows.width :] = ratio - 1
    return extended, NegatedTerms(model, own, plain_forms, shares)


def _negation_ratio(model: Weights, plain: Indices, negated: Indices, trust: Doubles) -> float:
    """The factor, from -1 to 1, that best turns a plain term's weights into its negated form's."""
    products = 0.0
    squares = 0.0
    for pairs in batches(len(plain), len(model.bias)):
        trusted = trust[pairs, None] * model.weights_of(plain[pairs])
        products += float((trusted * model.weights_of(negated[pairs])).sum())
        squares += float((trusted**2).sum())
    return float(np.clip(products / max(squares, 1e-12), -1, 1))
