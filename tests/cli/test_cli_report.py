"""The commands that sum up a file: `opinions`, `report` and `duplicates`."""

import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from pykernel.report.periods import periods_of
from tests.commands import REVIEWS, read_csv, write

pytestmark = pytest.mark.usefixtures("scratch_folder")

SHOP = """评论,商品,日期
物流很快,耳机,2026/1/5
快递太慢了,耳机,2026年3月2日
,耳机,2026-03-02
质量很好,<b>水杯</b>,2026-11-30 08:00:00
客服13812345678态度很差,<b>水杯</b>,
<script>alert(1)</script>包装很差,,20260401
"""


def test_polarity_says_neutral_unless_forced(run):
    source = write("a.txt", "订单号12345\n很好\n")
    assert [line.split("\t")[0] for line in run("polarity", source).splitlines()] == [
        "neutral",
        "positive",
    ]
    assert "neutral" not in run("polarity", source, "--force")


def test_opinions(run):
    source = write("shop.csv", SHOP)
    header, first, *_ = run("opinions", source).splitlines()
    assert header.split("\t")[:3] == ["aspect", "positive", "negative"]
    assert first.split("\t") == ["物流", "1", "1", "物流 快递", "物流很快", "快递太慢了"]
    run("opinions", source, "--top", "1", "--output", "out.csv")
    assert [row["aspect"] for row in read_csv("out.csv")] == ["物流"]


@pytest.mark.parametrize(
    "table",
    [
        "运送: 物流 快递\n",
        "方面,词\n运送,物流\n\n运送,快递\n",
        'My aspects\nASPECT;words\n运送;"物流、快递"\n',
    ],
)
def test_a_table_of_aspects(run, table):
    lines = run(
        "opinions", write("a.txt", "物流很快\n快递太慢了\n"), "--aspects", write("t.csv", table)
    )
    assert [line.split("\t")[:3] for line in lines.splitlines()[1:]] == [["运送", "1", "1"]]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_the_page(run):
    run(
        "report",
        write("shop.csv", SHOP),
        "--by",
        "商品",
        "--date-column",
        "日期",
        "--output",
        "r.html",
    )
    page = Page("r.html")
    assert "script" not in page.tags and not {"src", "href"} & page.attributes
    assert "<b>水杯</b>" in page.text and "13812345678" not in page.text
    for words in (
        "5 条评价",
        "正面 40%",
        "负面 60%",
        "每月趋势",
        "快递太慢了",
        "1 条空白",
        "1 条评价没有日期",
    ):
        assert words in page.text


def test_in_english_with_topics(run):
    run("report", REVIEWS, "--language", "en", "--output", "r.html")
    topics = Page("r.html").text.partition("Topics of the complaints")[2]
    assert sum(map(int, re.findall(r"(\d+)%", topics))) == pytest.approx(100, abs=2)


def test_a_page_with_no_opinions(run):
    run("report", write("a.txt", "订单号12345\n"), "--output", "r.html")
    assert "中性 100%" in Page("r.html").text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "店铺"], "no column '店铺'"),
        (["--date-column", "商品"], "'耳机' is not a date"),
        (["--output", "r.xlsx"], "name it .html"),
    ],
)
def test_mistakes(fail, options, message):
    assert message in fail("report", write("shop.csv", SHOP), "--output", "r.html", *options)
    assert not Path("r.html").exists()


@pytest.mark.parametrize(
    ("cells", "unit", "n_periods", "numbers"),
    [
        (["2026-01-03", "", "2026.1.1"], "day", 3, [2, -1, 0]),
        (["2026-01-05", "2026-03-01"], "week", 8, [0, 7]),
        (["2026-01", "2026年3月"], "month", 3, [0, 2]),
        (["13/1/2026", "2/1/2026"], "day", 12, [11, 0]),
        (["1/13/2026", "1/2/2026"], "day", 12, [11, 0]),
        (["2016-05-05", "2026-05-05"], "year", 11, [0, 10]),
    ],
)
def test_periods(cells, unit, n_periods, numbers):
    found = periods_of(cells)
    assert (found.unit, len(found.names), found.numbers) == (unit, n_periods, numbers)


@pytest.mark.parametrize(
    ("cell", "message"), [("1/2/2026", "day first"), ("2026-02-30", "calendar")]
)
def test_bad_dates(cell, message):
    with pytest.raises(ValueError, match=message):
        periods_of([cell])


def test_duplicates(run):
    texts = ["物流很快，包装也很严实，非常满意", "今天下雨", ""]
    texts += ["物流很快包装也很严实，非常满意的！", "", "好", "好！", "好"]
    source = write("a.txt", "\n".join(texts))
    assert [line[0] for line in run("duplicates", source).splitlines()] == list("11122")
    run("duplicates", source, "--threshold", "1", "--output", "out.csv")
    marks = [(row["group"], row["is_copy"]) for row in read_csv("out.csv")]
    assert marks == [("", "False")] * 5 + [("1", "False"), ("1", "True"), ("1", "True")]
