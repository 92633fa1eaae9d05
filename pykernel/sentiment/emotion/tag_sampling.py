"""The paper's form of MIEmotion (Chen and Li 2015): a few tags a category, and prior weights."""

from typing import NamedTuple

import numpy as np

from pykernel._jit import kernel
from pykernel._types import Doubles, Indices, Integers
from pykernel.classify.weighted_matcher import WeightedMatcher
from pykernel.cluster.exemplars import Schedule, Similarities
from pykernel.features import Cooccurrence
from pykernel.features.matcher import Matcher
from pykernel.features.stream import WordStream
from pykernel.segment import Segmenter
from pykernel.sentiment.emotion.ontology import Ontology, numbered
from pykernel.sentiment.emotion.predictors import CentralityPredictor, with_evidence
from pykernel.sentiment.lexicon.categories import KNOWN

CANDIDATES = 200  # of a category's tags, the commonest. It bounds the clustering's time.
# These were set by judgement.
FURTHEST = 10.0  # the cap on the distance 1 / PMI
DAMPING = 0.8  # of affinity propagation
RATE = 0.5  # the paper's k
LIGHTEST = 0.5  # its a
HEAVIEST = 2.0  # and its b

CLASS_NAMES = {
    "happiness": "快乐",
    "like": "喜欢",
    "anger": "愤怒",
    "sadness": "悲伤",
    "fear": "恐惧",
    "disgust": "厌恶",
    "surprise": "惊讶",
}


class Sampling(NamedTuple):
    method: str
    n_tags: int
    seed: int | None


def name_tag(key: str) -> str:
    """The word for a category. A class's own name is one character, which is seldom a word."""
    return CLASS_NAMES.get(key) or (KNOWN[key].chinese if key in KNOWN else key)


def train_by_tags(
    stream: WordStream, ontology: Ontology, sampling: Sampling, segmenter: Segmenter
) -> CentralityPredictor:
    table, tags = _associations(stream, ontology, sampling)
    bags = stream.counts()
    counts = bags.data.astype(float)
    priors = _update(bags.indptr, bags.indices, counts, table.max(axis=1), table.var(axis=1))
    table *= priors[:, None]

    kept = np.flatnonzero(table.any(axis=1))
    words = [stream.words[i] for i in kept]
    listed = set(ontology.words)
    weights = with_evidence(table[kept], [word in listed for word in words])
    matcher = Matcher.of(words, segmenter=segmenter)
    return CentralityPredictor(ontology.keys, WeightedMatcher.of(matcher, weights, weights), tags)


def _associations(
    stream: WordStream, ontology: Ontology, sampling: Sampling
) -> tuple[Doubles, list[list[str]]]:
    """(words, categories): the intensity-weighted mean PMI with each category's tags; and those.

    A pair that never meets counts as 0.
    """
    random = np.random.RandomState(sampling.seed)
    candidates = _candidates(stream, ontology, only_names=sampling.method == "names")
    counts = Cooccurrence(words=set().union(*candidates)).fit(stream)
    table = np.zeros((len(stream.words), len(candidates)))
    chosen = []
    for column, intensities in enumerate(candidates):
        tags = list(intensities)
        if len(tags) > sampling.n_tags:
            if sampling.method == "cluster":
                places = _exemplars(counts.pmi(tags, tags), sampling.n_tags, random)
            else:
                places = random.choice(len(tags), sampling.n_tags, replace=False)
            tags = [tags[i] for i in places]
        if tags:
            pmi = np.nan_to_num(counts.pmi(tags, stream.words), neginf=0)
            table[:, column] = np.average(pmi, axis=0, weights=[intensities[tag] for tag in tags])
        chosen.append([stream.spellings.get(tag, tag) for tag in tags])
    return table, chosen


def _candidates(
    stream: WordStream, ontology: Ontology, *, only_names: bool
) -> list[dict[str, float]]:
    """For each category, its commonest tags in the stream, with their intensities."""
    numbers = numbered(stream.words)
    frequencies = np.bincount(stream.ids, minlength=len(numbers))
    candidates = []
    for column, key in enumerate(ontology.keys):
        if only_names:
            tags = {name_tag(key): 1.0}
        else:
            # By its usual sense only: DUTIR also lists 开心 as mockery.
            intensities = ontology.plain[:, column] * (ontology.usual == column)
            tags = dict(zip(ontology.words, intensities, strict=True))
        present = [tag for tag, intensity in tags.items() if intensity and tag in numbers]
        present.sort(key=lambda tag: -frequencies[numbers[tag]])
        candidates.append({tag: tags[tag] for tag in present[:CANDIDATES]})
    return candidates


def _exemplars(pmi: Doubles, count: int, random: np.random.RandomState) -> Indices:
    distances = 1 / np.maximum(pmi, 1 / FURTHEST)
    similarities = Similarities(-distances, random)
    found = similarities.search(count, Schedule(damping=DAMPING)).exemplars
    if not len(found):
        return np.arange(count)
    # No preference may give so few clusters, so the smallest are dropped.
    exemplars, sizes = np.unique(similarities.assign(found), return_counts=True)
    return np.sort(exemplars[np.argsort(-sizes, kind="stable")[:count]])


@kernel
def _update(
    starts: Integers, words: Integers, counts: Doubles, peaks: Doubles, variances: Doubles
) -> Doubles:
    """For each text in turn: prior *= 2 · sigmoid(k · D · (m - the mean m)), within (a, b).

    m is the highest, and D the variance, of count · prior · association over the categories.
    """
    priors = np.ones(len(peaks))
    for text in range(len(starts) - 1):
        first = starts[text]
        last = starts[text + 1]
        mean = 0.0
        for k in range(first, last):
            mean += counts[k] * priors[words[k]] * peaks[words[k]] / (last - first)
        for k in range(first, last):
            word = words[k]
            weight = counts[k] * priors[word]
            push = RATE * weight**2 * variances[word] * (weight * peaks[word] - mean)
            priors[word] = min(max(priors[word] * 2 / (1 + np.exp(-push)), LIGHTEST), HEAVIEST)
    return priors
