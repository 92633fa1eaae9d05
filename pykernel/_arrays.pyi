from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Rows

_Doubles: TypeAlias = NDArray[np.float64]
_Floats: TypeAlias = NDArray[np.float32]

def validate(rows: Rows, /) -> None: ...
def viterbi(
    emissions: _Doubles | _Floats,
    transitions: _Doubles,
    start: _Doubles | None,
    end: _Doubles | None,
    lengths: NDArray[np.int64],
    /,
) -> tuple[NDArray[np.int32], _Doubles]: ...
def forward_backward(
    emissions: _Doubles | _Floats,
    transitions: _Doubles,
    start: _Doubles | None,
    end: _Doubles | None,
    lengths: NDArray[np.int64],
    /,
) -> tuple[_Doubles | _Floats, _Doubles]: ...
def train_crf(
    features: Rows,
    tags: NDArray[np.integer],
    lengths: NDArray[np.integer],
    allowed: NDArray[np.bool_],
    c2: float,
    max_iterations: int,
    tolerance: float,
    jobs: int,
    progress: Callable[[int, float], object] | None,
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
