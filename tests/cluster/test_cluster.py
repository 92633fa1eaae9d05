"""CHAMELEON and affinity propagation."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn import cluster, datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, euclidean_distances
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.estimator_checks import parametrize_with_checks

from pykernel.cluster import AffinityPropagation, Chameleon

BLOBS, TRUTH = datasets.make_blobs(240, centers=[[0, 0], [9, 0], [0, 9], [30, 30]], random_state=0)


@pytest.mark.filterwarnings("ignore:no convergence", "ignore:there are 1 clusters")
@parametrize_with_checks([Chameleon(), AffinityPropagation()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


class TestChameleon:
    @pytest.mark.parametrize("make", [datasets.make_moons, datasets.make_circles])
    def test_shapes_in_noise(self, make):
        options = {"factor": 0.5} if make is datasets.make_circles else {}
        X, y = make(2000, noise=0.05, random_state=5, **options)
        noise = np.random.default_rng(5).uniform(X.min(0), X.max(0), (120, 2))
        assert adjusted_rand_score(y, Chameleon(2).fit_predict(np.r_[X, noise])[:2000]) > 0.95

    @pytest.mark.parametrize("method", ["inner", "paper"])
    @pytest.mark.parametrize("form", ["points", "embeddings", "cosine", "sparse", "graph"])
    def test_each_form_of_input(self, form, method):
        X, y = datasets.make_blobs(300, 3 if form == "points" else 40, centers=4, random_state=0)
        X = {"sparse": sparse.csr_array, "graph": lambda X: kneighbors_graph(X, 8)}.get(
            form, np.array
        )(X)
        metric = {"cosine": "cosine", "graph": "precomputed"}.get(form, "auto")
        assert (
            adjusted_rand_score(y, Chameleon(4, metric=metric, method=method).fit_predict(X)) > 0.95
        )

    def test_another_cut_needs_no_refit(self):
        model = Chameleon(4).fit(BLOBS)
        assert_array_equal(model.cut(4), model.labels_)
        assert_array_equal(model.cut(2), TRUTH == 3)
        assert [len(set(model.cut(n))) for n in (1, 3, 12)] == [1, 3, 12]
        with pytest.warns(UserWarning, match="not 200: fit with more"):
            model.cut(200)

    def test_duplicates_stay_together(self):
        labels = Chameleon(4).fit_predict(np.tile(BLOBS, (20, 1))).reshape(20, -1)
        assert (labels == labels[0]).all() and adjusted_rand_score(TRUTH, labels[0]) == 1
        with pytest.warns(UserWarning, match="only 3 rows differ"):
            assert len(set(Chameleon(7).fit_predict(np.tile(np.eye(3), (30, 1))))) == 3

    def test_more_islands_than_clusters(self):
        centers = [[1000 * (i // 2) + 30 * (i % 2), 0] for i in range(14)]
        X, y = datasets.make_blobs(700, centers=centers, random_state=0)
        assert adjusted_rand_score(y // 2, Chameleon(7).fit_predict(X)) == 1

    @pytest.mark.parametrize("metric", ["cosine", "precomputed"])
    def test_rows_with_nothing_in_common(self, metric):
        assert len(set(Chameleon(5, metric=metric).fit_predict(sparse.eye_array(1500)))) == 5


class TestAffinityPropagation:
    @pytest.mark.parametrize("options", [{}, {"damping": 0.8, "preference": -30}])
    @pytest.mark.parametrize("X", [BLOBS, BLOBS[:80].round()], ids=["points", "ties"])
    def test_it_finds_scikit_learns_clusters(self, X, options):
        kinds = AffinityPropagation, cluster.AffinityPropagation
        ours, theirs = (kind(random_state=1, **options).fit(X) for kind in kinds)
        assert ours.converged_ and ours.n_iter_ == theirs.n_iter_
        assert_array_equal(ours.cluster_centers_indices_, theirs.cluster_centers_indices_)
        assert_array_equal(ours.labels_, theirs.labels_)
        assert_array_equal(ours.predict(X + 0.1), theirs.predict(X + 0.1))

    def test_sparse_similarities(self):
        S = -euclidean_distances(BLOBS, squared=True)
        model = AffinityPropagation(affinity="precomputed", preference=-200, damping=0.8)
        near = sparse.csr_array(S * (S > -50))
        assert adjusted_rand_score(TRUTH, model.fit_predict(near)) == 1
        lone = sparse.block_diag([near, [[0]]])
        assert np.bincount(model.fit_predict(lone))[-1] == 1

    @pytest.mark.parametrize("count", [1, 4, 15])
    def test_asking_for_a_number(self, count):
        found = AffinityPropagation(count, damping=0.9, max_iter=500).fit(BLOBS)
        assert len(found.cluster_centers_indices_) == pytest.approx(count, abs=1)

    def test_not_converging(self):
        with pytest.warns(ConvergenceWarning):
            assert not AffinityPropagation(max_iter=5).fit(BLOBS).converged_

    def test_the_input_is_not_changed(self):
        S = -euclidean_distances(BLOBS[:30])
        AffinityPropagation(affinity="precomputed").fit(S)
        assert_array_equal(S, -euclidean_distances(BLOBS[:30]))

    def test_too_many_points_are_refused(self):
        with pytest.raises(ValueError, match="sparse"):
            AffinityPropagation().fit(np.zeros((20_001, 1)))
