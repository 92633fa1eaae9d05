"""Graph partitioning, CHAMELEON and affinity propagation."""

import functools

import numpy as np
import pychameleon
import pymetis
import pytest
from matplotlib.figure import Figure
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score

from benchmarks.processes import run_python
from pykernel.cluster import AffinityPropagation, Chameleon, partition_graph
from pykernel.cluster.neighbor_graph import cosine_graph, euclidean_graph
from pykernel.features import TextVectorizer

POINT_SETS = "t4-8k", "t7-10k"
SEEDS = range(5)


@pytest.fixture(
    scope="module", params=["t4-8k", "fudan", "tnews", "50,000 in a cube", "500,000 in a square"]
)
def graph(request, corpora):
    """Ten neighbours a node, with whole weights, which METIS needs."""
    name = request.param
    if name in ("fudan", "tnews"):
        found = cosine_graph(
            TextVectorizer().fit_transform(corpora.labelled(name, "train")[0]), 10, 1
        )
    elif name in POINT_SETS:
        found = euclidean_graph(np.array(corpora.points(name)[0]), 10, 1)
    else:
        shape = (50_000, 3) if "cube" in name else (500_000, 2)
        found = euclidean_graph(np.random.default_rng(1).random(shape), 10, 1)
    found.data = np.ceil(found.data * (50 / found.data.mean()))
    return name if name[0].isdigit() else corpora.title(name), found


@pytest.mark.parametrize("tool", ["pykernel", "METIS"])
@pytest.mark.parametrize("count", [2, 64])
def test_partition(measure, report, graph, count, tool):
    name, matrix = graph
    starts, columns, weights = (
        part.astype(np.int64) for part in (matrix.indptr, matrix.indices, matrix.data)
    )

    def solve(seed):
        if tool == "pykernel":
            return partition_graph(matrix, count, random_state=seed)
        options, adjacency = (
            pymetis.Options(seed=seed, ufactor=30),
            pymetis.CSRAdjacency(starts, columns),
        )
        return pymetis.part_graph(count, adjacency, eweights=weights, options=options).vertex_part

    row, edges = f"{name}, {count} parts", matrix.tocoo()
    found = measure(
        "partition", row, tool, lambda: [*map(solve, SEEDS)], units=len(SEEDS), rounds=3
    )
    cuts = [
        weights[parts[edges.row] != parts[edges.col]].sum() / 2 for parts in map(np.array, found)
    ]
    report.add("partition", row, f"{tool}'s cut", f"{np.mean(cuts):,.0f}")


CHAMELEONS = {
    "pykernel": Chameleon,
    'pykernel, `method="paper"`': functools.partial(Chameleon, method="paper"),
    "chameleon-cluster": pychameleon.Chameleon,
}


@pytest.mark.parametrize("tool", CHAMELEONS)
@pytest.mark.parametrize("name", POINT_SETS)
def test_chameleon(measure, report, corpora, name, tool):
    X, truth = map(np.array, corpora.points(name))
    model, scored = CHAMELEONS[tool](n_clusters=len(set(truth) - {"noise"})), truth != "noise"
    labels = measure(
        "chameleon", f"{corpora.title(name)}, time", tool, lambda: model.fit_predict(X), rounds=4
    )
    score = adjusted_rand_score(truth[scored], labels[scored])
    report.add("chameleon", f"{corpora.title(name)}, adjusted Rand", tool, f"{score:.3f}")


def test_chameleon_picture(corpora, pictures):
    figure = Figure((10, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), POINT_SETS, strict=True):
        X, truth = map(np.array, corpora.points(name))
        labels = Chameleon(len(set(truth) - {"noise"})).fit_predict(X)
        axes.scatter(*X.T, s=1, c=labels, cmap="tab10", vmin=0, vmax=9)
        axes.set(title=corpora.title(name), xticks=[], yticks=[])
    figure.savefig(pictures / "chameleon.png", dpi=90)


@pytest.mark.parametrize("size", [20_000, 200_000])
def test_chameleon_growth(measure, report, size):
    X, truth = datasets.make_moons(size, noise=0.06, random_state=0)
    labels = measure(
        "chameleon growth",
        "time",
        f"{size:,} points",
        lambda: Chameleon(2).fit_predict(X),
        rounds=4,
    )
    start = f"import numpy, pykernel.cluster.chameleon as c; X = numpy.random.rand({size}, 2)\n"
    before, after = (run_python(start + f"c.Chameleon(2).fit(X[:{n}])") for n in (100, size))
    memory = int(after.split()[0]) - int(before.split()[0]) if after else "?"
    report.add("chameleon growth", "extra memory", f"{size:,} points", f"{memory} MB")
    report.add(
        "chameleon growth",
        "adjusted Rand",
        f"{size:,} points",
        f"{adjusted_rand_score(truth, labels):.3f}",
    )


@pytest.mark.parametrize("tool", ["pykernel", "scikit-learn"])
@pytest.mark.parametrize("size", [200, 2000])
def test_affinity_propagation(measure, size, tool):
    X, _ = datasets.make_blobs(size, 10, centers=size // 50, random_state=0)
    ours, theirs = (
        kind(random_state=0) for kind in (AffinityPropagation, cluster.AffinityPropagation)
    )
    model = ours if tool == "pykernel" else theirs
    labels = measure("affinity", f"{size:,} points", tool, lambda: model.fit_predict(X), rounds=4)
    assert model is theirs or (labels == theirs.fit_predict(X)).all()
