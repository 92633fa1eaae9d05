import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import pykernel as pk
from pykernel.classify import METHODS, TextClassifier
from pykernel.features import TextVectorizer
from pykernel.segment import default_segmenter


@pytest.fixture(scope="module", params=METHODS)
def model(request, topics):
    return TextClassifier(request.param).fit(topics[0][:-1], topics[1][:-1])


def noisy_corpus(size, n_classes, seed):
    """Texts of a few words, of which only some speak for the class."""
    generator = random.Random(seed)
    labels = generator.choices(range(n_classes), k=size)

    def word(label):
        source = label if generator.random() < 0.3 else generator.randrange(n_classes)
        return chr(0x3400 + 20 * source + generator.randrange(20))

    return [" ".join(word(label) for _ in range(6)) for label in labels], labels


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_topics(topics, method):
    assert cross_val_score(TextClassifier(method), *topics).mean() > 0.6  # chance is a quarter


def test_every_way_of_asking_agrees(model, reviews, topics):
    texts = [*reviews[0], *topics[0], "主队" * 3000]
    probabilities = model.predict_proba(texts)
    assert_allclose(probabilities.sum(axis=1), 1)
    labels, tops = zip(*map(model.predict_one, texts), strict=True)
    assert_array_equal(labels, model.predict(texts))
    assert_array_equal(labels, model.classes_[probabilities.argmax(axis=1)])
    assert_array_equal(tops, probabilities.max(axis=1))
    assert_array_equal(model.predict_proba([*map(pk.cut, texts)]), probabilities)


@pytest.mark.parametrize("n_classes", [2, 5, 19])
@pytest.mark.parametrize("method", METHODS)
def test_probabilities_mean_what_they_say(method, n_classes):
    model = TextClassifier(method).fit(*noisy_corpus(6000, n_classes, 0))
    texts, labels = noisy_corpus(8000, n_classes, 1)
    confidence, right = model.predict_proba(texts).max(axis=1), model.predict(texts) == labels
    assert right.mean() > 1.2 / n_classes
    gaps = np.bincount((confidence * 10).astype(int), confidence - right)
    assert np.abs(gaps).sum() / len(texts) < 0.05


def test_a_blank_text_gets_the_prior(model, topics):
    prior = np.unique(topics[1][:-1], return_counts=True)[1] / 99
    assert_allclose(model.predict_proba(["足球", "", "   ", "龘"])[1:], [prior] * 3)
    assert model.predict([]).shape == (0,)


def test_script_width_and_case_change_nothing(model):
    variants = model.predict_proba(["新款ai手机芯片发布", "新款ＡＩ手機芯片發布"])
    assert_array_equal(*variants)


def test_all_lines_are_read(model):
    assert model.predict_one("龘\n\r\n\0主队加时赛绝杀对手")[0] == "体育"


def test_threads_change_nothing(model, topics):
    texts = topics[0] * 50
    expected = model.predict_proba(texts)
    threaded = clone(model).set_params(n_jobs=2).fit(topics[0][:-1], topics[1][:-1])
    assert_array_equal(threaded.predict_proba(texts), expected)
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(model.predict_proba, [texts] * 4)), [expected] * 4)


def test_knn_is_the_same_where_its_index_renumbers_the_terms(topics, monkeypatch):
    expected = TextClassifier("knn").fit(*topics).predict_proba(topics[0])
    monkeypatch.setattr("pykernel.neighbors.sparse.MAX_DIRECT_WIDTH", 10)
    assert_array_equal(TextClassifier("knn").fit(*topics).predict_proba(topics[0]), expected)


def test_one_file_holds_everything(topics, model, tmp_path):
    segmenter = default_segmenter().with_words(["赛绝杀"], force=True)
    original = TextClassifier(model.method, segmenter=segmenter).fit(*topics)
    original.save(tmp_path / "model.pk")
    text = topics[0][0]
    for copy in (pk.load(tmp_path / "model.pk"), pickle.loads(pickle.dumps(original))):
        assert_array_equal(copy.predict_proba(topics[0]), original.predict_proba(topics[0]))
        assert copy.explain(text) == original.explain(text)
        assert "赛绝杀" in copy.vectorizer_.segmenter_.cut(text)


def test_later_user_words_do_not_move_the_answers(topics):
    segmenter = default_segmenter()
    model = TextClassifier(segmenter=segmenter).fit(*topics)
    before = model.predict_proba(topics[0])
    segmenter.with_words(["队加时", "行下调"])
    assert_array_equal(model.predict_proba(topics[0]), before)


@pytest.mark.parametrize("labels", [[7, 3], [True, False], np.array([7, 3]), ["", "差"]])
def test_labels_keep_their_type(labels, tmp_path):
    TextClassifier().fit(["很好", "很差"], labels).save(tmp_path / "model.pk")
    label, _ = pk.load(tmp_path / "model.pk").predict_one("好")
    expected = np.array(labels).tolist()[0]
    assert (label, type(label)) == (expected, type(expected))


def test_a_vectorizer_replaces_the_default_features(topics):
    template = TextVectorizer(select="chi_square", max_features=30)
    assert TextClassifier(vectorizer=template).fit(*topics).vectorizer_.n_terms_ == 30
    assert not hasattr(template, "n_terms_")


class TestExplain:
    @pytest.mark.parametrize("method", ["linear", "centroid", "bayes"])
    def test_words(self, topics, method):
        text = "🙋今天聊聊足球聯賽"
        evidence = TextClassifier(method).fit(*topics).explain(text)
        assert evidence[0].text in ("足球", "聯賽")
        assert evidence[0].weight > 0
        assert all(text[word.start : word.end] == word.text for word in evidence)
        assert evidence == sorted(evidence, key=lambda word: -abs(word.weight))

    def test_neighbours(self, topics):
        nearest = TextClassifier("knn", keep_texts=True).fit(*topics).explain(topics[0][7], top=3)
        assert len(nearest) == 3
        first = nearest[0]
        assert (first.document, first.text, first.label) == (7, topics[0][7], topics[1][7])
        assert first.weight == pytest.approx(1)

    def test_nothing_known(self, model):
        assert model.explain("") == model.explain("龘") == []


class TestBundledPolarity:
    def test_reviews(self, reviews):
        texts, labels = reviews
        scores = pk.polarity(texts)
        assert np.mean((scores > 0.5) == (np.array(labels) == "positive")) >= 0.8
        assert_allclose([*map(pk.polarity, texts)], scores)

    def test_negation(self):
        assert pk.polarity("我今天不高兴") < 0.3
        assert pk.polarity("我今天高兴") > 0.55
        assert pk.polarity("一点都不差") > 0.5
        assert pk.polarity("不是不好") > 0.5


@pytest.mark.parametrize(
    ("options", "texts", "labels", "message"),
    [
        ({}, [], [], "at least two classes"),
        ({}, ["好", "差"], [1, 1], "at least two classes"),
        ({}, ["好", "差"], [1], "expected 2 labels"),
        ({}, ["好", "差"], ["a", None], "none missing"),
        ({}, ["好", "差"], [1, np.nan], "missing"),
        ({}, ["好", None], [1, 0], "text 1 must be a str"),
        ({}, ["", " "], [1, 0], "no terms"),
        ({}, ["好"] * 1001, range(1001), "limit is 1,000"),
        ({"method": "svm"}, ["好", "差"], [1, 0], "method must be one of"),
        ({"C": 0}, ["好", "差"], [1, 0], "C must be"),
        ({"n_neighbors": 0}, ["好", "差"], [1, 0], "n_neighbors"),
    ],
)
def test_bad_input_leaves_the_fitted_model(options, texts, labels, message):
    model = TextClassifier().fit(["很好", "很差"], ["good", "bad"]).set_params(**options)
    with pytest.raises((TypeError, ValueError), match=message):
        model.fit(texts, labels)
    assert model.predict_one("好")[0] == "good"


@pytest.mark.parametrize("call", ["predict", "predict_one", "explain", "save"])
def test_use_before_fit(call):
    with pytest.raises(NotFittedError, match="call fit first"):
        getattr(TextClassifier(), call)("好")
