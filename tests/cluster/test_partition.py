"""Graph partitioning, against planted and exhaustive cuts."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pykernel.cluster import partition_graph


def cut_of(graph, parts):
    edges = sparse.coo_array(graph)
    return edges.data[parts[edges.row] != parts[edges.col]].sum() / 2


def grid(side):
    path = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side))
    return sparse.kronsum(path, path, "csr")


@given(st.integers(1, 400), st.floats(0, 0.05), st.sampled_from([0, 0.03, 0.5]), st.data())
def test_any_graph_is_balanced(size, density, imbalance, data):
    graph = sparse.random_array((size, size), density=density, random_state=size)
    count = data.draw(st.integers(1, min(size, 9)) | st.integers(1, size))
    sizes = np.bincount(partition_graph(graph, count, imbalance=imbalance))
    assert len(sizes) == count and sizes.min() > 0
    assert sizes.max() <= max(math.ceil(size / count), (1 + imbalance) * size / count + 1e-6)


def test_small_graphs_come_close_to_the_best_cut():
    found = best = 0
    for seed in range(10):
        graph = np.triu(np.random.default_rng(seed).random((10, 10)) ** 4, 1)
        graph += graph.T
        halves = itertools.combinations(range(10), 5)
        best += min(graph[np.ix_(h, np.setdiff1d(range(10), h))].sum() for h in halves)
        found += cut_of(graph, partition_graph(graph))
    assert best - 1e-9 <= found < 1.1 * best


@pytest.mark.parametrize("count", [2, 5, 16])
def test_planted_parts_are_found(count):
    random = np.random.default_rng(0)
    truth = random.permutation(np.arange(100 * count) % count)
    odds = np.where(truth == truth[:, None], 0.1, 0.002 / count)
    parts = partition_graph(random.random(odds.shape) < odds, count)
    assert len(set(zip(parts, truth, strict=True))) == count


@pytest.mark.parametrize(("count", "straight"), [(2, 100), (16, 600)])
def test_a_grid_is_cut_nearly_straight(count, straight):
    assert cut_of(grid(100), partition_graph(grid(100), count)) < 1.3 * straight


def test_a_star():
    star = sparse.coo_array(
        (np.ones(20_000), (np.zeros(20_000, int), range(20_000))), (20_000,) * 2
    )
    assert np.bincount(partition_graph(star, 4)).max() <= 5150


def test_a_seed_repeats_whatever_the_scale():
    parts = partition_graph(grid(30), 4, random_state=3)
    for scale in 2.0**120, 2.0**-120:
        assert (partition_graph(grid(30) * scale, 4, random_state=3) == parts).all()
    assert (partition_graph(grid(30), 4, random_state=4) != parts).any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.ones((2, 3)),), "square"),
        ((-np.ones((2, 2)),), "not negative"),
        ((np.full((2, 2), np.nan),), "finite"),
        ((np.ones((2, 2)), 3), "2 nodes cannot make 3 parts"),
        ((np.ones((2, 2)), 0), "n_parts"),
    ],
)
def test_bad_graphs(arguments, message):
    with pytest.raises(ValueError, match=message):
        partition_graph(*arguments)
