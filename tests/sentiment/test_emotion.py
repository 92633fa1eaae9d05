"""The emotion models."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.baselines.emotion import PlainMI
from pykernel.sentiment import BayesEmotion, Lexicon, MIEmotion

SEVEN = "anger disgust fear happiness like sadness surprise".split()
SCENES = {
    "happiness": ("开心 高兴 快乐 幸福 兴奋", "放假 礼物"),
    "anger": ("生气 愤怒 气愤 恼火 可气", "插队 罚款"),
    "fear": ("害怕 恐惧 可怕 惊恐 恐怖", "地震 打针"),
}


def posts(count=300):
    draw = random.Random(0)
    labels = draw.choices(list(SCENES), k=count)
    return [
        "，".join(["今天", *(draw.choice(part.split()) for part in SCENES[label] * 2)])
        for label in labels
    ], labels


@pytest.mark.parametrize("method", BayesEmotion.METHODS)
def test_the_lexicon_alone(method):
    model = BayesEmotion(method=method)
    assert model.classes_.tolist() == SEVEN
    texts = ["非常生气", "我不高兴", "我不怕", "今天星期三", ""]
    assert model.predict(texts).tolist() == ["anger", "sadness", "none", "none", "none"]
    assert "none" not in model.predict(texts, force=True)
    strong, plain = model.predict_proba(["非常生气", "生气"])[:, 0]
    assert strong > plain
    first, second, _ = model.explain("又害怕又恐惧，还生气")
    assert (first.name, {word.text for word in first.words}) == ("fear", {"害怕", "恐惧"})
    assert (second.name, second.words[0][:3]) == ("anger", ("生气", 8, 10))


def test_the_papers_formula_and_its_window():
    lexicon = Lexicon([("甲", 0, 9, "a"), ("乙", 0, 3, "a"), ("乙", 0, 5, "b"), ("丙", 0, 1, "b")])
    odds = np.array([13 * (10 / 15) * (4 / 15), 7 * (1 / 9) * (6 / 9)])
    assert_allclose(
        BayesEmotion(lexicon, method="paper").predict_proba(["甲，乙"])[0], odds / odds.sum(), 1e-6
    )
    texts = ["不高兴", "不 a 高兴".replace(" 高", "高"), "不a b高兴", "不a b c高兴"]
    sadness = BayesEmotion(method="paper").predict_proba(texts)[:, SEVEN.index("sadness")]
    assert (np.diff(sadness) < 0).all()


def test_fine_categories_in_either_language():
    assert BayesEmotion(fine=True, language="zh").predict(["太后悔了"]) == ["疚"]
    assert BayesEmotion(fine=True).predict(["太后悔了"]) == ["guilt"]
    assert [len(BayesEmotion(fine=True, method=m).classes_) for m in BayesEmotion.METHODS] == [
        21,
        20,
    ]


@pytest.mark.parametrize("kind", [BayesEmotion, MIEmotion])
def test_a_users_own_categories(kind):
    model = kind(Lexicon([("赶紧", 0, 5, "催促"), ("退钱", 0, 5, "索赔")]))
    if kind is MIEmotion:
        model.fit(["赶紧发货", "退钱吧"] * 20)
    assert model.predict(["赶紧的", "给我退钱", "你好"]).tolist() == ["催促", "索赔", "none"]
    with pytest.raises(ValueError, match="no emotion categories"):
        kind(Lexicon({"好": 1})).fit([])


@pytest.mark.parametrize("method", BayesEmotion.METHODS)
def test_labelled_posts_teach_new_words(method):
    texts, labels = posts()
    chinese = [{"anger": "怒", "fear": "NC"}.get(label, label) for label in labels]
    model = BayesEmotion(method=method).fit([*texts, *["今天星期三"] * 50], chinese + ["none"] * 50)
    assert model.predict(["插队", "地震"], force=True).tolist() == ["anger", "fear"]
    assert model.predict(["今天星期三", "", texts[0]]).tolist() == ["none", "none", labels[0]]


def test_mutual_information_reaches_unlisted_words():
    model = MIEmotion().fit(iter(posts()[0]))
    texts = ["有人插队", "地震", "不开心", "星期三"]
    assert model.predict(texts[:2], force=True).tolist() == ["anger", "fear"]
    assert model.predict(texts[2:]).tolist() == ["sadness", "none"]
    assert (model.predict_proba(texts) == model.predict_proba(texts[::-1])[::-1]).all()


@pytest.mark.parametrize("sampling", ["cluster", "random", "names"])
def test_the_papers_form_matches_plain_python(sampling):
    texts, _ = posts()
    texts += [f"{one}，{other}" for one, other in zip(texts[:60], texts[60:120], strict=True)]
    model = MIEmotion(method="paper", sampling=sampling, n_tags=2).fit(texts)
    tags = {name: dict.fromkeys(words, 1) for name, words in model.tags_.items()}
    assert all(len(words) <= 2 for words in tags.values()) and tags["anger"]
    plain = PlainMI([text.replace("，", " , ").split() for text in texts], tags)
    for text in texts[:5] + texts[-5:]:
        odds = np.exp(plain.centralities(text.replace("，", " , ").split()))
        assert np.ptp(odds) > 1e-4
        assert_allclose(model.predict_proba([text])[0], odds / odds.sum(), atol=1e-5)
