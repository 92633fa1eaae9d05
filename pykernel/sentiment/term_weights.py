"""Linear scores over a vectorizer's terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel.classify.calibration import Calibration
from pykernel.classify.explanation import Evidence, weigh_words
from pykernel.classify.linear import Linear
from pykernel.classify.packing import Weights, pack
from pykernel.classify.predictor import LinearPredictor
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter

FEW_TEXTS = 10  # in a class: with fewer, a held-out score says too little


class TermWeights:
    def __init__(self, state: dict[str, Any], segmenter: Segmenter) -> None:
        self.vectorizer = TextVectorizer()
        self.vectorizer._adopt(segmenter, state["terms"])
        self._tables, self._width = state["tables"], len(state["tables"]["bias"])
        self.model = LinearPredictor(self.vectorizer, (None,) * self._width, self._tables).scorer
        self.score = self.model.first_score

    @staticmethod
    def state_of(vectorizer: TextVectorizer, weights: Any, bias: Any) -> dict[str, Any]:
        """`weights` are (terms, columns), or one column."""
        model = Linear(np.reshape(weights, (vectorizer.n_terms_, -1)), np.atleast_1d(bias))
        return TermWeights.packed(vectorizer, model)

    @staticmethod
    def packed(vectorizer: TextVectorizer, model: Weights) -> dict[str, Any]:
        tables = pack(model, vectorizer.n_terms_, Calibration(), np.ones(len(model.bias)))
        return {"terms": vectorizer._fitted, "tables": tables}

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> NDArray[np.float64]:
        """(texts, columns)"""
        return np.asarray(self.model.scores(texts, n_jobs)).reshape(-1, self._width)

    def explain(self, text: str, top: int | None, column: int = 0) -> list[Evidence]:
        """What each word adds to a column, the most either way first."""
        row = self.vectorizer._rows([text], 1)
        weights = np.asarray(self._tables["weights"])[row.indices * self._width + column]
        shares = row.data * weights * self._tables["scale"][0]
        return weigh_words(text, self.vectorizer, row.indices, shares, top)


def machine_vectorizer(segmenter: Segmenter, n_texts: int, n_jobs: int | None) -> TextVectorizer:
    """The terms that a support vector machine learns from, for so many labelled texts."""
    return TextVectorizer(
        segmenter,
        char_ngrams=(1, 2),
        negation=True,
        min_df=1 + (n_texts > 2000),
        max_features=300_000,
        n_jobs=n_jobs,
    )


def second_less_first(model: Weights) -> Linear:
    """Of a model of two classes, one column: how far the second is ahead."""
    weights = model.weights_of(slice(None))
    return Linear(weights[:, 1:] - weights[:, :1], model.bias[1:] - model.bias[:1])
