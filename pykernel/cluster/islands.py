"""Finishing CHAMELEON's tree, where the graph falls into islands that no edge joins."""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from pykernel._types import Indices, Integers
from pykernel.cluster.merging import Merge, components
from pykernel.cluster.neighbor_graph import Rows
from pykernel.neighbors import CosineIndex

# Average linkage needs the distance of every pair, so only this many islands, the largest, take
# part in it. Each smaller one simply joins the nearest of these. Set by judgement.
MAX_LINKED = 1000


class Island(NamedTuple):
    part: int  # any one of its parts, for a Merge to name it by
    size: int  # in nodes


def join_islands(
    rows: Rows | None, parts: Integers, merges: list[Merge], *, cosine: bool
) -> list[Merge]:
    """The merges that join what `merges` leaves apart. Each has the score 0.

    They go by the distances of the islands' means. With no `rows` there are no distances, and each
    island joins the largest, the smallest first.
    """
    islands, island_of_node = _find_islands(parts, merges)
    if len(islands) == 1:
        return []
    if rows is None:
        largest = islands[0]
        return [_absorb(island, largest) for island in reversed(islands[1:])]

    means = _means(rows, islands, island_of_node)
    linked = islands[:MAX_LINKED]
    joins = []
    if len(islands) > MAX_LINKED:
        nearest = _nearest(means[MAX_LINKED:], means[:MAX_LINKED], cosine=cosine)
        for island, place in zip(islands[MAX_LINKED:], nearest, strict=True):
            joins.append(_absorb(island, linked[place]))
    return joins + _average_linkage(linked, means[:MAX_LINKED], cosine=cosine)


def _find_islands(parts: Integers, merges: list[Merge]) -> tuple[list[Island], Indices]:
    """The islands, the largest first; and each node's place in that list."""
    component_of_part = components(int(parts.max()) + 1, merges)
    component_of_node = component_of_part[parts]
    sizes = np.bincount(component_of_node)
    _, first_parts = np.unique(component_of_part, return_index=True)
    by_size = np.argsort(-sizes, kind="stable")
    islands = list(map(Island, first_parts[by_size].tolist(), sizes[by_size].tolist(), strict=True))
    return islands, np.argsort(by_size)[component_of_node]


def _absorb(small: Island, large: Island) -> Merge:
    return Merge(small.part, large.part, small.size, 0)


def _means(rows: Rows, islands: list[Island], island_of_node: Indices) -> Rows:
    sizes = np.array([island.size for island in islands])
    shares = 1 / sizes[island_of_node]
    nodes = np.arange(len(island_of_node))
    averaging = sparse.csr_array((shares, (island_of_node, nodes)))
    return cast("Rows", averaging @ rows)


def _nearest(queries: Rows, targets: Rows, *, cosine: bool) -> Integers:
    if cosine:
        _, ids = CosineIndex(targets).search(queries, 1)
        return ids[:, 0]
    return np.asarray(pairwise_distances_argmin(queries, targets))


def _average_linkage(islands: list[Island], means: Rows, *, cosine: bool) -> list[Merge]:
    """Merges groups of islands, each pair by way of the two islands that are closest."""
    distances = pairwise_distances(means, metric="cosine" if cosine else "euclidean")
    condensed = distances[np.triu_indices(len(islands), 1)]
    steps = linkage(condensed, "average")[:, :2].astype(int)

    # SciPy numbers the islands first, and then each group as it is made.
    groups = [[place] for place in range(len(islands))]
    sizes = [island.size for island in islands]
    merges = []
    for a, b in steps:
        between = distances[np.ix_(groups[a], groups[b])]
        in_a, in_b = np.unravel_index(between.argmin(), between.shape)
        first = islands[groups[a][in_a]]
        second = islands[groups[b][in_b]]
        merges.append(Merge(first.part, second.part, min(sizes[a], sizes[b]), 0))
        groups.append(groups[a] + groups[b])
        sizes.append(sizes[a] + sizes[b])
    return merges
