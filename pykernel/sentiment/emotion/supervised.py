"""An emotion model from labelled texts and lexicons together."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles
from pykernel.classify.calibration import Calibration
from pykernel.classify.held_out import CrossValidation, Learner
from pykernel.classify.linear import Linear, binary_margin
from pykernel.classify.nbsvm import NBSVM
from pykernel.classify.packing import pack
from pykernel.classify.weighted_matcher import USUAL_WINDOW, WeightedMatcher
from pykernel.features.defaults import default_features
from pykernel.features.fitting import TrainingSet
from pykernel.features.matcher import Matcher, Modifiers
from pykernel.features.vectorizer import learn_terms
from pykernel.segment import Segmenter
from pykernel.sentiment.emotion.ontology import Ontology, numbered, weight_of
from pykernel.sentiment.emotion.predictors import AdditivePredictor, with_evidence

# These were set by judgement.
COST = 0.2  # the SVM's C: posts are short and noisy
ENOUGH_TEXTS = 20  # of an emotion, to learn how far to trust each source on it
SVM_WEIGHT = 2.0  # against a lexicon's 1, for an emotion with too few texts to learn that
LISTED_EVIDENCE = 0.05  # what a listed word adds to the SVM that tells emotion from none


class Mixture(NamedTuple):
    """logits = svm_scores @ of_svm + lexicon_sums @ of_lexicons + bias"""

    of_svm: Doubles  # (emotions, emotions)
    of_lexicons: Doubles  # (lexicons · emotions, emotions)
    bias: Doubles


def train_supervised(
    ontologies: Sequence[Ontology],
    modifiers: Modifiers,
    segmenter: Segmenter,
    texts: Sequence[str],
    classes: Classes,
    n_jobs: int | None,
) -> AdditivePredictor:
    """The emotions are the first ontology's. A class of -1 is no emotion.

    A logistic regression mixes an SVM's held-out scores with the sums of each ontology's words.
    All are linear, so the mixture folds into their weights.
    """
    keys = ontologies[0].keys
    has_emotion = classes >= 0
    training = learn_terms(default_features(segmenter, len(texts), n_jobs), texts)
    if not has_emotion.any():
        raise ValueError("no text is labelled with an emotion")
    words, plain, negated = _word_tables(ontologies)
    matcher = Matcher.of(words, modifiers, USUAL_WINDOW, segmenter)
    lexicon_sums = WeightedMatcher.of(matcher, plain, negated).scores(texts, n_jobs)

    learn = partial(_train_svm, n_classes=len(keys), n_jobs=n_jobs)
    svm = learn(training.rows, classes)
    mixture = _fit_mixture(learn, training, classes, lexicon_sums, len(keys))

    # Texts labelled "none" teach where emotion begins. Without them, any listed word does.
    any_emotion = Linear(np.zeros((training.rows.width, 1)), np.zeros(1))
    listed_evidence = 1.0
    if not has_emotion.all():
        both_sides = _train_svm(training.rows, has_emotion.astype(np.int32), 2, n_jobs)
        any_emotion = binary_margin(both_sides)
        listed_evidence = LISTED_EVIDENCE

    def mixed(table: Doubles) -> Doubles:
        return with_evidence(table @ mixture.of_lexicons, listed_evidence * table.any(axis=1))

    term_weights = with_evidence(svm.weights @ mixture.of_svm, any_emotion.weights)
    terms = pack(training.vectorizer, Linear(term_weights, np.zeros(len(keys) + 1)))
    bias = np.append(svm.bias @ mixture.of_svm + mixture.bias, min(any_emotion.bias[0], 0))
    listed = WeightedMatcher.of(matcher, mixed(plain), mixed(negated))
    return AdditivePredictor(keys, listed, bias, terms)


def _train_svm(rows: Csr, classes: Classes, n_classes: int, n_jobs: int | None) -> Linear:
    return NBSVM(n_jobs).fit(rows, classes, n_classes, cost=COST)


def _fit_mixture(
    learn: Learner, training: TrainingSet, classes: Classes, lexicon_sums: Doubles, size: int
) -> Mixture:
    n_lexicons = lexicon_sums.shape[1] // size
    weights = np.vstack([SVM_WEIGHT * np.eye(size), *[np.eye(size)] * n_lexicons])
    bias = np.zeros(size)

    validation = CrossValidation(training, classes + 1)
    distinct = classes[validation.originals]
    common = np.flatnonzero(np.bincount(distinct[distinct >= 0], minlength=size) >= ENOUGH_TEXTS)
    if len(common) > 2:
        held_out = np.zeros((len(classes), size))
        held_out[validation.tested] = validation.scores(learn, classes)
        used = validation.originals[np.isin(distinct, common)]
        sources = np.hstack([held_out, lexicon_sums])[used]
        regression = LogisticRegression(max_iter=500).fit(sources, classes[used])
        # The regression's penalty leaves it too unsure.
        truth = np.searchsorted(common, classes[used])
        slope = Calibration.fit(regression.decision_function(sources), truth, softmax=True).slope
        weights[:, common] = slope * regression.coef_.T
        bias[common] = slope * regression.intercept_
    return Mixture(weights[:size], weights[size:], bias)


def _word_tables(ontologies: Sequence[Ontology]) -> tuple[list[str], Doubles, Doubles]:
    """All the words; and their weights, plain and negated, with each ontology's columns in turn."""
    keys = ontologies[0].keys
    rows = numbered(word for ontology in ontologies for word in ontology.words)
    plain = np.zeros((len(rows), len(ontologies) * len(keys)))
    negated = np.zeros_like(plain)
    for source, ontology in enumerate(ontologies):
        places = [rows[word] for word in ontology.words]
        for own_column, key in enumerate(ontology.keys):
            if key in keys:
                column = source * len(keys) + keys.index(key)
                plain[places, column] = weight_of(ontology.plain[:, own_column])
                negated[places, column] = weight_of(ontology.negated[:, own_column])
    return list(rows), plain, negated
