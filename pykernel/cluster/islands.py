"""Finishing CHAMELEON's tree, where the graph falls into islands that no edge joins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from pykernel.cluster.merging import Merge, components
from pykernel.neighbors import CosineIndex

LINKED = 1000  # islands: each smaller one simply joins the nearest of these


def join_islands(
    rows: Any, parts: NDArray[Any], merges: list[Merge], *, cosine: bool
) -> list[Merge]:
    """Merges by the distances of the islands' means; or, with no `rows`, the smallest first."""
    islands = components(int(parts.max()) + 1, merges)
    sizes = np.bincount(islands[parts])
    if len(sizes) == 1:
        return []
    order = np.argsort(-sizes, kind="stable")
    anchors, sizes = np.unique(islands, return_index=True)[1][order].tolist(), sizes[order].tolist()
    if rows is None:
        return [Merge(anchors[i], anchors[0], sizes[i], 0) for i in range(len(sizes) - 1, 0, -1)]

    ranks = np.argsort(order)[islands[parts]]
    means = sparse.csr_array((1 / np.array(sizes)[ranks], (ranks, np.arange(len(ranks))))) @ rows
    metric, found = "cosine" if cosine else "euclidean", []
    if len(sizes) > LINKED:
        if cosine:
            nearest = CosineIndex(means[:LINKED]).search(means[LINKED:], 1)[1][:, 0]
        else:
            nearest = pairwise_distances_argmin(means[LINKED:], means[:LINKED])
        found = [Merge(anchors[i], anchors[j], sizes[i], 0) for i, j in enumerate(nearest, LINKED)]
        del anchors[LINKED:], sizes[LINKED:]
    groups = [[i] for i in range(len(sizes))]
    table = pairwise_distances(means[:LINKED], metric=metric)
    for a, b in linkage(table[np.triu_indices(len(sizes), 1)], "average")[:, :2].astype(int):
        i, j = np.unravel_index(
            table[np.ix_(groups[a], groups[b])].argmin(), (len(groups[a]), len(groups[b]))
        )
        found.append(
            Merge(anchors[groups[a][i]], anchors[groups[b][j]], min(sizes[a], sizes[b]), 0)
        )
        groups.append(groups[a] + groups[b])
        sizes.append(sizes[a] + sizes[b])
    return found
