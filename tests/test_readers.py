"""Files as people really save them give the clean file's rows, or an error that names the cause."""

import bz2
import gzip
import json
import lzma

import openpyxl
import pytest

from pykernel.cli.labels import unify_labels
from pykernel.cli.readers import decoding, read_batches
from pykernel.cli.readers.source import Source

ROWS = [("很好用", "1"), ("太差了", "0")]
CSV = "text,label\n很好用,1\n太差了,0\n"
JSONL = '{"text": "很好用", "label": 1}\n{"text": "太差了", "label": 0}\n'


@pytest.fixture(autouse=True, params=[5, decoding.BLOCK_BYTES], ids=["trickle", "bulk"])
def block_size(request, monkeypatch):
    """Nothing may depend on where a block of bytes ends."""
    monkeypatch.setattr(decoding, "BLOCK_BYTES", request.param)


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


def labelled(path, **options):
    batches = read_batches(Source(path, labelled=True, **options))
    return [row for batch in batches for row in zip(batch.texts, batch.labels, strict=True)]


def texts(path, **options):
    return [text for batch in read_batches(Source(path, **options)) for text in batch.texts]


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


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_other_encodings_need_the_option(save, encoding):
    path = save("a.csv", "\ufeff" + CSV.replace("text", '"text"'), encoding)
    assert labelled(path, encoding=encoding) == ROWS
    with pytest.raises(ValueError, match=r"a\.csv, row 1: not utf-8 text.*--encoding"):
        labelled(path)


def test_format_overrides_the_suffix(save):
    assert labelled(save("a.dat", JSONL), format="jsonl") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", ": is empty"),
        ("a.csv", "text,label\n", ": holds no labelled texts"),
        ("a.csv", ",甲,乙\n0,好,1\n", ", row 1: no text column among '甲', '乙'.*--text-column"),
        ("a.csv", "text,stars\n好,1\n", ", row 1: no label column among 'text', 'stars'"),
        ("a.csv", "标题,正文,label\n甲,乙,1\n", ", row 1: .*any of the columns '标题', '正文'"),
        ("a.csv", "text,text,label\n甲,乙,1\n", ", row 1: .*rename"),
        ("a.csv", CSV + "\n还行,\n", ", row 5: no label"),
        ("a.csv", CSV + "还行,不贵,1\n", ", row 4: 3 cells under a header of 2"),
        ("a.csv", CSV + '"还行,1\n不贵,1\n', ", row 4: a quoted cell does not end"),
        ("a.csv", CSV.encode() + b"\xff,1\n", ", row 4: not utf-8"),
        ("a.csv", CSV.encode() + "好".encode()[:2], ", row 4: not utf-8"),
        ("a.jsonl", JSONL + '{"text": "好', ", row 3: expected one JSON object"),
        ("a.jsonl", JSONL + "[1]", ", row 3: expected one JSON object"),
        ("a.jsonl", JSONL + '{"title": "好", "label": 1}', ", row 3: no 'text' among"),
        ("a.jsonl", JSONL + '{"text": "好", "label": NaN}', ", row 3: no label"),
        ("a.jsonl", JSONL + '{"text": "好", "label": [1]}', ", row 3: 'label' holds a list"),
        ("a.txt", CSV, ": text lines have no labels.*--format"),
        ("a.xls", CSV, r": cannot read \.xls"),
        ("a.xlsx", CSV, ": not a readable xlsx workbook"),
    ],
)
def test_bad_input_names_file_row_and_cause(save, name, content, message):
    with pytest.raises(ValueError, match=name + message):
        labelled(save(name, content))


@pytest.mark.parametrize("option", ["text_column", "sheet"])
def test_an_option_that_does_not_apply_is_refused(save, option):
    with pytest.raises(ValueError, match=r"no columns|only a workbook"):
        texts(save("a.txt", CSV), **{option: "text"})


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
    with pytest.raises(ValueError, match=r"a\.txt, row 1: .*--encoding"):
        labelled(tmp_path)
    assert labelled(tmp_path, encoding="gb18030") == [("很好用", "好评")]


def test_labels_get_one_spelling():
    assert unify_labels(["Good", "good", "good", "ｇｏｏｄ", "good."]) == ["good"] * 5
    assert unify_labels(["1", "1.0", "10", "1.1", "1.10"]) == ["1", "1", "10", "1.1", "1.10"]
    assert unify_labels(["GOOD", "a", "A"], ["good", "a", "A"]) == ["good", "a", "A"]
