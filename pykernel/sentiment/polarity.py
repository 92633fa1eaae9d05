"""Polarity without labels."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from pykernel import _core
from pykernel.classify.explanation import Evidence
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles, ReadyJudge, State, both_ways, likelier
from pykernel.sentiment.growth import grow_lexicon
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import Rules, polar_words
from pykernel.sentiment.term_weights import TermWeights

ENOUGH = 30  # texts on each side, by the rules: from fewer, self-training learns only noise


class LexiconPolarity(ReadyJudge):
    """Says "positive" or "negative" from a lexicon, and adapts to a field's unlabelled texts.

    Until it is fitted it uses the lexicon as it is. With no evidence it says "negative", as the
    paper does, at a probability of one half.

    Parameters
    ----------
    lexicon : by default the bundled one.
    method : "adaptive" labels the texts by the rules, and self-trains naive Bayes on them; from
        under 30 on either side, it keeps to the rules. "rules" sums the words with negation, degree
        and contrast. "count" only counts them. "paper" counts them after `grow_lexicon`.

    >>> LexiconPolarity().predict(["一点都不差", "虽然便宜，但是不好用"]).tolist()
    ['positive', 'negative']
    """

    METHODS = "adaptive", "rules", "count", "paper"

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "adaptive",
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str] = (), y: object = None) -> Self:
        """Labels are not used."""
        texts, (lexicon, segmenter) = _core.as_texts(texts), self._given()
        if self.method == "paper" and texts:
            lexicon = grow_lexicon(texts, lexicon, segmenter=segmenter, n_jobs=self.n_jobs)
        rules = Rules.state_of(lexicon, segmenter, counting=self.method in ("count", "paper"))
        fitted: State = {"rules": rules}
        if self.method == "adaptive":
            scores = Rules(rules, segmenter).scores(texts, self.n_jobs)
            if min((scores > 0).sum(), (scores < 0).sum()) >= ENOUGH:
                from pykernel.sentiment.self_training import self_train

                fitted = {
                    "weights": self_train(
                        texts, scores, polar_words(lexicon), segmenter, self.n_jobs
                    )
                }
        return self._adopt(fitted | {"labels": ["negative", "positive"]}, segmenter)

    def decision_function(self, texts: Iterable[str]) -> Doubles:
        """Each text's score. Above 0 is positive, and a usual word counts for about 1."""
        self._prepare()
        return np.ravel(self._scorer.scores(texts, self.n_jobs))

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """The scores taken as log odds. With no labels to learn from, they are not calibrated."""
        return both_ways(self.decision_function(texts))

    def predict_one(self, text: str) -> tuple[Any, float]:
        self._prepare()
        return likelier(self._fitted["labels"], self._scorer.score(text))

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """The words that decided, the strongest first. A positive weight speaks for "positive"."""
        self._prepare()
        return self._scorer.explain(text)[:top]

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        self._scorer = (
            Rules(fitted["rules"], segmenter)
            if "rules" in fitted
            else TermWeights(fitted["weights"], segmenter)
        )
