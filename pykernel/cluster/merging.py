"""CHAMELEON's two phases: cutting a graph into small parts, and merging them again."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pykernel import _arrays
from pykernel._sparse import Csr

IMBALANCE = 0.5  # each side of a bisection keeps a quarter


class Edges(NamedTuple):
    weight: float
    number: float

    def plus(self, other: "Edges") -> "Edges":
        return Edges(self.weight + other.weight, self.number + other.number)

    @property
    def mean(self) -> float:
        return self.weight / self.number


@dataclass(slots=True, eq=False)
class Cluster:
    parts: list[int]
    size: int
    inside: Edges
    # For each adjacent cluster: the edges to it, and (weight, part, part) for the best-joined pair.
    links: "dict[Cluster, tuple[Edges, tuple[float, int, int]]]" = field(default_factory=dict)
    bisector: Edges | None = None


class Merge(NamedTuple):
    """Two clusters became one, by way of these parts."""

    first: int
    second: int
    smaller: int  # the size of the smaller
    score: float


Scorer = Callable[[Cluster, Cluster, Edges], float]


def split(graph: sparse.csr_array, max_size: int, seed: int) -> NDArray[np.int32]:
    """Connected parts of at most `max_size` nodes."""
    parts = _arrays.split_graph(Csr.of(graph), max_size, IMBALANCE, seed)
    inside = graph.copy()
    inside.data *= np.repeat(parts, np.diff(graph.indptr)) == parts[graph.indices]
    inside.eliminate_zeros()
    # In a symmetric graph the strong components are the same, and need no transpose.
    return np.asarray(connected_components(inside, connection="strong")[1], np.int32)


def by_inner_edges(alpha: float, dimensions: float) -> Scorer:
    """After Chameleon 2: each cluster's own edges stand in for its bisection.

    In d dimensions a border grows as the volume to the power 1 - 1/d, so the edges between two
    clusters are held against that power of the smaller one's. Unlike densities count against them.
    """
    power = 1 - 1 / dimensions

    def score(a: Cluster, b: Cluster, between: Edges) -> float:
        (weight_a, number_a), (weight_b, number_b) = a.inside, b.inside
        if (fewer := min(number_a, number_b)) < 3:
            return math.inf  # too small to judge: it joins its best-joined neighbour
        closeness = between.mean * (number_a + number_b) / (weight_a + weight_b)
        ratio = weight_a * number_b / (weight_b * number_a)
        return float(between.number / fewer**power * closeness**alpha * min(ratio, 1 / ratio))

    return score


def by_bisection(alpha: float, graph: sparse.csr_array, parts: NDArray[Any], seed: int) -> Scorer:
    """The paper's RI · RC^α, against the edges that bisecting each cluster would cut."""
    members = np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts)))

    def bisector(cluster: Cluster) -> Edges:
        if cluster.bisector is None:
            nodes = np.concatenate([members[part] for part in cluster.parts])
            own = graph[nodes][:, nodes]
            sides = _arrays.partition_graph(Csr.of(own), 2, IMBALANCE, seed)
            cut = own.data[np.repeat(sides, np.diff(own.indptr)) < sides[own.indices]]
            cluster.bisector = Edges(float(cut.sum()), len(cut))
        return cluster.bisector

    def score(a: Cluster, b: Cluster, between: Edges) -> float:
        if min(a.size, b.size) < 2:
            return math.inf
        cut_a, cut_b = bisector(a), bisector(b)
        interconnectivity = 2 * between.weight / (cut_a.weight + cut_b.weight)
        closeness = between.mean * (a.size + b.size) / (a.size * cut_a.mean + b.size * cut_b.mean)
        return float(interconnectivity * closeness**alpha)

    return score


def merge(
    graph: sparse.csr_array, parts: NDArray[Any], score: Scorer, max_size: float = math.inf
) -> list[Merge]:
    """Merges the best-scoring adjacent pair, for as long as there is one within `max_size`."""
    clusters = _clusters(graph, parts)
    queue: list[tuple[float, float, int, Cluster, Cluster]] = []
    merges: list[Merge] = []
    offers = iter(range(1 << 62))  # keeps ties in order

    def offer(a: Cluster, b: Cluster) -> None:
        if a.size + b.size <= max_size:
            between = a.links[b][0]
            heapq.heappush(queue, (-score(a, b, between), -between.weight, next(offers), a, b))

    for a in clusters:
        for b in a.links:
            if a.parts < b.parts:
                offer(a, b)
    while queue:
        best, *_, a, b = heapq.heappop(queue)
        if b not in a.links:  # one has been merged since
            continue
        merges.append(Merge(*a.links[b][1][1:], min(a.size, b.size), -best))
        both = _joined(a, b)
        for other in both.links:
            offer(both, other)
    return merges


def components(n_parts: int, merges: list[Merge]) -> NDArray[np.int32]:
    """Each part's cluster after these merges."""
    ends = np.array([each[:2] for each in merges], np.int32).reshape(-1, 2).T
    tree = sparse.csr_array((np.ones(len(merges)), (ends[0], ends[1])), (n_parts, n_parts))
    return np.asarray(connected_components(tree, directed=False)[1], np.int32)


def _clusters(graph: sparse.csr_array, parts: NDArray[Any]) -> list[Cluster]:
    sizes, rows, columns = (
        np.bincount(parts),
        np.repeat(parts, np.diff(graph.indptr)),
        parts[graph.indices],
    )
    weights, numbers = (
        np.bincount(rows, w, len(sizes)) / 2
        for w in (graph.data * (rows == columns), rows == columns)
    )
    insides = map(Edges, weights.tolist(), numbers.tolist())
    clusters = [
        Cluster([part], *each)
        for part, each in enumerate(zip(sizes.tolist(), insides, strict=True))
    ]

    across = rows < columns
    pairs, places = np.unique(
        rows[across].astype(np.int64) * len(sizes) + columns[across], return_inverse=True
    )
    edges = map(
        Edges, np.bincount(places, graph.data[across]).tolist(), np.bincount(places).tolist()
    )
    for pair, between in zip(pairs.tolist(), edges, strict=True):
        a, b = divmod(pair, len(sizes))
        clusters[a].links[clusters[b]] = clusters[b].links[clusters[a]] = (
            between,
            (between.weight, a, b),
        )
    return clusters


def _joined(a: Cluster, b: Cluster) -> Cluster:
    between, _ = a.links.pop(b)
    del b.links[a]
    both = Cluster(a.parts + b.parts, a.size + b.size, a.inside.plus(b.inside).plus(between))
    for old in a, b:
        for other, link in old.links.items():
            del other.links[old]
            if known := both.links.get(other):
                link = known[0].plus(link[0]), max(known[1], link[1])
            both.links[other] = other.links[both] = link
        old.links = {}
    return both
