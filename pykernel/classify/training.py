"""Fitting a TextClassifier: features, a trial on held-out texts to calibrate, then the model."""

from __future__ import annotations

from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_count, require_positive
from pykernel._labels import encode_labels
from pykernel._sparse import Csr
from pykernel.classify import linear
from pykernel.classify.calibration import Calibration
from pykernel.classify.held_out import CrossValidation, HeldOutScore
from pykernel.classify.instances import InstanceIndex, cluster_classes, usual_k1, usual_size
from pykernel.classify.nearest import NearestPredictor, pack_openings, vote_scores
from pykernel.classify.packing import Centred, Weights, pack
from pykernel.classify.predictor import LinearPredictor
from pykernel.classify.reversal import add_twins
from pykernel.classify.votes import NeighborVote
from pykernel.features import TextVectorizer
from pykernel.neighbors import CosineIndex

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pykernel.classify.linear import Classes
    from pykernel.classify.text import TextClassifier
    from pykernel.features.fitting import TrainingSet
    from pykernel.features.vectorizer import Text

    Progress = Callable[[str, int, int], object]
    Learner = Callable[[Csr, Classes], linear.Linear | linear.SparseLinear]

MAX_TERMS = 300_000
MAX_CLASSES = 1_000
COSTS = (0.2, 0.8, 3.2)  # short, noisy texts want a low C, and long ones a high
SMOOTHING = 0.1
SMALL_CORPUS = 2_000  # texts: below this, a term seen once is still worth keeping


def train(
    settings: TextClassifier, texts: Iterable[Text], labels: Iterable[Any], progress: Progress
) -> tuple[LinearPredictor | NearestPredictor, HeldOutScore]:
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
    training = vectorizer._fit(texts, classes)
    predictor: LinearPredictor | NearestPredictor
    if settings.method in ("knn", "gis"):
        progress("training", 0, 1)
        tables, score = _train_nearest(settings, training, classes)
        if settings.keep_texts:
            tables |= pack_openings(texts)
        predictor = NearestPredictor(vectorizer, tuple(names.tolist()), tables)
    else:
        tables, score = _train_linear(settings, vectorizer, training, classes, progress)
        predictor = LinearPredictor(vectorizer, tuple(names.tolist()), tables)
    progress("training", 1, 1)
    return predictor, score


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


class _Vote(NamedTuple):
    """Scores rows by their nearest neighbours."""

    electorate: NeighborVote
    k: int
    n_jobs: int | None

    def scores(self, matrix: Any) -> NDArray[np.float64]:
        return vote_scores(self.electorate.shares(matrix, self.k, True, self.n_jobs))


def _train_nearest(
    settings: TextClassifier, training: TrainingSet, classes: Classes
) -> tuple[dict[str, Any], HeldOutScore]:
    clusters = None
    if settings.method == "gis":
        size = usual_size(len(classes))
        clusters = cluster_classes(training.rows, classes, size, settings.n_jobs)

    def learn(rows: Csr, known: Classes) -> _Vote:
        used = known >= 0
        prior = np.bincount(classes) / len(classes)
        if clusters is None:
            voters = rows if used.all() else rows.to_matrix()[used]
            electorate = NeighborVote(CosineIndex(voters), classes[used], prior)
        else:
            index = InstanceIndex.of(rows, np.where(used, clusters, -1), usual_k1(rows))
            electorate = NeighborVote(index, classes, prior)
        return _Vote(electorate, settings.n_neighbors, settings.n_jobs)

    validation = CrossValidation(training, classes, sample=True)
    scores = validation.scores(learn, classes)
    truth = classes[validation.tested]
    electorate = learn(training.rows, classes).electorate
    tables = {"k": settings.n_neighbors, "calibration": Calibration.fit(scores, truth)}
    return electorate.to_state() | tables, HeldOutScore.of(scores, truth)


def _learners(settings: TextClassifier, n_classes: int) -> list[Learner]:
    """The candidates, in the order to try them."""
    if settings.method == "centroid":
        return [partial(linear.centroids, n_classes=n_classes)]
    if settings.method == "bayes":
        return [partial(linear.naive_bayes, n_classes=n_classes, alpha=SMOOTHING, complement=True)]
    machines = linear.SupportVectors(settings.n_jobs)
    costs = COSTS if settings.C is None else [settings.C]
    return [partial(machines, n_classes=n_classes, cost=cost) for cost in costs]


def _choose(
    learners: list[Learner], training: TrainingSet, classes: Classes, progress: Progress
) -> tuple[Learner, Calibration, HeldOutScore]:
    """Try each learner on held-out texts, until one is no more accurate than the last."""
    validation = CrossValidation(training, classes, sample=True)
    truth = classes[validation.tested]
    steps = count()

    def report() -> None:
        progress("validating", next(steps), len(learners) * len(validation.folds))

    most_right = -1
    for learn in learners:
        scores = validation.scores(learn, classes, on_fold=report)
        right = HeldOutScore.of(scores, truth).n_right
        if right <= most_right:
            break
        most_right, best, best_scores = right, learn, scores
    return best, Calibration.fit(best_scores, truth), HeldOutScore(most_right, len(truth))


def _train_linear(
    settings: TextClassifier,
    vectorizer: TextVectorizer,
    training: TrainingSet,
    classes: Classes,
    progress: Progress,
) -> tuple[dict[str, Any], HeldOutScore]:
    sizes = np.bincount(classes)
    learn, calibration, score = _choose(
        _learners(settings, len(sizes)), training, classes, progress
    )
    progress("training", 0, 1)
    model: Weights = Centred(learn(training.rows, classes))
    if vectorizer.negation:
        model = add_twins(vectorizer, model, training.rows)
    return pack(model, vectorizer.n_terms_, calibration, sizes / sizes.sum()), score
