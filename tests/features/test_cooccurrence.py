"""Pair counts, against SciPy's product and plain counting."""

import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pykernel as pk
from pykernel.features import Cooccurrence, TextVectorizer

WORDS = list("abcde")
CORPORA = st.lists(st.lists(st.sampled_from(WORDS), max_size=8), max_size=8)


def joined(corpus):
    return [" ".join(words) for words in corpus]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_counts_are_the_matrix_product(reviews, n_jobs):
    texts, vectorizer = reviews[0] * 40, TextVectorizer()
    X, words = vectorizer.fit_transform(texts).sign(), vectorizer.get_feature_names_out()
    counts, expected = Cooccurrence(n_jobs=n_jobs).fit(iter(texts)), (X.T @ X).toarray().astype(int)
    assert_array_equal(counts.count(words, words), expected)
    with np.errstate(divide="ignore"):
        pmi = np.log(expected * len(texts) / np.outer(expected.diagonal(), expected.diagonal()))
    assert_allclose(counts.pmi(words, words), pmi, atol=1e-12)


@given(CORPORA, st.integers(1, 4))
def test_windows(corpus, window):
    pairs = Counter(
        (a, b)
        for words in corpus
        for i, a in enumerate(words)
        for j, b in enumerate(words)
        if 0 < abs(i - j) <= window
    )
    counts = Cooccurrence(window).fit(joined(corpus))
    assert counts.count(WORDS, WORDS).tolist() == [[pairs[a, b] for b in WORDS] for a in WORDS]
    assert counts.total_ == counts.frequencies_.sum() == pairs.total()


@given(CORPORA, CORPORA, st.sampled_from([None, 2]))
def test_shards_add_up(first, second, window):
    a, b, whole = (
        Cooccurrence(window).fit(joined(each)) for each in (first, second, first + second)
    )
    assert_array_equal(sum([a, b]).pmi(WORDS, WORDS), whole.pmi(WORDS, WORDS))
    pruned = Cooccurrence(window, min_count=2).fit(joined(first + second))
    assert_array_equal((a + b).pruned(2).count(WORDS, WORDS), pruned.count(WORDS, WORDS))


def test_counts_that_cannot_be_added():
    a = Cooccurrence().fit(["a b"])
    with pytest.raises(ValueError, match="same window"):
        a + Cooccurrence(2).fit(["a b"])
    with pytest.raises(ValueError, match="add first"):
        a + a.pruned(2)


def test_a_list_against_a_list():
    counts = Cooccurrence(words=["不太好"], against=["失望", "喜歡"]).fit(
        ["不太好，失望", "很喜欢", "失望了"]
    )
    assert counts.counts_.nnz == 1
    assert counts.count(["失望", "喜欢", "没见过"], ["不太好"]).tolist() == [[1], [0], [0]]
    assert_allclose(counts.pmi(["不太好"], ["失望", "喜欢", "没见过"]), [[np.log(1.5), -np.inf, 0]])


def test_associates_saving_and_pickling(tmp_path):
    counts = Cooccurrence().fit(["a b c"] * 3 + ["c d"] * 3 + ["a e"])
    counts.save(tmp_path / "counts.pk")
    for each in counts, pk.load(tmp_path / "counts.pk"), pickle.loads(pickle.dumps(counts)):
        assert [found[:2] for found in each.associates("A")] == [("b", 3), ("c", 3)]
