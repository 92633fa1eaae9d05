"""Text to linear scores. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

lazy import numpy as np

from pykernel import _core
from pykernel.features.compiled import CompiledVectorizer
lazy from pykernel.classify.explanation import Evidence, how_many, joined, merged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State, Tables
    from pykernel._types import Doubles, Text
    from pykernel.classify.gated import GatedPredictor
    from pykernel.features import WordVectors
    from pykernel.segment import Segmenter


class LinearScorer:
    """scale · row · weights + bias, for one output or several. Immutable; threads may share it.

    With `vectors`, a text's vector is weighed too, and with `polarity` its log odds of praise.
    `packing.pack` makes one from a learner's
    weights. It knows nothing of labels or probabilities: a link function adds those.
    """

    def __init__(
        self,
        vectorizer: CompiledVectorizer,
        tables: Tables,
        vectors: WordVectors | None = None,
        polarity: GatedPredictor | None = None,
    ) -> None:
        self.vectorizer = vectorizer
        self.vectors = vectors
        dense = None if vectors is None else vectors.core
        feature = None if polarity is None else polarity.scorer
        self.core = _core.LinearScorer(vectorizer.core, dense, feature, tables)
        self.n_outputs = self.core.n_outputs
        self.first_score = self.core.first_score  # of one text, with no Python in the call
        self._tables = tables
        self._polarity = polarity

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
        if self._polarity:
            weight = np.asarray(self._tables["feature_weights"]) @ mixture
            praise = self._polarity.weighed_spans(whole, weight * np.array([-1.0, 1.0, 0.0]))
            return merged(whole, praise + self.core.explain(text, mixture, len(whole)), top)
        spans = self.core.explain(text, mixture, how_many(top, len(whole)))
        return [Evidence(whole[start:end], start, end, weight) for start, end, weight in spans]

    def to_state(self) -> State:
        """Without the vectorizer and the vectors."""
        polarity = {} if self._polarity is None else {"polarity": self._polarity.state}
        return {**self._tables, **polarity}

    @classmethod
    def from_state(
        cls,
        state: State,
        vectorizer: CompiledVectorizer,
        vectors: WordVectors | None = None,
        polarity: GatedPredictor | None = None,
    ) -> LinearScorer:
        tables = {name: state[name] for name in ("weights", "scale", "bias")}
        if "dense_weights" not in state:
            return cls(vectorizer, tables)
        if vectors is None:
            raise ValueError("its word vectors are missing")
        tables["dense_weights"] = state["dense_weights"]
        if polarity:
            tables["feature_weights"] = state["feature_weights"]
        return cls(vectorizer, tables, vectors, polarity)


def scorer_state(scorer: LinearScorer) -> State:
    """Without the segmenter."""
    return {"terms": scorer.vectorizer.to_state(), "tables": scorer.to_state()}


def load_scorer(state: State, segmenter: Segmenter) -> LinearScorer:
    vectorizer = CompiledVectorizer.from_state(state["terms"], segmenter)
    return LinearScorer.from_state(state["tables"], vectorizer)
