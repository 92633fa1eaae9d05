"""Lexicons and their files. The samples follow the published layouts, with words of our own."""

import openpyxl
import pytest

import pykernel as pk
from pykernel.sentiment import Entry, Lexicon

HEADER = "词语 词性种类 词义数 词义序号 情感分类 强度 极性 辅助情感分类 强度 极性".split()
DUTIR = [
    ["开心", "adj", 1, 1, "PA", 5, 1, None, None, None],
    ["发火", "verb", 1, 1, "NA", 7, 0, "NE", 3, 2],
    HEADER,
    [848, "nw", 1, 1, "PH ", 5, 3, None, None, None],
    ["人心齐，泰山移", "idiom", 1, 1, "PH", 9, 1, None, None, None],
]
DUTIR_ENTRIES = [
    ("开心", 1, 5, "PA"),
    ("发火", 0, 7, "NA"),
    ("发火", -1, 3, "NE"),
    ("848", 0, 5, "PH"),
    ("人心齐,泰山移", 1, 9, "PH"),
]


def test_dutir_as_a_workbook_and_as_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in HEADER, *DUTIR:
        book.active.append(row)
    book.create_sheet()
    book.save(tmp_path / "a.xlsx")
    cells = ([f"{c}.0" if isinstance(c, int) else c or "" for c in row] for row in (HEADER, *DUTIR))
    (tmp_path / "a.csv").write_text(
        "\n".join(", ".join(row).replace("，", ",") for row in cells), "utf-8"
    )
    (tmp_path / "LICENCE").write_text("terms")
    for path in tmp_path / "a.xlsx", tmp_path / "a.csv", tmp_path:
        assert Lexicon.read(path).entries == DUTIR_ENTRIES


def test_hownet(tmp_path):
    files = {
        "正面评价词语（中文）.txt": "中文正面评价词语\t2\r\n\r\n漂亮 \r\n给 ... 叫好\r\n",
        "负面情感词语（中文）.txt": "中文负面情感词语\t1\r\n\r\n懊恼 \r\n",
        "程度级别词语（中文）.txt": "中文程度级别词语\t\t2\r\n\r\n"
        "1. “极其|extreme”\t1\r\n贼\r\n\r\n2. “很|very”\t1\r\n颇\r\n",
        "主张词语（中文）.txt": "中文主张词语\t\t1\r\n\r\n1. {regard|认为}\t1\r\n认定\r\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode("gb18030"))
    expected = Lexicon({"漂亮": 1, "懊恼": -1}, degrees={"贼": 2, "颇": 1.5}, clues=["认定"])
    assert Lexicon.read(tmp_path) == expected
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
        assert Lexicon.read(tmp_path) == expected  # with the encodings mixed
    for number, path in enumerate(list(tmp_path.iterdir())):
        path.rename(tmp_path / f"{number}.txt")
    assert Lexicon.read(tmp_path) == expected


def test_ntusd(tmp_path):
    (tmp_path / "positive.big5.txt").write_bytes("歡樂\r\n很cool\r\n".encode("big5"))
    (tmp_path / "negative.big5.txt").write_bytes("難過\r\n向..挑戰\r\n".encode("big5"))
    assert Lexicon.read(tmp_path) == Lexicon({"欢乐": 1, "很COOL": 1, "难过": -1})


@pytest.mark.parametrize(
    "contents",
    [
        "word,polarity,category\n好,positive,\n气,negative,anger\n",
        "\ufeff我的词表\r\n\r\nCategory;Word;Polarity\r\n;好;+1\r\n;;\r\n怒;气;-1,0\r\n",
        "```csv\nword,polarity,category\n好,1e+00,\n气,−1,anger\n```\n",
        "好\t1\n气\tNEG\t5\tanger\n",
        "词语 极性 情绪\n好 正面\n气 负面 Anger\n",
    ],
)
def test_plain_tables(tmp_path, contents):
    (tmp_path / "a.csv").write_bytes(contents.encode())
    assert Lexicon.read(tmp_path / "a.csv").entries == [("好", 1, 5, None), ("气", -1, 5, "anger")]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "holds no words"),
        ("word,polarity\n好,1\nTotal,1\n", "row 3: it looks like a row of totals"),
        ("好\n棒\n", "positive or negative in its file's name"),
        ("好,NaN\n差,-1\n坏,-2\n", "row 1: the polarity 'nan'"),
        ("word,polarity\n好,maybe\n", "row 2: the polarity 'maybe'"),
        ("word,polarity,intensity\n好,1,-3\n", "row 2: the intensity"),
    ],
)
def test_bad_tables(tmp_path, contents, message):
    (tmp_path / "a.csv").write_text(contents, "utf-8")
    with pytest.raises(ValueError, match=f"a.csv.*{message}"):
        Lexicon.read(tmp_path / "a.csv")


def test_merging_and_saving(tmp_path):
    mine = Lexicon([Entry("好", -1), ("=_=", -1, 2.5, "困")], negators=["甭"])
    merged = Lexicon.bundled() + mine
    assert (merged.polarity("好"), merged.polarity("喜歡"), merged.polarity("桌子")) == (-1, 1, 0)
    for name in "a.csv", "a.tsv", "a.pk":
        merged.save(tmp_path / name)
        assert (pk.load if name == "a.pk" else Lexicon.read)(tmp_path / name) == merged
    assert "\n'=_=," in (tmp_path / "a.csv").read_text("utf-8")


def read(folder, name, contents, **options):
    (folder / name).write_text(contents, "utf-8")
    return Lexicon.read(folder / name, **options)


SIDES = Lexicon({"扭亏": 1, "暴雷": -1})
SCORED = Lexicon([("扭亏", 1, 7.5), ("暴雷", -1, 10)])


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("否定词表.txt", "休想 1\n甭 1\n", Lexicon(negators=["休想", "甭"])),
        ("否定词.txt", "休想\n甭\n", Lexicon(negators=["休想", "甭"])),
        ("negation.txt", "休想\n", Lexicon(negators=["休想"])),
        ("程度副词.txt", "略显 0.5\n贼 2\n", Lexicon(degrees={"略显": 0.5, "贼": 2})),
        ("degree.csv", "word,factor\n略显,0.5\n", Lexicon(degrees={"略显": 0.5})),
        ("a.txt", "金融词典\n扭亏\t1.5\n暴雷\t-2\n", SCORED),
        ("a.txt", "# 词\t分\n扭亏\t1.5\n# 跌\n暴雷\t-2\n", SCORED),
        ("a.txt", "金融情感词典\n扭亏\t1.5\n", Lexicon([("扭亏", 1, 7.5)])),
        ("a.tsv", "扭亏\t1.5\n暴雷\t-2\n合计\t-0.5\n", SCORED),
        ("a.tsv", "一月整理\t\n扭亏\t1.5\n暴雷\t-2\n", SCORED),
        ("a.txt", "扭亏 1.5\n暴雷 -2\n", SCORED),
        ("a.csv", "序号,名称,数值\n1,扭亏,1.5\n2,暴雷,-2\n", SCORED),
        ("a.csv", "扭亏,positive\n暴雷,-1\n", SIDES),
        ("a.csv", 'word,polarity\n"扭亏,1\n暴雷,-1\n', Lexicon({'"扭亏': 1, "暴雷": -1})),
        ("a.csv", 'word,polarity\n扭亏,"1,000"\n暴雷,-1\n', SIDES + Lexicon([("扭亏", 1, 5000)])),
        ("负面舆情词典.csv", "word,polarity\n扭亏,1\n暴雷,-1\n", SIDES),
        ("正负向词典.txt", "扭亏 1\n暴雷 -1\n", SIDES),
        ("a.txt", "正面词语\n扭亏\n\n负面词语\n暴雷\n", SIDES),
        ("a.txt", "# 金融词\n扭亏\t1.5\n", Lexicon([("扭亏", 1, 7.5)])),
        ("positive.txt", "扭亏\n给力 1\n靠谱 1\n", Lexicon({"扭亏": 1, "给力": 1, "靠谱": 1})),
        ("negative.txt", "暴雷 2\n", Lexicon([("暴雷", -1, 10)])),
        ("posdict.txt", "积极\nwell done\n", Lexicon({"积极": 1, "well done": 1})),
        ("positive.csv", "word\n扭亏\n", Lexicon({"扭亏": 1})),
        (
            "a.csv",
            "词语,情感分类,强度,极性\n给力,PH,7,1\n垃圾,NN,0,2\n",
            Lexicon([("给力", 1, 7, "PH"), ("垃圾", -1, 1, "NN")]),
        ),
    ],
)
def test_what_a_list_means(tmp_path, name, contents, expected):
    assert read(tmp_path, name, contents) == expected


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.csv", "词语,极性\n给力,1\n垃圾,2\n"),
        ("a.csv", "word,label\n给力,1\n垃圾,0\n"),
        ("a.csv", "word,polarity\n给力,0.9\n垃圾,0.1\n"),
        ("a.txt", "云计算 10\n区块链 5\n"),
        ("a.txt", "休想 1\n"),
        ("a.txt", "略显 0.5\n贼 2\n"),
        ("a.csv", "词语,类别,得分\n垃圾,负面,3.5\n给力,正面,4.5\n"),
        ("情感.csv", "词语,负向得分,正向得分\n给力,0.1,8.5\n垃圾,8.5,0.1\n"),
        ("sentiment.csv", "word,score\n给力,4.5\n垃圾,1.2\n"),
        ("正负面词.txt", "给力\n垃圾\n"),
        ("l_post_words.txt", "帖子\n"),
        ("pos_and_neg.txt", "给力\n垃圾\n"),
        ("not_positive.txt", "一般\n"),
    ],
)
def test_an_unclear_list_is_never_praise(tmp_path, name, contents):
    with pytest.raises(ValueError, match="kind="):
        read(tmp_path, name, contents)


def test_the_kind_can_be_said(tmp_path):
    assert read(tmp_path, "l_post_words.txt", "给力\n", kind="positive") == Lexicon({"给力": 1})
    assert read(tmp_path, "positive.txt", "休想 1\n", kind="negator") == Lexicon(negators=["休想"])
    with pytest.raises(ValueError, match="kind must be one of"):
        read(tmp_path, "a.txt", "给力\n", kind="good")


def test_workbooks_of_lists(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["扭亏"])
    book.save(tmp_path / "positive.xlsx")
    assert Lexicon.read(tmp_path / "positive.xlsx") == Lexicon({"扭亏": 1})
    book.active.title = "正面"
    book.create_sheet("Negative").append(["暴雷"])
    book.save(tmp_path / "a.xlsx")
    assert Lexicon.read(tmp_path / "a.xlsx") == SIDES
    book.create_sheet("删除的词").append(["垃圾"])
    book.save(tmp_path / "positive.xlsx")
    with pytest.raises(ValueError, match="kind="):
        Lexicon.read(tmp_path / "positive.xlsx")


def test_several_words_on_a_line_are_not_one(tmp_path):
    with pytest.raises(ValueError, match="one word on a line"):
        read(tmp_path, "positive.txt", "给力,优秀,漂亮\n")
