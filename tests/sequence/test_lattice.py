"""Viterbi and forward-backward, against every path's score and against the textbook."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp

from benchmarks.baselines import sequence as plain
from pykernel.sequence import forward_backward, viterbi

KERNELS = [viterbi, forward_backward]


def random_scores(random, steps, labels, spread=2.0, forbidden=0.0):
    """Emissions, transitions, start and end. The path of all zeros is always allowed."""
    shapes = (steps, labels), (labels, labels), (labels,), (labels,)
    arrays = [random.normal(0, spread, shape) for shape in shapes]
    for array in arrays:
        array[..., 1:][random.random(array[..., 1:].shape) < forbidden] = -np.inf
    return arrays


def every_path(emissions, transitions, start, end):
    steps, labels = emissions.shape
    paths = np.array(list(itertools.product(range(labels), repeat=steps)))
    inner = emissions[range(steps), paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    return paths, start[paths[:, 0]] + inner + end[paths[:, -1]]


@pytest.mark.parametrize("forbidden", [0, 0.3])
@pytest.mark.parametrize("spread", [1, 40, 3000])
@pytest.mark.parametrize("labels", [1, 2, 3, 4, 5, 9])
def test_brute_force(labels, spread, forbidden):
    random = np.random.default_rng(labels)
    for steps in [1, 2, 3, 4] * 5:
        given = random_scores(random, steps, labels, spread, forbidden)
        paths, scores = every_path(*given)
        path, score = viterbi(*given)
        assert_array_equal(path, paths[scores.argmax()])
        assert score == pytest.approx(scores.max())

        marginals, log_z = forward_backward(*given)
        assert log_z == pytest.approx(logsumexp(scores), rel=1e-12, abs=1e-12)
        shares = np.exp(scores - log_z)
        expected = [np.bincount(column, shares, labels) for column in paths.T]
        assert_allclose(marginals, expected, atol=1e-10)


@pytest.mark.parametrize("labels", [2, 4, 7, 16, 22, 35])
def test_long_sequences_match_the_textbook(labels):
    emissions, transitions, *_ = random_scores(np.random.default_rng(0), 150, labels, 3, 0.1)
    lists = emissions.tolist(), transitions.tolist()
    path, score = viterbi(emissions, transitions)
    assert (path.tolist(), score) == plain.viterbi(*lists)
    for ours, expected in zip(
        forward_backward(emissions, transitions), plain.forward_backward(*lists), strict=True
    ):
        assert_allclose(ours, expected, atol=1e-9)


@pytest.mark.parametrize("forbidden", [0, 0.5, 0.98])
@pytest.mark.parametrize("spread", [0.1, 3, 300])
@pytest.mark.parametrize("labels", [37, 64, 130])
def test_passing_over_labels_changes_no_path(labels, spread, forbidden):
    random = np.random.default_rng(labels)
    transitions = random_scores(random, 1, labels, 1, forbidden)[1].round(1)
    transitions[:, -1] = -np.inf
    emissions = random_scores(random, 40, labels, spread, forbidden / 2)[0].round(1)
    path, score = viterbi(emissions, transitions)
    assert (path.tolist(), score) == plain.viterbi(emissions.tolist(), transitions.tolist())


@pytest.mark.parametrize("labels", [2, 4, 6, 20, 40])
def test_ties_go_to_the_lowest_label(labels):
    random = np.random.default_rng(1)
    emissions, transitions = (random.integers(0, 2, (n, labels)) for n in (700, labels))
    expected, _ = plain.viterbi(emissions.tolist(), transitions.tolist())
    assert viterbi(emissions, transitions)[0].tolist() == expected


@pytest.mark.parametrize("labels", [3, 4, 16])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_batch_is_its_sequences(kernel, labels):
    random = np.random.default_rng(2)
    lengths = [5, 0, 1, 40, 40, 0, *random.integers(1, 30, 40)]
    emissions, *rest = random_scores(random, sum(lengths), labels, forbidden=0.2)
    emissions[50:53] *= 900  # beyond scaling, amid sequences that are not
    each = [kernel(part, *rest) for part in np.split(emissions, np.cumsum(lengths)[:-1])]
    by_step, scores = kernel(emissions, *rest, lengths=lengths)
    assert_allclose(by_step, np.concatenate([steps for steps, _ in each]), atol=1e-12)
    assert_allclose(scores, [score for _, score in each], rtol=1e-12)


def test_float32_and_any_layout():
    emissions, *rest = random_scores(np.random.default_rng(3), 50, 5)
    expected, _ = forward_backward(emissions, *rest)
    single, _ = forward_backward(emissions.astype(np.float32), *rest)
    assert single.dtype == np.float32
    assert_allclose(single, expected, atol=1e-5)
    emissions.flags.writeable = False
    assert_array_equal(forward_backward(np.asfortranarray(emissions), *rest)[0], expected)


def test_extreme_scores_give_finite_marginals():
    marginals, log_z = forward_backward([[1e4, 0], [0, 1e4]], [[0, -np.inf], [0, 0]])
    assert_allclose(marginals, 0.5)
    assert log_z == pytest.approx(1e4 + np.log(2))


def test_a_hundred_thousand_steps():
    marginals, log_z = forward_backward(*random_scores(np.random.default_rng(4), 100_000, 4, 8))
    assert_allclose(marginals.sum(axis=1), 1)
    assert np.isfinite(log_z)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"emissions": [[0, np.nan]]}, "NaN"),
        ({"emissions": [[0, np.inf]]}, r"\+inf"),
        ({"emissions": [0, 0]}, r"\(steps, labels\)"),
        ({"emissions": [["a", "b"]]}, "real numbers"),
        ({"emissions": [[-np.inf, -np.inf]]}, "no path"),
        ({"emissions": np.full((3, 2), 1e308)}, "overflow"),
        ({"emissions": np.zeros((1, 0)), "transitions": np.zeros((0, 0))}, "at least one label"),
        ({"transitions": np.zeros((2, 3))}, r"\(labels, labels\)"),
        ({"transitions": np.full((2, 2), np.nan)}, "NaN"),
        ({"start": [0]}, "one score a label"),
        ({"lengths": [2]}, "sum to the step count"),
        ({"lengths": [2, -1]}, "not be negative"),
        ({"lengths": [0.5, 0.5]}, "integers"),
    ],
)
def test_bad_input(kernel, change, message):
    with pytest.raises(ValueError, match=message):
        kernel(**{"emissions": [[0, 0]], "transitions": np.zeros((2, 2))} | change)
