"""Generalized instances with backtracking (Zhang 2013).

Each class is split into small clusters, whose centroids are its generalized instances. A search
finds the k1 nearest of those, and then goes back to their members for the k2 nearest rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._model import Model
from pykernel._sparse import Csr
from pykernel._stored import stored_integers
from pykernel._types import Classes, Floats, Indices, Integers, MatrixLike, SparseMatrix
from pykernel.neighbors.ids import require_width

if TYPE_CHECKING:
    from pykernel._container import State

MAX_WIDTH = 1 << 26

# These trade time against recall, and are set by judgement. docs/benchmarks.md shows the result.
NEIGHBORS = 10  # of a row, in its class's graph
BLOCK = 1000  # rows: a graph's cost grows as their square, so larger classes are first halved
CLUSTERS_A_BLOCK = 10  # at the least
POWER_ITERATIONS = 6
ROOT_PER_CLUSTER = 5  # the root of the number of rows, over a cluster's size
K1_FOR_ONE_TERM = 80  # k1 is this, over the root of the terms in a row
LEAST_K1 = 3
MOST_K1 = 16


def usual_size(n_rows: int) -> int:
    """A query reads rows / size centroids and k1 · size rows, which balance at a root."""
    return max(round(math.sqrt(n_rows) / ROOT_PER_CLUSTER), 2)


def usual_k1(rows: Csr) -> int:
    """The fewer terms a row has, the less a centroid tells of it, and the cheaper it is to read."""
    k1 = round(K1_FOR_ONE_TERM * math.sqrt(rows.height / max(len(rows.indices), 1)))
    return min(max(k1, LEAST_K1), MOST_K1)


def cluster_classes(rows: Csr, classes: Classes, size: int, n_jobs: int | None) -> Indices:
    """Each row's cluster, by CHAMELEON within its class. None has more than `size` rows."""
    from pykernel.cluster import merging
    from pykernel.cluster.neighbor_graph import cosine_graph

    clusters = np.empty(rows.height, np.intp)
    n_clusters = 0
    for members, matrix in _blocks(rows, classes, max(BLOCK, CLUSTERS_A_BLOCK * size)):
        graph = cosine_graph(matrix, NEIGHBORS, n_jobs)
        parts = merging.split(graph, max(size // 2, 1), 0)
        merges = merging.merge(graph, parts, merging.by_inner_edges(2, math.inf), size)
        found = merging.components(int(parts.max()) + 1, merges)[parts]
        clusters[members] = n_clusters + found
        n_clusters += int(found.max()) + 1
    return clusters


def _blocks(rows: Csr, classes: Classes, limit: int) -> Iterator[tuple[Indices, SparseMatrix]]:
    """Groups of at most `limit` similar rows of one class: their numbers, and their matrix."""
    whole = rows.to_matrix()
    by_class = np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes)))
    pending = by_class[::-1]
    while pending:
        members = pending.pop()
        if len(members) > limit:
            pending += np.array_split(members[_across_main_axis(whole[members])], 2)
        elif len(members):
            yield members, whole[members]


def _across_main_axis(matrix: SparseMatrix) -> Indices:
    """The rows, in order along the direction in which they differ most, by power iteration."""
    inverse_lengths = Csr.of(matrix).inverse_lengths().astype(matrix.dtype)
    projections = np.random.default_rng(0).random(matrix.shape[0])
    for _ in range(POWER_ITERATIONS):
        centred = (projections - projections.mean()).astype(matrix.dtype)
        axis = matrix.T @ (centred * inverse_lengths)
        projections = (matrix @ axis) * inverse_lengths
        projections /= np.abs(projections).max() or 1
    return np.argsort(projections, kind="stable")


class InstanceIndex(Model):
    """Searches as CosineIndex does, but only in the `k1` clusters whose centroids are nearest.

    The members are stored by cluster. If row 1 is one cluster, and rows 0 and 2 another, then

        members  row 1, row 0, row 2        ids  1 0 2        bounds  0 1 3
    """

    def __init__(
        self, centroids: Csr, members: Csr, ids: Integers, bounds: Integers, k1: int
    ) -> None:
        if members.width > MAX_WIDTH:
            raise ValueError(f"GIS takes at most {MAX_WIDTH:,} columns")
        self.k1 = k1
        self.shape = (members.height, members.width)
        self.n_instances = centroids.height
        self._core = _arrays.GroupedIndex(centroids, members, bounds)
        self.capsule = self._core.capsule
        self.ids = ids.astype(np.int64, copy=False)
        self._bounds = bounds

    @classmethod
    def of(cls, rows: Csr, clusters: Indices, k1: int) -> Self:
        """A row whose cluster is negative is left out."""
        from scipy.sparse import csr_array

        ids = np.argsort(clusters, kind="stable")
        ids = ids[clusters[ids] >= 0]
        _, sizes = np.unique(clusters[ids], return_counts=True)
        bounds = np.concatenate([[0], np.cumsum(sizes)])

        matrix = rows.to_matrix()
        scales = rows.inverse_lengths()[ids].astype(matrix.dtype)
        membership = csr_array((scales, ids, bounds), (len(sizes), rows.height))
        return cls(Csr.of(membership @ matrix), Csr.of(matrix[ids]), ids, bounds, k1)

    def search(
        self, queries: MatrixLike | Csr, k: int, n_jobs: int | None, k1: int | None = None
    ) -> tuple[Floats, NDArray[np.int64]]:
        rows = Csr.of(queries)
        require_width(rows.width, self.shape[1])
        k1 = min(require_count("k1", self.k1 if k1 is None else k1), self.n_instances)
        k2 = min(require_count("k2", k), self.shape[0])
        similarities, places = self._core.search(rows, k1, k2, _core.thread_count(n_jobs))
        return similarities, self.ids[places]

    def columns_of(self, row: int) -> Integers:
        """The columns where a row is not zero."""
        (place,) = np.flatnonzero(self.ids == row)
        return self._core.columns(int(place))

    def _state(self) -> State:
        centroids, members = self._core.rows()
        width = self.shape[1]
        return {
            "centroids": Csr(*centroids, width).to_state(),
            "members": Csr(*members, width).to_state(),
            "ids": self.ids,
            "bounds": self._bounds,
            "width": width,
            "k1": self.k1,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(
            centroids=Csr.from_state(state["centroids"], state["width"]),
            members=Csr.from_state(state["members"], state["width"]),
            ids=stored_integers(state, "ids"),
            bounds=stored_integers(state, "bounds"),
            k1=state["k1"],
        )

    def __reduce__(self) -> tuple[Callable[[State], Self], tuple[State]]:
        return self._from_state, (self._state(),)
