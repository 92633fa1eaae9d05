"""CHAMELEON's two phases: cutting a graph into small parts, and merging them again.

Karypis, Han and Kumar (1999), "Chameleon: hierarchical clustering using dynamic modeling".
Barton, Bruna and Kordik (2019), "Chameleon 2: an improved graph-based clustering algorithm".
"""

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pykernel import _arrays
from pykernel._sparse import Csr
from pykernel._types import Integers
from pykernel.cluster.neighbor_graph import Graph

IMBALANCE = 0.5  # each side of a bisection keeps a quarter, as in the paper
MIN_INNER_EDGES = 3  # with fewer, a cluster's own edges say too little of it. Set by judgement.


@dataclass(slots=True)
class Edges:
    """A set of edges: their total weight, and how many they are."""

    weight: float
    number: float

    def plus(self, other: Edges) -> Edges:
        return Edges(self.weight + other.weight, self.number + other.number)

    @property
    def mean(self) -> float:
        return self.weight / self.number


class PartPair(NamedTuple):
    """Two adjacent parts. Pairs compare by the weight of the edges between their parts."""

    weight: float
    first: int
    second: int


@dataclass(slots=True)
class Link:
    """What joins two adjacent clusters."""

    edges: Edges
    heaviest: PartPair  # of the pairs with a part in each cluster

    def plus(self, other: Link) -> Link:
        return Link(self.edges.plus(other.edges), max(self.heaviest, other.heaviest))


@dataclass(slots=True, eq=False)
class Cluster:
    parts: list[int]
    size: int  # in nodes
    inside: Edges
    links: dict[Cluster, Link] = field(default_factory=dict)  # to each adjacent cluster
    bisector: Edges | None = None  # the edges that a bisection would cut, once they are known


class Merge(NamedTuple):
    """Two clusters became one, by way of these parts."""

    first: int
    second: int
    smaller: int  # the size of the smaller
    score: float


# How well two clusters would merge, given the edges between them.
type Scorer = Callable[[Cluster, Cluster, Edges], float]


def split(graph: Graph, max_size: int, seed: int) -> NDArray[np.int32]:
    """Each node's part. The parts are connected, and have at most `max_size` nodes."""
    parts = _arrays.split_graph(Csr.of(graph), max_size, IMBALANCE, seed)

    # A cut may leave a part in pieces. As in Chameleon 2, each becomes a part of its own.
    source_parts, target_parts = _labels_at_ends(graph, parts)
    inside = graph.copy()
    inside.data *= source_parts == target_parts
    inside.eliminate_zeros()
    # In a symmetric graph the strong components are the same, and need no transpose.
    _, pieces = connected_components(inside, connection="strong")
    return np.asarray(pieces, np.int32)


def by_inner_edges(alpha: float, dimensions: float) -> Scorer:
    """After Chameleon 2: each cluster's own edges stand in for its bisection.

    In d dimensions a border grows as the volume to the power 1 - 1/d, so the edges between two
    clusters are held against that power of the smaller one's. Unlike densities count against them.
    """
    border_power = 1 - 1 / dimensions

    def score(a: Cluster, b: Cluster, between: Edges) -> float:
        in_a = a.inside
        in_b = b.inside
        fewer_edges = min(in_a.number, in_b.number)
        if fewer_edges < MIN_INNER_EDGES:
            return math.inf  # too small to judge: it joins its best-joined neighbour
        interconnectivity = between.number / fewer_edges**border_power
        closeness = between.mean * (in_a.number + in_b.number) / (in_a.weight + in_b.weight)
        density_ratio = in_a.weight * in_b.number / (in_b.weight * in_a.number)
        density_likeness = min(density_ratio, 1 / density_ratio)
        return float(interconnectivity * closeness**alpha * density_likeness)

    return score


def evenly(score: Scorer) -> Scorer:
    """Holds the larger cluster's size against a merge.

    Short texts have many chance neighbours, so without this one cluster takes in all the others.
    """
    return lambda a, b, between: score(a, b, between) / max(a.size, b.size)


def by_bisection(alpha: float, graph: Graph, parts: Integers, seed: int) -> Scorer:
    """The paper's RI · RC^α: relative interconnectivity, and relative closeness.

    With EC(a, b) the edges between two clusters, and EC(a) those that bisecting a would cut:

        RI = weight of EC(a, b) / the mean of the weights of EC(a) and EC(b)
        RC = mean edge of EC(a, b) / the mean edges of EC(a) and EC(b), averaged by cluster size
    """
    nodes_by_part = np.argsort(parts, kind="stable")
    part_ends = np.cumsum(np.bincount(parts))
    members = np.split(nodes_by_part, part_ends)

    def bisector(cluster: Cluster) -> Edges:
        if cluster.bisector is None:
            nodes = np.concatenate([members[part] for part in cluster.parts])
            cluster.bisector = _cut_by_bisection(graph[nodes][:, nodes], seed)
        return cluster.bisector

    def score(a: Cluster, b: Cluster, between: Edges) -> float:
        if min(a.size, b.size) < 2:
            return math.inf  # one node has no bisection
        cut_a = bisector(a)
        cut_b = bisector(b)
        interconnectivity = 2 * between.weight / (cut_a.weight + cut_b.weight)
        closeness = between.mean * (a.size + b.size) / (a.size * cut_a.mean + b.size * cut_b.mean)
        return float(interconnectivity * closeness**alpha)

    return score


def merge(graph: Graph, parts: Integers, score: Scorer, max_size: float = math.inf) -> list[Merge]:
    """Merges the best-scoring adjacent pair, for as long as there is one within `max_size`."""
    # The heap gives the highest score first, then the heaviest link, then the earliest candidate.
    candidates: list[tuple[float, float, int, Cluster, Cluster]] = []
    arrivals = itertools.count()

    def add_candidate(a: Cluster, b: Cluster) -> None:
        if a.size + b.size <= max_size:
            between = a.links[b].edges
            candidate = (-score(a, b, between), -between.weight, next(arrivals), a, b)
            heapq.heappush(candidates, candidate)

    for a in _initial_clusters(graph, parts):
        for b in a.links:
            if a.parts < b.parts:  # each pair once
                add_candidate(a, b)

    merges: list[Merge] = []
    while candidates:
        negated_score, _, _, a, b = heapq.heappop(candidates)
        if b not in a.links:  # one has been merged since
            continue
        pair = a.links[b].heaviest
        merges.append(Merge(pair.first, pair.second, min(a.size, b.size), -negated_score))
        merged = _join(a, b)
        for neighbor in merged.links:
            add_candidate(merged, neighbor)
    return merges


def components(n_parts: int, merges: list[Merge]) -> NDArray[np.int32]:
    """Each part's cluster after these merges."""
    firsts = np.array([each.first for each in merges], np.int32)
    seconds = np.array([each.second for each in merges], np.int32)
    forest = sparse.csr_array((np.ones(len(merges)), (firsts, seconds)), (n_parts, n_parts))
    _, clusters = connected_components(forest, directed=False)
    return np.asarray(clusters, np.int32)


def _labels_at_ends(graph: Graph, labels: Integers) -> tuple[Integers, Integers]:
    """For each entry of `graph.data`, the labels of the node that it leaves and that it reaches."""
    return np.repeat(labels, np.diff(graph.indptr)), labels[graph.indices]


def _cut_by_bisection(graph: Graph, seed: int) -> Edges:
    sides = _arrays.partition_graph(Csr.of(graph), 2, IMBALANCE, seed)
    source_sides, target_sides = _labels_at_ends(graph, sides)
    cut_weights = graph.data[source_sides < target_sides]
    return Edges(float(cut_weights.sum()), len(cut_weights))


def _initial_clusters(graph: Graph, parts: Integers) -> list[Cluster]:
    """A cluster for each part, linked to those that are adjacent."""
    sizes = np.bincount(parts).tolist()
    n_parts = len(sizes)
    source_parts, target_parts = _labels_at_ends(graph, parts)

    # The graph holds each edge twice, once from each end.
    is_inside = source_parts == target_parts
    inner_weights = np.bincount(source_parts, graph.data * is_inside, n_parts) / 2
    inner_numbers = np.bincount(source_parts, is_inside, n_parts) / 2
    insides = map(Edges, inner_weights.tolist(), inner_numbers.tolist(), strict=True)
    clusters = [Cluster([part], sizes[part], inside) for part, inside in enumerate(insides)]

    # The edges between parts are summed by the key first · n_parts + second.
    is_across = source_parts < target_parts
    edge_keys = source_parts[is_across].astype(np.int64) * n_parts + target_parts[is_across]
    keys, pair_of_edge = np.unique(edge_keys, return_inverse=True)
    weights = np.bincount(pair_of_edge, graph.data[is_across])
    numbers = np.bincount(pair_of_edge)
    for key, weight, number in zip(keys.tolist(), weights.tolist(), numbers.tolist(), strict=True):
        first, second = divmod(key, n_parts)
        link = Link(Edges(weight, number), PartPair(weight, first, second))
        clusters[first].links[clusters[second]] = link
        clusters[second].links[clusters[first]] = link
    return clusters


def _join(a: Cluster, b: Cluster) -> Cluster:
    """One cluster in place of two. It takes over their links, and leaves them none."""
    between = a.links.pop(b).edges
    del b.links[a]
    inside = a.inside.plus(b.inside).plus(between)
    merged = Cluster(a.parts + b.parts, a.size + b.size, inside)
    for old in a, b:
        for neighbor, link in old.links.items():
            del neighbor.links[old]
            earlier = merged.links.get(neighbor)
            if earlier is not None:  # it is adjacent to both
                link = earlier.plus(link)
            merged.links[neighbor] = link
            neighbor.links[merged] = link
        old.links = {}
    return merged
