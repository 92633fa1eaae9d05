"""The default form of MIEmotion: each word's smoothed PMI with all of a category's tags."""

import numpy as np

from pykernel._types import Doubles
from pykernel.classify.weighted_matcher import WeightedMatcher
from pykernel.features.matcher import Matcher, Modifiers, ModifierWindow
from pykernel.features.stream import WordStream
from pykernel.segment import Segmenter
from pykernel.sentiment.emotion.ontology import Ontology, numbered
from pykernel.sentiment.emotion.predictors import AdditivePredictor, with_evidence
from pykernel.sentiment.lexicon.entry import USUAL_INTENSITY

# These were set by judgement.
WINDOW = ModifierWindow(before=3, once=True)
SMOOTHING = 5.0
MIN_COUNT = 3  # occurrences of an unlisted word, for it to be kept
MILD_WEIGHT = 0.4  # of a tag such as 朋友, which is glad but no praise
CHARACTER_WEIGHT = 0.3  # of a tag of one character, which has many senses
OWN_WEIGHT = 0.15  # what a tag adds to its own category, however rare it is
OPPOSITE_WEIGHT = 1.5  # and a negated tag to the opposite one
TELLING_PMI = 1.0  # makes an unlisted word evidence of emotion
PRIOR_POWER = 0.6  # of the corpus's shares of the emotions
PRIOR_FLOOR = 0.15  # is spread evenly over them, so that none is ruled out


def train_smoothed(
    stream: WordStream, ontology: Ontology, modifiers: Modifiers, segmenter: Segmenter
) -> AdditivePredictor:
    """PMI(w, c) = log (f(w, c) + s) / (chance + s), where a text is shared among its tags."""
    rows = numbered([*stream.words, *ontology.words])
    places = [rows[word] for word in ontology.words]
    trust = np.where(ontology.mild, MILD_WEIGHT, 1)
    trust *= [CHARACTER_WEIGHT if len(word) == 1 else 1 for word in ontology.words]
    tags = np.zeros((len(rows), len(ontology.keys)))
    opposites = np.zeros_like(tags)
    tags[places] = ontology.plain / USUAL_INTENSITY * trust[:, None]
    opposites[places] = ontology.negated / USUAL_INTENSITY

    shares = _shares_of_texts(stream, tags, modifiers)
    together = np.zeros_like(tags)
    together[: len(stream.words)] = np.asarray(stream.presence().T @ shares)
    chance = together.sum(axis=1, keepdims=True) * together.sum(axis=0) / max(together.sum(), 1e-9)
    pmi = np.log((together + SMOOTHING) / (chance + SMOOTHING))

    is_tag = np.asarray(tags.any(axis=1))
    plain = with_evidence(pmi + OWN_WEIGHT * tags, is_tag | (pmi.max(axis=1) > TELLING_PMI))
    reversed_weights = OPPOSITE_WEIGHT * opposites + pmi * ~is_tag[:, None]
    negated = with_evidence(reversed_weights, opposites.any(axis=1))

    kept = np.flatnonzero(is_tag | (np.bincount(stream.ids, minlength=len(rows)) >= MIN_COUNT))
    words = list(rows)
    matcher = Matcher.of([words[i] for i in kept], modifiers, WINDOW, segmenter)
    prior = shares.sum(axis=0) / max(shares.sum(), 1e-9) + PRIOR_FLOOR / len(ontology.keys)
    bias = np.append(PRIOR_POWER * np.log(prior), 0)
    weights = WeightedMatcher.of(matcher, plain[kept], negated[kept])
    return AdditivePredictor(ontology.keys, weights, bias)


def _shares_of_texts(stream: WordStream, tags: Doubles, modifiers: Modifiers) -> Doubles:
    """(texts, categories), by the texts' tags. One just after a negator does not count."""
    ids = stream.ids
    owners = stream.owners()
    is_negator = np.isin(stream.words, list(modifiers.negators))
    is_negated = np.roll(is_negator[ids], 1) & (np.roll(owners, 1) == owners)
    counted = np.asarray(tags.any(axis=1))[ids] & ~is_negated
    columns = [np.bincount(owners[counted], each[ids[counted]], stream.n_texts) for each in tags.T]
    sums = np.stack(columns, axis=1)
    return np.asarray(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1))
