"""An emotion model from labelled texts and a lexicon together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from pykernel._sparse import Csr
from pykernel.classify.calibration import Calibration
from pykernel.classify.held_out import CrossValidation
from pykernel.classify.linear import Linear, SupportVectors
from pykernel.features.matcher import Matcher
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles, State
from pykernel.sentiment.emotion import Ontology, state_of, with_evidence
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import USUAL_REACH
from pykernel.sentiment.term_weights import (
    TermWeights,
    machine_vectorizer,
    second_less_first,
)

COST = 0.2
ENOUGH = 20  # texts of a class, to learn how far to trust each source on it


def learn(
    ontology: Ontology,
    lexicon: Lexicon,
    segmenter: Segmenter,
    texts: Sequence[str],
    classes: NDArray[np.int32],
    fine: bool,
    n_jobs: int | None,
) -> State:
    """A class of -1 is no emotion.

    A logistic regression mixes the machine's held-out scores with the sums of the lexicon's words
    and of the bundled one's. All three are linear, so the mix folds into their weights.
    """
    size, felt = len(ontology.keys), classes >= 0
    vectorizer = machine_vectorizer(segmenter, len(texts), n_jobs)
    training = vectorizer._fit(texts, None)
    words, tables = _word_tables(ontology, Ontology.of(Lexicon.bundled(), fine=fine))
    matcher = Matcher.of(words, lexicon.modifiers(), USUAL_REACH, segmenter)
    sums = matcher.score(texts, matcher.pad(*tables), n_jobs)

    def machine(rows: Csr, known: NDArray[np.int32], count: int = size) -> Linear:
        return SupportVectors(n_jobs)(rows, known, count, cost=COST)

    if not felt.any():
        raise ValueError("no text is labelled with an emotion")
    whole = machine(training.rows, classes)
    mix, bias = np.vstack([2 * np.eye(size), np.eye(size), np.eye(size)]), np.zeros(size)
    validation = CrossValidation(training, classes + 1)
    distinct = classes[validation.originals]
    common = np.flatnonzero(np.bincount(distinct[distinct >= 0], minlength=size) >= ENOUGH)
    if len(common) > 2:
        held_out = np.zeros((len(texts), size))
        held_out[validation.tested] = validation.scores(machine, classes)
        used = validation.originals[np.isin(distinct, common)]
        sources = np.hstack([held_out, sums])[used]
        mixer = LogisticRegression(max_iter=500).fit(sources, classes[used])
        # The regression's penalty leaves it too unsure.
        truth = np.searchsorted(common, classes[used])
        slope = Calibration.fit(mixer.decision_function(sources), truth, softmax=True).slope
        mix[:, common] = slope * mixer.coef_.T
        bias[common] = slope * mixer.intercept_

    # Texts labelled "none" teach where emotion begins. Without them, any listed word does.
    any_weights, any_bias, listed = np.zeros(vectorizer.n_terms_), 0.0, 1.0
    if not felt.all():
        any_emotion = second_less_first(machine(training.rows, felt.astype(np.int32), 2))
        any_weights, any_bias, listed = any_emotion.weights[:, 0], any_emotion.bias[0], 0.05
    weights = with_evidence(whole.weights @ mix[:size], any_weights)
    terms = TermWeights.state_of(vectorizer, weights, np.zeros(size + 1))
    plain, negated = (
        with_evidence(table @ mix[size:], listed * table.any(axis=1)) for table in tables
    )
    state = state_of(
        ontology, matcher, plain, negated, [*(whole.bias @ mix[:size] + bias), min(any_bias, 0)]
    )
    return state | {"terms": terms, "by_character": False}


def _word_tables(own: Ontology, bundled: Ontology) -> tuple[list[str], Doubles]:
    """The words of both, and (plain or negated, words, the categories of each in turn)."""
    rows = {word: i for i, word in enumerate(dict.fromkeys([*own.words, *bundled.words]))}
    tables = np.zeros((2, len(rows), 2, len(own.keys)))
    for source, ontology in enumerate((own, bundled)):
        places = [rows[word] for word in ontology.words]
        for column, key in enumerate(ontology.keys):
            if key in own.keys:
                values = ontology.plain[:, column], ontology.negated[:, column]
                tables[:, places, source, own.keys.index(key)] = (np.array(values) / 5) ** 0.75
    return list(rows), tables.reshape(2, len(rows), -1)
