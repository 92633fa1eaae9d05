import itertools
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pykernel as pk
from benchmarks.baselines.segment import PlainCRF
from pykernel.segment import (
    CRFSegmenter,
    DictSegmenter,
    HMMSegmenter,
    WhitespaceSegmenter,
    default_segmenter,
)

PIECES = [
    *"我们的中国人民北京大学不很好，。 \n\0\ud800𠮷🙋\u200d\u0301aZ１9.-:/%",
    "经济",
    "发展中",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=300).map("".join) | st.text()
SENTENCES = [
    line.split() for line in ("我 爱 北京", "北京 欢迎 你", "研究 生命 起源", "研究生 爱 你")
]
WORDS = [
    "北京",
    "中国人",
    "中国人民北京大学",
    "电池",
    "看i",
    "3.",
    "phone",
    "直肠癌",
    "起冯",
    "经济",
]

SEGMENTERS = {
    "bundled": default_segmenter,
    "trained": lambda: CRFSegmenter.train(SENTENCES),
    "hmm": lambda: HMMSegmenter.train(SENTENCES),
    "unigram": lambda: DictSegmenter(WORDS),
    "bidirectional": lambda: DictSegmenter(WORDS, "bidirectional"),
    "backward, hmm": lambda: DictSegmenter(WORDS, "backward", hmm=HMMSegmenter.train(SENTENCES)),
    "whitespace": WhitespaceSegmenter,
}


@pytest.fixture(scope="module", params=SEGMENTERS)
def segmenter(request):
    return SEGMENTERS[request.param]()


@pytest.fixture(scope="module")
def plain():
    return PlainCRF(default_segmenter())


@given(TEXTS)
def test_nothing_is_lost(segmenter, text):
    words = segmenter.cut(text)
    assert "".join(words) == text
    assert all(words)
    assert [text[start:end] for start, end in segmenter.spans(text)] == words


@given(TEXTS)
def test_the_kernel_matches_plain_python(plain, text):
    assert pk.cut(text) == plain.cut(text)


def test_real_text_matches_plain_python(plain, reviews, topics):
    text = "".join(reviews[0] + topics[0])
    assert pk.cut(text) == plain.cut(text)


def test_the_bundled_model_reads_context():
    assert pk.cut("结婚的和尚未结婚的") == ["结婚", "的", "和", "尚未", "结婚", "的"]


@pytest.mark.parametrize(
    "unit",
    [
        "iPhone6",
        "Wi-Fi",
        "don't",
        "3.14",
        "1,000,000",
        "50%",
        "１２３４５",
        "a.b@example.com",
        "https://example.com/a_(b)?c=d&e=%20#f",
        "www.example.com/a",
        "👨‍👩‍👧‍👦",
        "👍🏽",
        "🇨🇳",
        "1️⃣",
        "cafe\u0301",
    ],
)
def test_units_are_never_split(segmenter, unit):
    assert any(unit in word for word in segmenter.cut(f"请看{unit}，谢谢"))


def test_white_space_is_a_word_of_its_own(segmenter):
    assert segmenter.cut("北 \t\r\n京") == ["北", " \t\r\n", "京"]


def test_script_width_and_case_do_not_move_the_cuts(segmenter):
    plain_form = "这台iphone15的电池续航很长,发热问题也解决了"
    assert segmenter.spans(
        "這臺ＩＰＨＯＮＥ１５的電池續航很長，發熱問題也解決了"
    ) == segmenter.spans(plain_form)


@pytest.mark.parametrize("text", ["龘" * 100_000, "中国" * 500_000, "1," * 200_000, "a:" * 200_000])
def test_long_runs(text):
    assert "".join(default_segmenter().with_words(["龘龘龘"]).cut(text)) == text


@pytest.mark.parametrize("n_jobs", [1, 2, -1])
def test_a_batch_is_its_texts(segmenter, reviews, n_jobs):
    texts = [*reviews[0], "", "好" * 70_000] * 8
    assert segmenter.cut_batch(iter(texts), n_jobs=n_jobs) == [*map(segmenter.cut, texts)]
    assert segmenter.cut_batch([]) == []


class TestUserWords:
    @pytest.mark.parametrize("word", ["冯·诺伊曼", "Edu Trust认证", "C++", "云原生网关", "的"])
    def test_each_is_one_token(self, segmenter, word):
        assert word in segmenter.with_words([word], force=True).cut(f"我们说起{word}时很高兴")

    def test_other_words_do_not_displace_one(self, segmenter):
        more = segmenter.with_words(["直肠"]).with_words(["甲乙", "丙丁", "戊己", "庚辛"])
        assert more.cut("直肠癌肝肺转移")[0] == "直肠"

    def test_the_original_is_unchanged(self, segmenter):
        before = segmenter.cut("我爱北京")
        assert "爱北" in segmenter.with_words(["爱北"], force=True).cut("我爱北京")
        assert segmenter.cut("我爱北京") == before

    def test_they_are_folded_and_split_no_unit(self):
        segmenter = default_segmenter().with_words(["雲原生", "ai"])
        assert segmenter.cut("云原生 AI mail") == ["云原生", " ", "AI", " ", "mail"]

    @given(
        st.lists(st.text("甲乙丙𠮷", min_size=1, max_size=5), max_size=12),
        st.text("甲乙丙𠮷丁", max_size=300),
    )
    def test_leftmost_then_longest(self, segmenter, words, text):
        spans, start = set(segmenter.with_words(words).spans(text)), 0
        while start < len(text):
            length = max((len(word) for word in words if text.startswith(word, start)), default=0)
            assert length == 0 or (start, start + length) in spans
            start += length or 1

    @pytest.mark.parametrize("make", [WhitespaceSegmenter().with_words, DictSegmenter])
    def test_a_million_take_under_40_bytes_each(self, tmp_path, make):
        choose, characters = random.Random(0).choices, [chr(0x4E00 + i) for i in range(6000)]
        ranks = list(itertools.accumulate(1 / (rank + 20) for rank in range(6000)))
        words = {"".join(choose(characters, cum_weights=ranks, k=2 + i % 5)) for i in range(10**6)}
        make(words).save(tmp_path / "words.pk")
        assert (tmp_path / "words.pk").stat().st_size < 40 * len(words)
        sample = sorted(word for word in words if word.startswith("一"))
        assert pk.load(tmp_path / "words.pk").cut("。".join(sample))[::2] == sample

    @pytest.mark.parametrize(
        ("words", "error"),
        [("一个词", TypeError), ([1], TypeError), ([""], ValueError), (["长" * 1001], ValueError)],
    )
    def test_bad_words(self, words, error):
        with pytest.raises(error):
            default_segmenter().with_words(words)


class TestTraining:
    def test_it_learns_its_corpus(self):
        segmenter = CRFSegmenter.train(iter(SENTENCES * 3))
        assert [segmenter.cut("".join(words)) for words in SENTENCES] == SENTENCES

    @pytest.mark.parametrize("n_jobs", [1, 2])
    def test_it_cuts_new_sentences(self, topics, n_jobs):
        vocabulary = sorted({word for text in topics[0] for word in pk.cut(text)})
        choose = random.Random(0).choices
        sentences = [choose(vocabulary, k=8) for _ in range(1200)]
        segmenter = CRFSegmenter.train(sentences[100:], n_jobs=n_jobs)
        assert sum(segmenter.cut("".join(words)) == words for words in sentences[:100]) >= 85

    def test_progress_sees_the_objective_fall(self):
        seen = []
        CRFSegmenter.train(SENTENCES, max_iterations=5, progress=lambda *step: seen.append(step))
        iterations, objectives = zip(*seen, strict=True)
        assert iterations == (1, 2, 3, 4, 5)
        assert sorted(objectives, reverse=True) == list(objectives)

    def test_an_error_in_progress_stops_it(self):
        with pytest.raises(ZeroDivisionError):
            CRFSegmenter.train(SENTENCES, progress=lambda *_: 1 / 0)

    @pytest.mark.parametrize(
        ("sentences", "options", "message"),
        [
            ([], {}, "nothing to train on"),
            ([[], [""]], {}, "nothing to train on"),
            (["我 爱"], {}, "split it first"),
            ([["我", 1]], {}, "list of str"),
            (SENTENCES, {"c2": -1}, "c2"),
            (SENTENCES, {"max_iterations": 0}, "max_iterations"),
            (SENTENCES, {"n_jobs": 0}, "n_jobs"),
            (SENTENCES, {"dictionary": "词典"}, "list"),
        ],
    )
    def test_bad_input(self, sentences, options, message):
        with pytest.raises((TypeError, ValueError), match=message):
            CRFSegmenter.train(sentences, **options)


def test_saved_and_pickled_segmenters_keep_their_words(segmenter, reviews, tmp_path):
    original = segmenter.with_words(["前台很"])
    original.save(tmp_path / "segmenter.pk")
    for copy in (pk.load(tmp_path / "segmenter.pk"), pickle.loads(pickle.dumps(original))):
        assert type(copy) is type(original)
        assert copy.cut_batch(reviews[0]) == original.cut_batch(reviews[0])


def test_bad_texts_are_named(segmenter):
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        segmenter.cut(b"text")
    with pytest.raises(TypeError, match="text 1 must be a str, not NoneType"):
        segmenter.cut_batch(["好", None])
    with pytest.raises(TypeError, match="not one text"):
        segmenter.cut_batch("好")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="16,000,001 characters, and the limit is 16,000,000"):
        pk.cut("a" * 16_000_001)
