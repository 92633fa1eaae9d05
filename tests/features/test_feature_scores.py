import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.feature_selection import SelectKBest, mutual_info_classif

from benchmarks.baselines import features as plain
from pykernel import features
from pykernel.features.selection import SCORES


def corpus(seed, n_classes):
    random = np.random.default_rng(seed)
    weights = random.random((60, 30)) * (random.random((60, 30)) < np.linspace(0, 1, 30))
    return sparse.csr_array(weights), random.integers(0, n_classes, 60)


@pytest.mark.parametrize("n_classes", [1, 2, 7])
@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in SCORES]
    + [(name, {"combine": "mean"}) for name in ("mutual_information", "chi_square", "odds_ratio")],
)
def test_scores_match_their_formulas(name, options, n_classes):
    X, y = corpus(n_classes, n_classes)
    documents = [np.flatnonzero(row).tolist() for row in X.toarray()]
    tables = plain.contingencies(documents, y.tolist(), X.shape[1])
    expected = [getattr(plain, name)(table, **options) for table in tables]
    assert_allclose(getattr(features, name)(X, y, **options), expected, atol=1e-12)


def test_information_gain_is_mutual_info_classif_of_presence():
    X, y = corpus(0, 4)
    expected = mutual_info_classif(X.toarray() > 0, y, discrete_features=True)
    assert_allclose(features.information_gain(X, y), expected, atol=1e-12)


def test_only_presence_counts():
    assert features.information_gain([[0.1], [0.2], [0.3], [0.4]], [0, 1, 0, 1]) == pytest.approx(0)


def test_repeated_and_zero_entries_are_read_as_scipy_reads_them():
    X = sparse.csr_array(([1.0, 2, 1, -1, 0, 3], [1, 1, 0, 0, 0, 1], [0, 2, 4, 6]), shape=(3, 2))
    assert_allclose(features.chi_square(X, [0, 1, 0]), features.chi_square(X.toarray(), [0, 1, 0]))


def test_select_k_best():
    X = [[1, 1, 0], [1, 0, 0], [1, 1, 1], [1, 0, 1]]
    chosen = SelectKBest(features.information_gain, k=1).fit(X, ["a", "a", "b", "b"])
    assert chosen.get_support().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [np.nan]], [0, 1], "NaN"),
        ([[1], [0]], [0], "expected 2 labels"),
        ([[1], [0]], [0, "a"], "all str or all numbers"),
        ([[1], [0]], [0, 0.5], "fractional"),
        (np.zeros((0, 2)), [], "no rows"),
        (sparse.csr_array(([1.0], [5], [0, 1]), shape=(1, 2)), [0], "out of range"),
    ],
)
def test_bad_input(X, y, message):
    with pytest.raises(ValueError, match=message):
        features.information_gain(X, y)
