"""Minimum-cut partitioning of a graph."""

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._checks import require_count, require_not_negative
from pykernel._sparse import Csr
from pykernel._types import MatrixLike

# Quoted, because NumPy imports `np.random` only when it is first used.
type Seed = "int | np.random.Generator | np.random.RandomState | None"


def partition_graph(
    adjacency: MatrixLike, n_parts: int = 2, *, imbalance: float = 0.03, random_state: Seed = 0
) -> NDArray[np.int32]:
    """Divide a graph into parts of about equal size, with little weight between them.

    It uses the multilevel method: coarsen the graph, cut the small one, and refine the cut on the
    way back.

    Parameters
    ----------
    adjacency : sparse matrix or array-like of shape (n_nodes, n_nodes)
        The edges' weights, none negative. If it is not symmetric, its transpose is added to it.
        The diagonal is ignored.
    n_parts : int, default=2
        How many parts to make, at most one a node. No part is empty.
    imbalance : float, default=0.03
        A part has at most (1 + imbalance) · n_nodes / n_parts nodes, or an even share rounded up
        if that is more. A higher one leaves more room to find a light cut.
    random_state : int, Generator, RandomState or None, default=0
        The same seed gives the same parts. None takes a new seed.

    Returns
    -------
    ndarray of int32, of shape (n_nodes,)
        Each node's part, from 0 to n_parts - 1.

    References
    ----------
    Karypis and Kumar (1998), "A fast and high quality multilevel scheme for partitioning irregular
    graphs".

    Examples
    --------
    >>> parts = partition_graph([[0, 9, 1, 0], [9, 0, 0, 1], [1, 0, 0, 9], [0, 1, 9, 0]])
    >>> (parts == parts[0]).tolist()
    [True, True, False, False]
    """
    graph = Csr.of(adjacency)
    n_parts = require_count("n_parts", n_parts)
    if n_parts > graph.height:
        raise ValueError(f"{graph.height} nodes cannot make {n_parts} parts")
    imbalance = require_not_negative("imbalance", imbalance)
    return _arrays.partition_graph(graph, n_parts, imbalance, seed_of(random_state))


def seed_of(random_state: Seed) -> int:
    """A seed of 32 bits, as the kernels take it."""
    if isinstance(random_state, int):
        return random_state % 2**32
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return int(np.random.default_rng(random_state).integers(2**32))
