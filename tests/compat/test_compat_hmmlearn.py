"""The hmmlearn drop-in, against hmmlearn."""

import pickle

import numpy as np
import pytest
from hmmlearn import hmm as theirs
from numpy.testing import assert_allclose, assert_array_equal

from pykernel.compat.hmmlearn import hmm as ours

X = np.random.default_rng(0).zipf(1.5, (300, 1)) % 7
PARTS = "startprob_", "transmat_", "emissionprob_"


def given(module, *parts):
    model = module.CategoricalHMM(len(parts[0]), init_params="")
    vars(model).update(zip(PARTS, map(np.array, parts), strict=True))
    return model


@pytest.mark.parametrize("lengths", [None, [100, 1, 199]])
@pytest.mark.parametrize(
    "options",
    [
        {"n_components": 1},
        {"n_components": 3, "implementation": "scaling"},
        {"n_components": 4, "n_iter": 50, "tol": 0.1},
        {"n_components": 9, "n_features": 12, "params": "te"},
        {"n_components": 2, "transmat_prior": 3, "emissionprob_prior": np.arange(1, 8)},
        {"n_components": 3, "algorithm": "map"},
    ],
)
def test_the_same_seed_gives_the_same_model(options, lengths):
    a, b = (m.CategoricalHMM(random_state=1, **options).fit(X, lengths) for m in (ours, theirs))
    for name in PARTS:
        assert_allclose(getattr(a, name), getattr(b, name), atol=1e-8)
    assert_allclose(a.monitor_.history, b.monitor_.history, atol=1e-8)
    assert (a.monitor_.iter, a.monitor_.converged) == (b.monitor_.iter, b.monitor_.converged)
    assert_array_equal(a.predict(X, lengths), b.predict(X, lengths))
    assert a.decode(X, lengths)[0] == pytest.approx(b.decode(X, lengths)[0], abs=1e-8)
    for call in "predict_proba", "score", "aic", "bic":
        assert_allclose(getattr(a, call)(X, lengths), getattr(b, call)(X, lengths), atol=1e-8)
    assert_array_equal(a.sample(30, 5)[0], b.sample(30, 5)[0])
    assert_allclose(a.get_stationary_distribution(), b.get_stationary_distribution(), atol=1e-8)
    assert pickle.loads(pickle.dumps(a)).score(X) == a.score(X)


@pytest.mark.parametrize("states", [2, 3, 4, 8, 40])
@pytest.mark.parametrize("steps", [3, 300])
def test_ties_fall_the_same_way(states, steps):
    for seed in range(10):
        random = np.random.default_rng(seed)
        counts = [random.integers(1, 3, shape) for shape in (states, (states, states), (states, 7))]
        parts = [part / part.sum(axis=-1, keepdims=True) for part in counts]
        a, b = (given(module, *parts).predict(X[:steps]) for module in (ours, theirs))
        assert_array_equal(a, b)


def test_an_unreachable_state_keeps_its_rows():
    model = given(ours, [1, 0], [[1, 0], [0.5, 0.5]], [[0.5, 0.5], [0.2, 0.8]]).fit(X % 2)
    for name in PARTS:
        assert_allclose(getattr(model, name).sum(axis=-1), 1)


@pytest.mark.parametrize("symbol", [-1, 2, 2**32])
@pytest.mark.parametrize("call", ["decode", "score", "predict_proba", "fit"])
def test_a_symbol_outside_the_alphabet(call, symbol):
    model = given(ours, [1], [[1]], [[0.5, 0.5]])
    model.n_features = 2
    with pytest.raises(ValueError, match=f"symbol {symbol} is outside"):
        getattr(model, call)([[0], [symbol]])


@pytest.mark.parametrize("row", [[0.5, 0.6], [1.5, -0.5], [np.nan, 1]])
@pytest.mark.parametrize("name", PARTS)
def test_bad_probabilities(name, row):
    model = given(ours, [1.0, 0], np.eye(2), np.eye(2))
    model.score([[0]])
    getattr(model, name)[...] = row
    with pytest.raises(ValueError, match=f"{name} must sum to 1"):
        model.score([[0]])


def test_other_models_pass_through():
    assert ours.COVARIANCE_TYPES is theirs.COVARIANCE_TYPES


def test_a_hook_is_not_silently_ignored():
    with pytest.raises(TypeError, match="_do_mstep"):
        type("Mine", (ours.CategoricalHMM,), {"_do_mstep": print})
