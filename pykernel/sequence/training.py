"""Training a linear-chain CRF on numbered features and labels."""

from collections.abc import Callable
from typing import NamedTuple

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._sparse import Csr, CsrPattern
from pykernel._types import Doubles, Floats, Integers

# A transition's kinds.
FORBIDDEN = _core.Transition.FORBIDDEN  # its score is -inf
LEARNT = _core.Transition.LEARNT
ZERO = _core.Transition.ZERO  # allowed, but its score stays 0


class Settings(NamedTuple):
    """L-BFGS minimises -log likelihood + c1 · Σ |weight| + c2 · Σ weight²."""

    max_iterations: int
    c1: float = 0
    c2: float = 0
    # It stops when `period` iterations gain less than `tolerance` of the objective, or when the
    # gradient is shorter than `epsilon` times the weights.
    tolerance: float = 1e-5
    period: int = 10
    epsilon: float = 1e-5
    memory: int = 6  # the past steps from which L-BFGS estimates the curvature
    # The averaged perceptron instead. It stops when its share of mistakes is below `epsilon`.
    perceptron: bool = False
    n_jobs: int | None = 1


class Iteration(NamedTuple):
    """What the trainer reports after each iteration."""

    number: int
    objective: float
    weight_norm: float
    gradient_norm: float
    active: int  # weights that are not zero
    trials: int  # of the line search
    step: float  # that the line search took


Watcher = Callable[[Iteration], object]
Progress = Callable[[int, float], object]


def watching(progress: Progress | None) -> Watcher | None:
    """For a user's `progress(iteration, objective)`."""
    if not progress:
        return None
    return lambda iteration: progress(iteration.number, iteration.objective)


def train_crf(
    features: Csr | CsrPattern,
    tags: Integers,
    lengths: Integers,
    pairs: CsrPattern | None,
    transitions: Integers,
    settings: Settings,
    watcher: Watcher | None,
) -> tuple[Floats, Doubles]:
    """A weight for each of the `pairs`, and a score for each of the `transitions`.

    `features` and `tags` have one row a step. `pairs` lists the labels for which each feature has
    a weight; None is all. `transitions` gives the kind of each, (labels + 1)² indexed [from, to];
    the last label stands before and after each sequence.
    """
    require_count("max_iterations", settings.max_iterations)

    jobs = _core.thread_count(settings.n_jobs)
    report = (lambda *figures: watcher(Iteration(*figures))) if watcher else None
    return _arrays.train_crf(features, tags, lengths, pairs, transitions, settings, jobs, report)
