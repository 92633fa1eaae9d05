"""Polarity and subjectivity."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.base import clone

import pykernel as pk
from pykernel.sentiment import (
    BayesEmotion,
    HierarchicalPolarity,
    Lexicon,
    LexiconPolarity,
    MIEmotion,
    SubjectivityClassifier,
    grow_lexicon,
)
from pykernel.sentiment.subjectivity.density import Density
from pykernel.sentiment.subjectivity.fuzzy import memberships

PARTS = "屏幕 电池 外壳 音质 按键 信号".split()
SIDES = {
    "positive": ("不错 漂亮 满意 出色".split(), "细密 匀净".split()),
    "negative": ("糟糕 失望 难看 差劲".split(), "发飘 晃荡".split()),
}


def field(count, seed=0, glad=0.5):
    """Reviews that mix listed words with the field's own."""
    draw = random.Random(seed)
    labels = draw.choices(list(SIDES), [glad, 1 - glad], k=count)

    def review(label):
        listed, own = SIDES[label]
        words = draw.choices(listed + own, k=3)
        return "".join(f"{draw.choice(PARTS)}非常{word}。" for word in words) + "昨天收到包裹。"

    return [*map(review, labels)], labels


def scores(*texts, **options):
    return LexiconPolarity(**options).decision_function(texts).tolist()


class TestRules:
    def test_negation(self):
        glad, sad, *others = scores(
            "我今天高兴", "我今天不高兴", "一点都不差", "不是不好", "没有想象中那么差"
        )
        assert glad > 1 and sad < -1 and others[0] > 0 and others[1] > 0

    def test_degree(self):
        assert scores("非常生气") < scores("生气") < scores("有点生气") < [0]
        assert scores("不好看") < scores("不太好看") < [0] < scores("漂亮") < scores("漂亮极了")

    def test_a_modifier_stays_in_its_clause(self):
        assert scores("不，漂亮", "没去 漂亮") == scores("漂亮") * 2

    def test_contrast(self):
        assert scores("漂亮，但是糟糕") < [0] < scores("虽然难看，但是出色")

    def test_counting_ignores_them(self):
        assert scores("非常不漂亮，满意，失望", method="count") == [1]

    def test_phrases_match_but_not_parts_of_words(self):
        lexicon = Lexicon({"看了就想睡": -1, "京": 1, "ok": 1})
        text = "这本书看了就想睡，北京的book，ＯＫ"
        found = LexiconPolarity(lexicon).explain(text)
        assert [(word.text, text[word.start : word.end]) for word in found] == [
            ("看了就想睡",) * 2,
            ("ＯＫ",) * 2,
        ]

    def test_script_does_not_matter(self):
        assert scores("這個質量很差，不喜歡") == scores("这个质量很差，不喜欢")

    @given(
        st.lists(st.sampled_from([*"不很好差，。\n 了𠮷\0", "但是", "喜欢", "not ", "."])).map(
            "".join
        )
    )
    def test_the_words_add_up_to_the_score(self, text):
        model = RULES
        assert sum(word.weight for word in model.explain(text, None)) == pytest.approx(
            model.decision_function([text])[0], abs=1e-5
        )


RULES = LexiconPolarity()


@pytest.mark.parametrize("glad", [0.5, 0.85])
@pytest.mark.parametrize("method", ["adaptive", "paper"])
def test_fitting_learns_the_fields_words(method, glad):
    model = LexiconPolarity(method=method).fit(field(600, glad=glad)[0])
    assert RULES.decision_function(["屏幕非常匀净"])[0] == 0
    assert model.predict(["屏幕非常匀净", "按键非常晃荡"]).tolist() == ["positive", "negative"]
    assert model.score(*field(200, 1, glad)) > 0.97


def recalls(model, texts, labels):
    answers, labels = model.predict(texts, force=True), np.array(labels)
    return np.array([np.mean(answers[labels == side] == side) for side in SIDES])


def noisy_field(count, seed, glad):
    """As in real reviews, the rules are often wrong, and most words say nothing."""
    draw = random.Random(seed)
    fillers = [chr(0x4E00 + 7 * i) + chr(0x5E00 + 3 * i) for i in range(300)]
    labels = draw.choices(list(SIDES), [glad, 1 - glad], k=count)

    def review(label):
        sides = (label if draw.random() < 0.85 else draw.choice(list(SIDES)) for _ in range(2))
        opinions = [draw.choice([*SIDES[side][0], *SIDES[side][1]]) for side in sides]
        return "，".join(opinions + draw.choices(fillers, k=6))

    return [*map(review, labels)], labels


@pytest.mark.parametrize("complaints", [0.02, 0.05, 0.2, 0.5, 0.8, 0.95, 0.98])
def test_fitting_does_no_harm(complaints):
    model = LexiconPolarity().fit(noisy_field(3000, 0, 1 - complaints)[0])
    test = noisy_field(4000, 1, 0.5)
    gains = recalls(model, *test) - recalls(RULES, *test)
    assert gains.min() > -0.03
    assert complaints != 0.5 or gains.mean() > 0.02


def test_copies_teach_nothing_more():
    texts = field(600)[0]
    once, often = (LexiconPolarity().fit(texts * times) for times in (1, 4))
    assert_allclose(often.decision_function(texts), once.decision_function(texts))


@pytest.mark.parametrize("method", LexiconPolarity.METHODS)
def test_no_evidence_is_neutral(method):
    model = LexiconPolarity(method=method)
    assert model.predict(["今天星期三", "", "很满意"]).tolist() == [
        "neutral",
        "neutral",
        "positive",
    ]
    assert model.predict_one("今天星期三") == ("neutral", 0.5)
    assert model.predict(["今天星期三"], force=True).tolist() == ["negative"]
    assert model.score(["今天星期三", "很满意"], ["neutral", "positive"]) == 1
    assert model.fit(field(600)[0]).predict(["", "α"]).tolist() == ["neutral", "neutral"]


def test_an_adapted_model_still_negates():
    model = LexiconPolarity().fit(field(600)[0])
    assert model.predict(["屏幕不漂亮", "不糟糕", "我很开心"]).tolist() == [
        "negative",
        "positive",
        "positive",
    ]


def test_growing_a_lexicon():
    grown = grow_lexicon(iter(field(600)[0]))
    new = {
        entry.word: entry.polarity for entry in grown.entries if entry.word not in Lexicon.bundled()
    }
    assert new.keys().isdisjoint([*PARTS, "昨天", "包裹"])
    assert (new["匀净"], new["晃荡"]) == (1, -1) and grown.polarity("开心") == 1
    with pytest.raises(ValueError, match="both positive and negative"):
        grow_lexicon(["很好"])


class TestHierarchy:
    @pytest.mark.parametrize("weighting", ["q", "contribution"])
    @pytest.mark.parametrize(("method", "least"), [("linear", 0.97), ("paper", 0.9)])
    def test_it_learns(self, method, least, weighting):
        texts, labels = field(200)
        model = HierarchicalPolarity(method=method, weighting=weighting).fit(
            texts, labels, titles=[text[:6] for text in texts]
        )
        assert model.score(*field(100, 1)) > least

    def test_the_parts_of_a_verdict(self):
        model = HierarchicalPolarity().fit(*field(200))
        text = "“屏幕非常漂亮！”电池3.5小时。\r\n\n  按键非常糟糕 \n信号非常出色……"
        label, probability, paragraphs = model.explain(text, title="非常满意")
        assert (
            label == "positive" and probability == model.predict_proba([text], ["非常满意"]).max()
        )
        assert [[each.text for each in paragraph.sentences] for paragraph in paragraphs] == [
            ["非常满意"],
            ["“屏幕非常漂亮！”", "电池3.5小时。"],
            ["按键非常糟糕"],
            ["信号非常出色……"],
        ]
        assert all(text[each.start : each.end] == each.text for each in paragraphs[1:])
        assert [(each.label, each.weight) for each in paragraphs[2:]] == [
            ("negative", 1),
            ("positive", 1.6),
        ]

    def test_a_topic_sentence_adds_weight(self):
        model = HierarchicalPolarity(method="paper").fit(*field(100))
        text = "电池不错。\n屏幕屏幕外壳外壳音质音质漂亮。\n昨天收到。\n满意。"
        assert [each.weight for each in model.explain(text).paragraphs][1:3] == [2, 1]

    def test_sentence_labels(self):
        texts = ["漂亮。糟糕。糟糕。", "糟糕。漂亮。漂亮。", "满意吗。糟糕。"] * 20
        labels, parts = list("NPN") * 20, [list("PNN"), list("NPP"), ["objective", "N"]] * 20
        model = HierarchicalPolarity(method="paper").fit(texts, labels, sentence_labels=parts)
        assert model.sentences(texts[0]) == ["漂亮。", "糟糕。", "糟糕。"]
        assert [each.label for each in model.explain(texts[0]).paragraphs[0].sentences] == parts[0]
        with pytest.raises(ValueError, match="text 0 needs 3 sentence labels"):
            model.fit(texts, labels, sentence_labels=[["P"]] * 60)


def opinions(count=120):
    draw = random.Random(count)
    said = [
        f"我觉得{draw.choice(PARTS)}很{draw.choice(SIDES['positive'][0])}" for _ in range(count)
    ]
    told = [f"{draw.choice(PARTS)}于{draw.randint(1, 12)}月上市" for _ in range(count)]
    return said + told, ["subjective"] * count + ["objective"] * count


class TestSubjectivity:
    @pytest.mark.parametrize("method", SubjectivityClassifier.METHODS)
    def test_it_learns(self, method):
        model, (texts, labels) = (
            SubjectivityClassifier(method=method).fit(*opinions()),
            opinions(30),
        )
        assert model.score(texts, labels) > 0.9
        shares = model.memberships(texts)
        assert_allclose(shares.sum(axis=1), 1)
        assert shares[:30, 0].mean() < 0.5 < shares[30:, 0].mean()
        assert "觉得" in [word.text for word in model.explain(texts[0])]

    def test_the_density_formula(self):
        from pykernel.features.matcher import Matcher

        matcher = Matcher.of("abc")
        density = Density(matcher, np.array([2.0, -3, -5]))
        assert_allclose(density.scores(["a a x b c", "x", "a"], 1), [(4 - 6 / 4 - 15) / 4, 0, 0])
        assert_allclose(
            memberships(np.array([-9, 0.25, 2]), [0, 1, 3]),
            [[1, 0, 0], [0.75, 0.25, 0], [0, 0.5, 0.5]],
        )

    def test_labels_must_say_which_is_which(self):
        texts, labels = opinions(20)
        model = SubjectivityClassifier().fit(
            texts, ["主观" if x == "subjective" else "客观" for x in labels]
        )
        assert model.predict(texts[:1]) == ["主观"]
        with pytest.raises(ValueError, match="subjective"):
            model.fit(texts, [x[0] for x in labels])


EXAMPLES = {
    LexiconPolarity: lambda: field(200)[:1],
    HierarchicalPolarity: lambda: field(40),
    SubjectivityClassifier: lambda: opinions(20),
    BayesEmotion: lambda: (
        field(40)[0],
        ["like" if x == "positive" else "anger" for x in field(40)[1]],
    ),
    MIEmotion: lambda: field(100)[:1],
}


@pytest.mark.parametrize(
    ("kind", "method"), [(kind, method) for kind in EXAMPLES for method in kind.METHODS]
)
def test_what_every_model_does(kind, method, tmp_path):
    model = clone(kind(Lexicon.bundled() + Lexicon({"给劲": 1}), method=method, n_jobs=2)).fit(
        *EXAMPLES[kind]()
    )
    texts = ["屏幕很不错", "", "  ", "\n。\0𠮷", "失望" * 3000]
    shares = model.predict_proba(iter(texts))
    assert_allclose(shares.sum(axis=1), 1)
    assert_allclose(shares[:1], model.predict_proba(texts[:1]))
    assert model.predict([]).shape == (0,)
    labels, tops = zip(*map(model.predict_one, texts), strict=True)
    assert list(labels) == model.predict(texts).tolist()
    assert_allclose(tops, shares.max(axis=1) * np.not_equal(labels, "none"))
    model.explain("")
    model.save(tmp_path / "model.pk")
    for copy in pk.load(tmp_path / "model.pk"), pickle.loads(pickle.dumps(model)):
        assert (copy.predict_proba(texts) == shares).all() and copy.lexicon == model.lexicon
    with pytest.raises(TypeError, match="wrap it in a list"):
        model.predict("很好")


def test_one_document_gets_the_batchs_answer():
    texts, labels = field(200)
    model = HierarchicalPolarity().fit(texts, labels, [text[:6] for text in texts])
    documents = ["", " ", "很好", texts[0], "\n".join(texts[:4]), f"{texts[1]}\n\n但是不好。"]
    for title in None, "", "太差了\n真失望":
        expected = model.predict_proba(documents, [title or ""] * len(documents)).max(axis=1)
        assert [model.predict_one(text, title)[1] for text in documents] == pytest.approx(expected)
