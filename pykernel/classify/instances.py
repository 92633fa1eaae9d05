"""Generalized instances: each class's small clusters, whose centroids a search tries first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._sparse import Csr
from pykernel.neighbors.cosine import require_width

NEIGHBORS = 10  # of a row, in its class's graph
MAX_WIDTH = 1 << 26
BLOCK = 1000  # rows: a graph's cost grows as their square, so larger classes are first halved
POWER_ITERATIONS = 6


def usual_size(n_rows: int) -> int:
    """A query reads rows / size centroids and k1 · size rows, which balance at a root."""
    return max(round(math.sqrt(n_rows) / 5), 2)


def usual_k1(rows: Csr) -> int:
    """The fewer terms a row has, the less a centroid tells of it, and the cheaper it is to read."""
    return min(max(round(80 * math.sqrt(rows.height / max(len(rows.indices), 1))), 3), 16)


def cluster_classes(
    rows: Csr, classes: NDArray[np.int32], size: int, n_jobs: int | None
) -> NDArray[np.intp]:
    """Each row's cluster, by CHAMELEON within its class. None has more than `size` rows."""
    from pykernel.cluster import merging
    from pykernel.cluster.neighbor_graph import cosine_graph

    clusters = np.empty(rows.height, np.intp)
    used = 0
    for members, matrix in _blocks(rows, classes, max(BLOCK, 10 * size)):
        graph = cosine_graph(matrix, NEIGHBORS, n_jobs)
        parts = merging.split(graph, max(size // 2, 1), 0)
        merges = merging.merge(graph, parts, merging.by_inner_edges(2, math.inf), size)
        found = merging.components(int(parts.max()) + 1, merges)[parts]
        clusters[members] = used + found
        used += int(found.max()) + 1
    return clusters


def _blocks(
    rows: Csr, classes: NDArray[np.int32], limit: int
) -> Iterator[tuple[NDArray[np.intp], Any]]:
    """Groups of at most `limit` similar rows of one class: their numbers, and their matrix."""
    whole = rows.to_matrix()
    pending = np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes)))[::-1]
    while pending:
        members = pending.pop()
        if len(members) > limit:
            pending += np.array_split(members[_across_main_axis(whole[members])], 2)
        elif len(members):
            yield members, whole[members]


def _across_main_axis(matrix: Any) -> NDArray[np.intp]:
    """The rows, in order along the direction in which they differ most, by power iteration."""
    inverse_lengths = Csr.of(matrix).inverse_lengths().astype(matrix.dtype)
    places = np.random.default_rng(0).random(matrix.shape[0])
    for _ in range(POWER_ITERATIONS):
        leans = (places - places.mean()).astype(matrix.dtype)
        axis = matrix.T @ (leans * inverse_lengths)
        places = (matrix @ axis) * inverse_lengths
        places /= np.abs(places).max() or 1
    return np.argsort(places, kind="stable")


class InstanceIndex:
    """Searches as CosineIndex does, but only in the `k1` clusters whose centroids are nearest."""

    def __init__(self, centroids: Csr, members: Csr, ids: Any, bounds: Any, k1: int) -> None:
        """Cluster c has the members [bounds[c], bounds[c + 1]); `ids` are their row numbers."""
        if members.width > MAX_WIDTH:
            raise ValueError(f"GIS takes at most {MAX_WIDTH:,} columns")
        self._core = _arrays.GroupedIndex(centroids, members, bounds)
        self._ids, self._bounds, self.k1 = np.asarray(ids), np.asarray(bounds), k1
        self.shape, self.n_instances = (members.height, members.width), centroids.height

    @classmethod
    def of(cls, rows: Csr, clusters: NDArray[np.intp], k1: int) -> Self:
        """A row whose cluster is negative is left out."""
        from scipy.sparse import csr_array

        matrix, ids = rows.to_matrix(), np.argsort(clusters, kind="stable")
        ids = ids[clusters[ids] >= 0]
        bounds = np.concatenate([[0], np.cumsum(np.unique(clusters[ids], return_counts=True)[1])])
        sums = (
            csr_array(
                (rows.inverse_lengths()[ids].astype(matrix.dtype), ids, bounds),
                (len(bounds) - 1, rows.height),
            )
            @ matrix
        )
        return cls(Csr.of(sums), Csr.of(matrix[ids]), ids, bounds, k1)

    def search(
        self, queries: Any, k: int, n_jobs: int | None, k1: int | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        rows = Csr.of(queries)
        require_width(rows.width, self.shape[1])
        k1, k2 = (
            min(require_count("k1", self.k1 if k1 is None else k1), self.n_instances),
            min(require_count("k2", k), self.shape[0]),
        )
        similarities, places = self._core.search(rows, k1, k2, _core.thread_count(n_jobs))
        return similarities, self._ids[places]

    def columns_of(self, row: int) -> NDArray[Any]:
        """The columns where a row is not zero."""
        (place,) = np.flatnonzero(self._ids == row)
        return self._core.columns(int(place))

    def _state(self) -> dict[str, Any]:
        names = "indptr", "indices", "data"
        centroids, members = (dict(zip(names, each, strict=True)) for each in self._core.rows())
        layout = {"ids": self._ids, "bounds": self._bounds, "width": self.shape[1], "k1": self.k1}
        return {"centroids": centroids, "members": members, **layout}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        centroids, members = (
            Csr.from_state(state[name], state["width"]) for name in ("centroids", "members")
        )
        return cls(
            centroids, members, np.asarray(state["ids"]), np.asarray(state["bounds"]), state["k1"]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_state, (self._state(),)
