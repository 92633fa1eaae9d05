"""What the two emotion estimators share."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pykernel._checks import require_choice
from pykernel._labels import likeliest
from pykernel._types import Doubles, Label, LabelArray
from pykernel.classify.explanation import Evidence
from pykernel.sentiment.base import BaseSentimentClassifier
from pykernel.sentiment.emotion.ontology import NONE, label_keys
from pykernel.sentiment.emotion.predictors import EmotionPredictor, load_predictor
from pykernel.sentiment.lexicon.categories import FINE, name_of


class Emotion(NamedTuple):
    """One of a text's emotions, its share, and the words that speak for it, the strongest first."""

    name: str
    score: float
    words: list[Evidence]


class BaseEmotionClassifier(BaseSentimentClassifier[EmotionPredictor]):
    """A classifier of texts by emotion."""

    finds_emotions = True
    fine: bool
    language: str
    _load_predictor = staticmethod(load_predictor)

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """Share each text among the emotions, whether or not it shows any.

        Parameters
        ----------
        texts : iterable of str
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
            Columns are in the order of `classes_`, and rows sum to one.
        """
        return self._predictor().scores(texts, self.n_jobs).shares()

    def predict(self, texts: Iterable[str], *, force: bool = False) -> LabelArray:
        """Label many texts.

        Parameters
        ----------
        texts : iterable of str
            The texts to label.
        force : bool, default=False
            Choose an emotion even where there is no evidence of any.

        Returns
        -------
        ndarray of str, of shape (n_texts,)
            Each text's strongest emotion, or "none".
        """
        logits, has_emotion = self._predictor().scores(texts, self.n_jobs)
        best = logits.argmax(axis=1)
        if not force:
            best[~has_emotion] = -1
        labels: LabelArray = np.array(self._names())[best]
        return labels

    def predict_one(self, text: str) -> tuple[Label, float]:
        """Label one text.

        Parameters
        ----------
        text : str
            The text to label.

        Returns
        -------
        (str, float)
            The strongest emotion and its share; or ("none", 0.0) if there is no evidence of any.
        """
        number, share = self._predictor().strongest(text)
        return self._names()[number], share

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
            The strongest first, each with its `name`, `score` and `words`. It is empty if there is
            no evidence of any.
        """
        predictor = self._predictor()
        scores = predictor.scores([text], 1)
        if not scores.has_emotion[0]:
            return []
        (shares,) = scores.shares()
        columns = np.argsort(-shares, kind="stable")[:top].tolist()
        names = self._names()
        emotions = []
        for column, found in zip(columns, predictor.evidence(text, columns), strict=True):
            in_favour = [word for word in found if word.weight > 0]
            in_favour.sort(key=lambda word: -word.weight)
            emotions.append(Emotion(names[column], float(shares[column]), in_favour))
        return emotions

    @property
    def classes_(self) -> LabelArray:
        """The emotions, in the order of the columns of `predict_proba`."""
        return np.array(self._names())[:-1]

    @property
    def answers_(self) -> Sequence[Label]:
        """All that `predict` can say: the emotions, and "none"."""
        return list(self._names())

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
        is_fine = not FINE.keys().isdisjoint(self._predictor().keys)  # as fitted, not as now set
        return [name_of(key, self.language) for key in label_keys(labels, fine=is_fine)]

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        scores = self._predictor().scores(texts, self.n_jobs)
        names = self._names()
        rows = zip(scores.shares().tolist(), scores.has_emotion.tolist(), strict=True)
        return [likeliest(names, shares) if has_any else (NONE, 0.0) for shares, has_any in rows]

    def _names(self) -> tuple[str, ...]:
        """The emotions, and then "none"."""
        keys = tuple(self._predictor().keys)
        require_choice("language", self.language, ("en", "zh"))
        return _spelled(keys, self.language)


@functools.lru_cache(16)
def _spelled(keys: tuple[str, ...], language: str) -> tuple[str, ...]:
    return (*(name_of(key, language) for key in keys), NONE)
