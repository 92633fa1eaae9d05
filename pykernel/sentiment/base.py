"""What the sentiment estimators share. Each chooses a predictor, trains it, and wraps it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

from pykernel._checks import require_choice
from pykernel._model import restore, snapshot
from pykernel._types import LabelArray
from pykernel.classify.base import BaseTextClassifier
from pykernel.segment import Segmenter, default_segmenter
from pykernel.sentiment.lexicon import Lexicon

if TYPE_CHECKING:
    from pykernel._container import State


class SentimentPredictor(Protocol):
    """The immutable object that serves one method."""

    @property
    def segmenter(self) -> Segmenter: ...

    def to_state(self) -> State:
        """Without the segmenter."""


class BaseSentimentClassifier[Predictor: SentimentPredictor](BaseTextClassifier):
    """A classifier of texts that uses a lexicon."""

    METHODS: ClassVar[tuple[str, ...]]
    lexicon: Lexicon | None
    method: str
    segmenter: Segmenter | None
    predictor_: Predictor

    @staticmethod
    def _load_predictor(state: State, segmenter: Segmenter) -> Predictor:
        raise NotImplementedError

    def _predictor(self) -> Predictor:
        self._require_fitted()
        return self.predictor_

    def _checked_lexicon(self) -> Lexicon:
        """The lexicon to fit with, once the shared settings are found valid."""
        require_choice("method", self.method, self.METHODS)
        if self.lexicon is None:
            return Lexicon.bundled()
        if not isinstance(self.lexicon, Lexicon):
            raise TypeError(
                f"lexicon must be a Lexicon, as from Lexicon.read, not {self.lexicon!r}"
            )
        return self.lexicon

    def _chosen_segmenter(self) -> Segmenter:
        return self.segmenter or default_segmenter()

    def _compared(
        self, texts: Iterable[str], labels: Iterable[object]
    ) -> tuple[LabelArray, Iterable[object]]:
        truth = self.respell(labels)
        if truth and set(truth).isdisjoint(self.answers_):
            raise ValueError(
                f"the model answers with {self.answers_}, not such labels as {truth[0]!r}"
            )
        return self._predict_among(texts, set(truth)), truth

    def _predict_among(self, texts: Iterable[str], expected: set[object]) -> LabelArray:
        """The answers to compare with a test set that has these labels."""
        return self.predict(texts)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "predictor_")

    def _state(self) -> State:
        predictor = self._predictor()
        params = self.get_params(deep=False)
        del params["segmenter"]
        del params["lexicon"]
        return {
            "params": params,
            "lexicon": None if self.lexicon is None else snapshot(self.lexicon),
            "segmenter": snapshot(predictor.segmenter),
            "fitted": predictor.to_state(),
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter = restore(state["segmenter"])
        lexicon = None if state["lexicon"] is None else restore(state["lexicon"])
        params = state["params"] | {"lexicon": lexicon, "segmenter": segmenter}
        classifier = cls(**params)
        classifier.predictor_ = cls._load_predictor(state["fitted"], segmenter)
        return classifier


class SelfFittingClassifier[Predictor: SentimentPredictor](BaseSentimentClassifier[Predictor]):
    """One that fits itself from its lexicon alone, if it is used before `fit`."""

    _has_learnt_from_texts: bool

    def set_params(self, **params: object) -> Self:
        """Change settings. What a model has learnt from texts stays until the next `fit`.

        Parameters
        ----------
        **params : object
            The constructor's parameters. A model that has seen no texts follows them at once.

        Returns
        -------
        self
            The same estimator.
        """
        is_from_lexicon_alone = self.__sklearn_is_fitted__() and not self._has_learnt_from_texts
        if is_from_lexicon_alone and params.keys() - {"n_jobs"}:
            del self.predictor_
        return super().set_params(**params)

    def _predictor(self) -> Predictor:
        if not self.__sklearn_is_fitted__():
            self.fit()
        return self.predictor_

    def _state(self) -> State:
        state = super()._state()
        state["fitted"]["trained"] = self._has_learnt_from_texts
        return state

    @classmethod
    def _from_state(cls, state: State) -> Self:
        classifier = super()._from_state(state)
        classifier._has_learnt_from_texts = state["fitted"]["trained"]  # noqa: SLF001
        return classifier
