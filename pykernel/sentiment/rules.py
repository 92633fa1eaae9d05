"""A text's polarity by a lexicon alone."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel.classify.explanation import Evidence, how_many
from pykernel.features.matcher import Matcher, Mentions, ModifierWindow
from pykernel.segment import Segmenter
from pykernel.sentiment.lexicon import Lexicon, lean_of

USUAL_REACH = ModifierWindow(before=3, after=2, contrast=0.5)
BLAME = 1.5  # reviews praise more freely than they blame, so blame counts for more
FAINT_PRAISE = 1 / 3  # 不差 says much less than 好
DOUBTFUL = 5000  # words: larger lexicons list function words, such as HowNet's 是 and 要


def polar_words(lexicon: Lexicon, *, wary: bool = True) -> dict[str, float]:
    """Each word that leans, and how far. If `wary`, without doubtful single characters."""
    trusted = Lexicon.bundled()._senses if wary and len(lexicon) > DOUBTFUL else lexicon._senses
    leans = ((word, lean_of(senses)) for word, senses in lexicon._senses.items())
    return {word: lean for word, lean in leans if lean and (len(word) > 1 or word in trusted)}


def weighed(leans: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """What words count for as they stand, and when negated."""
    plain = leans * np.where(leans < 0, BLAME, 1)
    return plain, -plain * np.where(leans < 0, FAINT_PRAISE, BLAME)


class Rules:
    """Sums the polar words. It is made from `state_of`'s result."""

    def __init__(self, state: dict[str, Any], segmenter: Segmenter) -> None:
        self.matcher, self._weights = Matcher(segmenter, **state["matcher"]), state["weights"]

    @staticmethod
    def state_of(
        lexicon: Lexicon, segmenter: Segmenter, *, counting: bool = False
    ) -> dict[str, Any]:
        """When `counting`, each word is 1 or -1, and negation and degree are ignored."""
        words = polar_words(lexicon, wary=not counting)
        if not words:
            raise ValueError("the lexicon has no positive or negative word")
        leans = np.array([*words.values()])[:, None]
        if counting:
            matcher, weights = Matcher.of(words, segmenter=segmenter), (np.sign(leans),) * 2
        else:
            matcher = Matcher.of(words, lexicon.modifiers(), USUAL_REACH, segmenter)
            weights = weighed(leans)
        return {"matcher": matcher.to_state(), "weights": matcher.pad(*weights)}

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> NDArray[np.float64]:
        return self.matcher.score(texts, self._weights, n_jobs)[:, 0]

    def score(self, text: str) -> float:
        return float(self.matcher.score((text,), self._weights)[0, 0])

    def weigh(self, mentions: Mentions) -> NDArray[np.float64]:
        return self.matcher.weigh(mentions, self._weights)[:, 0]

    def explain(self, text: str, top: int | None) -> list[Evidence]:
        _, mentions = self.matcher.survey([text])
        return evidence_of(text, mentions, self.weigh(mentions), top)


def evidence_of(
    text: str, mentions: Mentions, weights: NDArray[Any], top: int | None
) -> list[Evidence]:
    """The mentions that weigh anything, the most either way first."""
    count = how_many(top, int(np.count_nonzero(weights)))
    order = np.argsort(-np.abs(weights), kind="stable")[:count]
    columns = (each[order].tolist() for each in (mentions.starts, mentions.ends, weights))
    spans = zip(*columns, strict=True)
    return [Evidence(text[start:end], start, end, weight) for start, end, weight in spans]
