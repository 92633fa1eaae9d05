"""Telling opinions from statements."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Csr
from pykernel.classify import linear
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.explanation import Evidence
from pykernel.classify.held_out import CrossValidation
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter
from pykernel.sentiment.base import (
    Doubles,
    Judge,
    State,
    both_ways,
    likelier,
    two_classes,
)
from pykernel.sentiment.density import Density, memberships, three_means
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import evidence_of
from pykernel.sentiment.term_weights import FEW_TEXTS, TermWeights, second_less_first


class SubjectivityClassifier(Judge):
    """Says whether each sentence is "subjective" or "objective".

    Parameters
    ----------
    lexicon : its words are clues for the paper's forms; by default the bundled one.
    method : "linear" sums the weights of words, by naive Bayes or a support vector machine,
        whichever does better on held-out sentences. "paper" finds the density of keywords that
        speak for and against, and "paper-positive" of those that speak for. These two say
        subjective where the fuzzy set medium or high wins.

    Attributes
    ----------
    centres_ : of the fuzzy sets low, medium and high.
    """

    METHODS = "linear", "paper", "paper-positive"

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "linear",
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> Self:
        """The labels are "subjective" and "objective", 主观 and 客观, or 1 and 0."""
        texts, (lexicon, segmenter) = _core.as_texts(texts), self._given()
        names, classes = two_classes(labels, len(texts))
        keys = [str(name).casefold() for name in names]
        if keys[0] in _SUBJECTIVE:
            names, classes = names[::-1], 1 - classes
        elif keys[1] not in _SUBJECTIVE:
            raise ValueError(f'the labels must be "subjective" and "objective", not {names}')

        fitted: State = {"labels": names}
        if self.method == "linear":
            fitted["weights"], scores = _best_weights(texts, classes, segmenter, self.n_jobs)
        else:
            fitted["density"] = Density.state_of(
                texts, classes > 0, lexicon, segmenter, mixed=self.method == "paper"
            )
            scores = Density(fitted["density"], segmenter).scores(texts, self.n_jobs)
        return self._adopt(fitted | {"centres": three_means(scores).tolist()}, segmenter)

    def decision_function(self, texts: Iterable[str]) -> Doubles:
        """Each sentence's log odds of being subjective; in the paper's forms, its density."""
        self._require_fitted()
        return np.ravel(self._scorer.scores(_core.as_texts(texts), self.n_jobs))

    def memberships(self, texts: Iterable[str]) -> Doubles:
        """(texts, 3): how far each score is low, medium and high. Rows sum to one."""
        return memberships(self.decision_function(texts), self.centres_)

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """(texts, 2). In the paper's forms these are memberships: low, and the other two."""
        self._require_fitted()
        if isinstance(self._scorer, TermWeights):
            return both_ways(self.decision_function(texts))
        low = self.memberships(texts)[:, 0]
        return np.stack([low, 1 - low], axis=1)

    def predict_one(self, text: str) -> tuple[Any, float]:
        self._require_fitted()
        if isinstance(self._scorer, TermWeights):
            return likelier(self._fitted["labels"], self._scorer.score(text))
        return super().predict_one(text)

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """The words that decided, or the keywords with their log odds ratios, strongest first."""
        self._require_fitted()
        if isinstance(self._scorer, TermWeights):
            return self._scorer.explain(text, top)
        _, found = self._scorer.matcher.survey([text])
        return evidence_of(text, found, self._scorer.ratios[found.terms], top)

    @property
    def centres_(self) -> Doubles:
        self._require_fitted()
        return np.array(self._fitted["centres"])

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        self._scorer = (
            Density(fitted["density"], segmenter)
            if "density" in fitted
            else TermWeights(fitted["weights"], segmenter)
        )


_SUBJECTIVE = "subjective", "subj", "主观", "主觀", "1", "1.0", "true", "y", "yes"


def _best_weights(
    texts: Sequence[str], classes: NDArray[np.int32], segmenter: Segmenter, n_jobs: int | None
) -> tuple[State, Doubles]:
    """TermWeights' state, and the held-out log odds.

    Sentences on one topic tend to come together, so each class is held out in blocks: that favours
    the model that carries over to a new topic. The threshold keeps the classes' shares.
    """

    def bayes(rows: Csr, known: NDArray[np.int32]) -> linear.Linear:
        return second_less_first(linear.naive_bayes(rows, known, 2, alpha=0.3, complement=True))

    def machine(rows: Csr, known: NDArray[np.int32]) -> linear.Linear:
        return second_less_first(linear.SupportVectors(n_jobs)(rows, known, 2, cost=0.5))

    candidates = [
        (TextVectorizer(segmenter, n_jobs=n_jobs), bayes),
        (TextVectorizer(segmenter, char_ngrams=(1, 2), use_idf=False, n_jobs=n_jobs), machine),
    ]
    trials = []
    for vectorizer, learn in candidates:
        training = vectorizer._fit(texts, None)
        model = learn(training.rows, classes)
        validation = CrossValidation(training, classes, blocks=True)
        if validation.smallest_class >= FEW_TEXTS:
            scores = validation.scores(learn, classes)[:, 0]
        else:
            scores = model.scores(training.rows.to_matrix())[:, 0].astype(float)
        threshold = np.quantile(scores, 1 - classes.mean())
        margins = scores - threshold
        slope = logistic_slope(margins[validation.originals], classes[validation.originals])
        bias = slope * (model.bias - threshold)
        state = TermWeights.state_of(vectorizer, slope * model.weights, bias)
        trials.append((np.mean((margins > 0) == classes), state, slope * margins))
    return max(trials, key=lambda trial: trial[0])[1:]
