import pickle
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import chi2

import pykernel as pk
from benchmarks.baselines.features import tf_idf
from pykernel import features
from pykernel.features import TextVectorizer
from pykernel.features.selection import SCORES
from pykernel.segment import WhitespaceSegmenter

WORDS = st.text("甲乙丙a\0𠮷", min_size=1, max_size=7)
DOCUMENTS = st.lists(st.lists(WORDS, max_size=200), min_size=1, max_size=6).filter(any)


def as_dicts(vectorizer, matrix):
    names = vectorizer.get_feature_names_out()
    return [dict(zip(names[row.indices], row.data.tolist(), strict=True)) for row in matrix]


def terms_of(text, **options):
    return set(TextVectorizer(**options).fit([text]).get_feature_names_out())


def grams(words, shortest, longest):
    text, sizes = "".join(words), range(shortest, longest + 1)
    return [f"[{text[i : i + n]}]" for n in sizes for i in range(len(text) - n + 1)]


@given(DOCUMENTS, st.sampled_from([None, (1, 2), (3, 5)]))
def test_rows_match_plain_python(documents, ngrams):
    vectorizer = TextVectorizer(char_ngrams=ngrams)
    matrix = vectorizer.fit_transform(documents)
    expected = tf_idf([words + (grams(words, *ngrams) if ngrams else []) for words in documents])
    assert as_dicts(vectorizer, matrix) == [pytest.approx(row, rel=1e-5) for row in expected]
    assert (matrix.format, matrix.dtype, matrix.has_canonical_format) == ("csr", "float32", True)
    assert (vectorizer.transform(documents) != matrix).nnz == 0


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sublinear_tf": False},
        {"use_idf": False, "norm": None},
        {"min_df": 2},
        {"min_df": 0.03},
    ],
)
def test_weights_match_scikit_learn(topics, options):
    train, test = topics[0][:80], topics[0][80:]
    ours = TextVectorizer(**options).fit(train)
    theirs = TfidfVectorizer(
        analyzer=lambda text: pk.cut(unicodedata.normalize("NFKC", text).lower()),
        **{"sublinear_tf": True} | options,
    ).fit(train)
    order = np.argsort(ours.get_feature_names_out())
    assert_array_equal(ours.get_feature_names_out()[order], theirs.get_feature_names_out())
    assert_allclose(
        ours.transform(test)[:, order].toarray(), theirs.transform(test).toarray(), atol=1e-6
    )


def test_text_may_be_cut_in_three_ways():
    expected = {"云原生", "网关"}
    assert terms_of(["云原生", "", "网关"]) == expected
    assert terms_of("云原生 网关", segmenter=WhitespaceSegmenter()) == expected
    user = pk.segment.default_segmenter().with_words(expected)
    assert terms_of("云原生网关", segmenter=user) == expected


def test_variants_are_one_term():
    assert terms_of(["電腦", "电脑", "ＡＢ", "ab"]) == {"电脑", "ab"}


def test_grams_stop_at_white_space_and_stop_words():
    words = ["甲乙", " ", "丙", "的", "丁戊"]
    found = terms_of(words, words=False, char_ngrams=(2, 2), stop_words=["的"])
    assert found == {"[甲乙]", "[丁戊]"}


@pytest.mark.parametrize(
    ("words", "terms"),
    [
        ("不 高兴 今天", "¬高兴 今天"),
        ("不好", "¬好"),
        ("不 是 很 好", "¬是 ¬很 ¬好"),
        ("一点 都 不 差", "¬差"),
        ("不是 不 好", "¬是 好"),
        ("不 ， 好", ", 好"),
        ("不过 好", "不过 好"),
        ("都 好", "都 好"),
    ],
)
def test_negation_scope(words, terms):
    assert terms_of(words.split(), negation=True, stop_words=["不"]) == set(terms.split())


@pytest.mark.parametrize("select", [*SCORES, chi2, None])
def test_selection_keeps_the_best(topics, select):
    texts, labels = topics
    whole = TextVectorizer()
    matrix = whole.fit_transform(texts)
    if isinstance(select, str):
        merits = getattr(features, select)(matrix, labels)
    else:
        merits = select(matrix, labels)[0] if select else matrix.getnnz(axis=0)
    kept = TextVectorizer(select=select, max_features=25).fit(texts, labels)
    chosen = np.isin(whole.get_feature_names_out(), kept.get_feature_names_out())
    assert chosen.sum() == 25
    assert merits[chosen].min() >= merits[~chosen].max()


def test_threads_change_nothing(reviews, topics):
    texts = (reviews[0] + topics[0]) * 30
    one, two = (TextVectorizer(char_ngrams=(1, 2), n_jobs=n).fit_transform(texts) for n in (1, 2))
    assert (one != two).nnz == 0


def test_unknown_and_empty_texts_give_empty_rows():
    vectorizer = TextVectorizer().fit(["北京"])
    assert vectorizer.transform(["", " ", "上海", []]).nnz == 0
    assert vectorizer.transform([]).shape == (0, 1)


def test_save_and_pickle(reviews, tmp_path):
    original = TextVectorizer(
        char_ngrams=(1, 2), negation=True, stop_words={"的"}, select=chi2, max_features=200
    )
    matrix = original.fit_transform(*reviews)
    original.save(tmp_path / "vectorizer.pk")
    for copy in (pk.load(tmp_path / "vectorizer.pk"), pickle.loads(pickle.dumps(original))):
        assert as_dicts(copy, copy.transform(reviews[0])) == as_dicts(original, matrix)


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, [], "no terms"),
        ({}, [" "], "no terms"),
        ({}, "好", "not one text"),
        ({}, ["好", float("nan")], "text 1 must be a str"),
        ({}, [["好", 1]], "only str"),
        ({"min_df": 2}, ["好"], "min_df=2"),
        ({"min_df": -1}, ["好"], "min_df"),
        ({"words": False}, ["好"], "no terms"),
        ({"char_ngrams": (2, 1)}, ["好"], "char_ngrams"),
        ({"char_ngrams": (1, 2**40)}, ["好"], "char_ngrams"),
        ({"char_ngrams": 2}, ["好"], "char_ngrams"),
        ({"norm": "l1"}, ["好"], "norm"),
        ({"stop_words": "english"}, ["好"], "stop_words"),
        ({"select": "gini"}, ["好"], "select must be one of"),
        ({"select": "chi_square"}, ["好"], "needs max_features"),
        ({"segmenter": str.split}, ["好"], "list of words"),
    ],
)
def test_bad_input(options, texts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        TextVectorizer(**options).fit(texts)


def test_transform_before_fit():
    with pytest.raises(NotFittedError):
        TextVectorizer().transform(["好"])
