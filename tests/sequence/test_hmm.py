"""The HMM, against the enumeration of every path."""

import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pykernel as pk
from pykernel.sequence import HMM


def random_hmm(states, symbols=4, **options):
    draw = np.random.default_rng(states).dirichlet
    ones = np.ones(states)
    parts = draw(ones), draw(ones, states), draw(np.ones(symbols), states)
    return HMM.from_probabilities(*parts, **options)


def joint(hmm, symbols):
    """Every path, and the probability of it together with the symbols."""
    paths = np.array(list(itertools.product(hmm.states_, repeat=len(symbols))))
    moves = hmm.transitions_[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, hmm.start_[paths[:, 0]] * moves * hmm.emissions_[paths, symbols].prod(axis=1)


SEQUENCES = [[0], [1, 3], [2, 0, 3, 1], [3, 2, 1]]


@pytest.mark.parametrize("states", [1, 2, 4, 5])
def test_inference_matches_enumeration(states):
    hmm = random_hmm(states)
    found = hmm.predict(SEQUENCES), hmm.predict_proba(SEQUENCES), hmm.log_likelihood(SEQUENCES)
    for symbols, path, posteriors, score in zip(SEQUENCES, *found, strict=True):
        paths, shares = joint(hmm, symbols)
        assert path == paths[shares.argmax()].tolist() == hmm.predict([symbols])[0]
        assert score == pytest.approx(np.log(shares.sum()))
        assert_allclose(posteriors, [np.bincount(at, shares / shares.sum()) for at in paths.T])


@pytest.mark.parametrize("states", [2, 4, 5])
def test_a_step_of_baum_welch_matches_enumeration(states):
    hmm = random_hmm(states, smoothing=0, max_iterations=1)
    start, moves, emitted = np.zeros(states), np.zeros((states, states)), np.zeros((states, 4))
    for symbols in SEQUENCES:
        paths, shares = joint(hmm, symbols)
        shares = shares[:, None] / shares.sum()
        np.add.at(start, paths[:, :1], shares)
        np.add.at(moves, (paths[:, :-1], paths[:, 1:]), shares)
        np.add.at(emitted, (paths, symbols), shares)
    hmm.refine(SEQUENCES)
    found = hmm.start_, hmm.transitions_, hmm.emissions_
    for part, counts in zip(found, (start, moves, emitted), strict=True):
        assert_allclose(part, counts / counts.sum(axis=-1, keepdims=True))


def test_baum_welch_finds_two_regimes():
    random = np.random.default_rng(0)
    states = np.repeat(np.arange(60) % 2, 25)
    hmm = HMM(2, smoothing=0).fit([random.integers(3, size=len(states)) + 2 * states])
    assert (np.diff(hmm.log_likelihoods_) > -1e-9).all()
    assert_allclose(np.diag(hmm.transitions_), 0.96, atol=0.01)


def test_counting():
    hmm = HMM(smoothing=1).fit(["ab", "", "b"], ["XY", "", "Y"])
    assert (hmm.states_, hmm.symbols_) == (["X", "Y"], ["a", "b"])
    assert_allclose(hmm.transitions_, [[1 / 3, 2 / 3], [1 / 2, 1 / 2]])
    assert_allclose(hmm.emissions_, [[2 / 4, 1 / 4, 1 / 4], [1 / 5, 3 / 5, 1 / 5]])
    assert hmm.predict(["a?", ""]) == [["X", "Y"], []]


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_an_unreachable_state_keeps_its_rows(smoothing):
    parts = [1, 0], [[1, 0], [0.5, 0.5]], [[0.5, 0.5], [0.2, 0.8]]
    hmm = HMM.from_probabilities(*parts, smoothing=smoothing).refine([[0, 1, 1]])
    for part in hmm.start_, hmm.transitions_, hmm.emissions_:
        assert_allclose(part.sum(axis=-1), 1)


@pytest.mark.parametrize("symbol", [-1, 4, 2**32])
@pytest.mark.parametrize("call", ["predict", "predict_proba", "log_likelihood", "refine"])
def test_a_symbol_outside_the_alphabet(call, symbol):
    with pytest.raises(ValueError, match=f"symbol {symbol} is outside"):
        getattr(random_hmm(2), call)([[0, symbol]])


def test_a_sequence_that_cannot_be_emitted():
    hmm = HMM.from_probabilities([1], [[1]], [[1, 0]])
    assert hmm.log_likelihood([[0], [1]]).tolist() == [0, -np.inf]
    with pytest.raises(ValueError, match="sequence 1 has no path"):
        hmm.predict([[0], [1]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "nothing to train on"),
        (([0, 1], [0, 1]), "wrap it in a list"),
        (([[0, 1]], [[0]]), "one state for each"),
        (([[0.5]], [[0]]), "all integers or all str"),
        (([[2**40]], [[0]]), "at most"),
        (([[0]],), "n_states"),
    ],
)
def test_bad_sequences(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        HMM().fit(*arguments)


def test_saving_and_pickling(tmp_path):
    hmm = HMM().fit(["北京欢迎你", "我爱北京"], ["BEBES", "SSBE"])
    hmm.save(tmp_path / "hmm.pk")
    for copy in pk.load(tmp_path / "hmm.pk"), pickle.loads(pickle.dumps(hmm)):
        assert copy.predict(["你爱南京"]) == hmm.predict(["你爱南京"])
        assert copy.score(["你爱南京"]) == hmm.score(["你爱南京"])
