"""What the sentiment models share."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel._checks import require_choice
from pykernel._estimator import Estimator
from pykernel._labels import accuracy, encode_labels, label_array, likeliest, plain_labels
from pykernel._model import restore, snapshot
from pykernel.segment import Segmenter, default_segmenter
from pykernel.sentiment.lexicon import Lexicon

Doubles = NDArray[np.float64]
State = dict[str, Any]

_SIDES = np.array([-0.5, 0.5])


class Judge(Estimator):
    """A classifier of texts by a lexicon. `fit` makes a state, and `_load` what serves from it."""

    METHODS: ClassVar[tuple[str, ...]]
    lexicon: Lexicon | None
    method: str
    segmenter: Segmenter | None
    n_jobs: int | None

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """(texts, classes), in the order of `classes_`."""
        raise NotImplementedError

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_[self.predict_proba(texts).argmax(axis=1)]
        return labels

    def predict_one(self, text: str) -> tuple[Any, float]:
        """The likeliest label and its probability: the quickest way to answer one request."""
        (probabilities,) = self.predict_proba((text,)).tolist()
        return likeliest(self._fitted["labels"], probabilities)

    def score(
        self, texts: Iterable[str], labels: Iterable[Any], sample_weight: ArrayLike | None = None
    ) -> float:
        """The share of labels predicted rightly."""
        truth = self._as_answers(labels)
        answers = self._answers().tolist()
        if truth and set(truth).isdisjoint(answers):
            raise ValueError(f"the model answers with {answers}, not such labels as {truth[0]!r}")
        return accuracy(self._predict_for(texts, truth), truth, sample_weight)

    def _answers(self) -> NDArray[Any]:
        """All that `predict` can say."""
        return self.classes_

    def _as_answers(self, labels: Iterable[Any]) -> list[Any]:
        """Labels as this model spells them."""
        return plain_labels(labels)

    def _predict_for(self, texts: Iterable[str], truth: list[Any]) -> NDArray[Any]:
        """The answers to compare with these labels."""
        return self.predict(texts)

    @property
    def classes_(self) -> NDArray[Any]:
        self._prepare()
        return label_array(self._fitted["labels"])

    def _prepare(self) -> None:
        self._require_fitted()

    def _given(self) -> tuple[Lexicon, Segmenter]:
        require_choice("method", self.method, self.METHODS)
        if not isinstance(self.lexicon, Lexicon | None):
            raise TypeError(
                f"lexicon must be a Lexicon, as from Lexicon.read, not {self.lexicon!r}"
            )
        lexicon = Lexicon.bundled() if self.lexicon is None else self.lexicon
        return lexicon, self.segmenter or default_segmenter()

    def _adopt(self, fitted: State, segmenter: Segmenter) -> Self:
        self._load(fitted, segmenter)
        self._fitted, self._segmenter = fitted, segmenter
        return self

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _state(self) -> State:
        self._prepare()
        params = self.get_params(deep=False)
        del params["segmenter"]
        lexicon = params.pop("lexicon")
        return {
            "params": params,
            "lexicon": None if lexicon is None else snapshot(lexicon),
            "segmenter": snapshot(self._segmenter),
            "fitted": self._fitted,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter, lexicon = (
            restore(state["segmenter"]),
            state["lexicon"] and restore(state["lexicon"]),
        )
        options = state["params"] | {"lexicon": lexicon, "segmenter": segmenter}
        return cls(**options)._adopt(state["fitted"], segmenter)


class ReadyJudge(Judge):
    """One that fits itself from its lexicon alone, if it is used before `fit`.

    Its state says whether it was "trained" on texts.
    """

    def fit(self) -> Self:
        raise NotImplementedError

    def set_params(self, **params: object) -> Self:
        """A model that has learnt from texts keeps that until the next `fit`."""
        is_untrained = self.__sklearn_is_fitted__() and not self._fitted["trained"]
        if is_untrained and params.keys() - {"n_jobs"}:  # it then fits itself by the new settings
            del self._fitted
        return super().set_params(**params)

    def _prepare(self) -> None:
        if not self.__sklearn_is_fitted__():
            self.fit()


def two_classes(labels: Iterable[Any], count: int) -> tuple[list[Any], NDArray[np.int32]]:
    names, classes = encode_labels(labels, count)
    if len(names) != 2:
        raise ValueError(f"the labels must name two classes, not {len(names)}")
    return names.tolist(), classes


def both_ways(log_odds: Doubles) -> Doubles:
    """(texts, 2): the probabilities of the first class and of the second."""
    return np.asarray(0.5 + np.tanh(log_odds / 2)[:, None] * _SIDES)


def likelier(labels: Sequence[Any], log_odds: float) -> tuple[Any, float]:
    """The more probable side of `both_ways`, for one text."""
    return labels[log_odds > 0], 0.5 + math.tanh(abs(log_odds) / 2) / 2
