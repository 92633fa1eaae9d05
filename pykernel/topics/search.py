"""Finding the groups of a TextClusterer, and a linear scorer that puts any text into one."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.utils.extmath import randomized_svd

from pykernel._batches import batches
from pykernel._sparse import Csr
from pykernel._types import Doubles, Floats, Indices, Integers, SparseMatrix
from pykernel.classify.dense import DensePart
from pykernel.classify.linear import Linear, centroids
from pykernel.classify.nbsvm import NBSVM
from pykernel.classify.packing import pack
from pykernel.classify.scorer import LinearScorer
from pykernel.cluster.chameleon import Chameleon
from pykernel.features import TextVectorizer, WordVectors
from pykernel.features.compiled import CompiledVectorizer
from pykernel.features.vector_tables import unit_rows
from pykernel.features.vectorizer import learn_terms
from pykernel.segment import Segmenter, default_stop_words

# These were chosen by NMI on training texts of tnews, intents and fudan.
SHORT_TEXT = (
    300  # characters, on average: shorter texts meet mostly in their characters and vectors
)
LATENT_TERMS = 60
VECTOR_WEIGHTS = {True: 2.0, False: 0.3}  # against the latent terms' 1, by whether texts are short
NEIGHBORS = 12  # with which each text is averaged, itself among them
REFINEMENTS = 2
CENTROID_VECTOR_WEIGHT = 0.3  # against the terms' 1

# These were set by judgement.
CANDIDATE_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30)
NEARLY_AS_GOOD = 0.9  # of the best silhouette: fewer groups are easier to read
CLEAR_SILHOUETTE = 0.25  # below it, two or three groups are only halves of many
TEXTS_PER_NEIGHBOR = 3  # of an average group, or the neighbours would reach into other groups
RESTARTS = 3
SVM_COST = 3.0

# These bound the time. The groups are found in a sample, and then all texts are put into them.
SAMPLE = 8_000
CHOOSING_SAMPLE = 2_000
MAX_TERMS = 100_000
FEW_TEXTS = 200  # with fewer, a term of one text is kept


class TextRows(NamedTuple):
    vectorizer: CompiledVectorizer
    terms: SparseMatrix
    vectors: WordVectors | None
    embeddings: Floats  # with no columns, if there are no vectors
    are_short: bool

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        vectors: WordVectors | None,
        segmenter: Segmenter,
        n_jobs: int | None,
    ) -> Self:
        are_short = sum(len(text) for text in texts if isinstance(text, str)) < SHORT_TEXT * len(
            texts
        )
        settings = TextVectorizer(
            segmenter,
            char_ngrams=(1, 2) if are_short else None,
            stop_words=default_stop_words() if are_short else None,
            min_df=1 if len(texts) < FEW_TEXTS else 2,
            max_features=MAX_TERMS,
            n_jobs=n_jobs,
        )
        training = learn_terms(settings, texts)
        embeddings = np.empty((len(texts), 0), np.float32)
        if vectors is not None:
            embeddings = WordVectors(segmenter, vectors.tables).embed(texts, n_jobs)
        return cls(training.vectorizer, training.rows.to_matrix(), vectors, embeddings, are_short)

    def take(self, places: Indices) -> Self:
        return self._replace(terms=self.terms[places], embeddings=self.embeddings[places])


class Topics(NamedTuple):
    labels: Indices  # numbered from the largest group
    typicality: Doubles  # how near each text is to its group's centre
    scorer: LinearScorer


class _Model(NamedTuple):
    """A text belongs to the group that scores highest."""

    of_terms: Linear
    of_vectors: Floats  # (dimensions, groups)

    def scores(self, rows: TextRows) -> Doubles:
        return np.asarray(self.of_terms.scores(rows.terms) + rows.embeddings @ self.of_vectors)


def find_topics(
    rows: TextRows, n_groups: int | None, method: str, seed: int | None, n_jobs: int | None
) -> Topics:
    random = np.random.RandomState(seed)
    places = np.sort(random.permutation(rows.terms.shape[0])[: max(SAMPLE, 10 * (n_groups or 0))])
    sample = rows.take(places)
    if method == "auto":
        method = "kmeans" if rows.are_short or len(places) < FEW_TEXTS else "chameleon"
    by_terms = method == "chameleon" and not rows.are_short
    points = np.empty(0, np.float32) if by_terms and n_groups else _points(sample, random)
    n_groups = n_groups or _choose_count(points, random)
    if method == "kmeans":
        labels = _k_means(points, n_groups, RESTARTS, random)
    else:
        search = Chameleon(n_groups, metric="cosine", random_state=seed, n_jobs=n_jobs)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of copies
            labels = search.fit_predict(sample.terms if by_terms else points)

    refines = method == "kmeans" and rows.are_short
    model = _centres(sample, labels) if refines else _separating(sample, labels, n_jobs)
    labels = model.scores(rows).argmax(axis=1)
    for _ in range(REFINEMENTS if refines else 0):
        model = _centres(rows, labels)
        labels = model.scores(rows).argmax(axis=1)

    sizes = np.bincount(labels)
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    weights, bias = model.of_terms
    dense = None
    if rows.vectors is not None and model.of_vectors.any():
        dense = DensePart(
            rows.vectors, Linear(model.of_vectors[:, by_size], np.zeros(len(by_size)))
        )
    scorer = pack(rows.vectorizer, Linear(weights[:, by_size], bias[by_size]), dense=dense)

    # Again, since a text with no known word ties, and goes to the first group.
    labels = model.scores(rows)[:, by_size].argmax(axis=1)
    typicality = _centres(rows, labels).scores(rows)[np.arange(len(labels)), labels]
    return Topics(labels, typicality, scorer)


def _points(rows: TextRows, random: np.random.RandomState) -> Floats:
    """Each text's latent terms, beside its vector."""
    rank = min(LATENT_TERMS + 1, *rows.terms.shape)
    left, singular, _ = randomized_svd(rows.terms, rank, n_iter=3, random_state=random)
    # The first dimension is only what all texts share, unless there are few enough to keep all.
    latent = unit_rows((left * singular)[:, int(rank > LATENT_TERMS) :])
    centred = rows.embeddings - rows.embeddings.mean(axis=0)
    return unit_rows(np.hstack([latent, VECTOR_WEIGHTS[rows.are_short] * centred]))


def _smoothed(points: Floats, n_neighbors: int) -> Floats:
    """Each point as the mean of its nearest, which draws a group together."""
    if n_neighbors < 2:
        return points
    sums = np.empty_like(points)
    for part in batches(len(points), len(points) // 4):
        nearest = np.argpartition(points[part] @ points.T, -n_neighbors)[:, -n_neighbors:]
        sums[part] = points[nearest].sum(axis=1)
    return unit_rows(sums)


def _k_means(
    points: Floats, n_groups: int, restarts: int, random: np.random.RandomState
) -> Indices:
    n_neighbors = min(NEIGHBORS, len(points) // (TEXTS_PER_NEIGHBOR * n_groups))
    restarts = max(restarts, FEW_TEXTS * RESTARTS // len(points))  # few texts are quick, and chancy
    search = KMeans(n_groups, n_init=min(restarts, 30), random_state=random)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of copies
        return np.asarray(search.fit_predict(_smoothed(points, n_neighbors)), np.intp)


def _choose_count(points: Floats, random: np.random.RandomState) -> int:
    """The fewest groups whose silhouette is nearly the best."""
    points = np.unique(points[random.permutation(len(points))[:CHOOSING_SAMPLE]].round(5), axis=0)
    distances = np.maximum(1 - points @ points.T, 0)
    np.fill_diagonal(distances, 0)
    silhouettes = {}
    for count in CANDIDATE_COUNTS:
        if TEXTS_PER_NEIGHBOR * count <= len(points) or count == 2 < len(points):
            labels = _k_means(points, count, 1, random)
            if len(set(labels)) > 1:
                silhouettes[count] = silhouette_score(distances, labels, metric="precomputed")
    if len(points) >= FEW_TEXTS:
        clear = (
            count for count, each in silhouettes.items() if count > 3 or each > CLEAR_SILHOUETTE
        )
        silhouettes = {count: silhouettes[count] for count in clear}
    best = max(silhouettes.values(), default=0)
    enough = min(best, NEARLY_AS_GOOD * best)
    return next((count for count, each in silhouettes.items() if each >= enough), 1)


def _centres(rows: TextRows, labels: Integers) -> _Model:
    """A text scores its cosines with each group's mean, of terms and of vectors."""
    n_groups = int(labels.max()) + 1
    of_terms = centroids(Csr.of(rows.terms), labels.astype(np.int32), n_groups).to_dense()
    members = Csr(np.arange(len(labels) + 1), labels, np.ones(len(labels), np.float32), n_groups)
    sums = np.asarray(members.to_matrix().T @ rows.embeddings)
    single = Linear(of_terms.weights.astype(np.float32), of_terms.bias)
    return _Model(single, CENTROID_VECTOR_WEIGHT * unit_rows(sums).T)


def _separating(rows: TextRows, labels: Integers, n_jobs: int | None) -> _Model:
    """An SVM of the terms, which keeps the groups' borders where their means would move them."""
    n_groups = int(labels.max()) + 1
    svm = NBSVM(n_jobs).fit(Csr.of(rows.terms), labels.astype(np.int32), n_groups, cost=SVM_COST)
    unbiased = Linear(svm.weights, np.zeros(n_groups))  # so that a blank text ties
    return _Model(unbiased, np.zeros((rows.embeddings.shape[1], n_groups), np.float32))
