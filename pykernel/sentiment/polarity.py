"""Polarity without labels."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.classify.explanation import Evidence
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles, ReadyJudge, State, both_ways, likelier
from pykernel.sentiment.growth import grow_lexicon
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import Rules, polar_words
from pykernel.sentiment.term_weights import TermWeights

NEUTRAL = "neutral"


class LexiconPolarity(ReadyJudge):
    """Says "positive" or "negative" from a lexicon, and adapts to a field's unlabelled texts.

    Until it is fitted it uses the lexicon as it is. With no evidence it says "neutral".

    Parameters
    ----------
    lexicon : by default the bundled one.
    method : "adaptive" labels the texts by the rules, and self-trains naive Bayes on them; if
        either side is too small to learn from, it keeps to the rules. "rules" sums the words with
        negation, degree and contrast. "count" only counts them. "paper" counts them after
        `grow_lexicon`.

    >>> LexiconPolarity().predict(["一点都不差", "虽然便宜，但是不好用", "今天星期三"]).tolist()
    ['positive', 'negative', 'neutral']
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
        weights = None
        if self.method == "adaptive" and texts:
            from pykernel.sentiment.self_training import self_train

            distinct = tuple(dict.fromkeys(texts))  # or a text's copies would vouch for its label
            scores = Rules(rules, segmenter).scores(distinct, self.n_jobs)
            weights = self_train(distinct, scores, polar_words(lexicon), segmenter, self.n_jobs)
        fitted: State = {"rules": rules} if weights is None else {"weights": weights}
        trained = weights is not None or (self.method == "paper" and bool(texts))
        fitted |= {"labels": ["negative", "positive"], "trained": trained}
        return self._adopt(fitted, segmenter)

    def decision_function(self, texts: Iterable[str]) -> Doubles:
        """Each text's score. Above 0 is positive, and a usual word counts for about 1."""
        self._prepare()
        return np.ravel(self._scorer.scores(texts, self.n_jobs))

    def predict(self, texts: Iterable[str], *, force: bool = False) -> NDArray[Any]:
        """Each text's side; or "neutral" where there is no evidence, unless `force`.

        Forced, the rules call such a text "negative", as the paper does.
        """
        return self._labels_of(self.decision_function(texts), force=force)

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """The scores taken as log odds. With no labels to learn from, they are not calibrated."""
        return both_ways(self.decision_function(texts))

    def predict_one(self, text: str) -> tuple[Any, float]:
        """The likelier side and its probability; or ("neutral", 0.5) if there is no evidence."""
        self._prepare()
        score = self._scorer.score(text)
        if score == self._blank_score:
            return NEUTRAL, 0.5
        return likelier(self._fitted["labels"], score)

    def explain(self, text: str, top: int | None = 10) -> list[Evidence]:
        """The words that decided, the strongest first. A positive weight speaks for "positive"."""
        self._prepare()
        return self._scorer.explain(text, top)

    def _verdicts(self, texts: Iterable[str], *, force: bool = False) -> list[tuple[str, float]]:
        """`predict` of each text, with its probability."""
        scores = self.decision_function(texts)
        labels = self._labels_of(scores, force=force)
        probabilities = np.where(labels == NEUTRAL, 0.5, both_ways(scores).max(axis=1))
        return list(zip(labels.tolist(), probabilities.tolist(), strict=True))

    def _labels_of(self, scores: Doubles, *, force: bool) -> NDArray[Any]:
        numbers = (scores > 0).astype(np.intp)
        if not force:
            numbers[scores == self._blank_score] = -1
        labels: NDArray[Any] = self._answers()[numbers]
        return labels

    def _answers(self) -> NDArray[Any]:
        return np.append(self.classes_, NEUTRAL)

    def _predict_for(self, texts: Iterable[str], truth: list[Any]) -> NDArray[Any]:
        return self.predict(texts, force=NEUTRAL not in truth)

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        self._scorer = (
            Rules(fitted["rules"], segmenter)
            if "rules" in fitted
            else TermWeights(fitted["weights"], segmenter)
        )
        self._blank_score = self._scorer.score("")
