"""Text to linear scores. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

from pykernel import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State, Tables
    from pykernel._types import Doubles, Text
    from pykernel.classify.explanation import Evidence
    from pykernel.features.compiled import CompiledVectorizer


class LinearScorer:
    """scale · row · weights + bias, for one output or several. Immutable; threads may share it.

    `packing.pack` makes one from a learner's weights. It knows nothing of labels or probabilities:
    a link function adds those.
    """

    def __init__(self, vectorizer: CompiledVectorizer, tables: Tables) -> None:
        self.vectorizer = vectorizer
        self.core = _core.LinearScorer(vectorizer.core, tables)
        self.n_outputs = self.core.n_outputs
        self.first_score = self.core.first_score  # of one text, with no Python in the call
        self._tables = tables

    def scores(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        """(texts, outputs)"""
        import numpy as np

        return np.asarray(self.core.scores(texts, n_jobs)).reshape(-1, self.n_outputs)

    def explain(
        self, text: Text, top: int | None, output: int = 0, rival: int | None = None
    ) -> list[Evidence]:
        """What each word adds to an output, or to its lead over a rival; the largest first."""
        import numpy as np

        from pykernel.classify.explanation import weigh_words

        row = self.vectorizer.transform([text])
        table = np.asarray(self._tables["weights"])[: -_core.WEIGHT_PADDING]
        weights = table.reshape(-1, self.n_outputs)[row.indices].astype(float)
        leads = weights[:, output] if rival is None else weights[:, output] - weights[:, rival]
        (scale,) = np.asarray(self._tables["scale"])
        return weigh_words(text, self.vectorizer, row.indices, row.data * leads * scale, top)

    def to_state(self) -> State:
        """Without the vectorizer."""
        return dict(self._tables)

    @classmethod
    def from_state(cls, state: State, vectorizer: CompiledVectorizer) -> LinearScorer:
        return cls(vectorizer, {name: state[name] for name in ("weights", "scale", "bias")})
