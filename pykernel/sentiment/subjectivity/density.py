"""Sentiment density (Song, He and Fu)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from pykernel import _core
from pykernel._stored import stored_reals
from pykernel._types import Doubles, Mask, SparseMatrix
from pykernel.classify.explanation import Evidence
from pykernel.classify.weighted_matcher import evidence_of
from pykernel.features.matcher import Matcher, fold
from pykernel.segment import Segmenter, default_tagger
from pykernel.sentiment.lexicon import Lexicon

if TYPE_CHECKING:
    from pykernel._container import State

# Any word with such a log odds ratio, in so many sentences, is a keyword. Set by judgement.
STRONG_RATIO = 1.0
MIN_COUNT = 3
# The paper's clues: pronouns and names, adjectives and adverbs. The lexicon has its opinion verbs.
CLUE_TAGS = frozenset("r nr nt a ad an z d".split())
LONGEST_CLUE = 20  # characters
HALDANE = 0.5  # the usual correction, added to each cell of an odds ratio's table


def odds_ratios(presence: SparseMatrix, subjective: Mask) -> Doubles:
    """Each word's log odds of being in a subjective sentence, less those of an objective one."""
    sides = np.stack([subjective, ~subjective], axis=1).astype(float)
    holding = presence.T @ sides
    odds = np.log((holding + HALDANE) / (sides.sum(axis=0) - holding + HALDANE))
    return np.asarray(odds[:, 0] - odds[:, 1])


def _clues_by_tag(texts: Sequence[str], segmenter: Segmenter) -> set[str]:
    """The words that are mostly of the parts of speech that mark an opinion."""
    tagger = default_tagger().with_segmenter(segmenter)
    votes: Counter[str] = Counter()
    for text in texts:
        for word, tag in tagger.tag(text):
            if len(word) <= LONGEST_CLUE:
                votes[word] += 1 if tag in CLUE_TAGS else -1
    return set(fold((word for word, lead in votes.items() if lead > 0), segmenter))


class Density:
    """Σ score(wᵢ) · score(wᵢ₊₁) / (gap + 1)² / N, over a sentence's N keywords.

    A keyword's score is its log odds ratio. The product of two negative scores counts as negative.
    """

    def __init__(self, keywords: Matcher, ratios: Doubles) -> None:
        self.segmenter = keywords.segmenter
        self._keywords = keywords
        self._ratios = ratios

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        subjective: Mask,
        lexicon: Lexicon,
        segmenter: Segmenter,
        *,
        mixed: bool,
    ) -> Self:
        """If `mixed`, the words that speak against subjectivity are keywords too."""
        clues = {*lexicon, *lexicon.clues, *Lexicon.bundled().clues, *lexicon.modifiers().degrees}
        stream = Matcher.of(sorted(clues), segmenter=segmenter).stream(texts)
        clues |= _clues_by_tag(texts, segmenter)
        presence = stream.presence()
        ratios = odds_ratios(presence, subjective)

        is_common = presence.sum(axis=0) >= MIN_COUNT
        is_strong = (np.abs(ratios) if mixed else ratios) >= STRONG_RATIO
        is_clue = np.array([word in clues for word in stream.words], bool)
        chosen = np.flatnonzero((is_common & is_strong) | (is_clue & (ratios > 0)))
        keywords = Matcher.of([stream.words[i] for i in chosen], segmenter=segmenter)
        return cls(keywords, ratios[chosen])

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        texts = _core.as_texts(texts)
        found = self._keywords.mentions(texts)
        left = self._ratios[found.terms[:-1]]
        right = self._ratios[found.terms[1:]]
        products = np.where((left < 0) & (right < 0), -left * right, left * right)
        products *= found.texts[:-1] == found.texts[1:]
        distances = np.maximum(np.diff(found.places), 1)
        sums = np.bincount(found.texts[1:], products / distances**2, len(texts))
        n_keywords = np.bincount(found.texts, minlength=len(texts))
        return np.asarray(sums / np.maximum(n_keywords, 1))

    def explain(self, text: str, top: int | None) -> list[Evidence]:
        found = self._keywords.mentions([text])
        return evidence_of(text, found, self._ratios[found.terms], top)

    def to_state(self) -> State:
        return {"matcher": self._keywords.to_state(), "ratios": self._ratios}

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> Self:
        ratios = stored_reals(state, "ratios").astype(float, copy=False)
        return cls(Matcher.from_state(state["matcher"], segmenter), ratios)
