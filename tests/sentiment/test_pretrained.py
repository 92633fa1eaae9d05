"""The bundled models, and the turns of phrase that every model's matcher reads."""

import csv
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pykernel as pk
from pykernel.classify import TextClassifier
from pykernel.sentiment import (
    BayesEmotion,
    Lexicon,
    LexiconPolarity,
    PretrainedEmotion,
    default_emotion,
    default_polarity,
)

ROOT = Path(__file__).parents[2]
POSITIVE = (
    "好评 五星好评 好吃 太好吃了 靠谱 快递非常给力！！ 没有任何问题 用了半年没出过故障 "
    "洗衣机声音很小 性价比高 很高的性价比 价格不高 噪音很小 这不是挺好的吗 棒棒棒 "
    "这家店难道不是很棒吗 收到了👍 👍🏻 一点异味都没有 没想到这么好用"
).split()
POSITIVE += ["Excellent, I love it", "不是一般的好", "好吃到不行"]
NEGATIVE = (
    "性价比不高 价格高 分量小 耗电快 问题不少 高兴不起来 今天一点也开心不起来 好不到哪去 "
    "给不了好评 服务差差差 收到了😡 😭😭😭 呜呜呜 心态崩了 不想上班😭 这也叫好吃？ 没见过这么差的"
).split()
NEUTRAL = ["此用户未填写评价内容", "订单号12345", "", " ", "好吃吗", "什么时候发货", "房间在三楼"]


@pytest.mark.parametrize("make", [default_polarity, LexiconPolarity])
@pytest.mark.parametrize(
    ("texts", "label"), [(POSITIVE, "positive"), (NEGATIVE, "negative"), (NEUTRAL, "neutral")]
)
def test_everyday_texts(make, texts, label):
    assert [
        text for text, found in zip(texts, make().predict(texts), strict=True) if found != label
    ] == []


@pytest.mark.parametrize(
    "text", ["味道很好，但是送了两个小时", "屏幕很漂亮，电池很差", "好看是好看，就是太贵"]
)
def test_a_mixed_text_is_unsure_but_not_neutral(text):
    assert 0.2 < pk.polarity(text) < 0.8
    assert default_polarity().predict_one(text)[0] != "neutral"


def test_the_lexicons_words_have_their_side():
    scores = Lexicon.bundled().polarity_scores()
    found = pk.polarity([word.replace("~", "") for word in scores]) > 0.5
    assert np.mean(found == (np.array([*scores.values()]) > 0)) > 0.99


def test_short_texts_that_no_model_saw():
    with (ROOT / "benchmarks/short_texts.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    assert default_polarity().score(*zip(*rows, strict=True)) > 0.92


@pytest.mark.parametrize("make", [default_polarity, default_emotion])
def test_the_interfaces_agree(make, tmp_path):
    texts = POSITIVE + NEGATIVE + NEUTRAL
    model = make()
    probabilities = model.predict_proba(texts)
    assert_allclose(probabilities.sum(axis=1), 1)
    labels = model.classes_[probabilities.argmax(axis=1)].tolist()
    expected = list(zip(labels, probabilities.max(axis=1), strict=True))
    assert [*map(model.predict_one, texts)] == model.predict_many(texts) == expected
    assert model.predict(texts).tolist() == labels
    assert not {"neutral", "none"} & set(model.predict(texts, force=True))
    model.save(tmp_path / "model.pk")
    for copy in pk.load(tmp_path / "model.pk"), pickle.loads(pickle.dumps(model)):
        assert_allclose(copy.set_params(n_jobs=2).predict_proba(texts), probabilities)


def test_polarity_is_positive_and_half_of_neutral():
    texts = POSITIVE + NEGATIVE + NEUTRAL
    _, neutral, positive = default_polarity().predict_proba(texts).T
    assert_allclose([*map(pk.polarity, texts)], positive + neutral / 2)


def test_explanations_sum_to_the_log_odds():
    model = default_polarity()
    text = "物流很快，价格不高，客服也热情"
    evidence = model.explain(text, None)
    ((negative, positive, _),) = model.predictor_.scores([text], 1)
    assert sum(word.weight for word in evidence) == pytest.approx(positive - negative, abs=1e-3)
    assert "价格不高" in [word.text for word in evidence]


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("气死我了", "anger"),
        ("收到了😡", "anger"),
        ("😭😭😭", "sadness"),
        ("呜呜呜", "sadness"),
        ("心态崩了", "sadness"),
        ("今天一点也开心不起来", "sadness"),
        ("我好怕", "fear"),
        ("居然是他", "surprise"),
        ("真恶心", "disgust"),
        ("今天太开心了", "happiness"),
        ("这家店难道不是很棒吗", "like"),
        ("订单号12345", "none"),
        ("", "none"),
    ],
)
def test_emotions(text, emotion):
    assert pk.emotion(text)[0] == emotion
    assert BayesEmotion().predict_one(text)[0] == emotion


def test_emotions_in_chinese():
    model = PretrainedEmotion(language="zh")
    assert model.predict(["气死我了", "周一开会"]).tolist() == ["怒", "none"]
    (first, *_) = model.explain("气死我了")
    assert first.name == "怒" and "气死" in first.words[0].text
    assert model.score(["气死我了"], ["anger"]) == 1


def test_a_users_pair():
    model = LexiconPolarity(Lexicon({"甜度~高": -1, "好": 1}))
    assert model.predict(["甜度有点高", "甜度不高", "楼很高"]).tolist() == [
        "negative",
        "positive",
        "neutral",
    ]


def test_a_users_single_characters_count_beside_the_bundled_words():
    assert (
        LexiconPolarity(Lexicon.bundled() + Lexicon({"齁": -1})).predict_one("齁")[0] == "negative"
    )


def test_a_handful_of_reviews_is_enough(tmp_path):
    texts = ["屏幕很漂亮", "发货快", "客服很耐心", "电池太差", "物流慢死了", "做工粗糙"]
    model = TextClassifier().fit(texts, [5, 5, 5, 1, 1, 1])
    unseen = ["肉都馊了", "小说写得引人入胜", "房间有股霉味", "没有任何问题"]
    assert model.predict(unseen).tolist() == [1, 5, 1, 5]
    assert model.explain(unseen[2])[0].text == "霉味"
    model.save(tmp_path / "model.pk")
    assert_allclose(
        pk.load(tmp_path / "model.pk").predict_proba(unseen), model.predict_proba(unseen)
    )


def test_topics_do_without_it():
    texts = [
        "足球比赛开始",
        "篮球联赛日程",
        "球队今晚出发",
        "银行公布利率",
        "基金份额登记",
        "债券明日发行",
    ]
    assert "polarity" not in TextClassifier().fit(texts, list("aaabbb")).predictor_.to_state()
