"""The paper's form of MIEmotion: a few tags for each category, and the words' prior weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel._jit import kernel
from pykernel.cluster.exemplars import Schedule, Similarities
from pykernel.features import Cooccurrence
from pykernel.features.matcher import Stream
from pykernel.sentiment.base import Doubles
from pykernel.sentiment.categories import KNOWN
from pykernel.sentiment.emotion import Ontology

CANDIDATES = 200  # of a category's tags: the commonest
FURTHEST = 10.0  # the cap on 1 / PMI
RATE, LIGHTEST, HEAVIEST = 0.5, 0.5, 2.0  # the paper's k, a and b
CLASS_NAMES = {
    "happiness": "快乐",
    "like": "喜欢",
    "anger": "愤怒",
    "sadness": "悲伤",
    "fear": "恐惧",
    "disgust": "厌恶",
    "surprise": "惊讶",
}


def name_tag(key: str) -> str:
    """The word for a category. A class's own name is one character, which is seldom a word."""
    return CLASS_NAMES.get(key) or (KNOWN[key].chinese if key in KNOWN else key)


def associations(
    stream: Stream, ontology: Ontology, sampling: str, n_tags: int, seed: Any
) -> tuple[Doubles, dict[str, list[str]]]:
    """(words, categories): the intensity-weighted mean PMI with each category's tags; and those.

    A pair that never meets counts as 0.
    """
    numbers, random = {word: i for i, word in enumerate(stream.words)}, np.random.RandomState(seed)
    frequencies = np.bincount(stream.ids, minlength=len(numbers))
    candidates: list[dict[str, float]] = []
    for key, intensities in zip(ontology.keys, ontology.plain.T, strict=True):
        tags = (
            {name_tag(key): 1.0}
            if sampling == "names"
            else dict(zip(ontology.words, intensities, strict=True))
        )
        present = [tag for tag, intensity in tags.items() if intensity and tag in numbers]
        present.sort(key=lambda tag: -frequencies[numbers[tag]])
        candidates.append({tag: tags[tag] for tag in present[:CANDIDATES]})

    counts = Cooccurrence(words=set().union(*candidates))._count(stream)
    table, chosen = np.zeros((len(numbers), len(candidates))), {}
    for column, (key, tags) in enumerate(zip(ontology.keys, candidates, strict=True)):
        kept = list(tags)
        if len(kept) > n_tags:
            places = (
                _exemplars(counts.pmi(kept, kept), n_tags, random)
                if sampling == "cluster"
                else random.choice(len(kept), n_tags, replace=False)
            )
            kept = [kept[i] for i in places]
        if kept:
            pmi = np.nan_to_num(counts.pmi(kept, stream.words), neginf=0)
            table[:, column] = np.average(pmi, axis=0, weights=[tags[tag] for tag in kept])
        chosen[key] = [stream.spellings.get(tag, tag) for tag in kept]
    return table, chosen


def _exemplars(pmi: Doubles, count: int, random: np.random.RandomState) -> NDArray[np.intp]:
    distances = 1 / np.maximum(pmi, 1 / FURTHEST)
    similarities = Similarities(-distances, random)
    found = similarities.search(count, Schedule(damping=0.8)).exemplars
    return np.unique(similarities.assign(found)) if len(found) else np.arange(count)


def prior_weights(stream: Stream, table: Doubles) -> Doubles:
    from pykernel._sparse import Csr

    bags = Csr(
        stream.starts.copy(), stream.ids.copy(), np.ones(len(stream.ids)), len(table)
    ).to_matrix()
    bags.sum_duplicates()
    return _update(bags.indptr, bags.indices, bags.data, table.max(axis=1), table.var(axis=1))


@kernel
def _update(
    starts: NDArray[Any],
    words: NDArray[Any],
    counts: NDArray[Any],
    peaks: Doubles,
    variances: Doubles,
) -> Doubles:
    """For each text in turn: prior *= 2 · sigmoid(k · D · (m - the mean m)), within (a, b).

    m is the highest, and D the variance, of count · prior · association over the categories.
    """
    priors = np.ones(len(peaks))
    for text in range(len(starts) - 1):
        first, last = starts[text], starts[text + 1]
        mean = 0.0
        for k in range(first, last):
            mean += counts[k] * priors[words[k]] * peaks[words[k]] / (last - first)
        for k in range(first, last):
            word = words[k]
            weight = counts[k] * priors[word]
            push = RATE * weight**2 * variances[word] * (weight * peaks[word] - mean)
            priors[word] = min(max(priors[word] * 2 / (1 + np.exp(-push)), LIGHTEST), HEAVIEST)
    return priors
