import pytest
from hypothesis import given
from hypothesis import strategies as st

import pykernel as pk
from pykernel.sentiment import count_opinions, opinions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("味道很好，但是送了两个小时", "味道+很好 送-两个小时"),
        ("物流快质量好价格高", "物流+快 质量+好 价格-高"),
        ("服务态度不太好", "服务态度-不太好"),
        ("很漂亮的外观", "外观+很漂亮"),
        ("性价比不高😭", "性价比-不高"),
        ("订单号12345，周三下午到", ""),
        ("", ""),
    ],
)
def test_what_is_judged_and_how(text, expected):
    found = [
        f"{each.aspect}{'+-'[each.polarity == 'negative']}{each.opinion}" for each in opinions(text)
    ]
    assert found == expected.split()


PIECES = "价格 高 不 很 好 差 差差 ， 。 但是 就是 吗 难道 不起来 都没有 的 物流 快 [泪]".split()
PIECES += [*"👍🏻\u200da3\n𠮷 "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_spans_of_itself(text):
    assert 0 <= pk.polarity(text) <= 1
    for each in opinions(text):
        assert 0 <= each.start < each.end <= len(text)
        assert each.aspect in text[each.start : each.end]
        assert each.opinion and each.opinion in text[each.start : each.end]


def test_near_synonyms_are_counted_as_one():
    texts = ["物流很快", "快递太慢了", "配送很及时，物流给力", "房间很干净", "早餐很难吃", "太贵了"]
    counts = {each.name: (each.positive, each.negative) for each in count_opinions(texts, n_jobs=2)}
    assert counts == {
        "物流": ([0, 2], [1]),
        "房间": ([3], []),
        "早餐": ([], [4]),
        "价格": ([], [5]),
    }


def test_the_users_table_decides():
    table = {"delivery": ["物流"], "food": ["味道", "菜"]}
    counts = count_opinions(["物流很快", "快递太慢了", "菜很难吃", "数学老师很幽默"], table)
    assert [(each.name, each.positive, each.negative) for each in counts] == [
        ("delivery", [0], [1]),
        ("food", [], [2]),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [({}, "empty"), ({"a": "物流"}, "not one str"), ({"a": ["物流"], "b": ["物流"]}, "under both")],
)
def test_bad_tables(table, message):
    with pytest.raises((TypeError, ValueError), match=message):
        count_opinions(["物流很快"], table)


def test_no_texts():
    assert count_opinions([]) == count_opinions([""], {"a": ["物流"]}) == []
