"""BayesEmotion's two ways to turn an ontology's intensities into a predictor."""

from collections.abc import Sequence

import numpy as np

from pykernel._types import Classes, Doubles
from pykernel.classify.bayes import Multinomial
from pykernel.classify.linear import Linear
from pykernel.classify.packing import pack
from pykernel.classify.scorer import LinearScorer
from pykernel.classify.weighted_matcher import USUAL_WINDOW, WeightedMatcher
from pykernel.features import TextVectorizer
from pykernel.features.matcher import Matcher, Modifiers, ModifierWindow
from pykernel.segment import Segmenter, WhitespaceSegmenter
from pykernel.sentiment.emotion.ontology import Ontology, numbered, weight_of
from pykernel.sentiment.emotion.predictors import AdditivePredictor, with_evidence

# The paper looks three words each way, and a modifier's effect falls with its distance.
PAPER_WINDOW = ModifierWindow(before=3, after=3, negating=3, decay=0.7)

# These were set by judgement.
SHARPNESS = 2.0  # the log odds that a usual word adds
SHARE_POWER = 0.1  # of an emotion's share of the lexicon: it is the prior, and weakens its words
CHARACTER_WEIGHT = 0.6  # the say of a word's characters, which also reaches unlisted words
CHARACTER_SMOOTHING = 5


def multinomial(
    ontology: Ontology,
    modifiers: Modifiers,
    segmenter: Segmenter,
    posts: Sequence[str],
    classes: Classes,
) -> AdditivePredictor:
    """Liu and Huang's naive Bayes. An emotion's prior is its share of all the counts."""
    stream = Matcher.of(ontology.words, segmenter=segmenter).stream(posts)
    rows = numbered([*ontology.words, *stream.words])
    is_listed = np.arange(len(rows)) < len(ontology.words)
    counts = np.zeros((len(rows), len(ontology.keys)))
    negated_counts = np.zeros_like(counts)
    counts[is_listed] = ontology.plain
    negated_counts[is_listed] = ontology.negated

    seen = np.array([rows[word] for word in stream.words], int)[stream.ids]
    emotions = classes[stream.owners()]
    np.add.at(counts, (seen[emotions >= 0], emotions[emotions >= 0]), 1)

    model = Multinomial(counts.sum(axis=0), len(rows), alpha=1)
    has_opposite = negated_counts.any(axis=1, keepdims=True)
    plain = with_evidence(model.log_likelihood(counts), is_listed)
    negated = with_evidence(model.log_likelihood(negated_counts) * has_opposite, has_opposite)
    matcher = Matcher.of(rows, modifiers, PAPER_WINDOW, segmenter)
    prior = (model.totals + 1) / (model.totals + 1).sum()
    bias = np.append(np.log(prior), 0)
    return AdditivePredictor(ontology.keys, WeightedMatcher.of(matcher, plain, negated), bias)


def weighted(ontology: Ontology, modifiers: Modifiers, segmenter: Segmenter) -> AdditivePredictor:
    plain = weight_of(ontology.plain)
    negated = weight_of(ontology.negated)
    shares = (plain.sum(axis=0) + 1) / (plain.sum(axis=0) + 1).sum()
    rarity = (shares * len(shares)) ** -SHARE_POWER
    words = WeightedMatcher.of(
        Matcher.of(ontology.words, modifiers, USUAL_WINDOW, segmenter),
        with_evidence(SHARPNESS * plain * rarity, plain.any(axis=1)),
        with_evidence(SHARPNESS * negated * rarity, negated.any(axis=1)),
    )
    bias = np.append(SHARPNESS * SHARE_POWER * np.log(shares), 0)
    characters = _character_scorer(ontology.words, plain)
    return AdditivePredictor(ontology.keys, words, bias, characters, by_character=True)


def _character_scorer(words: list[str], weights: Doubles) -> LinearScorer:
    """Each character weighs its smoothed PMI with each emotion, among the listed words."""
    characters = TextVectorizer(
        WhitespaceSegmenter(), words=False, char_ngrams=(1, 1), use_idf=False
    )
    counts = np.asarray(characters.fit_transform(words).sign().T @ weights)
    chance = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
    pmi = np.log((counts + CHARACTER_SMOOTHING) / (chance + CHARACTER_SMOOTHING))
    table = with_evidence(SHARPNESS * CHARACTER_WEIGHT * pmi, np.zeros(len(pmi)))
    return pack(characters.compiled_, Linear(table, np.zeros(table.shape[1])))
