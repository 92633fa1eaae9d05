"""The models that subclass hmmlearn's own."""

import pickle

import numpy as np
import pytest
from hmmlearn import hmm as theirs
from numpy.testing import assert_allclose

from pykernel.compat.hmmlearn import hmm as ours

DRAW = np.random.default_rng(0)
STATES = np.repeat(DRAW.integers(3, size=60), 5)
POINTS = DRAW.normal(size=(300, 3)) + 3 * DRAW.normal(size=(3, 3))[STATES]
COUNTS = DRAW.poisson(DRAW.uniform(1, 9, (3, 4))[STATES])
LENGTHS = [1, 99, 200]
KINDS = "diag", "full", "tied", "spherical"
CASES = [
    *(("GaussianHMM", {"covariance_type": kind}, POINTS) for kind in KINDS),
    *(("GMMHMM", {"covariance_type": kind, "n_mix": 2}, POINTS) for kind in KINDS),
    ("GaussianHMM", {"params": "tm"}, POINTS),
    ("PoissonHMM", {}, COUNTS),
    ("MultinomialHMM", {}, COUNTS),
]


@pytest.mark.parametrize(("name", "options", "X"), CASES)
def test_the_same_model_with_none_of_hmmlearns_lattice(name, options, X, monkeypatch):
    expected = getattr(theirs, name)(3, n_iter=4, random_state=0, **options).fit(X, LENGTHS)
    answers = [expected.decode(X, LENGTHS, each) for each in ("viterbi", "map")]
    posteriors = expected.predict_proba(X, LENGTHS)
    monkeypatch.setattr("hmmlearn.base._hmmc", None)

    model = getattr(ours, name)(3, n_iter=4, random_state=0, **options).fit(X, LENGTHS)
    model = pickle.loads(pickle.dumps(model))
    assert isinstance(model, getattr(theirs, name))
    assert_allclose(model.monitor_.history, expected.monitor_.history)
    assert_allclose(model.predict_proba(X, LENGTHS), posteriors, atol=1e-8)
    for algorithm, (score, path) in zip(("viterbi", "map"), answers, strict=True):
        found, states = model.decode(X, LENGTHS, algorithm)
        assert found == pytest.approx(score) and (states == path).all()


def test_a_subclass_that_changes_a_step_is_obeyed():
    class Deaf(ours.GaussianHMM):
        def _compute_log_likelihood(self, X):
            return np.zeros((len(X), self.n_components))

    assert Deaf(3, n_iter=1, random_state=0).fit(POINTS).score(POINTS) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("X", "lengths"), [(POINTS * np.nan, None), (POINTS, [5]), (POINTS[:, :2], None)]
)
def test_bad_input_is_refused(X, lengths):
    model = ours.GaussianHMM(3, n_iter=1, random_state=0).fit(POINTS)
    for call in model.score, model.predict:
        with pytest.raises(ValueError):
            call(X, lengths)
