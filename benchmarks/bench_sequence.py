import numpy as np
import pytest
from hmmlearn import _hmmc

from benchmarks.baselines import sequence as plain
from pykernel import sequence


def hmmlearn_viterbi(emissions, transitions, start):
    return lambda: _hmmc.viterbi(start, transitions, emissions)


def hmmlearn_forward_backward(emissions, transitions, start):
    """Its faster, scaling mode, given the probabilities ready-made."""
    odds = np.exp(emissions)

    def run():
        _, _, scales = _hmmc.forward_scaling(start, transitions, odds)
        _hmmc.backward_scaling(start, transitions, odds, scales)

    return run


@pytest.mark.parametrize("tool", ["pykernel", "hmmlearn", "plain Python"])
@pytest.mark.parametrize("labels", [4, 16, 64])
@pytest.mark.parametrize("kernel", ["viterbi", "forward_backward"])
def test_lattice(measure, kernel, labels, tool):
    random = np.random.default_rng(0)
    steps = (2_000 if tool == "plain Python" else 80_000) // labels
    emissions = random.normal(size=(steps, labels))
    transitions = random.dirichlet(np.ones(labels), labels)
    if tool == "hmmlearn":
        peer = hmmlearn_viterbi if kernel == "viterbi" else hmmlearn_forward_backward
        run = peer(emissions, transitions, np.full(labels, 1 / labels))
    else:
        scores = emissions, np.log(transitions)
        if tool == "plain Python":
            scores = [array.tolist() for array in scores]
        function = getattr(sequence if tool == "pykernel" else plain, kernel)

        def run():
            function(*scores)

    measure("lattice", f"`{kernel}`, {labels} labels", tool, run, units=steps, rounds=15)
