from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Rows
from pykernel.sequence.lattice import Scores
from pykernel.sequence.training import Settings

_Doubles: TypeAlias = NDArray[np.float64]
_Floats: TypeAlias = NDArray[np.float32]

def validate(rows: Rows, /) -> None: ...
def viterbi(
    scores: Scores, highest_wins: bool, jobs: int, /
) -> tuple[NDArray[np.int32], _Doubles]: ...
def best_paths(scores: Scores, count: int, /) -> list[tuple[list[int], float]]: ...
def forward_backward(
    scores: Scores, wants_marginals: bool, jobs: int, /
) -> tuple[NDArray[Any], _Doubles]: ...
def expected_counts(scores: Scores, /) -> tuple[_Doubles, _Doubles, _Doubles, _Doubles]: ...
def largest_error(probabilities: NDArray[Any], /) -> float: ...
def reestimate(
    counts: NDArray[Any], old: NDArray[Any], extra: float, keep_zeros: bool, /
) -> NDArray[np.float64]:
    """The result may take the memory of `counts`."""

def train_crf(
    features: Rows,
    tags: NDArray[np.integer],
    lengths: NDArray[np.integer],
    pairs: Rows | None,
    transitions: NDArray[np.integer],
    settings: Settings,
    jobs: int,
    progress: Callable[..., object] | None,
    /,
) -> tuple[_Floats, _Doubles]: ...
def train_svm(
    features: Rows,
    labels: NDArray[np.int32],
    emphasis: _Floats,
    duals: _Floats,
    cost: float,
    tolerance: float,
    max_epochs: int,
    jobs: int,
    /,
) -> _Floats: ...

class CosineIndex:
    def __init__(self, rows: Rows, /) -> None: ...
    def search(self, queries: Rows, k: int, jobs: int, /) -> tuple[_Floats, NDArray[np.int64]]: ...
    def rows(self) -> tuple[NDArray[Any], NDArray[Any], _Floats]: ...
