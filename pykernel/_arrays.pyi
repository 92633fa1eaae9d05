from collections.abc import Callable
from types import CapsuleType
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel._sparse import Csr, CsrPattern
from pykernel._types import Classes, Doubles, Floats, Integers, Reals
from pykernel.sequence.lattice import Scores
from pykernel.sequence.training import Settings

type _Layout = tuple[NDArray[np.uint8], ...]
type _CsrCopy = tuple[NDArray[np.int64], NDArray[np.int32], Floats]  # indptr, indices, data
type _Neighbors = tuple[Floats, NDArray[np.int64]]  # similarities, ids

def validate(indptr: Integers, indices: Integers, width: int, /) -> None: ...
def viterbi(scores: Scores, highest_wins: bool, jobs: int, /) -> tuple[Classes, Doubles]: ...
def best_paths(scores: Scores, count: int, /) -> list[tuple[list[int], float]]: ...
def forward_backward(
    scores: Scores, wants_marginals: bool, jobs: int, /
) -> tuple[Reals, Doubles]: ...
def expected_counts(scores: Scores, /) -> tuple[Doubles, Doubles, Doubles, Doubles]: ...
def largest_error(probabilities: Reals, /) -> float: ...
def reestimate(counts: Reals, old: Reals, extra: float, keep_zeros: bool, /) -> Doubles:
    """The result may take the memory of `counts`."""

def train_crf(
    features: Csr | CsrPattern,
    tags: Integers,
    lengths: Integers,
    pairs: CsrPattern | None,
    transitions: Integers,
    settings: Settings,
    jobs: int,
    progress: Callable[[int, float, float, float, int, int, float], object] | None,
    /,
) -> tuple[Floats, Doubles]: ...
def train_svm(
    features: Csr,
    labels: Classes,
    row_weights: Floats,
    feature_scale: Floats,
    duals: Floats,
    cost: float,
    tolerance: float,
    max_epochs: int,
    jobs: int,
    /,
) -> Floats: ...
def tally(
    similarities: Floats,
    ids: NDArray[np.int64],
    classes: Classes,
    prior: Doubles,
    weighted: bool,
    /,
) -> Doubles: ...
def dot_products(queries: Csr, rows: Csr, ids: Integers, jobs: int, /) -> Doubles: ...
def partition_graph(
    adjacency: Csr, count: int, imbalance: float, seed: int, /
) -> NDArray[np.int32]: ...
def split_graph(
    adjacency: Csr, max_size: int, imbalance: float, seed: int, /
) -> NDArray[np.int32]: ...

@final
class GroupedIndex:
    def __init__(self, centroids: Csr, members: Csr, bounds: Integers, /) -> None: ...
    def search(self, queries: Csr, groups: int, k: int, jobs: int, /) -> _Neighbors: ...
    def rows(self) -> tuple[_CsrCopy, _CsrCopy]: ...
    def capsule(self) -> CapsuleType: ...
    def columns(self, member: int, /) -> NDArray[np.int32]: ...

@final
class CosineIndex:
    def __init__(
        self, rows: Csr, ids: NDArray[np.int64], next_id: int, by_product: bool, layout: _Layout, /
    ) -> None: ...
    def search(self, queries: Csr, k: int, jobs: int, /) -> _Neighbors: ...
    def add(self, rows: Csr, /) -> int: ...
    def remove(self, ids: NDArray[np.int64], /) -> None: ...
    def snapshot(self) -> tuple[_CsrCopy, NDArray[np.int64], int, _Layout]: ...
    def size(self) -> int: ...
    def capsule(self) -> CapsuleType: ...
    def columns(self, row: int, /) -> NDArray[np.int32]: ...

def similar_pairs(
    queries: Csr | None, rows: Csr, threshold: float, by_product: bool, most: int, jobs: int, /
) -> _CsrCopy: ...
def gaussian_log_densities(
    points: ArrayLike, means: ArrayLike, whiteners: ArrayLike, constants: ArrayLike, /
) -> NDArray[np.float64]: ...
def count_documents(
    pattern: CsrPattern,
    values: ArrayLike,
    classes: ArrayLike,
    order: ArrayLike,
    table: NDArray[np.int32],
    /,
) -> None: ...
