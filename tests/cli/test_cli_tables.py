"""The user's table comes back whole, with the answers beside it."""

import csv
import io
import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pykernel as pk
from pykernel._spreadsheet import inert
from pykernel.cli import main, parquet_writer, writers
from pykernel.tables import decoding
from tests.commands import REVIEWS, TOPICS, read_csv, write

pytestmark = pytest.mark.usefixtures("scratch_folder")

HEADER = ["订单号", "日期", "评论内容", "星级", "已回复"]
ROWS = [
    ["000123", datetime(2024, 3, 1, 9, 30), " 质量很好，非常满意 ", 5, True],
    ["202403010000000001", datetime(2024, 3, 2), None, 3.5, False],
    ["A-17", None, "太差了，非常失望", 1, None],
]
OWN = ["label", "probability", "score"]


def save_sheet(name, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return name


def read_sheet(name):
    return [list(row) for row in openpyxl.load_workbook(name).active.values]


def read_lines(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


@pytest.fixture
def export():
    return save_sheet("in.xlsx", [["三月评论"], HEADER, *ROWS])


def test_a_sheet_comes_back_with_its_answers(run, export):
    run("polarity", export, "--force", "--output", "out.xlsx")
    header, *rows = read_sheet("out.xlsx")
    assert (header, [row[:5] for row in rows]) == (HEADER + OWN, ROWS)
    glad, sorry = pk.polarity(["质量很好，非常满意", "太差了，非常失望"])
    assert rows[0][5:] == ["positive", pytest.approx(glad), pytest.approx(glad)]
    assert rows[1][5:] == [None] * 3
    assert rows[2][5:] == ["negative", pytest.approx(1 - sorry), pytest.approx(sorry)]


def test_and_as_the_other_formats(run, export):
    for name in "out.csv", "out.jsonl", "out.parquet":
        run("polarity", export, "--output", name)
    blank = ["202403010000000001", "2024-03-02", "", "3.5", "False", "", "", ""]
    assert list(read_csv("out.csv")[1].items()) == list(zip(HEADER + OWN, blank, strict=True))
    first = list(read_lines("out.jsonl")[0].values())
    assert first[:6] == ["000123", "2024-03-01T09:30:00", ROWS[0][2], 5, True, "positive"]
    assert [list(row.values())[:5] for row in pq.read_table("out.parquet").to_pylist()] == ROWS


@pytest.mark.parametrize(
    ("command", "own"),
    [
        (["emotion"], ["label", "probability"]),
        (["cut"], ["words"]),
        (["cluster", "--clusters", 2], ["group"]),
    ],
)
@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_every_command_keeps_the_rows(run, export, command, own, name):
    run(*command, export, "--output", name)
    if name == "out.xlsx":
        header, *rows = read_sheet(name)
    else:
        table = pq.read_table(name)
        header, rows = table.column_names, [list(row.values()) for row in table.to_pylist()]
    assert (header, [row[:5] for row in rows]) == (HEADER + own, ROWS)
    assert [bool(row[5]) for row in rows] == [True, False, True]


def test_parquets_types_are_kept(run, monkeypatch):
    monkeypatch.setattr(parquet_writer, "GROUP_ROWS", 1000)
    columns = {
        "id": pa.array([2**63 + 1] * 5000, pa.uint64()),
        "day": pa.array([None] * 4999 + [date(2024, 3, 1)]),
        "price": pa.array([Decimal("9.90")] * 5000),
        "tags": pa.array([["新"]] * 5000),
        "text": ["很好"] * 5000,
    }
    pq.write_table(pa.table(columns), "in.parquet")
    run("polarity", "in.parquet", "--output", "out.parquet")
    assert pq.read_table("out.parquet").drop(OWN).equals(pq.read_table("in.parquet"))
    run("polarity", "in.parquet", "--output", "out.xlsx")
    assert read_sheet("out.xlsx")[-1][:4] == [str(2**63 + 1), datetime(2024, 3, 1), 9.9, '["新"]']


def test_a_csv_files_cells_keep_their_zeros_and_digits(run):
    write("in.csv", "id,text\n007,很好\n123456789012345678,太差\n")
    run("polarity", "in.csv", "--output", "out.xlsx")
    assert [row[0] for row in read_sheet("out.xlsx")] == ["id", "007", "123456789012345678"]


def test_text_stays_text_in_a_workbook(run):
    texts = ["=1+1", "{=A1}", "http://example.com", "<r>好</r>", "<r>", "_x0041_", "a\x01b", "1e5"]
    write("in.jsonl", "".join(json.dumps({"=x": text, "text": text}) + "\n" for text in texts))
    run("polarity", "in.jsonl", "--output", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"} and not sheet["A4"].hyperlink
    run("polarity", "out.xlsx", "--output", "again.jsonl")
    assert [row["=x"] for row in read_lines("again.jsonl")] == texts


def test_a_text_too_long_for_excel_is_not_cut_short(fail):
    assert "32,767" in fail("polarity", write("in.txt", "好" * 40_000), "--output", "out.xlsx")
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


def test_no_column_is_overwritten(run):
    write("in.csv", "Label,text,score,,score\n1,很好,5,a,b\n")
    run("polarity", "in.csv", "--output", "out.jsonl")
    (row,) = read_lines("out.jsonl")
    own = ["predicted_label", "probability", "predicted_score"]
    assert list(row) == ["Label", "text", "score", "4", "score_5", *own]


def test_a_key_that_comes_late_is_kept(run, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 32)
    write("in.jsonl", '{"text": "很好"}\n' * 100 + '{"note": {"a": 1}, "text": "太差"}\n')
    run("cut", "in.jsonl", "--output", "out.csv")
    assert [row["note"] for row in read_csv("out.csv")] == [""] * 100 + ['{"a": 1}']
    run("cut", "in.jsonl", "--output", "out.jsonl")
    assert [row.get("note", 0) for row in read_lines("out.jsonl")] == [0] * 100 + [{"a": 1}]


def test_a_table_with_no_header_or_no_rows(run):
    write("in.tsv", "很好\tgood\n")
    run("cut", "in.tsv", "--no-header", "--text-column", 1, "--output", "out.csv")
    assert read_csv("out.csv") == [{"1": "很好", "2": "good", "words": "很 好"}]
    run("cut", write("in.csv", "id,text\n"), "--output", "out.xlsx")
    assert read_sheet("out.xlsx") == [["id", "text", "words"]]


def test_emotion_reads_a_file_as_the_others_do(run, fail):
    lines = run("emotion", write("posts.txt", "今天很开心\n今天星期三\n")).splitlines()
    assert [line.split("\t")[::2] for line in lines] == [
        ["happiness", "今天很开心"],
        ["none", "今天星期三"],
    ]
    assert run("emotion", "很开心" * 200).startswith("乐 happiness")
    assert "no such file" in fail("emotion", "post", "--output", "out.csv")
    assert "no such file" in fail("emotion", "评论.CSV")


def test_the_mistakes_come_surest_first(run, fail):
    run("train", REVIEWS, "--model", "m.pk")
    rows = "1,还行吧,negative\n2,非常满意,positive\n3,太差了，非常失望,positive\n"
    run(
        "evaluate", write("t.csv", "id,text,label\n" + rows), "--model", "m.pk", "--errors", "e.csv"
    )
    model, mistakes = pk.load("m.pk"), read_csv("e.csv")
    assert (mistakes[0]["id"], mistakes[0]["row"]) == ("3", "4")
    assert len(mistakes) == 1 + (model.predict_one("还行吧")[0] == "positive")
    assert float(mistakes[0]["probability"]) == pytest.approx(
        model.predict_one("太差了，非常失望")[1]
    )
    assert "is the input" in fail("evaluate", "t.csv", "--model", "m.pk", "--errors", "t.csv")


def test_many_classes_give_the_commonest_confusions(run):
    rows = [f"{chr(0x4E00 + n) * 2},c{n}\n" for n in range(13)]
    run("train", write("t.csv", "text,label\n" + "".join(rows)), "--model", "m.pk")
    write("e.csv", "text,label\n" + "".join(rows) + "一一,c1\n" * 2 + "丁丁,c2\n")
    lines = run("evaluate", "e.csv", "--model", "m.pk").splitlines()[-3:]
    assert [line.split() for line in lines] == [
        ["label", "predicted", "texts"],
        ["c1", "c0", "2"],
        ["c2", "c1", "1"],
    ]


@pytest.mark.parametrize("method", ["linear", "knn", "hierarchical"])
def test_train_finds_a_wrong_label(method, capsys):
    rows = [f"第{n}次买，非常满意,good\n第{n}次买，非常失望,bad\n" for n in range(30)]
    write("t.csv", "text,label\n" + "".join(rows) + "又买了，非常满意,bad\n")
    command = ["train", "t.csv", "--model", "m.pk", "--method", method]
    assert main([*command, "--suspects", "s.csv"]) == 0
    assert "Held-out accuracy: 0.984 on 61 texts" in capsys.readouterr().err
    assert [(row["row"], row["predicted_label"]) for row in read_csv("s.csv")] == [("62", "good")]
    assert main(command) == 0
    assert "Held-out accuracy: " in capsys.readouterr().err


def test_the_held_out_score_is_not_the_training_score(capsys, topics):
    assert main(["train", str(TOPICS), "--model", "m.pk", "--vectors", "none"]) == 0
    held_out = float(capsys.readouterr().err.partition("accuracy: ")[2].split()[0])
    assert 0.25 < held_out < pk.load("m.pk").score(*topics) == 1


CELLS = (
    st.none()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text('好a,"\n\r\t =-1')
)


@given(st.lists(st.tuples(CELLS, st.text('好,"\n ='), st.floats(0, 1)), max_size=5))
def test_the_text_formats_are_what_the_standard_modules_read(rows):
    names = "a", "b,", "c"
    delimited, lines = io.BytesIO(), io.BytesIO()
    writers.DelimitedWriter(delimited, names, ",").write(rows)
    writers.JsonLinesWriter(lines, names).write(rows)
    records = [json.loads(line) for line in lines.getvalue().splitlines()]
    assert records == [dict(zip(names, row, strict=True)) for row in rows]
    header, *found = csv.reader(io.StringIO(delimited.getvalue().decode("utf-8-sig"), newline=""))
    assert (header, len(found)) == (list(names), len(rows))
    for fields, row in zip(found, rows, strict=True):
        for field, cell in zip(fields, row, strict=True):
            if isinstance(cell, int | float):
                assert type(cell)(field) == cell
            else:
                assert field == inert(cell or "")


def test_a_merged_amount_is_not_doubled(run):
    book = openpyxl.load_workbook(
        save_sheet("in.xlsx", [["金额", "text"], [100, "好"], [None, "差"]])
    )
    book.active.merge_cells("A2:A3")
    book.save("in.xlsx")
    run("cut", "in.xlsx", "--output", "out.xlsx")
    assert [row[0] for row in read_sheet("out.xlsx")] == ["金额", 100, None]


def test_json_objects_stay_json_in_parquet(run):
    run("cut", write("in.jsonl", '{"text": "好", "meta": {}}'), "--output", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [
        {"text": "好", "meta": "{}", "words": ["好"]}
    ]


@pytest.mark.parametrize("table", ["text,label\n很好用,1\n太差了,0\n", "text\n很好用\n太差了\n"])
def test_a_markdown_fence_is_no_row(run, table):
    fenced = write("fenced.csv", f"```csv\n{table}```\n")
    assert run("polarity", fenced) == run("polarity", write("clean.csv", table))
