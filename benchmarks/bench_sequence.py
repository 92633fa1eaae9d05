"""The lattice, and the HMM drop-in, beside hmmlearn."""

import logging

import numpy as np
import pytest
from hmmlearn import _hmmc, hmm

from benchmarks.baselines import sequence as plain
from pykernel import sequence
from pykernel.compat.hmmlearn import hmm as our_hmm

SHAPES = {"one sequence": None, "sequences of 40": 40}


def hmmlearn_viterbi(parts, transitions, start):
    return lambda: [_hmmc.viterbi(start, transitions, emissions) for emissions in parts]


def hmmlearn_forward_backward(parts, transitions, start):
    """Its faster, scaling mode, given the probabilities ready-made."""
    given = [np.exp(emissions) for emissions in parts]

    def run():
        for odds in given:
            _, _, scales = _hmmc.forward_scaling(start, transitions, odds)
            _hmmc.backward_scaling(start, transitions, odds, scales)

    return run


@pytest.mark.parametrize("tool", ["pykernel", "hmmlearn", "plain Python"])
@pytest.mark.parametrize(
    ("labels", "shape"),
    [*((labels, "one sequence") for labels in (4, 16, 64, 256)), (4, "sequences of 40")],
)
@pytest.mark.parametrize("kernel", ["viterbi", "forward_backward"])
def test_lattice(measure, kernel, labels, shape, tool):
    random = np.random.default_rng(0)
    steps = 80 if tool == "plain Python" else 10_000
    length = SHAPES[shape] or steps
    emissions = random.normal(size=(steps, labels))
    parts, odds = np.split(emissions, steps // length), random.dirichlet(np.ones(labels), labels)
    transitions, lengths = np.log(odds), np.full(len(parts), length)
    peer = hmmlearn_viterbi if kernel == "viterbi" else hmmlearn_forward_backward
    lists = [(part.tolist(), transitions.tolist()) for part in parts]
    run = {
        "pykernel": lambda: getattr(sequence, kernel)(emissions, transitions, lengths=lengths),
        "hmmlearn": peer(parts, odds, np.full(labels, 1 / labels)),
        "plain Python": lambda: [getattr(plain, kernel)(*scores) for scores in lists],
    }[tool]
    rounds = 3 if tool == "plain Python" or labels > 64 else 21
    measure(
        "lattice", f"`{kernel}`, {labels} labels, {shape}", tool, run, units=steps, rounds=rounds
    )


@pytest.mark.parametrize("tool", ["pykernel", "hmmlearn"])
@pytest.mark.parametrize(
    ("states", "shape"), [(4, "one sequence"), (16, "sequences of 40"), (16, "40 steps alone")]
)
@pytest.mark.parametrize("call", ["decode", "predict_proba", "fit"])
def test_categorical_hmm(measure, caplog, call, states, shape, tool):
    caplog.set_level(logging.ERROR, "hmmlearn")
    steps = 40_000 if shape in SHAPES else 40
    X = np.random.default_rng(0).zipf(1.2, (steps, 1)) % 1000
    lengths = [40] * (steps // 40) if SHAPES.get(shape) else None

    def fit(module=our_hmm if tool == "pykernel" else hmm):
        options = {"n_iter": 10, "tol": -np.inf, "random_state": 0, "implementation": "scaling"}
        return module.CategoricalHMM(states, n_features=1000, **options).fit(X, lengths)

    model = fit()
    run = fit if call == "fit" else lambda: getattr(model, call)(X, lengths)
    rounds = 7 if steps > 40 else 101
    measure("hmmlearn", f"`{call}`, {states} states, {shape}", tool, run, rounds=rounds)
    if tool == "pykernel" and steps > 40:
        theirs = fit(hmm)
        np.testing.assert_allclose(
            model.predict_proba(X, lengths), theirs.predict_proba(X, lengths), atol=1e-8
        )
