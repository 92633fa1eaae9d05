"""Sentiment density, and the fuzzy sets over it (Song, He and Fu)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel.features.matcher import Matcher
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles
from pykernel.sentiment.lexicon import Lexicon

STRONG = 1.0  # a log odds ratio that makes any word a keyword
MIN_COUNT = 3


def odds_ratios(presence: Any, subjective: NDArray[Any]) -> Doubles:
    """Each word's log odds of being in a subjective sentence, less those of an objective one."""
    sides = np.stack([subjective, ~subjective], axis=1).astype(float)
    holding = presence.T @ sides
    odds = np.log((holding + 0.5) / (sides.sum(axis=0) - holding + 0.5))
    return np.asarray(odds[:, 0] - odds[:, 1])


class Density:
    """Σ score(wᵢ) · score(wᵢ₊₁) / (gap + 1)² / N, over a sentence's N keywords.

    The product of two negative scores counts as negative.
    """

    def __init__(self, state: dict[str, Any], segmenter: Segmenter) -> None:
        self.matcher, self.ratios = (
            Matcher(segmenter, **state["matcher"]),
            np.asarray(state["ratios"]),
        )

    @staticmethod
    def state_of(
        texts: Sequence[str],
        subjective: NDArray[Any],
        lexicon: Lexicon,
        segmenter: Segmenter,
        *,
        mixed: bool,
    ) -> dict[str, Any]:
        clues = {*lexicon, *lexicon.clues, *Lexicon.bundled().clues, *lexicon.modifiers().degrees}
        stream = Matcher.of(sorted(clues), segmenter=segmenter).stream(texts)
        presence = stream.presence()
        ratios = odds_ratios(presence, subjective)
        strong = (presence.sum(axis=0) >= MIN_COUNT) & (
            (np.abs(ratios) if mixed else ratios) >= STRONG
        )
        chosen = np.flatnonzero(
            strong | (np.array([word in clues for word in stream.words], bool) & (ratios > 0))
        )
        matcher = Matcher.of([stream.words[i] for i in chosen], segmenter=segmenter)
        return {"matcher": matcher.to_state(), "ratios": ratios[chosen]}

    def scores(self, texts: Iterable[str], n_jobs: int | None) -> Doubles:
        texts = _core.as_texts(texts)
        _, found = self.matcher.survey(texts)
        a, b = self.ratios[found.terms[:-1]], self.ratios[found.terms[1:]]
        products = np.where((a < 0) & (b < 0), -a * b, a * b) * (
            found.texts[:-1] == found.texts[1:]
        )
        sums = np.bincount(
            found.texts[1:], products / np.maximum(np.diff(found.places), 1) ** 2, len(texts)
        )
        return np.asarray(sums / np.maximum(np.bincount(found.texts, minlength=len(texts)), 1))


def three_means(values: Doubles) -> Doubles:
    """The centres of one-dimensional k-means, rising."""
    centres = np.quantile(values, [1 / 6, 1 / 2, 5 / 6]) + np.array([-1, 0, 1]) * (
        values.std() / 10 + 1e-9
    )
    for _ in range(100):
        nearest = np.searchsorted((centres[1:] + centres[:-1]) / 2, values)
        sizes = np.bincount(nearest, minlength=3)
        moved = np.where(sizes > 0, np.bincount(nearest, values, 3) / np.maximum(sizes, 1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return np.asarray(centres)


def memberships(values: Doubles, centres: Any) -> Doubles:
    """(values, 3): in low, medium and high, each a triangle on its centre. Rows sum to one."""
    return np.stack([np.interp(values, centres, peak) for peak in np.eye(3)], axis=1)
