"""The CRF, against the enumeration of every labelling."""

import itertools
import math
import pickle
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import pykernel as pk
from pykernel.sequence import CRF


def examples(seed=0, labels=3, count=25, longest=3):
    """Noisy sequences, in which feature f hints at label f."""
    draw = random.Random(seed)
    y = [draw.choices(range(labels), k=draw.randint(1, longest)) for _ in range(count)]

    def step(label):
        hint = label if draw.random() < 0.7 else draw.randrange(labels)
        return {f"f{hint}": 1, "size": draw.randint(-4, 8) / 4, f"r{draw.randrange(9)}": 1}

    return [[*map(step, tags)] for tags in y], y


def path_score(weights, steps, tags):
    features, transitions = weights
    moves = itertools.pairwise([None, *tags, None])
    return sum(transitions.get(move, 0) for move in moves) + sum(
        value * features.get((name, tag), 0)
        for step, tag in zip(steps, tags, strict=True)
        for name, value in step.items()
    )


def distribution(weights, labels, steps):
    paths = list(itertools.product(labels, repeat=len(steps)))
    scores = np.array([path_score(weights, steps, path) for path in paths])
    return dict(zip(paths, np.exp(scores - logsumexp(scores)), strict=True))


def weights_of(crf):
    return crf.feature_weights_, crf.transition_weights_


def objective(crf, weights, X, y):
    sizes = np.array([w for part in weights for w in part.values() if w > -math.inf])
    shares = (
        distribution(weights, crf.classes_, steps)[*tags] for steps, tags in zip(X, y, strict=True)
    )
    return -sum(map(math.log, shares)) + crf.c1 * abs(sizes).sum() + crf.c2 * (sizes**2).sum()


@pytest.fixture(scope="module")
def crf():
    return CRF(c2=0.1).fit(*examples())


@pytest.mark.parametrize("labels", [2, 3, 5, 9])
def test_inference_matches_enumeration(labels):
    crf = CRF(c2=0.1).fit(*examples(labels=labels, count=60))
    for steps in examples(1, labels, count=8)[0]:
        shares = distribution(weights_of(crf), crf.classes_, steps)
        ranked = sorted(shares, key=shares.get, reverse=True)
        assert crf.predict_one(steps) == list(ranked[0])
        assert crf.probability(steps, ranked[-1]) == pytest.approx(shares[ranked[-1]])
        best = crf.n_best(steps, 7)
        assert [tuple(path) for path, _ in best] == ranked[:7]
        assert_allclose([share for _, share in best], [shares[path] for path in ranked[:7]])
        expected = [
            {j: sum(p for path, p in shares.items() if path[t] == j) for j in crf.classes_}
            for t in range(len(steps))
        ]
        assert crf.predict_marginals([steps])[0] == [*map(pytest.approx, expected)]
        assert_allclose(crf.predict_proba([steps])[0], [[*row.values()] for row in expected])


@pytest.mark.parametrize("labels", [3, 7])  # with 7, rare features get single weights, not rows
def test_the_gradient_matches_finite_differences(labels):
    from pykernel._sparse import Csr
    from pykernel.sequence.crf_input import read_examples
    from pykernel.sequence.crf_tagger import CRFTagger
    from pykernel.sequence.training import Settings

    X, y = examples(labels=labels, count=14, longest=2)
    given, crf, log = read_examples(X, y, None), CRF(c2=0.3).fit(X, y), []
    pairs = Csr.of(given.pair_sums())
    transitions = given.transition_kinds(crf.forbidden)
    tables = given.train(pairs, transitions, Settings(2, c2=0.3), log.append)
    tagger = CRFTagger(tables, given.labels, strict=True)
    weights = tagger.feature_weights(), tagger.transition_weights()

    def slope(part, key):
        middle, ends = part[key], []
        for part[key] in (middle + 1e-5, middle - 1e-5):
            ends.append(objective(crf, weights, X, y))
        part[key] = middle
        return (ends[0] - ends[1]) / 2e-5

    gradient = [slope(part, key) for part in weights for key in part]
    assert log[-1].objective == pytest.approx(objective(crf, weights, X, y), rel=1e-6)
    assert log[-1].gradient_norm == pytest.approx(np.linalg.norm(gradient), rel=1e-4)


@pytest.mark.parametrize("options", [{}, {"c1": 0.7, "c2": 0.01}, {"n_jobs": 2}])
def test_no_weight_can_be_bettered(options):
    X, y = examples(count=15, longest=2)
    crf = CRF(tolerance=0, all_pairs=True, **options).fit(X, y)
    weights = weights_of(crf)
    best = objective(crf, weights, X, y)
    names = {name for steps in X for step in steps for name in step}
    keys = itertools.product(names, crf.classes_), itertools.product(crf.classes_, repeat=2)
    for part, own in zip(weights, keys, strict=True):
        for key in own:
            middle = part.get(key, 0)
            for part[key] in (middle + 0.01, middle - 0.01):
                assert objective(crf, weights, X, y) > best
            part[key] = middle


def test_l1_drops_weights(crf):
    assert 0 < len(CRF(c1=1).fit(*examples()).feature_weights_) < len(crf.feature_weights_) / 2


def test_the_perceptron_learns():
    crf = CRF(algorithm="perceptron").fit(*examples(count=400))
    assert crf.score(*examples(1, count=200)) > 0.7


def test_forms_of_features():
    step = {"n": 2, "yes": True, "w": "北", "s": ["a", "b"], "in": {"x": "y", "z": 0.5}}
    crf = CRF().fit([[step], [["listed"]]], [["A"], ["B"]])
    names = {name for name, _ in crf.feature_weights_}
    assert names == {"n", "yes", "w:北", "s:a", "s:b", "in:x:y", "in:z", "listed"}
    assert crf.feature_weights_["n", "A"] == pytest.approx(
        4 * crf.feature_weights_["in:z", "A"], 1e-3
    )


def test_odd_names_come_back_whole():
    names = ["", "a\0b", "\ud800", "𠮷", "é" * 40]
    crf = CRF().fit([[[name]] for name in names], [[n] for n in range(5)])
    assert list(crf.feature_weights_) == [(name, n) for n, name in enumerate(names)]


def test_a_matrix_gives_the_same_model(crf):
    X, y = examples()
    names = sorted({name for steps in X for step in steps for name in step})
    matrix = csr_array([[step.get(name, 0) for name in names] for steps in X for step in steps])
    lengths, flat = [*map(len, y)], [tag for tags in y for tag in tags]
    for fitted in CRF(c2=0.1).fit(matrix, flat, lengths), CRF(c2=0.1).fit(matrix, y):
        assert fitted.predict(matrix, lengths) == crf.predict(X)
        found = np.vstack(fitted.predict_proba(matrix, lengths))
        assert_allclose(found, np.vstack(crf.predict_proba(X)), atol=0.01)
    with pytest.raises(TypeError, match="sparse matrix"):
        fitted.predict(X)
    with pytest.raises(ValueError, match="columns"):
        fitted.predict(matrix[:, :2])


@pytest.mark.parametrize("algorithm", ["lbfgs", "perceptron"])
def test_forbidden_transitions(algorithm):
    X, y = [[["b"], ["i"], ["o"]], [["o"], ["b"]]], ["BIO", "OB"]
    crf = CRF(0, 0.01, algorithm=algorithm, forbidden=[("O", "I"), (None, "I")]).fit(X, y)
    steps = [{"i": 50}, {"o": 50}, {"i": 50}]
    for labels, _ in crf.n_best(steps, 100):
        assert labels[0] != "I" and "OI" not in "".join(labels)
    assert crf.probability(steps, "IOI") == 0
    with pytest.raises(ValueError, match="'B' → 'I' is forbidden"):
        CRF(forbidden=[("B", "I")]).fit(X, y)


def test_asking_for_more_paths_than_exist():
    crf = CRF().fit(*examples(labels=2))
    best = crf.n_best([["f0"], ["f1"], ["f0"]], 10)
    shares = [share for _, share in best]
    assert len({tuple(path) for path, _ in best}) == len(best) == 8
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("steps", [[{"f0": 1e4}, {"f1": 1e4}], [["f0"], ["f1"]] * 50_000])
def test_extremes_give_finite_marginals(crf, steps):
    assert_allclose(crf.predict_proba([steps])[0].sum(axis=1), 1)


def test_training_on_large_values():
    crf = CRF().fit([[{"a": 1e4}, {"b": 1e4}], [{"b": 1e4}]], ["AB", "B"])
    assert crf.predict([[{"b": 1e4}, {"a": 1e4}]]) == [["B", "A"]]


def test_generators_and_pairs(crf):
    X, y = examples()
    assert weights_of(CRF(c2=0.1).fit(map(iter, X), map(iter, y))) == weights_of(crf)
    assert weights_of(CRF(c2=0.1).fit(zip(X, y, strict=True))) == weights_of(crf)


def test_saving_pickling_and_cloning(tmp_path):
    X, y = examples()
    y = [[("tag", tag) for tag in tags] for tags in y]
    crf = CRF(forbidden=[(None, None)]).fit(X, y)
    crf.save(tmp_path / "crf.pk")
    loaded = pk.load(tmp_path / "crf.pk")
    for copy in loaded, pickle.loads(pickle.dumps(loaded)), clone(crf).fit(X, y):
        assert copy.predict_marginals(X) == crf.predict_marginals(X)


def test_progress_can_stop_training(crf):
    seen = []
    CRF(max_iterations=3).fit(*examples(), progress=lambda *figures: seen.append(figures))
    assert [n for n, _ in seen] == [1, 2, 3] and seen[0][1] > seen[2][1]
    before = weights_of(crf)
    with pytest.raises(ZeroDivisionError):
        crf.fit(*examples(1), progress=lambda *_: 1 / 0)
    assert weights_of(crf) == before


def test_nothing_to_tag(crf):
    assert crf.predict([[]]) == crf.predict_marginals([[]]) == [[]]
    assert crf.predict([]) == crf.predict_proba([]) == []
    assert crf.n_best([]) == [([], 1.0)]
    assert len(crf.predict_one([[], ["never seen"]])) == 2
    with pytest.raises(NotFittedError):
        CRF().predict([[["a"]]])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "nothing to train on"),
        ([[]], [[]], "nothing to train on"),
        ([[["a"]]], [["A", "B"]], "sequence 0: it has 1 steps but 2 labels"),
        ([[["a"]]], [], "as many sequences"),
        ([["word"]], [["A"]], "not the str 'word'"),
        ([[{"a": math.nan}]], [["A"]], "'a' is NaN"),
        ([[{"a": None}]], [["A"]], "'a' must be a number"),
        ([[{"a": 1e300}]], [["A"]], "too large"),
        ([[[1]]], [["A"]], "name must be a str"),
        ([[["a"]]], [[None]], "label is missing"),
        ([[["a"]] * 1001], [range(1001)], "at most 1,000 labels"),
    ],
)
def test_bad_examples(X, y, message):
    with pytest.raises((TypeError, ValueError), match=message):
        CRF().fit(X, y)


def test_a_feature_that_holds_itself(crf):
    step = {}
    step["loop"] = step
    with pytest.raises(ValueError, match="nested"):
        crf.predict_one([step])
