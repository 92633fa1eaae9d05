"""A text's polarity by a lexicon alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np

from pykernel._types import Doubles
from pykernel.classify.explanation import Evidence
from pykernel.classify.weighted_matcher import USUAL_WINDOW, WeightedMatcher, evidence_of
from pykernel.features.matcher import Matcher, Mentions
from pykernel.segment import Segmenter
from pykernel.sentiment.lexicon import Lexicon

if TYPE_CHECKING:
    from pykernel._container import State

# Both were set by judgement.
BLAME = 1.5  # reviews praise more freely than they blame, so blame counts for more
FAINT_PRAISE = 1 / 3  # 不差 says much less than 好


def plain_and_negated(scores: Doubles) -> tuple[Doubles, Doubles]:
    """What words of these polarity scores count for as they stand, and when negated."""
    plain = scores * np.where(scores < 0, BLAME, 1)
    return plain, -plain * np.where(scores < 0, FAINT_PRAISE, BLAME)


class RuleScorer:
    """One score a text: the sum of its polar words."""

    kind = "rules"  # its key in a model file

    def __init__(self, words: WeightedMatcher) -> None:
        self.matcher = words.matcher
        self.segmenter = words.matcher.segmenter
        self._words = words
        self.core = words.compile()

    @classmethod
    def of(cls, lexicon: Lexicon, segmenter: Segmenter, *, counting: bool = False) -> Self:
        """When `counting`, each word is 1 or -1, and negation and degree are ignored."""
        words = lexicon.polarity_scores(wary=not counting)
        if not words:
            raise ValueError("the lexicon has no positive or negative word")
        scores = np.array([*words.values()])[:, None]
        if counting:
            matcher = Matcher.of(words, segmenter=segmenter)
            return cls(WeightedMatcher.of(matcher, np.sign(scores), np.sign(scores)))
        matcher = Matcher.of(words, lexicon.modifiers(), USUAL_WINDOW, segmenter)
        return cls(WeightedMatcher.of(matcher, *plain_and_negated(scores)))

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        return self._words.scores(texts, n_jobs)[:, 0]

    def score(self, text: str) -> float:
        return self.core.score(text)[0]

    def weigh(self, mentions: Mentions) -> Doubles:
        return self._words.weigh(mentions)[:, 0]

    def explain(self, text: str, top: int | None) -> list[Evidence]:
        mentions = self.matcher.mentions([text])
        return evidence_of(text, mentions, self.weigh(mentions), top)

    def to_state(self) -> State:
        return self._words.to_state()

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        return cls(WeightedMatcher.from_state(state, segmenter))
