"""A document's polarity from its sentences and paragraphs (Fan, An and Li)."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_choice
from pykernel.classify.calibration import logistic_slope
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter
from pykernel.sentiment import layers
from pykernel.sentiment.base import (
    Doubles,
    Judge,
    State,
    both_ways,
    likelier,
    two_classes,
)
from pykernel.sentiment.layers import Layers, Reading
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.outline import Outline
from pykernel.sentiment.rules import Rules
from pykernel.sentiment.term_weights import TermWeights

Q = 1.6
ALPHAS = 1.2, 1.6, 2.0, 3.0  # for the first and the last paragraph
TITLE_WEIGHTS = 1.0, 1.5, 2.0, 3.0


class Part(NamedTuple):
    """A sentence or a paragraph, at [start, end) of the text or, if `in_title`, of the title."""

    text: str
    start: int
    end: int
    label: Any  # one of the classes, or "objective"
    weight: float  # a sentence's within its paragraph, and a paragraph's within the document
    in_title: bool
    sentences: tuple["Part", ...] = ()


class Verdict(NamedTuple):
    label: Any
    probability: float
    paragraphs: list[Part]


class HierarchicalPolarity(Judge):
    """Judges sentences with two CRFs, paragraphs by their sentences, and documents by those.

    The first CRF marks each sentence subjective or objective, and the second gives its polarity.
    A line break ends a paragraph.

    Parameters
    ----------
    lexicon : by default the bundled one.
    method : "linear" gives the CRFs each sentence's score by a support vector machine too, and
        adds up their log odds; a title is a paragraph. "paper" gives them only the lexicon's
        words, and each paragraph has one vote.
    weighting : of the paragraphs. "q" gives the first and last 1.6, and the others 1.
        "contribution" is the paper's, and its default: α · (1 + (topic sentences + sentences like
        the title) / sentences), with α above 1 for the first and last, set on the training texts.
    """

    METHODS = "linear", "paper"

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "linear",
        weighting: str | None = None,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.weighting = weighting
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[Any],
        titles: Iterable[str] | None = None,
        sentence_labels: Iterable[Sequence[Any] | None] | None = None,
    ) -> Self:
        """Learn from documents of two classes. Their sentences take their labels.

        `sentence_labels` has for each text None, or a label for each of its `sentences`: one of
        the classes, or "objective".
        """
        lexicon, segmenter = self._given()
        weighting = self.weighting or ("contribution" if self.method == "paper" else "q")
        require_choice("weighting", weighting, ("q", "contribution"))
        texts, titles = _documents(texts, titles)
        names, classes = two_classes(labels, len(texts))
        fitted: State = {"labels": names, "rules": Rules.state_of(lexicon, segmenter)}
        linear = self.method == "linear"
        outline = Outline.of(texts, titles if linear else None, Rules(fitted["rules"], segmenter))
        if not outline.words:
            raise ValueError("there is nothing to train on: the texts are blank")

        margins = None
        if linear:
            documents = (
                texts if titles is None else [*map("\n".join, zip(titles, texts, strict=True))]
            )
            fitted["machine"], margins = layers.fit_machine(
                documents, outline, classes, segmenter, self.n_jobs
            )
        known = layers.known_labels(outline, sentence_labels, names)
        crfs = Layers.fit(outline, margins, classes, known)
        fitted["layers"] = crfs.to_state()
        shares = np.ones(len(outline.is_title))
        if weighting == "contribution":
            topics = TextVectorizer(segmenter, norm=None, sublinear_tf=False).fit(texts)
            fitted["topics"], shares = topics._fitted, outline.contributions(topics, titles)

        reading = crfs.read(outline, margins)
        choices = itertools.product([Q] if weighting == "q" else ALPHAS, TITLE_WEIGHTS)
        trials = {
            each: _totals(outline, reading, _weights(outline, shares, *each)) for each in choices
        }
        fitted["stress"] = best = max(
            trials, key=lambda each: np.mean((trials[each] > 0) == classes)
        )
        fitted["slope"] = logistic_slope(trials[best], classes)
        fitted["prior"] = float(np.log(classes.mean() / (1 - classes.mean())))
        return self._adopt(fitted, segmenter)

    def predict_proba(self, texts: Iterable[str], titles: Iterable[str] | None = None) -> Doubles:
        """(texts, 2). A text with nothing to go by gets the class prior."""
        return self._probabilities(*self._read(*_documents(texts, titles)))

    def predict(self, texts: Iterable[str], titles: Iterable[str] | None = None) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_[self.predict_proba(texts, titles).argmax(axis=1)]
        return labels

    def predict_one(self, text: str, title: str | None = None) -> tuple[Any, float]:
        """The likelier label and its probability."""
        (total,) = _totals(*self._read((text,), _one_title(title))).tolist()
        fitted = self._fitted
        return likelier(fitted["labels"], total * fitted["slope"] if total else fitted["prior"])

    def sentences(self, text: str) -> list[str]:
        """The sentences that `sentence_labels` are for."""
        lexicon, segmenter = self._given()
        rules = (
            self._rules
            if self.__sklearn_is_fitted__()
            else Rules(Rules.state_of(lexicon, segmenter), segmenter)
        )
        return Outline.of([text], None, rules).words

    def explain(self, text: str, title: str | None = None) -> Verdict:
        """The document's label, and each paragraph's and sentence's label, weight and offsets."""
        outline, reading, weights = self._read([text], _one_title(title))
        probabilities, names = (
            self._probabilities(outline, reading, weights)[0],
            self._fitted["labels"],
        )

        def part(first: int, last: int, score: float, weight: float) -> Part:
            in_title = bool(outline.is_title[outline.paragraphs[first]])
            start, end = int(outline.sentences.starts[first]), int(outline.sentences.ends[last])
            label = names[int(score > 0)] if score else "objective"
            return Part(
                (title or "" if in_title else text)[start:end],
                start,
                end,
                label,
                float(weight),
                in_title,
            )

        paragraphs = []
        for number, (vote, weight) in enumerate(zip(reading.votes, weights, strict=True)):
            own = np.flatnonzero(outline.paragraphs == number).tolist()
            sentences = (
                part(i, i, reading.polarities[i] * reading.subjective[i], reading.weights[i])
                for i in own
            )
            paragraphs.append(
                part(own[0], own[-1], vote, weight)._replace(sentences=tuple(sentences))
            )
        return Verdict(names[probabilities.argmax()], float(probabilities.max()), paragraphs)

    def _read(
        self, texts: Sequence[str], titles: Sequence[str] | None
    ) -> tuple[Outline, Reading, Doubles]:
        self._require_fitted()
        outline = Outline.of(texts, titles if self._machine else None, self._rules)
        margins = self._machine.scores(outline.words, self.n_jobs)[:, 0] if self._machine else None
        shares = np.ones(len(outline.is_title))
        if self._topics and outline.words:
            shares = outline.contributions(self._topics, titles)
        return (
            outline,
            self._layers.read(outline, margins),
            _weights(outline, shares, *self._fitted["stress"]),
        )

    def _probabilities(self, outline: Outline, reading: Reading, weights: Doubles) -> Doubles:
        totals = _totals(outline, reading, weights)
        return both_ways(
            np.where(totals != 0, totals * self._fitted["slope"], self._fitted["prior"])
        )

    def _load(self, fitted: State, segmenter: Segmenter) -> None:
        self._rules, self._layers = (
            Rules(fitted["rules"], segmenter),
            Layers.from_state(fitted["layers"]),
        )
        self._machine = TermWeights(fitted["machine"], segmenter) if "machine" in fitted else None
        self._topics = TextVectorizer() if "topics" in fitted else None
        if self._topics:
            self._topics._adopt(segmenter, fitted["topics"])


def _documents(
    texts: Iterable[str], titles: Iterable[str] | None
) -> tuple[Sequence[str], Sequence[str] | None]:
    texts = _core.as_texts(texts)
    heads = (
        None
        if titles is None
        else ["" if _core.is_missing(title) else title for title in _core.as_texts(titles)]
    )
    if heads is not None and len(heads) != len(texts):
        raise ValueError(f"there are {len(texts)} texts but {len(heads)} titles")
    return texts, heads


def _one_title(title: str | None) -> Sequence[str] | None:
    return None if title is None or _core.is_missing(title) else (title,)


def _weights(outline: Outline, shares: Doubles, outer: float, title: float) -> Doubles:
    return np.where(outline.is_title, title, shares * np.where(outline.is_outer(), outer, 1))


def _totals(outline: Outline, reading: Reading, weights: Doubles) -> Doubles:
    """Over the root of its weight, a long document's sum is no surer than a short one's."""
    masses = outline.by_document(weights * reading.masses)
    return np.asarray(outline.by_document(weights * reading.votes) / np.sqrt(masses + 1e-9))
