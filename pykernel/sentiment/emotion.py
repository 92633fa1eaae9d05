"""What the two emotion models share."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel._checks import require_choice
from pykernel._labels import likeliest, plain_labels
from pykernel.classify.explanation import Evidence
from pykernel.features.matcher import Matcher
from pykernel.segment import Segmenter, WhitespaceSegmenter
from pykernel.sentiment.base import Doubles, Judge, State
from pykernel.sentiment.categories import CLASSES, FINE, KNOWN, coarse, key_of, name_of
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import evidence_of
from pykernel.sentiment.term_weights import TermWeights

NONE = "none"
LEAST_EVIDENCE = 0.01


class Emotion(NamedTuple):
    name: str
    score: float
    words: list[Evidence]  # that speak for it, the strongest first


class Ontology(NamedTuple):
    """A lexicon's emotion words, as arrays of (words, categories)."""

    keys: list[str]
    words: list[str]
    plain: Doubles  # intensities
    negated: Doubles  # the same, in the opposite categories
    mild: NDArray[np.bool_]  # (words,): of a glad category, but no praise, such as 朋友

    @classmethod
    def of(
        cls, lexicon: Lexicon, *, fine: bool, without: Iterable[str] = (), more: Iterable[str] = ()
    ) -> Self:
        level = (lambda key: key) if fine else coarse
        senses = [e for e in lexicon.entries if e.category and e.category not in without]
        found = {level(str(sense.category)) for sense in senses}.union(more)
        if not found.isdisjoint(FINE if fine else CLASSES) and found <= KNOWN.keys():
            found |= set(FINE if fine else CLASSES).difference(without)
        if not found:
            raise ValueError("the lexicon has no emotion categories")
        keys = sorted(found, key=lambda key: name_of(key, "en"))
        columns, rows = {key: i for i, key in enumerate(keys)}, {e.word: 0 for e in senses}
        rows = {word: i for i, word in enumerate(rows)}
        plain, negated = np.zeros((2, len(rows), len(keys)))
        mild = np.ones(len(rows), bool)
        for word, polarity, intensity, category in senses:
            row, key = rows[word], str(category)
            plain[row, columns[level(key)]] = max(plain[row, columns[level(key)]], intensity)
            mild[row] &= polarity == 0 and coarse(key) in ("like", "happiness")
            if key in KNOWN and (opposite := KNOWN[key].opposite) and level(opposite) in columns:
                negated[row, columns[level(opposite)]] = intensity
        return cls(keys, list(rows), plain, negated, mild)


def with_evidence(weights: Doubles, evidence: Any) -> Doubles:
    """A last column says whether there is any emotion."""
    return np.column_stack([weights, evidence]).astype(float)


class EmotionModel(Judge):
    """Its logits are the sum of a matcher's weights, perhaps TermWeights, and a bias."""

    fine: bool
    language: str

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        """(texts, classes): each emotion's share, in the order of `classes_`. Rows sum to one."""
        return _shares(self._judge(texts)[0])

    def predict(self, texts: Iterable[str], *, force: bool = False) -> NDArray[Any]:
        """Each text's emotion; or "none" where there is no evidence of any, unless `force`."""
        logits, felt = self._judge(texts)
        best = logits.argmax(axis=1)
        if not force:
            best[~felt] = -1
        answers: NDArray[Any] = self._answers()[best]
        return answers

    def predict_one(self, text: str) -> tuple[str, float]:
        """The strongest emotion and its share; or ("none", 0.0) if there is no evidence of any."""
        return self._verdicts((text,))[0]

    def explain(self, text: str, top: int | None = 3) -> list[Emotion]:
        """The strongest emotions, with the words behind them; none if there is no evidence."""
        logits, (felt,) = self._judge([text])
        (shares,) = _shares(logits)
        _, mentions = self._matcher.survey([text])
        weights = self._matcher.weigh(mentions, self._fitted["weights"])[:, :-1]
        weights -= weights.mean(axis=1, keepdims=True)
        emotions = []
        for column in np.argsort(-shares, kind="stable")[: top if felt else 0].tolist():
            found = evidence_of(text, mentions, weights[:, column], None)
            if self._terms and not self._fitted["by_character"]:
                listed = {word.start for word in found}
                found += [
                    word
                    for word in self._terms.explain(text, None, column)
                    if word.start not in listed
                ]
            words = sorted(
                (word for word in found if word.weight > 0), key=lambda word: -word.weight
            )
            emotions.append(Emotion(str(self.classes_[column]), float(shares[column]), words))
        return emotions

    @property
    def classes_(self) -> NDArray[Any]:
        return self._answers()[:-1].copy()

    def _verdicts(self, texts: Iterable[str]) -> list[tuple[str, float]]:
        (logits, felt), names = self._judge(texts), self._answers().tolist()
        rows = zip(_shares(logits).tolist(), felt.tolist(), strict=True)
        return [likeliest(names, shares) if has else (NONE, 0.0) for shares, has in rows]

    def _answers(self) -> NDArray[Any]:
        """The classes, and then "none"."""
        self._prepare()
        require_choice("language", self.language, ("en", "zh"))
        return _spelled(tuple(self._fitted["keys"]), self.language)

    def _judge(self, texts: Iterable[str]) -> tuple[Doubles, NDArray[np.bool_]]:
        """The logits, and whether each text has any evidence."""
        self._prepare()
        terms = self._terms.model if self._terms else None
        sums = self._matcher.score(texts, self._fitted["weights"], self.n_jobs, terms)
        sums += self._fitted["bias"]
        return sums[:, :-1], sums[:, -1] > LEAST_EVIDENCE

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        self._matcher, self._terms = Matcher(segmenter, **fitted["matcher"]), None
        if "terms" in fitted:
            self._terms = TermWeights(
                fitted["terms"], WhitespaceSegmenter() if fitted["by_character"] else segmenter
            )

    def _as_answers(self, labels: Iterable[Any]) -> list[str]:
        """An emotion may be named in either language, or by its code."""
        self._prepare()
        is_fine = not FINE.keys().isdisjoint(self._fitted["keys"])  # as fitted, not as now set
        return [name_of(key, self.language) for key in label_keys(labels, fine=is_fine)]


def label_keys(labels: Iterable[Any], *, fine: bool) -> list[str]:
    """Each label's category if `fine`, else its class; or "none"."""
    level = (lambda key: key) if fine else coarse
    keys = (key_of(str(label)) for label in plain_labels(labels))
    return [NONE if key.casefold() in (NONE, "无") else level(key) for key in keys]


@functools.lru_cache(16)
def _spelled(keys: tuple[str, ...], language: str) -> NDArray[Any]:
    return np.array([*(name_of(key, language) for key in keys), NONE])


def _shares(logits: Doubles) -> Doubles:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def state_of(
    ontology: Ontology, matcher: Matcher, plain: Doubles, negated: Doubles, bias: Any
) -> State:
    return {
        "keys": ontology.keys,
        "matcher": matcher.to_state(),
        "weights": matcher.pad(plain, negated),
        "bias": np.asarray(bias, float),
    }
