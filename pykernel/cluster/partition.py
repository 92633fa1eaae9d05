"""Minimum-cut partitioning of a graph."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel._checks import require_count, require_not_negative
from pykernel._sparse import Csr


def partition_graph(
    adjacency: Any, n_parts: int = 2, *, imbalance: float = 0.03, random_state: Any = 0
) -> NDArray[np.int32]:
    """One part number a node, such that little weight joins different parts. No part is empty.

    Parameters
    ----------
    adjacency : (nodes, nodes) edge weights, sparse or dense, none negative. If it is not
        symmetric, its transpose is added to it. The diagonal is ignored.
    imbalance : a part has at most (1 + imbalance) · nodes / n_parts nodes, or an even share
        rounded up if that is more.
    random_state : a seed, a NumPy generator, or None for a new seed.

    >>> parts = partition_graph([[0, 9, 1, 0], [9, 0, 0, 1], [1, 0, 0, 9], [0, 1, 9, 0]])
    >>> (parts == parts[0]).tolist()
    [True, True, False, False]
    """
    rows, count = Csr.of(adjacency), require_count("n_parts", n_parts)
    if count > rows.height:
        raise ValueError(f"{rows.height} nodes cannot make {count} parts")
    limit = require_not_negative("imbalance", imbalance)
    return _arrays.partition_graph(rows, count, limit, seed_of(random_state))


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, int):
        return random_state % 2**32
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return int(np.random.default_rng(random_state).integers(2**32))
