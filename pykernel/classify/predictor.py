"""Serving a linear model. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

from pykernel import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    import numpy as np
    from numpy.typing import NDArray

    from pykernel._container import State
    from pykernel.classify.explanation import Evidence
    from pykernel.features.vectorizer import Text, TextVectorizer


class LinearPredictor:
    kind = "linear"

    def __init__(self, vectorizer: TextVectorizer, labels: tuple[Any, ...], tables: State) -> None:
        self.vectorizer, self.labels, self.tables = vectorizer, labels, tables
        self.scorer = _core.LinearScorer(vectorizer._core, tables)
        offset, top_weight = tables["shift"]
        self._core = _core.LinearClassifier(
            self.scorer, labels, tables["prior"], offset=offset, top_weight=top_weight
        )
        self.predict_one = self._core.predict_one

    def predict_proba(self, texts: Iterable[Text], n_jobs: int | None) -> NDArray[np.float64]:
        import numpy as np

        return np.asarray(self._core.probabilities(texts, n_jobs)).reshape(-1, len(self.labels))

    def likeliest(self, texts: Iterable[Text], n_jobs: int | None) -> tuple[memoryview, memoryview]:
        """Each text's likeliest class, by number, and its probability. It needs no NumPy."""
        return self._core.likeliest(texts, n_jobs)

    def explain(self, text: Text, top: int | None) -> list[Evidence]:
        import numpy as np

        from pykernel.classify.explanation import weigh_words

        first, second = np.argsort(-self.predict_proba([text], 1)[0], kind="stable")[:2]
        weights = np.asarray(self.tables["weights"])[: -_core.WEIGHT_PADDING]
        row = self.vectorizer._rows([text], 1)
        table = weights.reshape(-1, len(self.labels))
        leads = table[row.indices, first].astype(float) - table[row.indices, second]
        margins = row.data * leads * self.tables["scale"][0]
        return weigh_words(text, self.vectorizer, row.indices, margins, top)
