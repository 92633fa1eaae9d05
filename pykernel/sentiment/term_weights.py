"""Linear scores over a vectorizer's terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel.classify.calibration import Calibration
from pykernel.classify.explanation import Evidence, weigh_words
from pykernel.classify.linear import Linear
from pykernel.classify.predictor import LinearPredictor
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter


class TermWeights:
    def __init__(self, state: dict[str, Any], segmenter: Segmenter) -> None:
        self.vectorizer = TextVectorizer()
        self.vectorizer._adopt(segmenter, state["terms"])
        self._tables, self._width = state["tables"], len(state["tables"]["bias"])
        self.model = LinearPredictor(self.vectorizer, (None,) * self._width, self._tables)._core
        self.score = self.model.first_score

    @staticmethod
    def state_of(vectorizer: TextVectorizer, weights: Any, bias: Any) -> dict[str, Any]:
        """`weights` are (terms, columns), or one column."""
        model = Linear(np.reshape(weights, (vectorizer.n_terms_, -1)), np.atleast_1d(bias))
        return {
            "terms": vectorizer._fitted,
            "tables": model.tables(Calibration(), np.ones(len(model.bias))),
        }

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> NDArray[np.float64]:
        """(texts, columns)"""
        return np.asarray(self.model.predict_batch(texts, True, n_jobs)).reshape(-1, self._width)

    def explain(self, text: str, column: int = 0) -> list[Evidence]:
        """What each word adds to a column, the most either way first."""
        row = self.vectorizer._rows([text], 1)
        weights = np.asarray(self._tables["weights"])[row.columns * self._width + column]
        shares = row.values * weights * self._tables["scale"][0]
        return weigh_words(text, self.vectorizer, row.columns, shares)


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


def folds_of(count: int, *, blocks: bool = False) -> list[NDArray[np.bool_]]:
    """Five masks of held-out rows: every fifth, or as `blocks` of neighbours."""
    numbers = np.arange(count) * 5 // count if blocks else np.arange(count) % 5
    return [numbers == fold for fold in np.unique(numbers)]


def two_class_weights(model: Linear) -> tuple[NDArray[Any], float]:
    """The second class's weights and bias, less the first's."""
    return model.weights[:, 1] - model.weights[:, 0], float(model.bias[1] - model.bias[0])
