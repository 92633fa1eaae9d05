"""Telling opinions from statements."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Rows
from pykernel.classify import linear
from pykernel.classify.explanation import Evidence
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter
from pykernel.sentiment.base import (
    Doubles,
    Judge,
    State,
    both_ways,
    likelier,
    logistic_slope,
    two_classes,
)
from pykernel.sentiment.density import Density, memberships, three_means
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import evidence_of
from pykernel.sentiment.term_weights import TermWeights, folds_of, two_class_weights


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
            return self._scorer.explain(text)[:top]
        _, found = self._scorer.matcher.survey([text])
        return evidence_of(text, found, self._scorer.ratios[found.terms])[:top]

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
    folds = [np.zeros(len(classes), bool) for _ in range(5)]
    for side in 0, 1:
        for fold, block in zip(
            folds, folds_of(int((classes == side).sum()), blocks=True), strict=False
        ):
            fold[classes == side] = block
    candidates: list[tuple[dict[str, Any], Callable[..., linear.Linear]]] = [
        ({}, partial(linear.naive_bayes, alpha=0.3, complement=True)),
        (
            {"char_ngrams": (1, 2), "use_idf": False},
            lambda *data: linear.SupportVectors(n_jobs)(*data, cost=0.5),
        ),
    ]
    trials = []
    for features, learn in candidates:
        vectorizer = TextVectorizer(segmenter, n_jobs=n_jobs).set_params(**features)
        X = vectorizer.fit_transform(texts)
        weights, bias = two_class_weights(learn(Rows.of(X), classes, 2))
        scores = (X @ weights + bias).astype(float)
        for fold in folds if np.bincount(classes).min() >= 10 else ():
            own, offset = two_class_weights(learn(Rows.of(X), np.where(fold, -1, classes), 2))
            scores[fold] = X[fold] @ own + offset
        threshold = np.quantile(scores, 1 - classes.mean())
        slope = logistic_slope(scores - threshold, classes)
        state = TermWeights.state_of(vectorizer, slope * weights, slope * (bias - threshold))
        trials.append(
            (np.mean((scores > threshold) == classes), state, slope * (scores - threshold))
        )
    return max(trials, key=lambda trial: trial[0])[1:]
