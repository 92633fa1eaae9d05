"""The bundled models of polarity and of emotion, which need no training."""

from __future__ import annotations

import functools

lazy import numpy as np

from pykernel._checks import require_choice
from pykernel._model import bundled, restore, snapshot
from pykernel.classify.base import BaseTextClassifier
from pykernel.classify.gated import GatedPredictor
lazy from pykernel.sentiment.binary import likelier_of_each
lazy from pykernel.sentiment.emotion.base import Emotion
lazy from pykernel.sentiment.emotion.ontology import label_keys
lazy from pykernel.sentiment.lexicon.categories import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import ClassVar, Self

    from pykernel._container import State
    from pykernel._types import Doubles, Label, LabelArray
    from pykernel.classify.explanation import Evidence

SIDES = ("negative", "positive")
NEUTRAL = "neutral"
MINOR = 0.25  # of the strongest word's weight: one that says less of an emotion is not shown


class PretrainedClassifier(BaseTextClassifier):
    """A bundled model, as an estimator. A saved one keeps the weights that it had."""

    BUNDLED: ClassVar[str]

    @functools.cached_property
    def predictor_(self) -> GatedPredictor:
        """The immutable object that does the work of predicting."""
        predictor: GatedPredictor = bundled(self.BUNDLED).predictor_
        return predictor

    def fit(self, texts: Iterable[str] = (), y: object = None) -> Self:
        """Do nothing: the model is trained. To learn from your own labels, use `TextClassifier`.

        Parameters
        ----------
        texts : iterable of str, default=()
            Not used. scikit-learn's pipelines pass it.
        y : object, default=None
            Not used.

        Returns
        -------
        self
            The same model.
        """
        return self

    @property
    def classes_(self) -> LabelArray:
        """The labels, in the order of the columns of `predict_proba`."""
        return np.array(self._names())[self._order()]

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """Estimate each label's probability.

        Parameters
        ----------
        texts : iterable of str
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
            Columns are in the order of `classes_`, and rows sum to one.
        """
        return self.predictor_.probabilities(texts, self.n_jobs)[:, self._order()]

    def predict(self, texts: Iterable[str], *, force: bool = False) -> LabelArray:
        """Label many texts.

        Parameters
        ----------
        texts : iterable of str
            The texts to label.
        force : bool, default=False
            Never say "neutral" or "none".

        Returns
        -------
        ndarray of str, of shape (n_texts,)
            Each text's likeliest label.
        """
        if force:
            best = self.predictor_.scores(texts, self.n_jobs)[:, :-1].argmax(axis=1)
        else:
            best = self.predictor_.probabilities(texts, self.n_jobs).argmax(axis=1)
        labels: LabelArray = np.array(self._names())[best]
        return labels

    def predict_one(self, text: str) -> tuple[Label, float]:
        """Label one text: the quickest way to answer a request.

        Parameters
        ----------
        text : str
            The text to label.

        Returns
        -------
        (str, float)
            The likeliest label and its probability.
        """
        label, probability = self.predictor_.predict_one(text)
        return self._spelt(label), probability

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        return likelier_of_each(self._names(), self.predictor_.probabilities(texts, self.n_jobs))

    def _spelt(self, label: str) -> str:
        return label

    def _names(self) -> list[str]:
        """In the predictor's order."""
        return [self._spelt(label) for label in self.predictor_.labels]

    def _order(self) -> list[int]:
        labels = self.predictor_.labels
        return sorted(range(len(labels)), key=labels.__getitem__)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def _state(self) -> State:
        return {
            "params": self.get_params(deep=False),
            "segmenter": snapshot(self.predictor_.segmenter),
            "fitted": self.predictor_.state,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        model = cls(**state["params"])
        model.predictor_ = GatedPredictor(state["fitted"], restore(state["segmenter"]))
        return model


class PretrainedPolarity(PretrainedClassifier):
    """Says "negative", "neutral" or "positive" of a review, a post or a message.

    Neutral means no opinion. A text that both praises and blames gets a side, and is unsure of it.

    Parameters
    ----------
    n_jobs : int or None, default=1
        Threads for batches, or -1 for every core.

    Examples
    --------
    >>> PretrainedPolarity().predict(["物流很快", "价格太高", "明天发货"]).tolist()
    ['positive', 'negative', 'neutral']
    """

    BUNDLED = "polarity"

    def __init__(self, *, n_jobs: int | None = 1) -> None:
        self.n_jobs = n_jobs

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """Show the words that decided the side.

        Parameters
        ----------
        text : str
            The text to explain.
        top : int or None, default=10
            How many words to give at most. None gives all.

        Returns
        -------
        list of Evidence
            The strongest first. A weight is what the word adds to the log odds of "positive".
        """
        return self.predictor_.explain(text, np.array([-1.0, 1.0, 0.0]), top)

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        probabilities = self.predictor_.probabilities(texts, self.n_jobs)
        offered = probabilities if allow_neutral else sides_of(probabilities)
        return likelier_of_each(self._names(), offered)

    def _compared(
        self, texts: Iterable[str], labels: Iterable[object]
    ) -> tuple[LabelArray, Iterable[object]]:
        truth = self.respell(labels)
        return self.predict(texts, force=NEUTRAL not in truth), truth


class PretrainedEmotion(PretrainedClassifier):
    """Says which of seven emotions a text shows, or "none".

    They are anger, disgust, fear, happiness, like, sadness and surprise.

    Parameters
    ----------
    language : {"en", "zh"}, default="en"
        Of the emotions' names.
    n_jobs : int or None, default=1
        Threads for batches, or -1 for every core.

    Examples
    --------
    >>> PretrainedEmotion().predict(["吓得我一夜没睡", "会议改到三点"]).tolist()
    ['fear', 'none']
    """

    BUNDLED = "emotion"
    finds_emotions = True

    def __init__(self, *, language: str = "en", n_jobs: int | None = 1) -> None:
        self.language = language
        self.n_jobs = n_jobs

    def explain(self, text: str, top: int | None = 3) -> list[Emotion]:
        """Show a text's emotions, with the words behind them.

        Parameters
        ----------
        text : str
            The text to explain.
        top : int or None, default=3
            How many emotions to give at most. None gives all.

        Returns
        -------
        list of Emotion
            The strongest first, each with its `name`, its share as `score`, and its `words`. It is
            empty if "none" is likeliest.
        """
        (probabilities,) = self.predictor_.probabilities([text], 1)
        shares = probabilities[:-1]
        if probabilities.argmax() == len(shares):
            return []
        emotions = []
        for column in np.argsort(-shares, kind="stable")[:top].tolist():
            above_average = np.append(np.eye(len(shares))[column] - 1 / len(shares), 0)
            words = self.predictor_.explain(text, above_average, None)
            strongest = max((word.weight for word in words), default=0)
            in_favour = [word for word in words if word.weight > max(0, MINOR * strongest)]
            share = float(shares[column] / shares.sum())
            emotions.append(Emotion(self._names()[column], share, in_favour))
        return emotions

    def respell(self, labels: Iterable[object]) -> Sequence[Label]:
        """Spell labels as this model does.

        Parameters
        ----------
        labels : iterable of str
            Emotions, named in either language or by DUTIR's codes.

        Returns
        -------
        list of str
            In the same order, to compare with the model's answers.
        """
        return [self._spelt(key) for key in label_keys(labels, fine=False)]

    def _spelt(self, label: str) -> str:
        require_choice("language", self.language, ("en", "zh"))
        return label if self.language == "en" else name_of(label, self.language)

    def _compared(
        self, texts: Iterable[str], labels: Iterable[object]
    ) -> tuple[LabelArray, Iterable[object]]:
        return self.predict(texts), self.respell(labels)


def sides_of(probabilities: Doubles) -> Doubles:
    """(texts, 2): a polarity predictor's probabilities, with neutral's shared between the sides."""
    positive = 0.5 + (probabilities[:, 1] - probabilities[:, 0]) / 2
    return np.column_stack([1 - positive, positive])


def default_polarity() -> PretrainedPolarity:
    """Get the bundled model of polarity, which is behind `pykernel.polarity`.

    Returns
    -------
    PretrainedPolarity
        A new estimator each time. They all share one set of weights.
    """
    return PretrainedPolarity()


def default_emotion() -> PretrainedEmotion:
    """Get the bundled model of emotion, which is behind `pykernel.emotion`.

    Returns
    -------
    PretrainedEmotion
        A new estimator each time. They all share one set of weights.
    """
    return PretrainedEmotion()
