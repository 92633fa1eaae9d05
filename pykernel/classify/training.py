"""Fitting a TextClassifier: features, a trial on held-out texts to calibrate, then the model."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_count, require_positive
from pykernel._labels import encode_labels
from pykernel._sparse import Rows
from pykernel.classify import linear
from pykernel.classify.calibration import Calibration, held_out_folds
from pykernel.classify.instances import InstanceIndex, cluster_classes, usual_k1, usual_size
from pykernel.classify.nearest import NearestPredictor, pack_openings, vote_scores
from pykernel.classify.predictor import LinearPredictor
from pykernel.classify.reversal import Twins
from pykernel.classify.votes import Electorate
from pykernel.features import TextVectorizer
from pykernel.neighbors import CosineIndex

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pykernel.classify.text import TextClassifier
    from pykernel.features.vectorizer import Text

    Progress = Callable[[str, int, int], object]
    Classes = NDArray[np.int32]
    Learner = Callable[[Rows, Classes, int], linear.Linear]

MAX_TERMS = 300_000
MAX_CLASSES = 1_000
COSTS = (0.2, 0.8, 3.2)  # short, noisy texts want a low C, and long ones a high
SMOOTHING = 0.1
SMALL_CORPUS = 2_000  # texts: below this, a term seen once is still worth keeping


def train(
    settings: TextClassifier, texts: Iterable[Text], labels: Iterable[Any], progress: Progress
) -> LinearPredictor | NearestPredictor:
    texts = _core.as_texts(texts)
    names, classes = encode_labels(labels, len(texts))
    if len(names) < 2:
        raise ValueError(f"training needs texts of at least two classes, but got {len(names)}")
    if len(names) > MAX_CLASSES:
        raise ValueError(
            f"the labels name {len(names):,} classes, and the limit is {MAX_CLASSES:,}: "
            "are they the right column?"
        )
    if settings.C is not None:
        require_positive("C", settings.C)
    require_count("n_neighbors", settings.n_neighbors)

    progress("finding terms", 0, 1)
    vectorizer = _vectorizer(settings, len(texts))
    rows = vectorizer._fit(texts, classes)()
    predictor: LinearPredictor | NearestPredictor
    if settings.method in ("knn", "gis"):
        progress("training", 0, 1)
        tables = _train_nearest(settings, rows, classes) | pack_openings(texts)
        predictor = NearestPredictor(vectorizer, tuple(names.tolist()), tables)
    else:
        tables = _train_linear(settings, vectorizer, rows, classes, progress)
        predictor = LinearPredictor(vectorizer, tuple(names.tolist()), tables)
    progress("training", 1, 1)
    return predictor


def _vectorizer(settings: TextClassifier, n_texts: int) -> TextVectorizer:
    template = settings.vectorizer or TextVectorizer(
        char_ngrams=(1, 2),
        negation=True,
        min_df=1 if n_texts < SMALL_CORPUS else 2,
        max_features=MAX_TERMS,
    )
    params = template.get_params(deep=False)
    params.update(segmenter=settings.segmenter or template.segmenter, n_jobs=settings.n_jobs)
    return TextVectorizer(**params)


def _train_nearest(settings: TextClassifier, rows: Rows, classes: Classes) -> dict[str, Any]:
    k, jobs, folds = settings.n_neighbors, settings.n_jobs, held_out_folds(classes)
    matrix, held_out = rows.to_matrix(), np.hstack(folds)
    if settings.method == "knn":
        electorate = Electorate.of(CosineIndex(rows), classes)
        similarities, ids = electorate.index.search(matrix[held_out], k + 1, jobs)
        similarities[ids == held_out[:, None]] = 0  # a text does not vote on itself
    else:
        clusters, k1 = cluster_classes(rows, classes, usual_size(rows.height), jobs), usual_k1(rows)
        electorate, found = Electorate.of(InstanceIndex.of(rows, clusters, k1), classes), []
        for fold in folds:  # a text must not draw its own cluster's centroid to itself
            rest = clusters.copy()
            rest[fold] = -1
            index = InstanceIndex.of(rows, rest, k1)
            found.append(index.search(matrix[fold], min(k, rows.height - len(folds[0])), jobs))
        similarities, ids = np.vstack([s for s, _ in found]), np.vstack([i for _, i in found])
    scores = vote_scores(electorate.tally(similarities, ids, weighted=True))
    return electorate.to_state() | {
        "k": k,
        "calibration": Calibration.fit(scores, classes[held_out]),
    }


def _learners(settings: TextClassifier) -> list[Learner]:
    """The candidates, in the order to try them."""
    if settings.method == "centroid":
        return [linear.centroids]
    if settings.method == "bayes":
        return [partial(linear.naive_bayes, alpha=SMOOTHING, complement=True)]
    machines = linear.SupportVectors(settings.n_jobs)
    return [
        partial(machines, cost=cost) for cost in (COSTS if settings.C is None else [settings.C])
    ]


def _choose(
    learners: list[Learner], rows: Rows, classes: Classes, progress: Progress
) -> tuple[Learner, Calibration]:
    """Try each learner on held-out texts, until one is no more accurate than the last."""
    folds, n_classes = held_out_folds(classes), int(classes.max()) + 1
    held_out, truth = [rows.to_matrix()[fold] for fold in folds], classes[np.hstack(folds)]
    trials: list[tuple[int, Learner, NDArray[Any]]] = []
    for learn in learners:
        parts: list[NDArray[Any]] = []
        for fold, matrix in zip(folds, held_out, strict=True):
            progress(
                "validating", len(trials) * len(folds) + len(parts), len(learners) * len(folds)
            )
            rest = classes.copy()
            rest[fold] = -1
            parts.append(learn(rows, rest, n_classes).scores(matrix))
        scores = np.vstack(parts)
        right = int((scores.argmax(axis=1) == truth).sum())
        if trials and right <= trials[-1][0]:
            break
        trials.append((right, learn, scores))
    _, learn, scores = trials[-1]
    return learn, Calibration.fit(scores, truth)


def _train_linear(
    settings: TextClassifier,
    vectorizer: TextVectorizer,
    rows: Rows,
    classes: Classes,
    progress: Progress,
) -> dict[str, Any]:
    learn, calibration = _choose(_learners(settings), rows, classes, progress)
    progress("training", 0, 1)
    sizes = np.bincount(classes)
    model = learn(rows, classes, len(sizes)).centred()
    if vectorizer.negation:
        frequencies = np.bincount(rows.columns, minlength=rows.width)
        terms, model = Twins(vectorizer._terms()).extend(model, frequencies)
        vectorizer._adopt(vectorizer.segmenter_, vectorizer._fitted | terms.to_state())

    return model.tables(calibration, sizes / sizes.sum())
