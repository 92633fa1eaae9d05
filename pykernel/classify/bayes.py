"""Naive Bayes. Every model that uses it takes its probabilities from `Multinomial`."""

from typing import NamedTuple

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Reals
from pykernel.classify.linear import SparseLinear, class_sums


class Multinomial(NamedTuple):
    """P(term | class) = (count + α) / (the class's total + α · terms)

    Its logarithm is `log_lift` + `log_unseen`. The first is 0 where the count is, so a sparse table
    of counts gives a sparse table of weights.
    """

    totals: Reals  # of each class's counts
    n_terms: int
    alpha: float

    def log_likelihood(self, counts: Reals) -> Doubles:
        """`counts` are (terms, classes)."""
        return self.log_lift(counts) + self.log_unseen()

    def log_lift(self, counts: Reals) -> Doubles:
        """How much likelier a term of this count is than one that its class never had."""
        return np.asarray(np.log1p(counts / self.alpha, dtype=np.float64))

    def log_unseen(self) -> Doubles:
        """For each class, log P of a term that it never had."""
        smoothed_totals = self.totals + self.alpha * self.n_terms
        return np.asarray(np.log(self.alpha) - np.log(smoothed_totals, dtype=np.float64))


def multinomial_bayes(rows: Csr, classes: Classes, n_classes: int, *, alpha: float) -> SparseLinear:
    """A row scores its log likelihood plus the log prior. A negative class leaves it out."""
    counts = class_sums(rows, classes, n_classes)
    model = Multinomial(counts.sum(axis=0), rows.width, alpha)
    counts.data = model.log_lift(counts.data)
    sizes = np.bincount(classes[classes >= 0], minlength=n_classes)
    log_prior = np.log(sizes / sizes.sum())
    return SparseLinear(counts, np.zeros(rows.width), model.log_unseen(), log_prior)


def complement_bayes(
    rows: Csr, classes: Classes, n_classes: int, *, alpha: float, row_weights: Reals | None = None
) -> SparseLinear:
    """A row scores minus its log likelihood under all the other classes together.

    This is the complement naive Bayes of Rennie, Shih, Teevan and Karger (2003).
    """
    counts = class_sums(rows, classes, n_classes, row_weights)
    class_totals: Doubles = counts.sum(axis=0)
    others = Multinomial(class_totals.sum() - class_totals, rows.width, alpha)

    # For a class that never had the term, the others have all its count. The rest differ from that.
    term_totals: Doubles = counts.sum(axis=1)
    with_all = others.log_lift(term_totals)
    n_classes_of_term = np.diff(counts.indptr)
    counts_elsewhere = np.maximum(np.repeat(term_totals, n_classes_of_term) - counts.data, 0)
    counts.data = np.repeat(with_all, n_classes_of_term) - others.log_lift(counts_elsewhere)
    return SparseLinear(counts, -with_all, -others.log_unseen(), np.zeros(n_classes))
