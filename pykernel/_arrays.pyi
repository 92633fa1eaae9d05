from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Rows
from pykernel.sequence.lattice import Scores
from pykernel.sequence.training import Settings

_Doubles: TypeAlias = NDArray[np.float64]
_Floats: TypeAlias = NDArray[np.float32]
_Csr: TypeAlias = tuple[NDArray[Any], NDArray[Any], _Floats]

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
def tally(
    similarities: _Floats,
    ids: NDArray[np.int64],
    classes: NDArray[np.int32],
    prior: _Doubles,
    weighted: bool,
    calibration: tuple[float, ...],
    /,
) -> _Doubles: ...
def dot_products(queries: Rows, rows: Rows, ids: NDArray[np.int64], jobs: int, /) -> _Doubles: ...
def partition_graph(
    adjacency: Rows, count: int, imbalance: float, seed: int, /
) -> NDArray[np.int32]: ...
def split_graph(
    adjacency: Rows, max_size: int, imbalance: float, seed: int, /
) -> NDArray[np.int32]: ...

class GroupedIndex:
    def __init__(self, centroids: Rows, members: Rows, bounds: NDArray[Any], /) -> None: ...
    def search(
        self, queries: Rows, groups: int, k: int, jobs: int, /
    ) -> tuple[_Floats, NDArray[np.int64]]: ...
    def rows(self) -> tuple[_Csr, _Csr]: ...
    def columns(self, member: int, /) -> NDArray[np.int32]: ...

class CosineIndex:
    def __init__(self, rows: Rows, by_product: bool, /) -> None: ...
    def search(self, queries: Rows, k: int, jobs: int, /) -> tuple[_Floats, NDArray[np.int64]]: ...
    def rows(self) -> _Csr: ...
    def columns(self, row: int, /) -> NDArray[np.int32]: ...
