import gzip
import pickle
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pykernel as pk
from pykernel.features import WordVectors, default_vectors
from pykernel.segment import WhitespaceSegmenter

THEMES = ["足球 比赛 进球 冠军 球员".split(), "银行 利率 股市 基金 投资".split()]
FILE = "3 2\n苹果 1.0 0.1\n香蕉 0.9 0.2\n汽车 -0.1 1.0\n"


@pytest.fixture(scope="module")
def trained():
    draw = random.Random(0)
    texts = (" ".join(draw.sample(draw.choice(THEMES), 3)) + " 2023 ！" for _ in range(300))
    return WordVectors.train(texts, dimensions=4, segmenter=WhitespaceSegmenter())


def test_words_that_keep_company_are_alike(trained):
    assert sorted(trained.words) == sorted(THEMES[0] + THEMES[1])
    assert {word for word, _ in trained.similar("足球", 4)} == set(THEMES[0][1:])


def plain_embedding(vectors, words):
    """From the tables, as word_vectors.hpp describes them."""
    stored = np.reshape(vectors.tables["vectors"], (len(vectors), -1))[:, : vectors.dimensions]
    records = np.frombuffer(vectors.tables["words"], "u4, u4, f4")
    factors = {row: factor for _, row, factor in records.tolist() if factor}
    rows = [vectors.words.index(word) for word in words]
    total = sum(stored[row] * factors[row] for row in rows)
    centred = total / np.linalg.norm(total) - np.asarray(vectors.tables["mean"])
    return centred / np.linalg.norm(centred)


@pytest.mark.parametrize("n_words", [1, 5, 63, 64, 65, 40_000])
def test_embed_is_the_weighted_sum(n_words):
    vectors = default_vectors()
    words = random.Random(n_words).choices(vectors.words[:500], k=n_words)
    assert_allclose(vectors.embed([words])[0], plain_embedding(vectors, words), atol=2e-4)


def test_an_unknown_word_counts_as_its_parts(trained):
    assert_array_equal(trained.embed(["足球的银行"]), trained.embed(["足球 银行"]))
    assert not trained.embed(["", "zzz", "天空", "！"]).any()
    assert trained.similar("天空") == []


def test_script_threads_and_copies_change_nothing(trained, tmp_path):
    texts = ["银行 投资", "足球"] * 3000
    trained.save(tmp_path / "vectors.pk")
    for copy in pk.load(tmp_path / "vectors.pk"), pickle.loads(pickle.dumps(trained)):
        assert_array_equal(copy.embed(texts, n_jobs=2), trained.embed(texts))
        assert copy.similar("銀行") == trained.similar("银行")


def test_the_bundled_ones_know_todays_words():
    assert "骑手" in dict(default_vectors().similar("外卖"))
    assert "iphone" in dict(default_vectors().similar("苹果"))


def test_too_little_text():
    with pytest.raises(ValueError, match="lower min_count"):
        WordVectors.train(["你好"])


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode(),
        FILE.encode("gbk"),
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", " \r\n\r\n").encode(),
        FILE.replace(" ", "\t").encode(),
        FILE.partition("\n")[2].encode(),
        gzip.compress(FILE.encode()),
    ],
)
def test_word2vec_text(saved, tmp_path):
    path = tmp_path / ("v.txt.gz" if saved[:2] == b"\x1f\x8b" else "v.txt")
    path.write_bytes(saved)
    vectors = WordVectors.read(path)
    assert vectors.words == ["苹果", "香蕉", "汽车"]
    assert vectors.similar("苹果", 1) == [("香蕉", pytest.approx(0.993, abs=0.002))]
    assert WordVectors.read(path, max_words=2).words == ["苹果", "香蕉"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no vectors"),
        (FILE.replace("3 2", "4 2"), "promises 4 words"),
        (FILE.replace("0.9 0.2", "0.9"), "row 3: expected a word and 2 numbers"),
        (FILE.replace("0.9 0.2", "0.9 0.2 0.3"), "row 3: expected"),
        (FILE.replace("0.2", "nan"), "row 3: expected"),
    ],
)
def test_a_broken_file(text, message, tmp_path):
    (tmp_path / "v.txt").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        WordVectors.read(tmp_path / "v.txt")
