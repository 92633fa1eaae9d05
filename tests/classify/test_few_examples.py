"""Few examples, and labels as they really come."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge as ReferenceRidge

import pykernel as pk
from pykernel._sparse import Csr
from pykernel.classify import METHODS, TextClassifier
from pykernel.classify.dense import PENALTY, Ridge

TEXTS = ["国足战胜韩国队", "湖人加时险胜", "央行下调存款利率", "股市午后反弹"]
LABELS = ["sport", "sport", "money", "money"]
UNSEEN = ["梅西帽子戏法", "基金债券分红"]
THEMES = {"a": "甲乙丙丁戊己", "b": "子丑寅卯辰巳", "c": "金木水火土石"}


def themed(names, draw):
    return " ".join(draw.choice(THEMES[name]) for name in names for _ in range(3))


def test_it_knows_words_that_it_never_saw(tmp_path):
    model = TextClassifier().fit(TEXTS, LABELS)
    model.save(tmp_path / "model.pk")
    assert b"Bundled" not in (tmp_path / "model.pk").read_bytes()[:100_000]
    assert pk.load(tmp_path / "model.pk").predict(UNSEEN).tolist() == ["sport", "money"]
    assert model.explain(UNSEEN[1])[0].text in ("基金", "债券", "分红")
    assert TextClassifier(vectors=None).fit(TEXTS, LABELS).explain(UNSEEN[0]) == []


def test_long_documents_take_no_vectors():
    assert TextClassifier().fit([text * 200 for text in TEXTS], LABELS).predictor_.vectors is None


def test_the_dense_part_is_a_weighted_ridge_regression():
    draw = np.random.default_rng(0)
    X, y = draw.normal(size=(60, 5)).astype(np.float32), draw.integers(3, size=60)
    weights = draw.uniform(0.5, 2, 60).astype(np.float32)
    has_label = Csr(np.arange(61), y, np.ones(60, np.float32), 3).to_matrix()
    slopes, bias = Ridge(None, X, has_label, weights).fit()
    reference = ReferenceRidge(PENALTY).fit(X, 2 * np.eye(3)[y] - 1, weights)
    assert_allclose(X @ slopes + bias, reference.predict(X), atol=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_balanced_divides_out_the_prior(method, topics):
    texts, labels = topics
    texts, labels = [*texts, *texts[:1] * 9], [*labels, *labels[:1] * 9]
    plain = TextClassifier(method).fit(texts, labels).predict_proba(UNSEEN)
    balanced = TextClassifier(method, class_weight="balanced").fit(texts, labels)
    expected = plain / np.unique(labels, return_counts=True)[1]
    copy = pickle.loads(pickle.dumps(balanced))
    assert_allclose(copy.predict_proba(UNSEEN), expected / expected.sum(axis=1, keepdims=True))
    assert_array_equal(
        copy.classes_[copy.decision_function(texts).argmax(axis=1)], copy.predict(texts)
    )


@pytest.mark.parametrize("method", ["linear", "centroid", "bayes"])
def test_the_heavier_of_two_labels_wins(method):
    texts, labels = ["苹果", "苹果", "香蕉", "汽车"], ["a", "b", "a", "b"]
    for weights, expected in ([9, 1, 1, 1], "a"), ([1, 9, 1, 1], "b"):
        assert TextClassifier(method).fit(texts, labels, weights).predict_one("苹果")[0] == expected


def test_a_weight_of_zero_leaves_a_text_out():
    model = TextClassifier().fit([*TEXTS, "天气"], [*LABELS, "other"], [1, 1, 1, 1, 0])
    expected = TextClassifier().fit(TEXTS, LABELS).predict_proba(UNSEEN)
    assert_array_equal(model.predict_proba(UNSEEN), expected)


def test_unlabelled_texts_teach_new_words():
    draw = random.Random(0)
    unlabelled = [themed(draw.choice("ab"), draw) for _ in range(600)]
    model = TextClassifier(vectors=None).fit(["甲 乙", "子 丑"], ["a", "b"], unlabelled=unlabelled)
    assert model.predict(["戊", "己", "辰", "巳"]).tolist() == ["a", "a", "b", "b"]


def test_scores_and_least_probability(topics):
    model = TextClassifier().fit(*topics)
    texts = [*topics[0], "", "随便说说"]
    best = model.predict_proba(texts).max(axis=1)
    answers = model.predict(texts, min_probability=0.6)
    assert [each is None for each in answers] == (best < 0.6).tolist()
    assert 0 < (best < 0.6).sum() < len(texts)
    two = TextClassifier().fit(TEXTS, LABELS)
    assert (two.decision_function(UNSEEN) > 0).tolist() == [True, False]


class TestSeveralLabels:
    @pytest.fixture(scope="class")
    @classmethod
    def data(cls):
        draw = random.Random(0)
        lists = [sorted(draw.sample("abc", draw.randint(1, 2))) for _ in range(300)]
        return [themed(names, draw) for names in lists], lists

    @pytest.mark.parametrize("column", [list, pd.Series, lambda lists: [*map(set, lists)]])
    def test_it_gives_each_text_its_own(self, data, column):
        texts, lists = data
        model = TextClassifier().fit(texts[:200], column(lists[:200]))
        assert [sorted(each) for each in model.predict(texts[200:])] == lists[200:]
        assert model.score(texts[200:], lists[200:]) == 1
        assert model.score(texts[200:], [["a", "b", "c"]] * 100) == 0
        assert model.predict_proba(texts[:5]).shape == (5, 3) == (5, len(model.thresholds_))

    def test_one_text_and_a_saved_copy(self, data):
        model = pickle.loads(pickle.dumps(TextClassifier().fit(*data)))
        labels, probabilities = model.predict_one("甲 乙 丙 金 木 水")
        assert sorted(labels) == ["a", "c"] and min(probabilities) > 0.5
        assert len(model.predict_one("")[0]) >= 1
        assert model.predict(["甲 乙 丙"], min_probability=1)[0] in ([], ["a"])

    def test_it_may_give_none_if_training_texts_had_none(self, data):
        texts, lists = data
        model = TextClassifier().fit(
            texts, [[name for name in each if name != "c"] for each in lists]
        )
        assert model.predict(["金 木 水"]).tolist() == [[]]

    def test_two_texts_are_enough(self):
        model = TextClassifier().fit(TEXTS[1:3], [["sport", "news"], ["money", "news"]])
        assert sorted(model.predict_one(TEXTS[1])[0]) == ["news", "sport"]


@pytest.mark.parametrize(
    ("settings", "given", "message"),
    [
        ({"vectors": "big"}, {}, "vectors must be"),
        ({"class_weight": "even"}, {}, "class_weight must be"),
        ({"class_weight": {"golf": 2}}, {}, "no text's label"),
        ({}, {"sample_weight": [1, 2]}, "expected 4 weights"),
        ({}, {"sample_weight": [1, 1, 1, -1]}, "at least 0"),
        ({}, {"sample_weight": [0, 0, 0, 0]}, "at least two classes"),
        ({"method": "knn"}, {"unlabelled": ["好"]}, "use linear"),
        ({"method": "bayes"}, {"labels": [["a"], ["b"]] * 2}, "need the method linear"),
    ],
)
def test_bad_settings(settings, given, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(**settings).fit(**{"texts": TEXTS, "labels": LABELS} | given)
