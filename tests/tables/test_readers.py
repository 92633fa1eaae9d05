"""Files as people really save them give the clean file's rows, or an error that names the cause."""

import bz2
import gzip
import json
import lzma
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
import xlwt

from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Source
from pykernel.cli.labels import unify_labels
from pykernel.tables import decoding
from pykernel.tables.file import TableFile

ROWS = [("很好用", "1"), ("太差了", "0")]
CSV = "text,label\n很好用,1\n太差了,0\n"
JSONL = '{"text": "很好用", "label": 1}\n{"text": "太差了", "label": 0}\n'


@pytest.fixture(autouse=True, params=[5, decoding.BLOCK_BYTES], ids=["trickle", "bulk"])
def block_size(request, monkeypatch):
    """Nothing may depend on where a block of bytes ends."""
    monkeypatch.setattr(decoding, "BLOCK_BYTES", request.param)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", max(request.param, 40))


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def batches(path, format=None, encoding=None, sheet=None, **options):
    return read_batches(Source(TableFile(path, format, encoding, sheet), **options))


def labelled(path, **options):
    found = batches(path, labelled=True, **options)
    return [row for batch in found for row in zip(batch.texts, batch.labels, strict=True)]


def texts(path, **options):
    return [text for batch in batches(path, **options) for text in batch.texts]


TABLES = {
    "clean": CSV,
    "bom": "\ufeff" + CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no final newline": CSV.rstrip(),
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "separator hint": "sep=;\n" + CSV.replace(",", ";"),
    "padding": ' TEXT , Label\n "很好用", 1 \n 太差了 ,0\n',
    "blank rows": "\n,\ntext,label\n\n很好用,1\n , \n太差了,0\n\n",
    "title": "一月评论, 已核对\n\n" + CSV,
    "joined files": "text,label\n很好用,1\n\ufefftext,label\n太差了,0\n",
    "trailing separators": "text,label\n很好用,1,\n太差了,0,,\n",
    "index column": ",label,review\n0,1,很好用\n1,0,太差了\n",
    "chinese names": "类别,评论内容\n1,很好用\n0,太差了\n",
    "own name wins": "title,text,category,label\n甲,很好用,书,1\n乙,太差了,书,0\n",
    "no header": "很好用,1\n太差了,0\n",
    "no header, labels first": "1\t很好用\n0\t太差了\n",
    "title as wide, with no gap": "导出人,张三\n" + CSV,
    "a stranger's name for the text": "序号,客户留言,label\n1,很好用,1\n2,太差了,0\n",
    "numbers under a text's name": "评价,文字,标签\n5,很好用,1\n1,太差了,0\n",
    "lines of metadata": "导出时间,2024-01-01\n总条数,2\n" + CSV,
    "pandas' own header": "0,1\n很好用,1\n太差了,0\n",
    "a padded header twice": "text,label \n很好用,1\ntext,label \n太差了,0\n",
    "cells like names": ",content,kind,label\n0,很好用,text,1\n1,太差了,text,0\n",
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_untidy_tables_read_as_the_clean_one(save, content):
    path = save("a.CSV", content)
    assert labelled(path) == ROWS
    assert texts(path) == ["很好用", "太差了"]


def test_a_title_that_could_be_a_column_name_is_passed_over(save):
    assert texts(save("a.csv", "评论\n" + CSV)) == ["很好用", "太差了"]


def test_quoted_cells_keep_separators_quotes_and_line_breaks(save):
    path = save("a.csv", 'text,label\r\n"甲,""乙""\r\n\r\n丙",1\r\n丁,0\r\n')
    assert labelled(path) == [('甲,"乙"\n\n丙', "1"), ("丁", "0")]


def test_a_cell_may_hold_megabytes(save, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 4096)
    text = "好" * 1_000_000
    assert labelled(save("a.csv", f'text,label\n"{text}",1\n')) == [(text, "1")]


def test_unquoted_tsv_may_begin_a_text_with_a_quotation(save):
    path = save("a.tsv", 'text\tlabel\n"好"是不可能的\t0\n很好用\t1\n')
    assert labelled(path) == [('"好"是不可能的', "0"), ("很好用", "1")]


def test_columns_can_be_named(save):
    path = save("a.csv", "text,Answer,stars\n甲,很好用,1\n乙,太差了,0\n")
    assert labelled(path, text_column="answer", label_column="stars") == ROWS


def test_a_row_with_no_text_is_not_an_example_but_is_answered(save, capsys):
    path = save("a.csv", "id,text,label\n1,很好用,1\n2,太差了,0\n合计,,17\n")
    assert labelled(path) == ROWS
    assert "left out 1 of 3" in capsys.readouterr().err
    assert texts(path) == ["很好用", "太差了", ""]


def test_lines_are_kept_as_they_are(save):
    path = save("a.txt", "\ufeff甲 乙\r\n\n丙\u2028丁\x0c\x00\n戊")
    assert texts(path) == ["甲 乙", "", "丙\u2028丁\x0c\x00", "戊"]


def test_json_lines_end_only_at_a_newline(save):
    text = "甲\u2028乙\x85丙"
    line = json.dumps({"Text": text, "LABEL": 2.0}, ensure_ascii=False, separators=(",\r", ":"))
    assert labelled(save("a.jsonl", f"\ufeff{line}\r\n\n{line}")) == [(text, "2")] * 2


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
@pytest.mark.parametrize(("kind", "content"), [("csv", CSV), ("jsonl", JSONL)])
def test_compressed_files(save, suffix, module, kind, content):
    name, packed = f"a.{kind}.{suffix}", module.compress(content.encode())
    assert labelled(save(name, packed)) == ROWS
    for damaged in (packed[:-9], content.encode()):
        with pytest.raises(ValueError, match=f"{name}: cannot be read"):
            labelled(save(name, damaged))


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "big5", "utf-16", "utf-8-sig"])
def test_the_encoding_is_found(save, encoding):
    assert labelled(save("a.csv", CSV, encoding)) == ROWS


def test_the_option_overrides_it(save):
    assert labelled(save("a.csv", CSV, "utf-16-le"), encoding="utf-16-le") == ROWS
    with pytest.raises(ValueError, match=r"a\.csv, row 2: not utf-8 text; give its encoding"):
        labelled(save("a.csv", CSV, "gbk"), encoding="utf-8")


@pytest.mark.parametrize("content", [CSV.encode("utf-16-le"), bytes(range(256))])
def test_where_it_is_unclear_the_option_is_asked_for(save, content):
    with pytest.raises(ValueError, match="give its encoding"):
        labelled(save("a.csv", content))


COMPLAINTS = "序号,客户留言,问题类别\n1,快递太慢了,物流\n2,书写得真好,内容\n3,质量很好,质量\n"


def test_a_familiar_name_in_the_data_is_no_header(save):
    assert texts(save("a.csv", COMPLAINTS)) == ["快递太慢了", "书写得真好", "质量很好"]
    assert labelled(save("a.csv", COMPLAINTS), label_column="3")[1] == ("书写得真好", "内容")


@pytest.mark.parametrize("first", ["快递太慢了,物流", "书写得真好,内容"])
def test_nor_where_there_is_no_header(save, first):
    rows = [first, *["印刷很清楚,内容", "包装全破了,物流"] * 3]
    assert labelled(save("a.csv", "\n".join(rows))) == [tuple(row.split(",")) for row in rows]


def test_the_user_settles_a_row_that_could_be_either(save):
    path = save("a.csv", "快递太慢了,物流\n书写得真好,内容\n")
    with pytest.raises(ValueError, match=r"row 1: .* the header or data; give --header or --no-h"):
        texts(path)
    assert texts(path, has_header=False) == ["快递太慢了", "书写得真好"]
    assert texts(path, has_header=True) == ["书写得真好"]


REVIEWS = [
    "快递实在太慢了",
    "书写得真好",
    "质量很好啊",
    "包装全都破了",
    "印刷很清楚",
    "下次还会来买",
]


def lines(pattern, *above):
    return "\n".join([*above, *(pattern.format(text, n % 2) for n, text in enumerate(REVIEWS))])


@pytest.mark.parametrize(
    "content",
    [
        lines("甲{1},{0}", "店铺,旗舰店", "导出时间,2024-01-01", "用户,评论"),
        lines("甲{1},{0}", "您的性别,您对本次服务有什么意见？"),
        lines("{0}", "0"),
        lines("{0},{1}").replace(",0", ",NULL", 1),
        lines("{1}\t__label__{1}\t{0}", "id\tlabel\ttext"),
    ],
)
def test_every_review_is_read_and_nothing_else(save, content):
    assert texts(save("a.csv", content)) == REVIEWS


@pytest.mark.parametrize(
    "content",
    [
        "客户留言,问题类别\r\r\n快递太慢了,物流\r\r\n书写得真好,内容\r\r\n质量很好,质量",
        "书写得真好,内容\n快递太慢了,物流\n质量很好啊,质量",
        "订单号,商品名称,买家留言\n" + "1,夏季纯棉短袖上衣,好评\n" * 6,
        lines("{1},{0},", "订单号,商品名称,买家留言"),
    ],
)
def test_what_could_be_misread_is_asked_about(save, content):
    with pytest.raises(ValueError, match=r"--header|--text-column"):
        texts(save("a.csv", content))


def test_an_unquoted_separator_cuts_no_text_short(save):
    with pytest.raises(ValueError, match="row 3: 2 cells in a table of 1"):
        texts(save("a.csv", "很好，再买\n太差了\n还行,不贵\n"))


def test_a_column_named_text_is_the_text(save):
    assert texts(save("a.csv", "地址,text\n北京市朝阳区,666\n上海市浦东新区,888\n")) == [
        "666",
        "888",
    ]
    assert texts(save("a.tsv", "text\n不错,很快\n太差,退货\n")) == ["不错,很快", "太差,退货"]
    assert texts(save("a.jsonl", "")) == []


def test_a_sheet_of_notes_is_not_taken_for_the_data(workbook):
    data = [["序号", "客户留言"], *enumerate(REVIEWS * 5)]
    with pytest.raises(ValueError, match="name one with --sheet"):
        texts(workbook(data=data, notes=[["字段", "内容"], ["导出人", "张三"]]))


def test_ratings_under_a_texts_name_are_not_taken_in_silence(save):
    rows = "好评,快递非常快\n差评,包装全破了\n" * 3
    with pytest.raises(ValueError, match="any of the columns '评价', '详情'"):
        texts(save("a.csv", "评价,详情\n" + rows))


def test_two_stray_quotes_join_no_rows(save):
    path = save("a.tsv", 'text\tlabel\n"太差了\tneg\n一般\tneg\n屏幕15"\tpos\n')
    assert labelled(path) == [('"太差了', "neg"), ("一般", "neg"), ('屏幕15"', "pos")]
    assert labelled(save("a.tsv", 'text\tlabel\n"很好\n再买"\tpos\n')) == [("很好\n再买", "pos")]


def test_one_stray_quote_loses_no_rows(save):
    assert labelled(save("a.csv", CSV + '"还行,1\n不贵,1\n'))[2:] == [('"还行', "1"), ("不贵", "1")]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace(",", "\t"),
        "很好用\t1\n太差了\t0\n",
        "__label__1 很好用\n\n太差了\t__label__0\n",
    ],
)
def test_a_txt_file_may_be_a_table(save, content):
    assert labelled(save("a.txt", content)) == ROWS
    assert list(filter(None, texts(save("a.txt", content)))) == ["很好用", "太差了"]


@pytest.mark.parametrize(
    "content",
    ["很好,1\n太差,0\n", "很好\t再买\n太差\t退了\n", "内容\n很好\n", "评论,不想写\n一般,能用\n"],
)
def test_or_only_look_like_one(save, content):
    assert texts(save("a.txt", content)) == content.splitlines()


def test_a_json_array(save):
    records = [{"text": text, "label": int(label)} for text, label in ROWS]
    assert labelled(save("a.json", json.dumps(records, indent=2))) == ROWS
    assert texts(save("a.json", '["很好用", "太差了"]')) == ["很好用", "太差了"]


@pytest.mark.parametrize("name", ["a.parquet", "a.ods"])
def test_what_pandas_saves(tmp_path, name):
    frame = pd.DataFrame({"text": ["很好用", "太差了"], "label": [1, 0]})
    (frame.to_parquet if name == "a.parquet" else frame.to_excel)(tmp_path / name)
    assert labelled(tmp_path / name) == ROWS


def test_the_old_kind_of_workbook(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("一月")
    for number, row in enumerate([("text", "label"), ("很好用", 1), ("太差了", 0)]):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(tmp_path / "a.xls")
    assert labelled(tmp_path / "a.xls") == ROWS


def rewritten(path, *changes):
    """The workbook, with some bytes of its XML replaced."""
    copy = path.with_name("changed.xlsx")
    with ZipFile(path) as old, ZipFile(copy, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        assert all(any(before in xml for xml in parts.values()) for before, _ in changes)
        for name, xml in parts.items():
            for before, after in changes:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    return copy


TRANSITIONAL, STRICT = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"


@pytest.mark.parametrize(
    "changes",
    [
        [(b"</fills>", b"<fill/></fills>")],
        [(b'"A1:B3"', b'"A1:A1"')],
        [
            (TRANSITIONAL + b"spreadsheetml/2006/main", STRICT + b"spreadsheetml/main"),
            (TRANSITIONAL + b"officeDocument/2006/rel", STRICT + b"officeDocument/rel"),
        ],
    ],
    ids=["an empty fill", "a wrong dimension", "strict"],
)
def test_workbooks_as_other_programs_write_them(workbook, changes):
    assert labelled(rewritten(workbook(data=[["text", "label"], *ROWS]), *changes)) == ROWS


def test_escapes_are_read_as_excel_shows_them(workbook):
    path = workbook(data=[["text"], ["ONE"], ["TWO"]])
    changes = (b"ONE", b"lit_x005F_x0041_eral"), (b"TWO", b"_xD83D__xDE00_")
    assert texts(rewritten(path, *changes)) == ["lit_x0041_eral", "😀"]


def test_a_merged_label_is_that_of_each_of_its_rows(workbook):
    path = workbook(data=[[], [None, "label", "text"], [None, 1, "很好用"], [None, None, "不错"]])
    book = openpyxl.load_workbook(path)
    book["data"].merge_cells("B3:B4")
    book.save(path)
    assert labelled(path) == [("很好用", "1"), ("不错", "1")]


def test_format_overrides_the_suffix(save):
    assert labelled(save("a.dat", JSONL), format="jsonl") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", ": is empty"),
        ("a.csv", "text,label\n", ": holds no labelled texts"),
        ("a.csv", ",甲,乙\n0,2,1\n", ", row 1: no text column among '甲', '乙'.*--text-column"),
        ("a.csv", "text,stars\n好,1\n", ", row 1: no label column among 'text', 'stars'"),
        ("a.csv", "标题,正文,label\n甲,乙,1\n", ", row 1: .*any of the columns '标题', '正文'"),
        ("a.csv", "text,text,label\n甲,乙,1\n", ", row 1: .*its number"),
        ("a.csv", CSV + "\n还行,\n", ", row 5: no label"),
        ("a.csv", CSV + "还行,不贵,1\n", ", row 4: 3 cells in a table of 2 columns"),
        ("a.csv", CSV + '"还行\n不贵,1\n', ", row 4: a quoted cell does not end"),
        ("a.csv", CSV.encode() + b"\xff,1\n", ".*give its encoding"),
        ("a.csv", CSV.encode() + "好".encode()[:2], ".*give its encoding"),
        ("a.json", '[{"text": "好"}', ": not a JSON array"),
        ("a.parquet", CSV, ": not a readable Parquet file"),
        ("a.jsonl", JSONL + '{"text": "好', ", row 3: expected one JSON object"),
        ("a.jsonl", JSONL + "[1]", ", row 3: expected one JSON object"),
        ("a.jsonl", JSONL + '{"title": "好", "label": 1}', ", row 3: no 'text' among"),
        ("a.jsonl", JSONL + '{"text": "好", "label": NaN}', ", row 3: no label"),
        ("a.jsonl", JSONL + '{"text": "好", "label": {"a": 1}}', ", row 3: 'label' holds a list"),
        ("a.txt", "很好用\n太差了\n", ": text lines have no labels.*--format"),
        ("a.pdf", CSV, r": cannot read \.pdf"),
        ("a.xlsx", CSV, ": not a readable workbook"),
    ],
)
def test_bad_input_names_file_row_and_cause(save, name, content, message):
    with pytest.raises(ValueError, match=name + message):
        labelled(save(name, content))


@pytest.mark.parametrize("option", ["text_column", "sheet"])
def test_an_option_that_does_not_apply_is_refused(save, option):
    with pytest.raises(ValueError, match=r"no columns|only a workbook"):
        texts(save("a.txt", "很好用\n"), **{option: "text"})


def test_untidy_workbook(workbook):
    rows = [["评论"], [], [None, "Text", "标签"], [None, "很好用", 1.0, "备注"], [], [None, 848, 0]]
    assert labelled(workbook(notes=[["一月导出"]], data=rows)) == [("很好用", "1"), ("848", "0")]


def test_workbook_errors_give_the_row_that_excel_shows(workbook):
    with pytest.raises(ValueError, match="row 4: no label"):
        labelled(workbook(data=[[], ["text", "label"], [], ["很好用"]]))


def test_two_sheets_of_texts_need_a_choice(workbook):
    path = workbook(old=[["text", "label"], ["甲", 1]], new=[["text", "label"], *ROWS])
    assert labelled(path, sheet="New") == ROWS
    with pytest.raises(ValueError, match="'old', 'new'; name one with --sheet"):
        labelled(path)
    with pytest.raises(ValueError, match="no sheet 'other'"):
        labelled(path, sheet="other")


def test_one_folder_a_class(save, tmp_path):
    save("好评/一月/a.txt", "\ufeff很好用\r\n还会买\r\n")
    save("差评/b", "太差了")
    save("README", "说明")
    for clutter in ("好评/.DS_Store", "差评/Thumbs.db", ".git/config"):
        save(clutter, b"\xff")
    assert labelled(tmp_path) == [("很好用\n还会买", "好评"), ("太差了", "差评")]


def test_folder_errors_name_the_document(save, tmp_path):
    with pytest.raises(ValueError, match="a folder of files for each class"):
        labelled(tmp_path)
    save("好评/a.txt", "很好用", "gb18030")
    with pytest.raises(ValueError, match=r"a\.txt, row 1: not utf-8"):
        labelled(tmp_path, encoding="utf-8")
    assert labelled(tmp_path) == [("很好用", "好评")]


def test_labels_get_one_spelling():
    assert unify_labels(["Good", "good", "good", "ｇｏｏｄ", "good."]) == ["good"] * 5
    assert unify_labels(["1", "1.0", "10", "1.1", "1.10"]) == ["1", "1", "10", "1.1", "1.10"]
    assert unify_labels(["GOOD", "a", "A"], ["good", "a", "A"]) == ["good", "a", "A"]
