"""The classifiers over matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import pykernel as pk
from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel.classify import CentroidClassifier, GISClassifier, KNNClassifier, NaiveBayes
from pykernel.classify.instances import cluster_classes
from pykernel.features import TextVectorizer

ESTIMATORS = [
    KNNClassifier(),
    GISClassifier(),
    CentroidClassifier(),
    NaiveBayes(),
    NaiveBayes("complement"),
]


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    y = random.choice(4, 360, p=[0.1, 0.2, 0.3, 0.4])
    X = sparse.csr_array(random.poisson(random.random((4, 50))[y]) * random.random((360, 50)))
    return X[:300], y[:300], X[300:]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (KNNClassifier(7, weights="uniform"), KNeighborsClassifier(7, metric="cosine")),
        (KNNClassifier(7), KNeighborsClassifier(7, metric="cosine", weights=lambda d: 1 - d)),
        (NaiveBayes(alpha=0.3), MultinomialNB(alpha=0.3)),
        (NaiveBayes("complement"), ComplementNB()),
    ],
)
def test_probabilities_match_scikit_learn(data, ours, theirs):
    X, y, Q = data
    assert_allclose(ours.fit(X, y).predict_proba(Q), theirs.fit(X, y).predict_proba(Q), atol=1e-6)


def test_gis_that_reads_every_cluster_is_knn(data):
    X, y, Q = data
    gis = GISClassifier(k1=1000, k2=7).fit(X, y)
    assert_allclose(gis.predict_proba(Q), KNNClassifier(7).fit(X, y).predict_proba(Q))


def test_gis_reads_the_nearest_clusters(data):
    X, y, Q = data
    clusters = cluster_classes(Csr.of(X), y, 12, 1)
    assert np.bincount(clusters).max() <= 12 < len(y) / 4 and len(set(clusters)) < len(y) / 4
    assert all(len(set(y[clusters == each])) == 1 for each in set(clusters))

    centroids = [normalize(X.toarray())[clusters == each].sum(0) for each in np.unique(clusters)]
    nearest = np.argsort(-cosine_similarity(Q, centroids))[:, :2]
    similarities = cosine_similarity(Q, X) * (clusters == nearest[..., None]).any(axis=1)
    similarities[similarities < np.sort(similarities)[:, -5:-4]] = 0
    expected = normalize(similarities @ np.eye(4)[y], "l1")
    found = GISClassifier(2, 5, cluster_size=12).fit(X, y).predict_proba(Q)
    assert np.isclose(found, expected, atol=1e-6).all(axis=1).mean() > 0.9  # centroids are rounded


def test_knn_on_embeddings():
    random = np.random.default_rng(0)
    X, y, Q = (
        random.normal(size=(200, 32)),
        random.integers(3, size=200),
        random.normal(size=(30, 32)),
    )
    expected = KNNClassifier().fit(sparse.csr_array(X), y).predict_proba(Q)
    assert_allclose(KNNClassifier().fit(X, y).predict_proba(Q), expected, atol=1e-6)


def test_centroids(data):
    X, y, Q = data
    centroids = [normalize(X.toarray())[y == label].mean(axis=0) for label in range(4)]
    expected = cosine_similarity(Q, centroids)
    model = CentroidClassifier().fit(X, y)
    assert_allclose(model.similarities(Q), expected)
    assert_array_equal(model.predict(Q), expected.argmax(axis=1))


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_svm_finds_scikit_learns_optimum(data, n_classes):
    X, y = sparse.csr_matrix(normalize(data[0])), (data[1] % n_classes).astype(np.int32)
    emphasis, duals = np.ones((50, n_classes), np.float32), np.zeros((300, n_classes), np.float32)
    weights = _arrays.train_svm(Csr.of(X), y, np.ones(300), emphasis, duals, 0.5, 1e-5, 1000, 1)
    theirs = LinearSVC(C=0.5, tol=1e-8, intercept_scaling=0.1**0.5).fit(X, y)
    machines = len(theirs.coef_)
    assert_allclose(weights[:-1, -machines:].T, theirs.coef_, atol=1e-3)


def test_a_row_like_no_other_gets_the_prior():
    model = KNNClassifier().fit([[1, 0], [1, 0], [2, 0], [3, 0]], ["a", "b", "b", "b"])
    assert model.predict_proba([[0, 1], [0, 0]]).tolist() == [[0.25, 0.75]] * 2


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_save(data, estimator, tmp_path):
    X, y, Q = data
    estimator.fit(X, np.array(list("甲乙丙丁"))[y]).save(tmp_path / "model.pk")
    assert_array_equal(pk.load(tmp_path / "model.pk").predict(Q), estimator.predict(Q))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_broken_matrix_is_refused(data, estimator):
    X, y, Q = data
    for name, place, value in (("indices", 0, 50), ("indptr", 1, 10**6), ("data", 0, np.nan)):
        broken = Q.copy()
        getattr(broken, name)[place] = value
        with pytest.raises(ValueError, match=r"broken|NaN"):
            estimator.fit(X, y).predict(broken)
        with pytest.raises(ValueError, match=r"broken|NaN"):
            estimator.fit(broken, y[:60])


def test_grid_search_over_a_pipeline(topics):
    pipeline = make_pipeline(TextVectorizer(), KNNClassifier())
    grid = {"textvectorizer__char_ngrams": [None, (1, 2)], "knnclassifier__n_neighbors": [1, 5]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(*topics)
    assert search.best_score_ > 0.5  # chance is a quarter
