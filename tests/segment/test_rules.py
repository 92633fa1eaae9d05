"""The rules that hold for every segmenter, and everyday text under the bundled one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pykernel as pk
from pykernel.segment import (
    CRFSegmenter,
    DictSegmenter,
    HMMSegmenter,
    default_segmenter,
    split_sentences,
)

# A corpus that teaches the opposite of the rules: everything in it is one word.
GLUED = [["饭呢？受不了"], ["太慢了...啦~早安abc好😀★"], ["100-200元·"]] * 20
SEGMENTERS = {
    "bundled": default_segmenter(),
    "crf": CRFSegmenter.train(GLUED),
    "hmm": HMMSegmenter.train(GLUED),
    "dictionary": DictSegmenter(["气温", "比分"]),
    "dictionary and hmm": DictSegmenter(["气温"], hmm=HMMSegmenter.train(GLUED)),
}
every_segmenter = pytest.mark.parametrize(
    "cut", [each.cut for each in SEGMENTERS.values()], ids=SEGMENTERS
)


@every_segmenter
@given(text=st.text("饭呢受不了早安啦好？！.~·…，“”()😀★+qi ", max_size=30))
def test_no_word_mixes_chinese_with_punctuation(cut, text):
    for word in cut(text):
        if re.search("[\u4e00-\u9fff]", word):
            assert re.fullmatch("[\u4e00-\u9fffqi]+(·[\u4e00-\u9fff][\u4e00-\u9fffqi]*)*", word)


@every_segmenter
@pytest.mark.parametrize(
    "whole",
    [
        *("2023-05-18", "2023/5/18", "2023-05", "18/05/2023", "2023-05-18T14:30:00"),
        *("010-12345678", "400-123-4567", "14:30", "8：30", "23:59:59"),
        *("example.com/a?id=3&p=2", "example.com:8443/admin", "b.ly/c", "10.0.0.1:80/a"),
    ],
)
def test_dates_times_and_addresses_are_never_split(cut, whole):
    assert whole in cut(f"，{whole}。")
    assert any(whole in word for word in cut(f"在{whole}见"))


@every_segmenter
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("100-200", "100 - 200"),
        ("3-1", "3 - 1"),
        ("3:1", "3 : 1"),
        ("2019-2023", "2019 - 2023"),
        ("5%-10%", "5% - 10%"),
        ("8:30-9:30", "8:30 - 9:30"),
        ("(-3.5)", "( -3.5 )"),
        ("and/or", "and / or"),
        ("风qiūfēng", "风 qiūfēng"),
    ],
)
def test_ranges_scores_and_scripts(cut, text, expected):
    assert cut(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("气温-5度", "气温 -5 度"),
        ("-5度到-1度", "-5 -1"),
        ("100元-200元", "100 - 200"),
        ("太慢了...", "了 ..."),
        ("卡尔·马克思是哲学家", "卡尔·马克思"),
        ("秋风qiūfēng", "秋风 qiūfēng"),
        ("打开支付宝领红包", "支付宝 领 红包"),
        ("我用微信点了奶茶", "微信 奶茶"),
        ("和闺蜜去网红店", "闺蜜"),
        ("给个差评", "差评"),
        ("发朋友圈", "朋友圈"),
        ("我们在会议中共讨论了五个议题", "中 共"),
        ("你借了几本书", "本 书"),
        ("张小明买了件T恤", "张小明 T恤"),
    ],
)
def test_everyday_words(text, words):
    assert set(words.split()) <= set(pk.cut(text))


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("我瞭解他的回覆", "我了解他的回复"),
        ("彷彿是個藉口", "仿佛是个借口"),
        ("⽅⾯⼯作⼈员", "方面工作人员"),
        ("⼈⺠的⻓城", "人民的长城"),
    ],
)
def test_variants_are_cut_as_the_usual_characters(text, usual):
    assert default_segmenter().spans(text) == default_segmenter().spans(usual)


class TestUserWords:
    HARMFUL = (("天天", "今天天气好"), ("读研", "攻读研究生"), ("学生", "大学生活"))

    @pytest.mark.parametrize(("word", "text"), HARMFUL)
    def test_one_that_would_break_up_known_words_gives_way(self, word, text):
        assert default_segmenter().with_words([word]).cut(text) == pk.cut(text)

    @pytest.mark.parametrize(("word", "text"), HARMFUL)
    def test_a_forced_one_does_not(self, word, text, tmp_path):
        forcing = default_segmenter().with_words([word], force=True).with_words(["别的"])
        forcing.save(tmp_path / "model.pk")
        assert word in forcing.cut(text)
        assert word in pk.load(tmp_path / "model.pk").cut(text)

    @pytest.mark.parametrize(
        ("word", "text"),
        [("天天", "他天天跑步"), ("云原生网关", "部署云原生网关很简单"), ("朋友", "发朋友圈")],
    )
    def test_any_other_is_kept(self, word, text):
        assert word in default_segmenter().with_words([word]).cut(text)

    def test_a_shorter_one_may_stand_where_a_longer_gives_way(self):
        mine = default_segmenter().with_words(["我们今天天", "我们今天"])
        assert mine.cut("我们今天天气好")[:2] == ["我们今天", "天气"]

    def test_the_later_call_decides(self):
        forcing = default_segmenter().with_words(["天天"], force=True)
        assert "天天" not in forcing.with_words(["天天"]).cut("今天天气好")


def test_sentences():
    text = " 价格是3.5元。他说：“好！”\nReally? Yes. 没有句号"
    found = [text[start:end] for start, end in split_sentences(text)]
    assert found == ["价格是3.5元。", "他说：“好！”", "Really?", "Yes.", "没有句号"]
    assert split_sentences(" \n") == []


@pytest.mark.parametrize("rest", ["，100元包邮", "，OK吗", "！9.9元", "；8:30开始", "，3千人"])
@pytest.mark.parametrize("url", ["https://example.com/a?id=3", "www.example.com/a,b/c"])
def test_a_url_leaves_the_next_clause_its_opening(url, rest):
    assert pk.cut(f"见{url}{rest}")[:3] == ["见", url, rest[0]]
