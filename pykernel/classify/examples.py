"""A TextClassifier's training data: as the user gives it, and as rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from pykernel import _core
from pykernel._checks import require_positive
from pykernel._labels import encode_labels, label_sets, plain_label
from pykernel._sparse import Csr
from pykernel._types import Classes, Doubles, Floats, Indices, Label, SparseMatrix, Text
from pykernel.classify.dense import Ridge
from pykernel.classify.polarity_feature import POLARITY_SCALE, log_odds

if TYPE_CHECKING:
    from pykernel.classify.gated import GatedPredictor
    from pykernel.features import WordVectors
    from pykernel.features.fitting import TrainingSet

MAX_CLASSES = 1_000


@dataclass(frozen=True)
class Examples:
    """Text i has the classes[starts[i] : starts[i + 1]]. Unless `several`, that is one."""

    texts: Sequence[Text]
    labels: tuple[Label, ...]  # of the classes
    classes: Classes
    starts: Indices
    several: bool
    weights: Floats
    n_labelled: int  # the texts after these have labels that a model guessed

    @classmethod
    def read(
        cls, texts: Iterable[Text], labels: Iterable[object], sample_weight: ArrayLike | None
    ) -> Self:
        """A text of weight 0 is left out, as if it had not been given."""
        texts = _core.as_texts(texts)
        given, sets = label_sets(labels)
        weights = _checked_weights(sample_weight, len(texts))
        if sets is None:
            names, classes = encode_labels(given, len(texts))
            sizes = np.ones(len(texts), np.intp)
        else:
            if len(sets) != len(texts):
                raise ValueError(f"there are {len(texts)} texts but {len(sets)} lists of labels")
            sizes = np.array([len(each) for each in sets], np.intp)
            names, classes = encode_labels([*chain(*sets)], int(sizes.sum()))

        if not weights.all():
            texts = tuple(compress(texts, weights))
            kept = classes[np.repeat(weights > 0, sizes)]
            present = np.unique(kept)
            classes = np.searchsorted(present, kept).astype(np.int32)
            names = names[present]
            sizes = sizes[weights > 0]
            weights = weights[weights > 0]
        _check_class_count(len(names))
        return cls(
            texts=texts,
            labels=tuple(names.tolist()),
            classes=classes,
            starts=np.append(0, np.cumsum(sizes)),
            several=sets is not None,
            weights=(weights / weights.mean()).clip(min=1e-9).astype(np.float32),
            n_labelled=len(texts),
        )

    def has_label(self) -> SparseMatrix:
        """(texts, labels), of ones."""
        ones = np.ones(len(self.classes), np.float32)
        return Csr(self.starts, self.classes, ones, len(self.labels)).to_matrix()

    def prior(self) -> Doubles:
        own = slice(self.n_labelled)
        sizes = np.bincount(self.classes[own], self.weights[own])
        return np.asarray(sizes / sizes.sum(), float)

    def class_weights(self, class_weight: str | Mapping[Label, float] | None) -> Doubles:
        """What to multiply the probabilities by; empty for nothing."""
        if class_weight is None:
            return np.empty(0)
        if self.several:
            raise ValueError("class_weight is for one label a text: several get a threshold each")
        if not isinstance(class_weight, Mapping):
            if class_weight != "balanced":
                raise ValueError(f"class_weight must be 'balanced' or a dict, not {class_weight!r}")
            return 1 / self.prior()
        given = {plain_label(label): weight for label, weight in class_weight.items()}
        if unknown := given.keys() - set(self.labels):
            raise ValueError(f"class_weight names {unknown.pop()!r}, which is no text's label")
        weights = (given.get(label, 1) for label in self.labels)
        return np.array([require_positive("a class's weight", each) for each in weights])

    def with_guesses(self, texts: Iterable[Text], guesses: Indices, weight: float) -> Self:
        """These, and more texts with the classes that a model guessed."""
        return replace(
            self,
            texts=(*self.texts, *texts),
            classes=np.append(self.classes, guesses).astype(np.int32),
            starts=np.arange(len(self.texts) + len(guesses) + 1),
            weights=np.append(self.weights, np.full(len(guesses), weight, np.float32)),
        )


class Features(NamedTuple):
    """What the learners see of some Examples."""

    terms: TrainingSet
    ridge: Ridge | None  # over the texts' vectors

    @classmethod
    def of(
        cls,
        examples: Examples,
        terms: TrainingSet,
        vectors: WordVectors | None,
        polarity: GatedPredictor | None,
        n_jobs: int | None,
    ) -> Self:
        if vectors is None:
            return cls(terms, None)
        segmenter = terms.vectorizer.analyzer.segmenter  # the one that will serve
        embeddings = np.asarray(vectors.core.embed(segmenter, examples.texts, n_jobs))
        embeddings = embeddings.reshape(len(examples.texts), -1)
        if polarity:
            scaled = POLARITY_SCALE * log_odds(polarity, examples.texts, n_jobs)
            embeddings = np.column_stack([embeddings, scaled.astype(np.float32)])
        ridge = Ridge(vectors, embeddings, examples.has_label(), examples.weights, polarity)
        return cls(terms, ridge)


def _checked_weights(sample_weight: ArrayLike | None, n_texts: int) -> Doubles:
    if sample_weight is None:
        return np.ones(n_texts)
    if callable(sample_weight):
        raise TypeError("sample_weight must be numbers: pass a function by name, as progress=")
    weights = np.asarray(sample_weight, float)
    if weights.shape != (n_texts,):
        raise ValueError(
            f"expected {n_texts} weights, one a text, but their shape is {weights.shape}"
        )
    if not (np.isfinite(weights).all() and (weights >= 0).all()):
        raise ValueError("each sample_weight must be a number of at least 0")
    return weights


def _check_class_count(n_classes: int) -> None:
    if n_classes < 2:
        raise ValueError(f"training needs texts of at least two classes, but got {n_classes}")
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"the labels name {n_classes:,} classes, and the limit is {MAX_CLASSES:,}: "
            "are they the right column?"
        )
