"""Text to linear scores. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

lazy import numpy as np

from pykernel import _core
lazy from pykernel.classify.explanation import Evidence, how_many, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State, Tables
    from pykernel._types import Doubles, Text
    from pykernel.features import WordVectors
    from pykernel.features.compiled import CompiledVectorizer


class LinearScorer:
    """scale · row · weights + bias, for one output or several. Immutable; threads may share it.

    With `vectors`, a text's vector is weighed too. `packing.pack` makes one from a learner's
    weights. It knows nothing of labels or probabilities: a link function adds those.
    """

    def __init__(
        self, vectorizer: CompiledVectorizer, tables: Tables, vectors: WordVectors | None = None
    ) -> None:
        self.vectorizer = vectorizer
        self.vectors = vectors
        dense = None if vectors is None else vectors.core
        self.core = _core.LinearScorer(vectorizer.core, dense, tables)
        self.n_outputs = self.core.n_outputs
        self.first_score = self.core.first_score  # of one text, with no Python in the call
        self._tables = tables

    def scores(self, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
        """(texts, outputs)"""
        return np.asarray(self.core.scores(texts, n_jobs)).reshape(-1, self.n_outputs)

    def explain(
        self, text: Text, top: int | None, output: int = 0, rival: int | None = None
    ) -> list[Evidence]:
        """What each word adds to an output, or to its lead over a rival; the largest first."""
        mixture = np.zeros(self.n_outputs)
        mixture[output] = 1
        if rival is not None:
            mixture[rival] = -1
        whole = joined(text)
        spans = self.core.explain(text, mixture, how_many(top, len(whole)))
        return [Evidence(whole[start:end], start, end, weight) for start, end, weight in spans]

    def to_state(self) -> State:
        """Without the vectorizer and the vectors."""
        return dict(self._tables)

    @classmethod
    def from_state(
        cls, state: State, vectorizer: CompiledVectorizer, vectors: WordVectors | None = None
    ) -> LinearScorer:
        tables = {name: state[name] for name in ("weights", "scale", "bias")}
        if "dense_weights" not in state:
            return cls(vectorizer, tables)
        if vectors is None:
            raise ValueError("its word vectors are missing")
        return cls(vectorizer, tables | {"dense_weights": state["dense_weights"]}, vectors)
