"""What serves the bundled models. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

from itertools import batched

lazy import numpy as np

from pykernel import _core
from pykernel.classify.scorer import load_scorer
lazy from pykernel.classify.explanation import Evidence, merged
lazy from pykernel.classify.weighted_matcher import WeightedMatcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State
    from pykernel._types import Doubles
    from pykernel.segment import Segmenter


class GatedPredictor:
    """Weighs a lexicon's mentions and all of a text's terms. Immutable; threads may share it.

    Its outputs are a logit for each feeling, and last the log odds that there is any; see
    csrc/core/lexicon/gated_classifier.hpp. `labels` names the feelings, and then their absence.
    """

    def __init__(self, state: State, segmenter: Segmenter) -> None:
        self.segmenter = segmenter
        self.state = state  # without the segmenter
        self.labels: tuple[str, ...] = tuple(state["labels"])
        self._terms = load_scorer(state["terms"], segmenter)
        matcher = _core.Matcher(segmenter, state["matcher"]["tables"])
        self.scorer: _core.LexicalScorer = _core.LexicalScorer(
            matcher, state["weights"], self._terms.core, state["damping"]
        )
        self._core = _core.GatedClassifier(self.scorer, self.labels)
        # Neither has any Python in the call.
        self.predict_one = self._core.predict_one
        self.polarity = self._core.polarity

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        """(texts, outputs)"""
        return np.asarray(self.scorer.scores(texts, n_jobs)).reshape(-1, len(self.labels))

    def probabilities(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        """(texts, labels)"""
        return np.asarray(self._core.probabilities(texts, n_jobs)).reshape(-1, len(self.labels))

    def probability_rows(
        self, texts: Iterable[str], n_jobs: int | None
    ) -> Iterable[tuple[float, ...]]:
        """The same without NumPy."""
        return batched(
            self._core.probabilities(texts, n_jobs).tolist(), len(self.labels), strict=True
        )

    def explain(self, text: str, mixture: Doubles, top: int | None) -> list[Evidence]:
        """What each word adds to the outputs times `mixture`; the largest first."""
        return merged(text, self.weighed_spans(text, mixture), top)

    def weighed_spans(self, text: str, mixture: Doubles) -> list[tuple[int, int, float]]:
        """The same as (start, end, weight), for the mentions and then for the terms' words."""
        listed = WeightedMatcher.from_state(self.state, self.segmenter)
        mentions = listed.matcher.mentions([text])
        damping = max(len(mentions.terms), 1) ** -self.state["damping"]
        weights = damping * listed.weigh(mentions) @ mixture
        spans = zip(mentions.starts.tolist(), mentions.ends.tolist(), weights.tolist(), strict=True)
        return [*spans, *self._terms.core.explain(text, mixture, len(text))]
