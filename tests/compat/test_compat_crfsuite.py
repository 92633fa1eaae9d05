"""The CRFsuite drop-ins, against python-crfsuite and sklearn-crfsuite."""

import pickle
import random
import sys

import pycrfsuite as theirs
import pytest
import sklearn_crfsuite as their_sklearn
from sklearn.model_selection import cross_val_score

from pykernel.compat import pycrfsuite as ours
from pykernel.compat import sklearn_crfsuite as our_sklearn


def examples(seed, count=60):
    draw = random.Random(seed)
    y = [draw.choices(["B-人", "I-人", "O", "X", "Y"], k=draw.randint(1, 8)) for _ in range(count)]

    def step(label):
        return {
            "hint": label if draw.random() < 0.7 else "O",
            "size": draw.uniform(-1, 2),
            "even": draw.random() < 0.5,
            "near": {"word": f"词{draw.randrange(40)}", "list": ["a", draw.choice("bcd")]},
        }

    return [[*map(step, labels)] for labels in y], y


X, y = examples(0)
UNSEEN = examples(1)[0]


def train(module, path, algorithm="lbfgs", holdout=-1, **params):
    trainer = module.Trainer(algorithm, params, verbose=False)
    for number, (steps, labels) in enumerate(zip(X, y, strict=True)):
        trainer.append(steps, labels, number % 2)
    trainer.train(str(path), holdout)
    return trainer.logparser


def opened(module, path):
    tagger = module.Tagger()
    tagger.open(str(path))
    return tagger


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.crfsuite"


@pytest.mark.parametrize("params", [{}, {"c1": 1}, {"algorithm": "ap"}, {"c1": 1e4}])
@pytest.mark.parametrize("writer", [ours, theirs])
def test_files_go_both_ways(path, writer, params):
    train(writer, path, **params)
    a, b = opened(ours, path), opened(theirs, path)
    assert a.labels() == b.labels()
    assert vars(a.info()) == vars(b.info())
    for steps in UNSEEN:
        labels = b.tag(steps)
        assert a.tag(steps) == labels
        assert a.probability(labels) == pytest.approx(b.probability(labels))
        for t, label in enumerate(labels):
            assert a.marginal(label, t) == pytest.approx(b.marginal(label, t))
    a.dump(str(path.with_suffix(".a")))
    b.dump(str(path.with_suffix(".b")))
    assert path.with_suffix(".a").read_bytes() == path.with_suffix(".b").read_bytes()


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"c2": 0.05},
        {"c1": 0.5, "c2": 0.1},
        {"feature.minfreq": 3},
        {"feature.possible_states": True, "feature.possible_transitions": True},
        {"feature.possible_states": True, "feature.minfreq": 2},
    ],
)
def test_training_reaches_the_same_optimum(path, params):
    (a, our_log), (b, their_log) = (
        (opened(theirs, path).info(), log)
        for log in (train(module, path, delta=1e-8, **params) for module in (ours, theirs))
    )
    assert our_log.featgen_num_features == their_log.featgen_num_features
    assert our_log.last_iteration.keys() == their_log.last_iteration.keys()
    assert our_log.last_iteration["loss"] == pytest.approx(their_log.last_iteration["loss"], 1e-5)
    for mine, other in (a.transitions, b.transitions), (a.state_features, b.state_features):
        assert all(abs(mine.get(key, 0) - other.get(key, 0)) < 0.02 for key in mine | other)


@pytest.mark.parametrize("algorithm", ["lbfgs", "ap", "l2sgd", "pa", "arow"])
def test_the_same_parameters(algorithm):
    assert ours.Trainer(algorithm).get_params() == theirs.Trainer(algorithm).get_params()


@pytest.mark.parametrize("params", [{"holdout": 1}, {"linesearch": "Backtracking"}])
def test_other_options_go_upstream(path, params):
    a, b = (train(module, path, **params).last_iteration for module in (ours, theirs))
    assert a | {"time": 0} == b | {"time": 0}


@pytest.mark.parametrize("algorithm", ["l2sgd", "pa", "arow"])
def test_other_algorithms_go_upstream(algorithm, monkeypatch):
    assert our_sklearn.CRF(algorithm, max_iterations=20).fit(X, y).score(X, y) > 0.6
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    with pytest.raises(ModuleNotFoundError, match="pip install python-crfsuite"):
        ours.Trainer(algorithm)


def test_item_sequences():
    steps = [*X[0], ["a", b"b"], {}]
    sequence = ours.ItemSequence(steps)
    assert sequence.items() == theirs.ItemSequence(steps).items()
    assert pickle.loads(pickle.dumps(sequence)).items() == sequence.items()


def test_damaged_files(path):
    trainer = ours.Trainer(verbose=False)
    trainer.append([["a"], ["b"]], ["A", "B"])
    trainer.train(path)
    whole, tagger = path.read_bytes(), ours.Tagger()
    for size in range(len(whole)):
        with pytest.raises(ValueError, match="Invalid model"):
            tagger.open_inmemory(whole[:size])
    refused = 0
    for at in range(len(whole)):
        try:
            tagger.open_inmemory(whole[:at] + b"\xff" + whole[at + 1 :])
            assert len(tagger.tag([["a"], ["b"]])) == 2
        except ValueError:
            refused += 1
    assert refused > 50
    for contents in b"", whole[:100], b"text,label\n" * 20:
        path.write_bytes(contents)
        with pytest.raises(ValueError, match=path.name):
            tagger.open(str(path))


def test_nothing_to_train_on_or_tag(path):
    ours.Trainer(verbose=False).train(path)
    with pytest.raises(ValueError, match="trained on nothing"):
        opened(ours, path).tag([["a"]])
    with pytest.raises(ValueError, match="nothing to train on"):
        our_sklearn.CRF().fit([], [])
    with pytest.raises(ValueError, match="not fitted"):
        our_sklearn.CRF().predict(X)
    assert our_sklearn.CRF().fit(X, y).predict_single([]) == []


def test_a_tagger_pickles_and_survives_large_values(path):
    train(ours, path)
    tagger = pickle.loads(pickle.dumps(opened(ours, path)))
    tagger.set([{"hint:X": 1e4}, {"hint:Y": 1e4}])
    assert tagger.tag() == ["X", "Y"]
    assert sum(tagger.marginal(label, 0) for label in tagger.labels()) == pytest.approx(1)


def test_the_estimator_answers_as_upstream(path):
    b = their_sklearn.CRF(c1=0.1, model_filename=str(path)).fit(X, y)
    a = our_sklearn.CRF(model_filename=str(path))
    for name in "classes_ size_ attributes_ state_features_ transition_features_".split():
        assert getattr(a, name) == getattr(b, name)
    for batch in UNSEEN, UNSEEN[:1], [], [[]]:
        assert a.predict(batch).tolist() == b.predict(batch).tolist()
        assert a.predict_marginals(batch).shape == b.predict_marginals(batch).shape
    expected = b.predict_marginals_single(UNSEEN[0])
    assert a.predict_marginals_single(UNSEEN[0]) == [*map(pytest.approx, expected)]
    assert a.score(X, y) == b.score(X, y)


def test_the_estimator_pickles_and_cross_validates():
    crf = our_sklearn.CRF(n_jobs=2).fit(iter(X), iter(y))
    expected, pickled = crf.predict(UNSEEN).tolist(), pickle.dumps(crf)
    del crf
    assert pickle.loads(pickled).predict(UNSEEN).tolist() == expected
    assert cross_val_score(our_sklearn.CRF(), X, y, cv=2).min() > 0.5


def test_a_verbose_fit_prints_each_iteration(capsys):
    our_sklearn.CRF(max_iterations=3, verbose=True).fit(X, y)
    assert capsys.readouterr().out.count("\nIter ") == 3
