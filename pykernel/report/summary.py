"""The figures of a report."""

import random
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pykernel._types import Indices
from pykernel.cluster import TextClusterer
from pykernel.report.periods import Periods
from pykernel.sentiment import count_opinions, default_emotion, default_polarity
from pykernel.sentiment.aspects.counting import has_contact

# In the order of the page.
POLARITIES = ("positive", "neutral", "negative")
EMOTIONS = ("like", "happiness", "surprise", "none", "fear", "sadness", "disgust", "anger")

MOST_GROUPS = 20  # the smaller ones share a row
TOP_ASPECTS = 8
MOST_TOPICS = 6
COMPLAINTS_A_TOPIC = 10  # at least, on average
COMPLAINTS_SAMPLED = 3_000  # it bounds the time, and shares are then within 2 points
LONGEST_EXAMPLE = 70  # characters


class Shares(NamedTuple):
    """Of some texts, how many have each label."""

    name: str | None  # None for the groups that are too many to show
    size: int
    polarities: dict[str, int]
    emotions: dict[str, int]


class Ranked(NamedTuple):
    aspect: str
    size: int  # texts
    quotations: list[str]


class Topic(NamedTuple):
    share: float  # of the complaints
    keywords: list[str]
    examples: list[str]


class Summary(NamedTuple):
    overall: Shares
    groups: list[Shares]
    periods: list[Shares]
    praised: list[Ranked]
    blamed: list[Ranked]
    topics: list[Topic]


class Labels(NamedTuple):
    """Each text's, as places in POLARITIES and EMOTIONS."""

    polarities: Indices
    emotions: Indices

    def shares(self, name: str | None, chosen: Indices | slice) -> Shares:
        polarities = np.bincount(self.polarities[chosen], minlength=len(POLARITIES)).tolist()
        emotions = np.bincount(self.emotions[chosen], minlength=len(EMOTIONS)).tolist()
        return Shares(
            name,
            sum(polarities),
            dict(zip(POLARITIES, polarities, strict=True)),
            dict(zip(EMOTIONS, emotions, strict=True)),
        )

    def by(self, names: Sequence[str | None], numbers: Sequence[int]) -> list[Shares]:
        owners = np.array(numbers)
        return [self.shares(name, np.flatnonzero(owners == at)) for at, name in enumerate(names)]


def summarize(
    texts: Sequence[str],
    groups: Sequence[str],
    periods: Periods | None,
    aspects: Mapping[str, Iterable[str]] | None,
    n_jobs: int | None,
) -> Summary:
    """`groups` has one name a text, or is empty."""
    labels = Labels(
        _places(default_polarity().set_params(n_jobs=n_jobs).predict(texts).tolist(), POLARITIES),
        _places(default_emotion().set_params(n_jobs=n_jobs).predict(texts).tolist(), EMOTIONS),
    )
    counts = count_opinions(texts, aspects, top=TOP_ASPECTS, n_jobs=n_jobs)
    complaints = np.flatnonzero(labels.polarities == POLARITIES.index("negative")).tolist()
    return Summary(
        overall=labels.shares("", slice(None)),
        groups=_by_group(labels, groups),
        periods=labels.by(periods.names, periods.numbers) if periods else [],
        praised=_ranked(Ranked(each.name, len(each.positive), each.praise) for each in counts),
        blamed=_ranked(Ranked(each.name, len(each.negative), each.blame) for each in counts),
        topics=_topics([texts[place] for place in complaints], n_jobs),
    )


def _places(labels: list[str], names: tuple[str, ...]) -> Indices:
    return np.fromiter(map(names.index, labels), np.intp, len(labels))


def _by_group(labels: Labels, groups: Sequence[str]) -> list[Shares]:
    largest = [name for name, _ in Counter(groups).most_common(MOST_GROUPS)]
    places = {name: place for place, name in enumerate(largest)}
    numbers = [places.get(name, len(largest)) for name in groups]
    return [each for each in labels.by([*largest, None], numbers) if each.size]


def _ranked(aspects: Iterable[Ranked]) -> list[Ranked]:
    return sorted((each for each in aspects if each.size), key=lambda each: -each.size)[
        :TOP_ASPECTS
    ]


def _topics(complaints: list[str], n_jobs: int | None) -> list[Topic]:
    sample = random.Random(0).sample(complaints, min(len(complaints), COMPLAINTS_SAMPLED))
    n_topics = min(len(set(sample)) // COMPLAINTS_A_TOPIC, MOST_TOPICS)
    if n_topics < 2:
        return []
    clusterer = TextClusterer(n_topics, method="kmeans", n_keywords=6, n_examples=30, n_jobs=n_jobs)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # fewer topics will do
        sizes = np.bincount(clusterer.fit_predict(sample)).tolist()
    return [
        Topic(size / len(sample), keywords, _quotable(examples))
        for size, keywords, examples in zip(
            sizes, clusterer.keywords_, clusterer.examples_, strict=True
        )
    ]


def _quotable(examples: list[str]) -> list[str]:
    """Two of them, whole if any are short enough."""
    safe = (text for text in examples if not has_contact(text))
    chosen = sorted(safe, key=lambda text: len(text) > LONGEST_EXAMPLE)[:2]
    return [
        text if len(text) <= LONGEST_EXAMPLE else text[:LONGEST_EXAMPLE] + "…" for text in chosen
    ]
