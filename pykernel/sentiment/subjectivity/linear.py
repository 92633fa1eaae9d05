"""The default form: a linear model of words, by whichever learner does better."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles
from pykernel.classify.bayes import complement_bayes
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.held_out import CrossValidation
from pykernel.classify.linear import Linear, binary_margin
from pykernel.classify.nbsvm import NBSVM
from pykernel.features import TextVectorizer
from pykernel.features.vectorizer import learn_terms
from pykernel.segment import Segmenter
from pykernel.sentiment.term_scorer import FEW_TEXTS, TermScorer

# Both were set by judgement.
SMOOTHING = 0.3  # naive Bayes's α
COST = 0.5  # the SVM's C


class Trial(NamedTuple):
    scorer: TermScorer
    log_odds: Doubles  # of each training sentence, held out
    accuracy: float


def train_linear(
    texts: Sequence[str], classes: Classes, segmenter: Segmenter, n_jobs: int | None
) -> Trial:
    """The better of naive Bayes on words, and an SVM on words and characters."""

    def bayes(rows: Csr, known: Classes) -> Linear:
        return binary_margin(complement_bayes(rows, known, 2, alpha=SMOOTHING))

    def svm(rows: Csr, known: Classes) -> Linear:
        return binary_margin(NBSVM(n_jobs).fit(rows, known, 2, cost=COST))

    words = TextVectorizer(segmenter, n_jobs=n_jobs)
    characters = TextVectorizer(segmenter, char_ngrams=(1, 2), use_idf=False, n_jobs=n_jobs)
    trials = [_try(bayes, words, texts, classes), _try(svm, characters, texts, classes)]
    return max(trials, key=lambda trial: trial.accuracy)


def _try(
    learn: Callable[[Csr, Classes], Linear],
    features: TextVectorizer,
    texts: Sequence[str],
    classes: Classes,
) -> Trial:
    """The threshold keeps the classes' shares.

    Sentences on one topic tend to come together, so each class is held out in blocks: that favours
    the model that carries over to a new topic.
    """
    training = learn_terms(features, texts)
    model = learn(training.rows, classes)
    validation = CrossValidation(training, classes, blocks=True)
    if validation.smallest_class >= FEW_TEXTS:
        scores = validation.scores(learn, classes)[:, 0]
    else:
        scores = model.scores(training.rows.to_matrix())[:, 0].astype(float)

    threshold = np.quantile(scores, 1 - classes.mean())
    margins = scores - threshold
    slope = logistic_slope(margins[validation.originals], classes[validation.originals])
    calibrated = Linear(slope * model.weights, slope * (model.bias - threshold))
    accuracy = float(np.mean((margins > 0) == classes))
    return Trial(TermScorer.of(training.vectorizer, calibrated), slope * margins, accuracy)
