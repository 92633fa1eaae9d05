"""Scores from a lexicon's words, as their modifiers strengthen or reverse them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np

from pykernel import _core
from pykernel._stored import stored_array
from pykernel._types import Doubles, Floats, Reals
from pykernel.classify.explanation import Evidence, how_many
from pykernel.classify.scorer import LinearScorer
from pykernel.features.matcher import Matcher, Mentions, ModifierWindow
from pykernel.segment import Segmenter

if TYPE_CHECKING:
    from pykernel._container import State

# Set by judgement: modifiers stand close to their word, and the clause after 但是 is the point.
USUAL_WINDOW = ModifierWindow(before=3, after=2, contrast=0.5)


class WeightedMatcher:
    """A matcher with two rows of weights for each term: as it stands, and reversed.

    The table has a pair of rows for each of the matcher's entries. With the terms 好 and 差, the
    negator 不, and one output:

        entry      other   好      差     不
        plain      0       1      -1.5    0
        reversed   0      -1.5     0.5    0
    """

    def __init__(self, matcher: Matcher, table: Floats) -> None:
        self.matcher = matcher
        self._table = table.reshape(matcher.core.n_entries, 2, -1)
        self.n_outputs: int = self._table.shape[2]

    @classmethod
    def of(cls, matcher: Matcher, plain: Reals, reversed: Reals) -> Self:
        """Both arrays are (terms, outputs)."""
        table = np.zeros((matcher.core.n_entries, 2, plain.shape[1]), np.float32)
        table[1 : matcher.n_terms + 1] = np.stack([plain, reversed], axis=1)
        return cls(matcher, table)

    @property
    def term_weights(self) -> Floats:
        """(terms, 2, outputs)"""
        return self._table[1 : self.matcher.n_terms + 1]

    def compile(self, plus: LinearScorer | None = None, damping: float = 0) -> _core.LexicalScorer:
        """The scorer of these weights. `plus` adds its scores in the same pass."""
        terms = None if plus is None else plus.core
        return _core.LexicalScorer(self.matcher.core, self._table, terms, damping)

    def scores(
        self, texts: Iterable[str], n_jobs: int | None = 1, plus: LinearScorer | None = None
    ) -> Doubles:
        """(texts, outputs): the sums over the mentions, and the scores of `plus`."""
        return np.asarray(self.compile(plus).scores(texts, n_jobs)).reshape(-1, self.n_outputs)

    def weigh(self, mentions: Mentions) -> Doubles:
        """(mentions, outputs): what each adds to `scores`."""
        rows = self.term_weights.take(mentions.terms, axis=0).astype(float)
        as_said = mentions.plain[:, None] * rows[:, 0]
        return np.asarray(as_said + mentions.reversed[:, None] * rows[:, 1])

    def to_state(self) -> State:
        """Without the segmenter."""
        return {"matcher": self.matcher.to_state(), "weights": self._table}

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        matcher = Matcher.from_state(state["matcher"], segmenter)
        return cls(matcher, stored_array(state, "weights", np.float32))


def evidence_of(text: str, mentions: Mentions, weights: Doubles, top: int | None) -> list[Evidence]:
    """The mentions that weigh anything, the most either way first."""
    count = how_many(top, int(np.count_nonzero(weights)))
    order = np.argsort(-np.abs(weights), kind="stable")[:count]
    starts = mentions.starts[order].tolist()
    ends = mentions.ends[order].tolist()
    spans = zip(starts, ends, weights[order].tolist(), strict=True)
    return [Evidence(text[start:end], start, end, weight) for start, end, weight in spans]
