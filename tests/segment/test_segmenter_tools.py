"""The HMM segmenter, scoring and new words."""

import random

import pytest

import pykernel as pk
from pykernel.segment import CRFSegmenter, HMMSegmenter, discover_words, score_segmenter
from pykernel.sequence import HMM

WORDS = "北京 欢迎 经济 发展 图书馆 的 了 我 大学生 天气 ，".split()


def sentences(seed, count=300):
    draw = random.Random(seed)
    return [draw.choices(WORDS, k=draw.randint(1, 9)) for _ in range(count)]


def test_the_hmm_segmenter_cuts_as_its_hmm_tags():
    def tags(words):
        return "".join("S" if len(w) == 1 else f"B{'M' * (len(w) - 2)}E" for w in words)

    draw = random.Random(0)
    vocabulary = [
        "".join(draw.choices("天地人和日月山水", k=draw.randint(1, 4))) for _ in range(12)
    ]
    cut = [draw.choices(vocabulary, k=6) for _ in range(300)]
    texts = ["".join(words) for words in cut]
    hmm = HMM().fit([f" {text} " for text in texts], [f"S{tags(words)}S" for words in cut])
    segmenter = HMMSegmenter.train(cut)
    agreed = [f"S{tags(segmenter.cut(t))}S" == "".join(hmm.predict([f" {t} "])[0]) for t in texts]
    assert sum(agreed) > 0.97 * len(texts)  # its weights are rounded


def test_baum_welch_learns_words_from_raw_text():
    segmenter = HMMSegmenter.train_raw(["".join(words) for words in sentences(0)])
    assert score_segmenter(segmenter.cut, sentences(1)).f1 > 0.7


def test_the_hmm_segmenter_is_a_whole_segmenter(tmp_path):
    HMMSegmenter.train(sentences(0)).with_words(["冯·诺伊曼"]).save(tmp_path / "hmm.pk")
    segmenter = pk.load(tmp_path / "hmm.pk")
    assert isinstance(segmenter, HMMSegmenter)
    assert segmenter.cut("經濟 冯·诺伊曼") == ["經濟", " ", "冯·诺伊曼"]


def test_scores():
    found = score_segmenter(lambda _: ["我", "爱北", "京"], [["我", "爱北京"]], "我".__eq__)
    assert found == pytest.approx((1 / 3, 1 / 2, 2 / 5, 1 / 2, 0, 1, 2))
    assert score_segmenter(list, []).f1 is None


def test_new_words():
    texts = ["我们在网上买了桂髓糕。", "他也买了桂髓糕。2027年卖了三百万份，used iPhone。"]
    ((word, count, probability),) = (new for new in discover_words(iter(texts)) if new.count > 1)
    assert (word, count) == ("桂髓糕", 2) and 0.2 < probability < 1
    assert discover_words(texts, known=["桂髓糕"], min_count=2) == []
    assert discover_words(texts[:1], pk.segment.default_segmenter().with_words(["桂髓糕"])) == []


def test_new_words_are_those_that_training_did_not_see():
    segmenter = CRFSegmenter.train(sentences(0))
    found = discover_words(["我的经济，北京的天京了", "欢迎天京的我"], segmenter)
    assert [(new.word, new.count) for new in found] == [("天京", 2)]
