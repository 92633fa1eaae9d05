"""What a model calibrates on, it has not seen: not even as a copy."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pykernel.classify import METHODS, TextClassifier
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.held_out import CrossValidation
from pykernel.classify.linear import Linear
from pykernel.features import TextVectorizer
from pykernel.features.vectorizer import learn_terms
from pykernel.sentiment import BayesEmotion, HierarchicalPolarity, SubjectivityClassifier

CHARACTERS = [chr(0x4E00 + i) for i in range(3000)]


def noisy(count, classes, seed=0):
    """Texts of random characters, a few of which hint at the class."""
    draw = random.Random(seed)
    numbers = [draw.randrange(len(classes)) for _ in range(count)]

    def text(number):
        hinted = number if draw.random() < 0.5 else draw.randrange(len(classes))
        return "".join(draw.choices(CHARACTERS, k=10) + draw.choices(CHARACTERS[hinted:60:6], k=2))

    return [text(number) for number in numbers], [classes[number] for number in numbers]


def excess_confidence(model, classes):
    texts, labels = noisy(3000, classes, seed=1)
    probabilities = model.predict_proba(texts)
    right = model.classes_[probabilities.argmax(axis=1)] == labels
    return probabilities.max(axis=1).mean() - right.mean()


@pytest.mark.parametrize("copies", [1, 2, 4])
@pytest.mark.parametrize("method", METHODS)
def test_confidence_is_near_accuracy(method, copies):
    texts, labels = noisy(1000, "abcd")
    model = TextClassifier(method).fit(texts * copies, labels * copies)
    assert abs(excess_confidence(model, "abcd")) < 0.05


@pytest.mark.parametrize("method", METHODS)
def test_terms_are_selected_without_the_held_out_labels(method):
    vectorizer = TextVectorizer(char_ngrams=(1, 1), select="chi_square", max_features=1000)
    model = TextClassifier(method, vectorizer=vectorizer).fit(*noisy(1000, "abcd"))
    assert abs(excess_confidence(model, "abcd")) < 0.05


@pytest.mark.parametrize(
    ("kind", "classes"),
    [
        (SubjectivityClassifier, ["objective", "subjective"]),
        (HierarchicalPolarity, ["negative", "positive"]),
        (BayesEmotion, ["anger", "fear", "like", "sadness"]),
    ],
)
def test_the_sentiment_models_too(kind, classes):
    texts, labels = noisy(1000, classes)
    assert abs(excess_confidence(kind().fit(texts * 4, labels * 4), classes)) < 0.05


@pytest.mark.parametrize("options", [{}, {"sample": True}, {"blocks": True}])
def test_no_learner_sees_a_copy_of_what_it_scores(options):
    texts, labels = noisy(100, range(4))
    texts += texts[:50] + [f" {text} " for text in texts[:20]]
    classes = np.array(labels + labels[:50] + labels[20:40], np.int32)
    training = learn_terms(TextVectorizer(), texts)
    left_out = []

    def learn(rows, known):
        seen = {texts[i].strip() for i in np.flatnonzero(known >= 0)}
        unseen = {texts[i].strip() for i in np.flatnonzero(known < 0)}
        assert seen.isdisjoint(unseen) and set(known) == {-1, 0, 1, 2, 3}
        left_out.extend(unseen)
        return Linear(np.zeros((rows.width, 1)), np.zeros(1))

    validation = CrossValidation(training, classes, **options)
    assert len(validation.scores(learn, classes)) == (100 if "sample" in options else 170)
    assert sorted(left_out) == sorted(texts[:100])


def test_a_held_out_text_is_scored_as_a_new_one():
    texts = ["苹果 香蕉 桃子", "苹果 香蕉", "苹果 西瓜"]
    vectorizer = TextVectorizer(use_idf=False).fit(texts)
    training = learn_terms(vectorizer, texts)
    rows, known = training.without(np.array([True, False, False]))
    as_new = training.as_new(rows.to_matrix()[:1], known)
    assert_allclose(as_new.toarray(), vectorizer.transform(["苹果 香蕉"]).toarray(), rtol=1e-6)


@pytest.mark.parametrize("slope", [0.3, 2.0])
def test_the_slope_of_true_log_odds_is_found(slope):
    draw = np.random.default_rng(0)
    scores = draw.normal(size=20_000) * 2
    truth = draw.random(len(scores)) < 1 / (1 + np.exp(-slope * scores))
    assert logistic_slope(scores, truth) == pytest.approx(slope, rel=0.1)
