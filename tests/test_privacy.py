"""A model file keeps no one's details."""

import pickle
import re

import pytest

import pykernel as pk
from pykernel import segment
from pykernel._model import bundled, to_bytes
from pykernel.classify import METHODS, TextClassifier
from pykernel.classify.scorer import load_scorer
from pykernel.features import Cooccurrence, FeatureCounts, TextVectorizer
from pykernel.sentiment import (
    BayesEmotion,
    HierarchicalPolarity,
    LexiconPolarity,
    MIEmotion,
    SubjectivityClassifier,
)

# Each detail as it is written, its term, and a telling part of it.
DETAILS = [
    ("13812345678", "<phone>", "12345678"),
    ("138 7294 3219", "<phone>", "7294"),
    ("+86-139-2468-1357", "<phone>", "2468"),
    ("１３６９８７６１２３４", "<phone>", "98761234"),
    ("010-62751234", "<phone>", "62751234"),
    ("6222021234567890128", "<card>", "67890128"),
    ("6225 8801 3579 2460", "<card>", "3579"),
    ("11010519491231002X", "<id>", "19491231"),
    ("zhang.san@example.com", "<email>", "zhang"),
    ("https://example.com/order?user=lisi88", "<url>", "lisi"),
    ("www.example.cn/u/wangwu", "<url>", "wangwu"),
]
OPINIONS = "非常满意，很开心", "太失望了，很生气"
TEXTS = [
    f"{opinion}，第{day}天联系{detail}谢谢"
    for day in range(12)
    for detail, _, _ in DETAILS
    for opinion in OPINIONS
]


def labelled(first, second):
    return TEXTS, [first, second] * (len(TEXTS) // 2)


def leaks(contents):
    parts = (part for _, _, part in DETAILS)
    encodings = "utf-8", "utf-16-le", "utf-32-le"
    return [part for part in parts if any(part.encode(each) in contents for each in encodings)]


def names(text, **options):
    return TextVectorizer(**options).fit([text]).get_feature_names_out().tolist()


@pytest.mark.parametrize(("detail", "term", "_"), DETAILS)
def test_a_detail_is_one_term(detail, term, _):
    assert names(f"联系{detail}谢谢") == ["联系", term, "谢谢"]
    assert names(["联系", detail, "谢谢"]) == ["联系", term, "谢谢"]
    assert names(f"到{detail}了", words=False, char_ngrams=(2, 2)) == [f"[到{term}]", f"[{term}了]"]


@pytest.mark.parametrize("before", ["", "<", "tel:", "好" * 17, "see page 12, " * 3])
@pytest.mark.parametrize(("detail", "term", "_"), DETAILS)
def test_whatever_comes_before(before, detail, term, _):
    assert term in names(before + detail)


@pytest.mark.parametrize("text", ["2023年", "3.14159", "100-200元", "666666", "iphone15", "12306"])
def test_other_numbers_stay(text):
    assert names(text) == names(text, redact=False)


MAKERS = {
    **{
        method: lambda method=method: TextClassifier(method).fit(*labelled("good", "bad"))
        for method in METHODS
    },
    "long n-grams": lambda: TextVectorizer(char_ngrams=(1, 8)).fit(TEXTS),
    "Cooccurrence": lambda: Cooccurrence().fit(TEXTS),
    "LexiconPolarity": lambda: LexiconPolarity().fit(TEXTS),
    "HierarchicalPolarity": lambda: HierarchicalPolarity().fit(*labelled("good", "bad")),
    "its paper's form": lambda: HierarchicalPolarity(method="paper").fit(*labelled("a", "b")),
    "SubjectivityClassifier": lambda: SubjectivityClassifier().fit(*labelled(1, 0)),
    "density": lambda: SubjectivityClassifier(method="paper").fit(*labelled(1, 0)),
    "BayesEmotion": lambda: BayesEmotion().fit(*labelled("happiness", "anger")),
    "multinomial": lambda: BayesEmotion(method="paper").fit(*labelled("happiness", "anger")),
    "MIEmotion": lambda: MIEmotion().fit(TEXTS),
    "CRFSegmenter": lambda: segment.CRFSegmenter.train([["联系", each] for each, _, _ in DETAILS]),
    "HMMSegmenter": lambda: segment.HMMSegmenter.train([["联系", each] for each, _, _ in DETAILS]),
}


@pytest.mark.parametrize("name", MAKERS)
def test_no_model_keeps_a_detail(name):
    assert leaks(to_bytes(MAKERS[name]())) == []


@pytest.mark.parametrize("name", ["polarity", "emotion"])
def test_nor_do_the_bundled_ones(name):
    predictor = bundled(name).predictor_
    scorer = load_scorer(predictor.state["terms"], predictor.segmenter)
    terms = scorer.vectorizer.terms().names()
    numbers = [term for term in terms if re.search(r"\d{7}", term) and len(set(term)) > 2]
    assert numbers == [] and "<phone>" in terms


def test_nor_do_feature_counts():
    assert leaks(pickle.dumps(FeatureCounts.of(*labelled("good", "bad")))) == []


def test_details_are_kept_on_request():
    assert "12345678" in leaks(to_bytes(TextVectorizer(redact=False).fit(TEXTS)))
    keeping = TextClassifier("knn", keep_texts=True).fit(*labelled("good", "bad"))
    assert "12345678" in leaks(to_bytes(keeping))


def test_a_new_number_counts_as_its_kind():
    model = TextClassifier(vectors=None).fit(["请打13812345678", "请打扫房间"], ["spam", "ham"])
    assert model.predict(["15900001234"]).tolist() == ["spam"]
    assert model.explain("请打159 0000 1234", top=1)[0].text == "159 0000 1234"


@pytest.mark.parametrize("method", ["knn", "gis"])
def test_neighbours_are_explained_without_their_texts(method, topics, tmp_path):
    texts, labels = topics
    TextClassifier(method).fit(texts, labels).save(tmp_path / "model.pk")
    assert texts[1].encode() not in (tmp_path / "model.pk").read_bytes()

    nearest = pk.load(tmp_path / "model.pk").explain("央行下调存款准备金率了吗")[0]
    assert (nearest.row, nearest.label, nearest.text) == (1, labels[1], "")
    assert 0.5 < nearest.similarity < 1
    assert "央行" in nearest.terms
    assert all(term.strip("[]") in texts[1] for term in nearest.terms)
