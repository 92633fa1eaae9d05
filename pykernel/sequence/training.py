"""Training a linear-chain CRF on numbered features and labels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._sparse import Rows


class CRFWeights(NamedTuple):
    emissions: NDArray[np.float32]  # (features, labels)
    transitions: NDArray[np.float64]  # laid out as `allowed`


def train_crf(
    features: Rows,
    tags: NDArray[np.integer],
    lengths: NDArray[np.integer],
    allowed: NDArray[np.bool_],
    *,
    c2: float,
    max_iterations: int,
    tolerance: float,
    n_jobs: int | None = 1,
    progress: Callable[[int, float], object] | None = None,
) -> CRFWeights:
    """Minimise -log likelihood + c2 · |weights|² by L-BFGS.

    `features` and `tags` have one row a step. `allowed` is (labels + 1, labels + 1), indexed
    [from, to]; its last label stands before and after each sequence. Training stops when ten
    iterations gain less than `tolerance` of the objective. `progress(iteration, objective)` is
    called after each.
    """
    limit = require_count("max_iterations", max_iterations)
    jobs = _core.thread_count(n_jobs)
    return CRFWeights(
        *_arrays.train_crf(features, tags, lengths, allowed, c2, limit, tolerance, jobs, progress)
    )
