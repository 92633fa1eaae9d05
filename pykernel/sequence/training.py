"""Training a linear-chain CRF on numbered features and labels."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._sparse import Csr, CsrPattern

FORBIDDEN, LEARNT, ZERO = range(3)  # a transition's kinds, as in csrc/core/sequence/crf_trainer.hpp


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
    memory: int = 6
    # The averaged perceptron instead. It stops when its share of mistakes is below `epsilon`.
    perceptron: bool = False
    n_jobs: int | None = 1


class Iteration(NamedTuple):
    number: int
    objective: float
    weight_norm: float
    gradient_norm: float
    active: int  # weights that are not zero
    trials: int
    step: float


Watcher = Callable[[Iteration], object]


def watching(progress: Callable[[int, float], object] | None) -> Watcher | None:
    """For a user's `progress(iteration, objective)`."""
    return progress and (lambda at: progress(at.number, at.objective))


def train_crf(
    features: Csr | CsrPattern,
    tags: NDArray[np.integer],
    lengths: NDArray[np.integer],
    pairs: CsrPattern | None,
    transitions: NDArray[np.integer],
    settings: Settings,
    watcher: Watcher | None,
) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """A weight for each of the `pairs`, and a score for each of the `transitions`.

    `features` and `tags` have one row a step. `pairs` lists the labels for which each feature has
    a weight; None is all. `transitions` gives the kind of each, (labels + 1)² indexed [from, to];
    the last label stands before and after each sequence.
    """
    require_count("max_iterations", settings.max_iterations)

    def report(*figures: Any) -> None:
        if watcher:
            watcher(Iteration(*figures))

    jobs = _core.thread_count(settings.n_jobs)
    return _arrays.train_crf(
        features, tags, lengths, pairs, transitions, settings, jobs, report if watcher else None
    )
