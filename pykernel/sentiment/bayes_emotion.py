"""Emotions from an ontology of words (Liu and Huang 2016)."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from pykernel import _core
from pykernel.features import TextVectorizer
from pykernel.features.matcher import Matcher, ModifierWindow
from pykernel.segment import Segmenter, WhitespaceSegmenter
from pykernel.sentiment.base import ReadyJudge, State
from pykernel.sentiment.emotion import (
    NONE,
    EmotionModel,
    Ontology,
    label_keys,
    state_of,
    with_evidence,
)
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.rules import USUAL_REACH
from pykernel.sentiment.term_weights import TermWeights

PAPER_REACH = ModifierWindow(before=3, after=3, negating=3, decay=0.7)
SHARPNESS = 2.0  # the log odds that a usual word adds
BY_CHARACTER = 0.6  # the say of a word's characters, which also reaches unlisted words


class BayesEmotion(EmotionModel, ReadyJudge):
    """Scores emotions by their words, with negation and degree. It works before it is fitted.

    Parameters
    ----------
    lexicon : with emotion categories, DUTIR's or your own; by default the bundled one.
    method : "paper" is multinomial naive Bayes whose counts are the intensities; labelled texts
        add their words to those counts. "weighted" adds up the intensities, and uses that Bayes
        model over characters; from labelled texts it learns a support vector machine, and how far
        to trust it and the lexicon.
    fine : the 21 categories (the paper drops envy), not the 7 classes.
    language : of the names of DUTIR's emotions, "en" or "zh".

    >>> BayesEmotion().predict(["今天真高兴", "今天不高兴", "今天星期三"]).tolist()
    ['happiness', 'sadness', 'none']
    """

    METHODS = "weighted", "paper"

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "weighted",
        fine: bool = False,
        language: str = "en",
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.fine = fine
        self.language = language
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str] | None = None, labels: Iterable[Any] | None = None) -> Self:
        """From the lexicon alone, or also from texts labelled with an emotion or "none"."""
        lexicon, segmenter = self._given()
        posts = () if texts is None else _core.as_texts(texts)
        keys = [] if labels is None else label_keys(labels, fine=self.fine)
        if len(keys) != len(posts):
            raise ValueError(f"there are {len(posts)} texts but {len(keys)} labels")
        without = ["NK"] if self.method == "paper" else []
        ontology = Ontology.of(lexicon, fine=self.fine, without=without, more=set(keys) - {NONE})
        classes = np.array(
            [-1 if key == NONE else ontology.keys.index(key) for key in keys], np.int32
        )
        if self.method == "paper":
            fitted = _multinomial(ontology, lexicon, segmenter, posts, classes)
        elif posts:
            from pykernel.sentiment.supervised_emotion import learn

            fitted = learn(ontology, lexicon, segmenter, posts, classes, self.fine, self.n_jobs)
        else:
            fitted = _weighted(ontology, lexicon, segmenter)
        return self._adopt(fitted | {"trained": bool(posts)}, segmenter)


def _multinomial(
    ontology: Ontology, lexicon: Lexicon, segmenter: Segmenter, posts: tuple[str, ...], classes: Any
) -> State:
    """P(w | c) = (N(w, c) + 1) / (Σ N(·, c) + |V|), and a class's prior is its share of all N."""
    words, counts, negated = ontology.words, ontology.plain, ontology.negated
    if posts:
        stream = Matcher.of(words, segmenter=segmenter).stream(posts)
        numbers = {word: i for i, word in enumerate(dict.fromkeys([*words, *stream.words]))}
        words = list(numbers)
        counts, negated = (
            np.pad(part, ((0, len(words) - len(part)), (0, 0))) for part in (counts, negated)
        )
        seen, owners = (
            np.array([numbers[word] for word in stream.words], int)[stream.ids],
            classes[stream.owners()],
        )
        np.add.at(counts, (seen[owners >= 0], owners[owners >= 0]), 1)
    totals, listed = counts.sum(axis=0), np.arange(len(words)) < len(ontology.words)
    plain, reversed_ = (np.log((part + 1) / (totals + len(words))) for part in (counts, negated))
    turns: Any = negated.any(axis=1)
    matcher = Matcher.of(words, lexicon.modifiers(), PAPER_REACH, segmenter)
    tables = with_evidence(plain, listed), with_evidence(reversed_ * turns[:, None], turns)
    return state_of(ontology, matcher, *tables, [*np.log((totals + 1) / (totals + 1).sum()), 0])


def _weighted(ontology: Ontology, lexicon: Lexicon, segmenter: Segmenter) -> State:
    plain, negated = ((part / 5) ** 0.75 for part in (ontology.plain, ontology.negated))
    shares = (plain.sum(axis=0) + 1) / (plain.sum(axis=0) + 1).sum()
    matcher = Matcher.of(ontology.words, lexicon.modifiers(), USUAL_REACH, segmenter)
    said, denied = (
        with_evidence(SHARPNESS * part * (shares * len(shares)) ** -0.1, part.any(axis=1))
        for part in (plain, negated)
    )
    state = state_of(ontology, matcher, said, denied, [*(SHARPNESS * 0.1 * np.log(shares)), 0])

    characters = TextVectorizer(
        WhitespaceSegmenter(), words=False, char_ngrams=(1, 1), use_idf=False
    )
    counts = np.asarray(characters.fit_transform(ontology.words).sign().T @ plain)
    chance = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
    lifts = SHARPNESS * BY_CHARACTER * np.log((counts + 5) / (chance + 5))
    terms = TermWeights.state_of(
        characters, with_evidence(lifts, np.zeros(len(lifts))), np.zeros(len(shares) + 1)
    )
    return state | {"terms": terms, "by_character": True}
