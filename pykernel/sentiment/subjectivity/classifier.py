"""Telling opinions from statements."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from pykernel import _core
from pykernel._labels import label_array
from pykernel._types import Classes, Doubles, Label, LabelArray
from pykernel.classify.explanation import Evidence
from pykernel.segment import Segmenter
from pykernel.sentiment.base import BaseSentimentClassifier
from pykernel.sentiment.binary import likelier_of_each, two_classes
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.subjectivity.density import Density
from pykernel.sentiment.subjectivity.fuzzy import memberships, three_means
from pykernel.sentiment.subjectivity.predictors import (
    FuzzyPredictor,
    LogOddsPredictor,
    SubjectivityPredictor,
    load_predictor,
)

SUBJECTIVE_NAMES = ("subjective", "subj", "主观", "主觀", "1", "1.0", "true", "y", "yes")


class SubjectivityClassifier(BaseSentimentClassifier[SubjectivityPredictor]):
    """Says whether each sentence is "subjective" or "objective".

    Parameters
    ----------
    lexicon : Lexicon or None, default=None
        Its words are clues for the paper's forms. None is the bundled one.
    method : {"linear", "paper", "paper-positive"}, default="linear"
        "linear" sums the weights of words, by naive Bayes or an SVM, whichever does better on
        held-out sentences. The others are Song, He and Fu's: "paper" finds the density of keywords
        that speak for and against, and "paper-positive" of those that speak for. These two say
        subjective where the fuzzy set medium or high wins.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core.
    """

    METHODS = ("linear", "paper", "paper-positive")
    _load_predictor = staticmethod(load_predictor)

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

    def fit(self, texts: Iterable[str], labels: Iterable[object]) -> Self:
        """Learn from labelled sentences.

        Parameters
        ----------
        texts : iterable of str
            The training sentences.
        labels : iterable of labels
            One a text: "subjective" and "objective", 主观 and 客观, or 1 and 0.

        Returns
        -------
        self
            The fitted model.
        """
        from pykernel.sentiment.subjectivity.linear import train_linear

        texts = _core.as_texts(texts)
        lexicon = self._checked_lexicon()
        segmenter = self._chosen_segmenter()
        names, classes = _objective_first(labels, len(texts))
        if self.method == "linear":
            best = train_linear(texts, classes, segmenter, self.n_jobs)
            centres = three_means(best.log_odds).tolist()
            self.predictor_ = LogOddsPredictor(best.scorer, names, centres)
        else:
            mixed = self.method == "paper"
            density = Density.fit(texts, classes > 0, lexicon, segmenter, mixed=mixed)
            centres = three_means(density.scores(texts, self.n_jobs)).tolist()
            self.predictor_ = FuzzyPredictor(density, names, centres)
        return self

    def decision_function(self, texts: Iterable[str]) -> Doubles:
        """Score each sentence.

        Parameters
        ----------
        texts : iterable of str
            The sentences to judge.

        Returns
        -------
        ndarray of shape (n_texts,)
            The log odds of being subjective; in the paper's forms, the density.
        """
        return self._predictor().scorer.scores(texts, self.n_jobs)

    def memberships(self, texts: Iterable[str]) -> Doubles:
        """Find how far each sentence's score is low, medium and high.

        Parameters
        ----------
        texts : iterable of str
            The sentences to judge.

        Returns
        -------
        ndarray of shape (n_texts, 3)
            Rows sum to one.
        """
        return memberships(self.decision_function(texts), self.centres_)

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """Estimate each class's probability.

        Parameters
        ----------
        texts : iterable of str
            The sentences to judge.

        Returns
        -------
        ndarray of shape (n_texts, 2)
            Objective, then subjective. In the paper's forms these are memberships: low, and the
            other two.
        """
        return self._predictor().predict_proba(texts, self.n_jobs)

    def predict(self, texts: Iterable[str]) -> LabelArray:
        """Label many sentences.

        Parameters
        ----------
        texts : iterable of str
            The sentences to label.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each sentence's likelier label, as `fit` was given it.
        """
        labels: LabelArray = self.classes_[self.predict_proba(texts).argmax(axis=1)]
        return labels

    def predict_one(self, text: str) -> tuple[Label, float]:
        """Label one sentence: the quickest way to answer a request.

        Parameters
        ----------
        text : str
            The sentence.

        Returns
        -------
        (label, float)
            The likelier label, and its probability.
        """
        return self._predictor().predict_one(text)

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """Show the words that decided.

        Parameters
        ----------
        text : str
            The sentence.
        top : int or None, default=10
            How many words to give at most. None gives all.

        Returns
        -------
        list of Evidence
            The strongest first. In the paper's forms they are the keywords, with their log odds
            ratios.
        """
        return self._predictor().scorer.explain(text, top)

    @property
    def classes_(self) -> LabelArray:
        """The labels for objective and for subjective, in that order."""
        return label_array(self._predictor().labels)

    @property
    def centres_(self) -> Doubles:
        """The scores at which the fuzzy sets low, medium and high peak."""
        return np.array(self._predictor().centres)

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        return likelier_of_each(self.answers_, self.predict_proba(texts))


def _objective_first(labels: Iterable[object], count: int) -> tuple[list[Label], Classes]:
    names, classes = two_classes(labels, count)
    first, second = (str(name).casefold() for name in names)
    if first in SUBJECTIVE_NAMES:
        return names[::-1], 1 - classes
    if second not in SUBJECTIVE_NAMES:
        raise ValueError(f'the labels must be "subjective" and "objective", not {names}')
    return names, classes
