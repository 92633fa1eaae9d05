"""Polarity without labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from pykernel import _core
from pykernel._types import Doubles, Label, LabelArray
from pykernel.classify.explanation import Evidence
from pykernel.segment import Segmenter
from pykernel.sentiment.base import SelfFittingClassifier
from pykernel.sentiment.binary import binary_proba, likelier
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.lexicon.growth import grow_lexicon
from pykernel.sentiment.polarity.rules import RuleScorer
from pykernel.sentiment.pretrained import NEUTRAL, SIDES
from pykernel.sentiment.term_scorer import TermScorer

if TYPE_CHECKING:
    from pykernel._container import State


class SidePredictor:
    """Takes a score's sign for the side. A text that scores as a blank one does has no evidence."""

    def __init__(self, scorer: RuleScorer | TermScorer) -> None:
        self.scorer = scorer
        self.segmenter = scorer.segmenter
        self._blank_score = scorer.score("")

    def predict_one(self, text: str) -> tuple[Label, float]:
        score = self.scorer.score(text)
        if score == self._blank_score:
            return NEUTRAL, 0.5
        return likelier(SIDES, score)

    def labels_of(self, scores: Doubles, *, force: bool) -> LabelArray:
        numbers = (scores > 0).astype(np.intp)
        if not force:
            numbers[scores == self._blank_score] = len(SIDES)
        return np.array([*SIDES, NEUTRAL])[numbers]

    def to_state(self) -> State:
        return {self.scorer.kind: self.scorer.to_state(), "labels": list(SIDES)}

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        if RuleScorer.kind in state:
            return cls(RuleScorer.from_state(state[RuleScorer.kind], segmenter))
        return cls(TermScorer.from_state(state[TermScorer.kind], segmenter))


class LexiconPolarity(SelfFittingClassifier[SidePredictor]):
    """Says "positive" or "negative" from a lexicon, and adapts to a field's unlabelled texts.

    Until it is fitted it uses the lexicon as it is. With no evidence it says "neutral".

    Parameters
    ----------
    lexicon : Lexicon or None, default=None
        None is the bundled one.
    method : {"adaptive", "rules", "count", "paper"}, default="adaptive"
        "adaptive" labels the texts by the rules, and self-trains naive Bayes on them; if either
        side is too small to learn from, it keeps to the rules. "rules" sums the words with
        negation, degree and contrast. "count" only counts them. "paper" counts them after
        `grow_lexicon`, as Zhang (2013) does.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core.

    Examples
    --------
    >>> LexiconPolarity().predict(["一点都不差", "虽然便宜，但是不好用", "今天星期三"]).tolist()
    ['positive', 'negative', 'neutral']
    """

    METHODS = ("adaptive", "rules", "count", "paper")
    _load_predictor = staticmethod(SidePredictor.from_state)

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "adaptive",
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str] = (), y: object = None) -> Self:
        """Adapt to a field's texts.

        Parameters
        ----------
        texts : iterable of str, default=()
            Unlabelled texts. With none, the model uses the lexicon as it is.
        y : object, default=None
            Not used. scikit-learn's pipelines pass it.

        Returns
        -------
        self
            The fitted model.
        """
        texts = _core.as_texts(texts)
        lexicon = self._checked_lexicon()
        segmenter = self._chosen_segmenter()
        grows = self.method == "paper" and bool(texts)
        if grows:
            lexicon = grow_lexicon(texts, lexicon, segmenter=segmenter, n_jobs=self.n_jobs)
        rules = RuleScorer.of(lexicon, segmenter, counting=self.method in ("count", "paper"))

        adapted = None
        if self.method == "adaptive" and texts:
            from pykernel.sentiment.polarity.self_training import self_train

            adapted = self_train(texts, rules, lexicon.polarity_scores(), self.n_jobs)
        self.predictor_ = SidePredictor(adapted or rules)
        self._has_learnt_from_texts = grows or adapted is not None
        return self

    def decision_function(self, texts: Iterable[str]) -> Doubles:
        """Score each text.

        Parameters
        ----------
        texts : iterable of str
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts,)
            Above 0 is positive, and a usual word counts for about 1.
        """
        return self._predictor().scorer.scores(texts, self.n_jobs)

    def predict(self, texts: Iterable[str], *, force: bool = False) -> LabelArray:
        """Label many texts.

        Parameters
        ----------
        texts : iterable of str
            The texts to label.
        force : bool, default=False
            Choose a side even with no evidence. The rules then say "negative", as the paper does.

        Returns
        -------
        ndarray of str, of shape (n_texts,)
            "negative", "positive" or "neutral".
        """
        return self._predictor().labels_of(self.decision_function(texts), force=force)

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """Take the scores as log odds. With no labels to learn from, they are not calibrated.

        Parameters
        ----------
        texts : iterable of str
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, 2)
            Negative, then positive.
        """
        return binary_proba(self.decision_function(texts))

    def predict_one(self, text: str) -> tuple[Label, float]:
        """Label one text: the quickest way to answer a request.

        Parameters
        ----------
        text : str
            The text to label.

        Returns
        -------
        (str, float)
            The likelier side and its probability; or ("neutral", 0.5) if there is no evidence.
        """
        return self._predictor().predict_one(text)

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """Show the words that decided.

        Parameters
        ----------
        text : str
            The text to explain.
        top : int or None, default=10
            How many words to give at most. None gives all.

        Returns
        -------
        list of Evidence
            The strongest first. A positive weight speaks for "positive".
        """
        return self._predictor().scorer.explain(text, top)

    @property
    def classes_(self) -> LabelArray:
        """The two sides, in the order of the columns of `predict_proba`."""
        return np.array(SIDES)

    @property
    def answers_(self) -> Sequence[Label]:
        """All that `predict` can say: the two sides, and "neutral"."""
        return [*SIDES, NEUTRAL]

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        scores = self.decision_function(texts)
        labels = self._predictor().labels_of(scores, force=not allow_neutral)
        probabilities = np.where(labels == NEUTRAL, 0.5, binary_proba(scores).max(axis=1))
        return list(zip(labels.tolist(), probabilities.tolist(), strict=True))

    def _predict_among(self, texts: Iterable[str], expected: set[object]) -> LabelArray:
        return self.predict(texts, force=NEUTRAL not in expected)
